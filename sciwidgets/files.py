"""Replacing a file so that readers see the old one or the new one, never half of either."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path to write; it takes the place of `path` if the block succeeds."""
    target = Path(path).expanduser().resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex[:8]}.{target.name}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        _rename(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)


# On Windows a spreadsheet or a virus scanner that has the file open blocks the rename.
@retry(
    retry=retry_if_exception_type(PermissionError),
    stop=stop_after_delay(1.5),
    wait=wait_fixed(0.1),
    reraise=True,
)
def _rename(scratch: Path, target: Path) -> None:
    os.replace(scratch, target)
