"""Writes that are whole or absent."""

import errno
import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..core.errors import TextstrataError

REMEDY = "Free some space or choose another place."
WINDOWS = os.name == "nt"
LOCKED = "it is open in another program, such as Excel. Close it there and try again"


def is_locked(error: OSError) -> bool:
    """Tell whether another program holds the file. Windows reports that as a denied permission."""
    path = error.filename2 or error.filename
    return WINDOWS and isinstance(error, PermissionError) and bool(path) and os.path.isfile(path)


def unreadable(what: object, error: OSError) -> TextstrataError:
    reason = LOCKED if is_locked(error) else f"{str(error.strerror).lower()}. Check the path"
    return TextstrataError(f"Cannot read {what}: {reason}.")


def cause(error: OSError) -> str:
    """Return why the use of a file failed, in a user's words."""
    if is_locked(error):
        return "a file is open in another program"
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return "the folder is read-only"
    if error.errno == errno.ENOENT:
        return "the folder does not exist"
    return (error.strerror or str(error)).lower()


@contextmanager
def atomic(path: Path, remedy: str = REMEDY, mode: int | None = None) -> Iterator[BinaryIO]:
    """Write beside `path`, then rename, so that a crash leaves the earlier file as it was.

    A file that is replaced keeps its mode, and a link stays a link. A new file gets `mode`.
    """
    with _explained(path, remedy):
        earlier = _replaceable(path, remedy)
        if earlier and not stat.S_ISREG(earlier.st_mode):  # a pipe or a device is not replaced
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        with _beside(target, stat.S_IMODE(earlier.st_mode) if earlier else mode) as partial:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)


def check_writable(path: Path) -> None:
    """Refuse now, before the work is done, a file that `atomic` could not write."""
    remedy = "Choose another place."
    with _explained(path, remedy):
        earlier = _replaceable(path, remedy)
        if earlier and stat.S_ISREG(earlier.st_mode):
            path.open("r+b").close()  # fails while Excel has it open
        if earlier is None or stat.S_ISREG(earlier.st_mode):
            with _beside(Path(os.path.realpath(path)), 0o600):
                pass


def _replaceable(path: Path, remedy: str) -> os.stat_result | None:
    """Return the status of what is at the path. Refuse a folder or a read-only file."""
    try:
        earlier = path.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(earlier.st_mode):
        raise TextstrataError(f"Cannot write {path}: it is a folder. Give the name of a file.")
    if not (earlier.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise TextstrataError(f"Cannot write {path}: the file is read-only. {remedy}")
    return earlier


@contextmanager
def _beside(target: Path, mode: int | None) -> Iterator[Path]:
    """Yield a temporary file in the target's folder, never more open than `mode`."""
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.touch(0o666 if mode is None else mode, exist_ok=False)
        if mode is not None:
            with suppress(OSError):  # the umask may have taken bits; some disks have no modes
                partial.chmod(mode)
        yield partial
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def _explained(path: Path, remedy: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = f"{LOCKED}." if is_locked(error) else f"{cause(error)}. {remedy}"
        raise TextstrataError(f"Cannot write {path}: {reason}") from error
