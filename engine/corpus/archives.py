"""Gzip and zip files, unpacked within the limits and never onto the disk."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from ..core.errors import TextstrataError
from .context import ReadContext

BLOCK = 1 << 22
ARCHIVE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError),
    *(ValueError, OverflowError, NotImplementedError),
)


@dataclass(frozen=True)
class Member:
    """One of several files. Its bytes are fetched only if it is used."""

    path: str
    """With / between folders."""
    size: int
    read: Callable[[], bytes]


@contextmanager
def _unpacking(context: ReadContext, kind: str) -> Iterator[None]:
    try:
        yield
    except ARCHIVE_ERRORS as error:
        raise context.damaged(kind, error) from error


def gunzip(data: bytes, context: ReadContext) -> bytes:
    """Measured first and unpacked second, so that a refusal takes no memory."""
    with _unpacking(context, "a gzip file"), gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        while block := file.read(BLOCK):
            context.unpack(len(block))
        file.seek(0)
        return file.read()


def unzip(data: bytes, context: ReadContext) -> list[Member]:
    with _unpacking(context, "a zip file"):
        context.check(files=data.count(b"PK\x01\x02") // 2)  # before the directory is built
        archive = zipfile.ZipFile(io.BytesIO(data))
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    context.check(files=len(entries))
    context.unpack(sum(entry.file_size for entry in entries))

    def read(entry: zipfile.ZipInfo) -> bytes:
        if entry.flag_bits & 1:
            raise TextstrataError(
                f"{context.name} has a password. Zip its files again without one."
            )
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise TextstrataError(  # the other methods cannot be stopped at a size
                f"{context.name} is packed by an unusual method. Unpack it, or zip it again."
            )
        with _unpacking(context, "a zip file"), archive.open(entry) as file:
            return file.read(entry.file_size + 1)

    return [Member(_path(entry), entry.file_size, partial(read, entry)) for entry in entries]


def _path(entry: zipfile.ZipInfo) -> str:
    path = entry.filename
    if not entry.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/")
