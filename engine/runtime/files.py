"""Writes that are whole or absent."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..core.errors import TextstrataError


def write_fault(error: OSError) -> str:
    """Why a write failed, in a user's words."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return "the folder is read-only"
    if error.errno == errno.ENOENT:
        return "the folder does not exist"
    return (error.strerror or str(error)).lower()


@contextmanager
def atomic(
    path: Path, remedy: str = "Free some space or choose another place."
) -> Iterator[BinaryIO]:
    """Write beside `path`, then rename, so that a crash leaves the earlier file as it was."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise TextstrataError(f"Cannot write {path}: {write_fault(error)}. {remedy}") from error
    finally:
        with suppress(OSError):
            partial.unlink()
