"""Reading files, compressed files and archives within the size limits. Nothing is unpacked to disk."""

from __future__ import annotations

import gzip
import io
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_PICTURES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".gif", ".tif", ".tiff", ".svg")
_NEVER_INCLUDED = (*_PICTURES, ".bib", ".bst", ".cls", ".fits", ".gz", ".zip")
# A larger file of another kind than .tex is data that travels with the paper.
_INCLUDED_BYTES = limits.MB
_CHUNK = limits.MB


def read_start(path: Path, size: int) -> bytes:
    with _open(path) as file:
        return file.read(size)


def read_file(path: Path, limit: int) -> bytes:
    """A file's content, decompressed if it is gzip."""
    limits.check_size("The file", path.stat().st_size, limit)
    with _open(path) as file:
        if isinstance(file, gzip.GzipFile):
            # Measured first, so that a file past the limit is never held in memory.
            while file.read(_CHUNK):
                limits.check_size("The unpacked file", file.tell(), limit)
            file.seek(0)
        return file.read()


def is_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar"


def is_archive(path: Path) -> bool:
    start = read_start(path, 512)
    return is_tar(start) or start.startswith(ZIP)


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    limits.check_size("The file", path.stat().st_size, limits.FILE_BYTES)
    with _unpacking(), zipfile.ZipFile(path) as archive:
        _check_count(len(archive.filelist))
        yield archive


def read_member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    member = archive.getinfo(name)
    limits.check_size(f"Unpacked, {name}", member.file_size, limit)
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise PaperError("The archive has a password or an unusual compression. Pack it again without.")
    with archive.open(member) as file:
        return file.read(member.file_size)


def archive_files(path: Path) -> dict[str, bytes]:
    """The files of a tar or zip archive that a LaTeX paper could include."""
    files: dict[str, bytes] = {}
    size = 0
    for name, data in _zip_files(path) if read_start(path, 4) == ZIP else _tar_files(path):
        size += len(data)
        limits.check_size("The text in the archive", size, limits.TEXT_BYTES)
        files[posixpath.normpath(name)] = data
    return files


def _zip_files(path: Path) -> Iterator[tuple[str, bytes]]:
    with open_zip(path) as archive:
        for member in archive.filelist:
            if not member.is_dir() and _may_be_included(member.filename, member.file_size):
                yield member.filename, read_member(archive, member.filename, limits.LATEX_BYTES)


def _tar_files(path: Path) -> Iterator[tuple[str, bytes]]:
    with _open(path) as file, tarfile.open(fileobj=_Metered(file), mode="r:") as archive:
        for count, member in enumerate(archive, 1):
            _check_count(count)
            limits.check_size("The unpacked archive", member.offset_data + member.size, limits.FILE_BYTES)
            if member.isfile() and _may_be_included(member.name, member.size):
                limits.check_size(f"Unpacked, {member.name}", member.size, limits.LATEX_BYTES)
                if content := archive.extractfile(member):
                    yield member.name, content.read()


def _may_be_included(name: str, size: int) -> bool:
    name = posixpath.basename(name).lower()
    if name.startswith("._") or name.endswith(_NEVER_INCLUDED):
        return False
    return size <= _INCLUDED_BYTES or name.endswith((".tex", ".bbl"))


def _check_count(members: int) -> None:
    if members > limits.ARCHIVE_MEMBERS:
        raise PaperError(f"The archive holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files.")


class _Metered(io.BytesIO):
    """tarfile reads an extended header whole, at whatever size the header claims."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self._file = file
        self._size = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self._size += max(size or 0, 0)
        limits.check_size("The text in the archive", self._size, 2 * limits.TEXT_BYTES)
        return self._file.read(size)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()


@contextmanager
def _open(path: Path) -> Iterator[io.BufferedIOBase]:
    with path.open("rb") as file, _unpacking():
        if file.peek(2).startswith(_GZIP):
            with gzip.GzipFile(fileobj=file) as unpacked:
                yield unpacked
        else:
            yield file


@contextmanager
def _unpacking() -> Iterator[None]:
    damage = (
        EOFError,
        zlib.error,
        gzip.BadGzipFile,
        tarfile.TarError,
        zipfile.BadZipFile,
        NotImplementedError,
    )
    try:
        yield
    except (*damage, UnicodeDecodeError, RecursionError) as error:
        raise PaperError(f"The archive is damaged or cut off ({error}). Get the file again.") from error
