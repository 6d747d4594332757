"""The cache folder: where it is, how large it may grow, and how it is emptied."""

import errno
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

from ..core.errors import TextstrataError
from .files import atomic, cause

REMEDY = "Earlier work is intact. Free some space, or set TEXTSTRATA_CACHE to another folder."
DEFAULT_CAP_GB = 10.0  # about a million texts, at 9 kB each with the default model
# Only these folders are ever deleted: TEXTSTRATA_CACHE may name a folder that holds other things.
SECTIONS = ("textstrata-vectors", "textstrata-results", "textstrata-encoders")
VECTORS, RESULTS, ENCODERS = SECTIONS
ABANDONED_AFTER_S = 3600  # no write takes this long, so its process has died
_trimmed = float("-inf")


def root() -> Path:
    """Return the cache folder, which may not exist yet."""
    chosen = os.environ.get("TEXTSTRATA_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("textstrata", appauthor=False)


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Write a file of the cache. It may hold words of a user's texts, so it is private."""
    try:
        root().mkdir(0o700, parents=True, exist_ok=True)
        section = root() / path.relative_to(root()).parts[0]
        for folder in (section, path.parent):
            folder.mkdir(0o700, exist_ok=True)
    except OSError as error:
        raise TextstrataError(
            f"Cannot write to the cache in {root()}: {cause(error)}. {REMEDY}"
        ) from error
    with atomic(path, REMEDY, 0o600) as file:
        yield file


def cap() -> int:
    """Return the most bytes that the cache keeps."""
    value = os.environ.get("TEXTSTRATA_CACHE_GB", DEFAULT_CAP_GB)
    try:
        return int(float(value) * 1e9)
    except (ValueError, OverflowError):
        raise TextstrataError(
            f"TEXTSTRATA_CACHE_GB is '{value}'. Set it to a number of gigabytes, such as 10."
        ) from None


def touch(path: Path) -> None:
    """Mark a file as just used. A read-only cache can still be read."""
    with suppress(OSError):
        os.utime(path)


def _files() -> list[tuple[Path, os.stat_result]]:
    files = []
    for section in SECTIONS:
        for folder, _, names in os.walk(root() / section):
            for name in names:
                with suppress(OSError):  # another process removed it
                    files.append((Path(folder, name), Path(folder, name).stat()))
    return files


def size() -> int:
    """Return the bytes in the cache."""
    return sum(stat.st_size for _, stat in _files())


def trim(keep: Collection[Path] = ()) -> None:
    """Remove the entries used longest ago until the cache fits its cap.

    An entry is the files that differ only in suffix. Those in `keep` stay, whatever their size.
    """
    entries = defaultdict(list)
    for path, stat in _files():
        if path.suffix != ".partial":
            entries[path.with_suffix("")].append((path, stat))
        elif time.time() - stat.st_mtime > ABANDONED_AFTER_S:
            with suppress(OSError):
                path.unlink()
    excess = sum(stat.st_size for files in entries.values() for _, stat in files) - cap()
    kept = {path.with_suffix("") for path in keep}
    for stem in sorted(entries.keys() - kept, key=lambda s: max(f.st_mtime for _, f in entries[s])):
        if excess <= 0:
            return
        for path, stat in entries[stem]:
            with suppress(OSError):
                path.unlink()
                excess -= stat.st_size


def trim_now_and_then() -> None:
    """Trim results at most once a minute. Vectors, which a run may be reading, stay."""
    global _trimmed
    if time.monotonic() - _trimmed > 60:
        _trimmed = time.monotonic()
        trim(keep=[path for path, _ in _files() if path.parent.name != RESULTS])


def clear() -> int:
    """Empty the cache and return the bytes freed. Downloaded models are not part of it."""
    before, failures = size(), []
    for section in SECTIONS:
        shutil.rmtree(root() / section, onerror=lambda _, __, raised: failures.append(raised[1]))
    for error in failures:  # a folder that is gone, or that a run has just written to, is no fault
        if isinstance(error, OSError) and error.errno not in (errno.ENOENT, errno.ENOTEMPTY):
            raise TextstrataError(
                f"Cannot empty the cache in {root()}: {cause(error)}. Check who may write to it."
            ) from error
    return max(0, before - size())
