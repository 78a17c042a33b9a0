"""A file of one JSON line a record, which a crash or a second writer cannot damage."""

from __future__ import annotations

import asyncio
import codecs
import io
import json
import logging
import mmap
import os
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from sciwidgets.errors import ExportError
from sciwidgets.exporters.values import from_json, to_json

logger = logging.getLogger(__name__)

_LOCK_WAIT_SECONDS = 120
_BURST_LINES, _BURST_SECONDS = 32, 0.25
_ADVICE = "Repair it, or export to another file."


class RecordLog:
    """Appends to `path`. Hold `locked()` to read or remove it. `guarded` is the file that the user named."""

    def __init__(self, path: Path, guarded: Path) -> None:
        self.path = path
        self._guarded = guarded
        self._lock = FileLock(guarded.with_name(f".{guarded.name}.lock"), thread_local=False)
        self._unwritten: list[str] = []
        self._burst_start, self._burst_lines = 0.0, 0

    @asynccontextmanager
    async def locked(self) -> AsyncIterator[None]:
        """Keep other writers out, without blocking the event loop while one of them is in."""
        with file_errors("write", self._guarded):
            deadline = time.monotonic() + _LOCK_WAIT_SECONDS
            while not self._try_lock():
                if time.monotonic() > deadline:
                    raise ExportError(
                        f"Another run has kept {self._guarded} locked. Stop it, or use another file."
                    )
                await asyncio.sleep(0.005)
            try:
                yield
            finally:
                self._lock.release()

    async def append(self, record: dict[str, Any]) -> None:
        """Write the line at once, except in a burst, where taking the lock would cost more than the line."""
        self._unwritten.append(to_json(record))
        now = time.monotonic()
        if now - self._burst_start > _BURST_SECONDS:
            self._burst_start, self._burst_lines = now, 0
        self._burst_lines += 1
        if self._burst_lines <= _BURST_LINES:
            await self._write()

    async def flush(self) -> None:
        await self._write()
        await asyncio.to_thread(self._sync)

    async def _write(self) -> None:
        if not self._unwritten:
            return
        async with self.locked():
            with self.path.open("a+b") as file:
                _end_last_line(file)
                # A lone surrogate becomes its JSON escape.
                file.write("\n".join([*self._unwritten, ""]).encode(errors="backslashreplace"))
            self._unwritten.clear()

    def _sync(self) -> None:
        with file_errors("write", self._guarded), suppress(FileNotFoundError), self.path.open("rb+") as file:
            os.fsync(file.fileno())

    def _try_lock(self) -> bool:
        # The lock is re-entrant, so it would let in another task of this exporter.
        if self._lock.is_locked:
            return False
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        return True


def export_path(path: str | os.PathLike[str]) -> Path:
    """Fixed now, since a notebook may change its folder while the run goes on."""
    resolved = Path(path).expanduser().resolve()
    if resolved.is_dir():
        raise ExportError(f"{resolved} is a folder. Name a file to export to.")
    return resolved


@contextmanager
def file_errors(action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = (
            " If another program has it open, close it there." if isinstance(error, PermissionError) else ""
        )
        raise ExportError(f"Cannot {action} {path}: {error.strerror or error}.{advice}") from error


def read_log(path: Path) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """The record id and entities of each line. A last line that a crash cut short is skipped."""
    with file_errors("read", path), path.open("rb") as file:
        for number, line in enumerate(_lines(file), 1):
            if not line.removeprefix(codecs.BOM_UTF8).strip():
                continue
            try:
                record = from_json(line)
            except (ValueError, RecursionError) as error:
                if _is_torn(line):
                    logger.warning("The last line of %s was cut short, and is left out.", path)
                    return
                cause = "UTF-8 text" if isinstance(error, UnicodeError) else "one JSON object"
                raise ExportError(f"Line {number} of {path} is not {cause}. {_ADVICE}") from None
            match record:
                case {"record_id": str(record_id), "entities": list(entities)} if all(
                    isinstance(entity, dict) for entity in entities
                ):
                    yield record_id, entities
                case _:
                    raise ExportError(
                        f"Line {number} of {path} needs a text record_id and a list of entities. {_ADVICE}"
                    )


def is_utf8(file: io.BufferedReader) -> bool:
    # A power cut can leave zeros where the first line was to be.
    start = file.peek(4)[:4]
    return not start.strip(b"\0") or json.detect_encoding(start).startswith("utf-8")


def _lines(file: io.BufferedReader) -> Iterable[bytes]:
    if is_utf8(file):
        return file
    data = file.read()
    return io.BytesIO(data.decode(json.detect_encoding(data), errors="replace").encode())


def _end_last_line(file: BinaryIO) -> None:
    """Drop what a crash or a full disk left of a line, or the next one would be glued to it."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - 1, 0))
    if file.read(1) in (b"", b"\n"):
        return
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start = content.rfind(b"\n") + 1
        last_line = content[start:]
    if _is_torn(last_line):
        file.truncate(start)
    else:
        file.write(b"\n")


def _is_torn(line: bytes) -> bool:
    """Whether the line is only the start of a JSON object, or the zeros that a power cut leaves."""
    if line.endswith(b"\n") or not line.startswith((b"{", b"\0")):
        return False
    try:
        json.JSONDecoder().raw_decode(line.decode(errors="replace"))
    except ValueError, RecursionError:
        return True
    return False
