"""Vectors on disk, found by the digest of their text.

A shard is two files. NAME.npy holds float32 of shape (planes, rows, width), where a plane is, for
example, a layer. NAME.json lists the keys, the rows that each owns and a checksum. The index is
written last and no file is ever changed, so processes share a folder without locks.
"""

import json
import uuid
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..core.arrays import Floats
from ..core.digests import digest
from ..core.errors import TextstrataError
from . import cache
from .files import atomic


@dataclass(frozen=True, slots=True)
class Entry:
    """Where one text's vectors lie."""

    shard: Path
    start: int
    rows: int
    cut: bool
    """Whether the text went on past what was read."""


def open_shard(shard: Path) -> Floats:
    """Map a shard: (planes, rows, width)."""
    try:
        return np.load(shard, mmap_mode="r", allow_pickle=False)
    except (OSError, ValueError, EOFError) as error:
        raise TextstrataError(
            "The cache was cleared or trimmed while this run was reading it. Run again; "
            "if it recurs, raise TEXTSTRATA_CACHE_GB."
        ) from error


@lru_cache(maxsize=65536)
def _checksum(path: Path, size: int, changed_ns: int) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            total = zlib.crc32(block, total)
    return total


def checksum(path: Path) -> int:
    """The file's CRC-32, read again only when the file has changed."""
    stat = path.stat()
    return _checksum(path, stat.st_size, stat.st_ctime_ns)


def stamps(shards: Iterable[Path]) -> list[object]:
    """A list that stays equal while the shards stay as they are. They count as used."""
    found: list[object] = []
    for shard in shards:
        try:
            found.append(checksum(shard))
            cache.touch(shard.with_suffix(".json"))
        except OSError:
            found.append(object())
    return found


@dataclass(frozen=True)
class ShardStore:
    """All vectors of one kind: one model, one revision, one set of settings."""

    space: str

    @property
    def folder(self) -> Path:
        return cache.root() / cache.VECTORS / self.space

    def find(self, keys: Iterable[str]) -> dict[str, Entry]:
        """The entries that exist and are sound. A damaged shard is removed and counts as absent."""
        wanted = set(keys)
        found: dict[str, Entry] = {}
        for index in sorted(self.folder.glob("*.json")):
            if not wanted:
                break
            try:
                entries = _read_index(index, wanted)
            except (OSError, ValueError, KeyError, TypeError):
                for path in (index, index.with_suffix(".npy")):
                    with suppress(OSError):
                        path.unlink()
                continue
            found |= entries
            wanted -= entries.keys()
        return found

    def listed(self, keys: Iterable[str]) -> set[str]:
        """The keys that seem to be stored. It is quick, since no shard is checked."""
        wanted, found = set(keys), set()
        for index in self.folder.glob("*.json"):
            with suppress(OSError, ValueError, KeyError, TypeError):
                found |= wanted.intersection(json.loads(index.read_bytes())["body"]["keys"])
            if found == wanted:
                break
        return found

    def add(
        self, keys: Sequence[str], vectors: Floats, cut: Sequence[bool], rows: Sequence[int] = ()
    ) -> dict[str, Entry]:
        """Store (planes, rows, width). Each key owns one row, or as many as `rows` says."""
        shard = cache.make(self.folder) / f"{uuid.uuid4().hex}.npy"
        with atomic(shard, cache.REMEDY) as file:
            np.save(file, np.ascontiguousarray(vectors, dtype=np.float32))
        body = {
            "keys": list(keys),
            "rows": [int(count) for count in rows] or [1] * len(keys),
            "cut": [bool(flag) for flag in cut],
            "crc32": checksum(shard),
        }
        index = shard.with_suffix(".json")
        with atomic(index, cache.REMEDY) as file:
            file.write(json.dumps({"body": body, "digest": digest(json.dumps(body))}).encode())
        return _read_index(index, set(keys))


def _read_index(index: Path, wanted: set[str]) -> dict[str, Entry]:
    stored = json.loads(index.read_bytes())
    body, shard = stored["body"], index.with_suffix(".npy")
    if wanted.isdisjoint(body["keys"]):
        return {}
    if stored["digest"] != digest(json.dumps(body)) or body["crc32"] != checksum(shard):
        raise ValueError("damaged shard")
    cache.touch(index)
    ends = np.cumsum(body["rows"]).tolist()
    return {
        key: Entry(shard, end - rows, rows, cut)
        for key, rows, end, cut in zip(body["keys"], body["rows"], ends, body["cut"], strict=True)
        if key in wanted
    }
