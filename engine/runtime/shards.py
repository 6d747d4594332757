"""Vectors on disk, found by the digest of their text.

A shard is two files. NAME.npy holds float32 of shape (planes, rows, width), where a plane is, for
example, a layer. NAME.json lists the keys, the rows that each owns and a checksum. The index is
written last and no file is ever changed, so processes share a folder without locks.
"""

import json
import time
import uuid
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.progress import Progress
from . import cache
from .memo import exclusive

SHARD_SECONDS = 10  # the most work that a killed process loses
SHARD_VECTORS = 32_768  # bounds the memory of a shard being written: 50 MB at width 384


@dataclass(frozen=True, eq=False)
class Unsaved:
    """A shard that lives only in memory."""

    vectors: Floats


Shard = Path | Unsaved


class Embedded(NamedTuple):
    """One text's vectors, on their way into a shard."""

    text: str
    vectors: Floats  # (planes, rows, width)
    cut: bool = False
    is_short: bool = False
    """Whether the text fits one window of the model, so that every way to read it agrees."""


@dataclass(frozen=True, slots=True)
class Entry:
    """Where one text's vectors lie."""

    shard: Shard
    start: int
    rows: int
    cut: bool
    """Whether the text went on past what was read."""


def open_shard(shard: Shard) -> Floats:
    """Map a shard: (planes, rows, width)."""
    if isinstance(shard, Unsaved):
        return shard.vectors
    try:
        return np.load(shard, mmap_mode="r", allow_pickle=False)
    except (FileNotFoundError, ValueError, EOFError) as error:
        raise TextstrataError(
            "The cache was cleared or trimmed while this run was reading it. Run again; "
            "if it recurs, raise TEXTSTRATA_CACHE_GB."
        ) from error
    except OSError as error:
        raise TextstrataError(f"Cannot read the cache ({error.strerror}). Run again.") from error


@lru_cache(maxsize=65536)
def _checksum(path: Path, size: int, changed_ns: int) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            total = zlib.crc32(block, total)
    return total


def checksum(path: Path) -> int:
    """Return the file's CRC-32, read again only when the file has changed."""
    stat = path.stat()
    return _checksum(path, stat.st_size, stat.st_ctime_ns)


def on_disk(shards: Iterable[Shard]) -> list[Path]:
    """Return the files among the shards, each once."""
    return [shard for shard in dict.fromkeys(shards) if isinstance(shard, Path)]


def stamps(shards: Iterable[Shard]) -> list[object]:
    """Return a list that stays equal while the shards are unchanged, and mark them as used."""
    checksums: list[object] = []
    for shard in on_disk(shards):
        try:
            checksums.append(checksum(shard))
            cache.touch(shard.with_suffix(".json"))
        except OSError:
            checksums.append(object())
    return checksums


@dataclass(frozen=True)
class ShardStore:
    """All vectors of one kind: one model, one revision, one set of settings."""

    key: str
    short: "ShardStore | None" = None
    """The store of texts' first windows, which serves for a text that has no other."""

    @property
    def folder(self) -> Path:
        return cache.root() / cache.VECTORS / self.key

    def fetch(
        self,
        texts: Iterable[str],
        compute: Callable[[list[str]], Iterable[Embedded]],
        progress: Progress,
        keep: bool = True,
    ) -> dict[str, Entry]:
        """Return each text's entry. What the store lacks is computed and, with `keep`, stored."""
        keys = {text: digest(text) for text in texts}
        with exclusive(digest(self.key, *keys.values()), progress):
            entries = self.find(keys.values())
            if missing := [text for text, key in keys.items() if key not in entries]:
                entries |= self._fill(compute(missing), keep)
                if keep:
                    cache.trim(keep=on_disk(entry.shard for entry in entries.values()))
        return {text: entries[key] for text, key in keys.items()}

    def find(self, keys: Iterable[str]) -> dict[str, Entry]:
        """Return the entries that exist and are sound. A damaged shard is removed."""
        wanted = set(keys)
        openings = self.short.find(wanted) if self.short else {}
        located = {key: entry for key, entry in openings.items() if not entry.cut}
        wanted -= located.keys()
        for index in sorted(self.folder.glob("*.json")):
            if not wanted:
                break
            try:
                entries = _read_index(index, wanted)
            except (FileNotFoundError, ValueError, KeyError, TypeError):
                for path in (index, index.with_suffix(".npy")):
                    with suppress(OSError):
                        path.unlink()
                continue
            except OSError:  # too many open files, a network disk that stalls: it may pass
                continue
            located |= entries
            wanted -= entries.keys()
        return located

    def listed(self, keys: Iterable[str]) -> set[str]:
        """Return the keys that seem to be stored. It is quick, since no shard is checked."""
        wanted = set(keys)
        present = self.short._listed(wanted, with_cut=False) if self.short else set()
        return present | self._listed(wanted - present, with_cut=True)

    def _listed(self, wanted: set[str], with_cut: bool) -> set[str]:
        present: set[str] = set()
        for index in self.folder.glob("*.json"):
            if present == wanted:
                break
            with suppress(OSError, ValueError, KeyError, TypeError):
                body = json.loads(index.read_bytes())["body"]
                pairs = zip(body["keys"], body["cut"], strict=True)
                present |= {key for key, cut in pairs if key in wanted and (with_cut or not cut)}
        return present

    def _fill(self, finished: Iterable[Embedded], keep: bool) -> dict[str, Entry]:
        """Make a shard now and then, so that work which is stopped is not lost."""
        entries: dict[str, Entry] = {}
        pending: list[Embedded] = []
        size, due = 0, time.monotonic() + SHARD_SECONDS
        try:
            for item in finished:
                pending.append(item)
                size += item.vectors.shape[0] * item.vectors.shape[1]
                if size >= SHARD_VECTORS or time.monotonic() > due:
                    full, pending = pending, []
                    entries |= self._add(full, keep)
                    size, due = 0, time.monotonic() + SHARD_SECONDS
        finally:
            if pending:
                entries |= self._add(pending, keep)
        return entries

    def _add(self, items: Sequence[Embedded], keep: bool) -> dict[str, Entry]:
        if self.short and (short := [item for item in items if item.is_short]):
            long = [item for item in items if not item.is_short]
            return self.short._add(short, keep) | (self._add(long, keep) if long else {})
        vectors = np.concatenate([item.vectors for item in items], axis=1, dtype=np.float32)
        body: dict[str, Any] = {
            "keys": [digest(item.text) for item in items],
            "rows": [item.vectors.shape[1] for item in items],
            "cut": [bool(item.cut) for item in items],
        }
        if not keep:
            return _entries(Unsaved(vectors), body)
        shard = self.folder / f"{uuid.uuid4().hex}.npy"
        with cache.writing(shard) as file:
            np.save(file, np.ascontiguousarray(vectors))
        body["crc32"] = checksum(shard)
        with cache.writing(shard.with_suffix(".json")) as file:
            file.write(json.dumps({"body": body, "digest": digest(json.dumps(body))}).encode())
        return _entries(shard, body)


def _read_index(index: Path, wanted: set[str]) -> dict[str, Entry]:
    stored = json.loads(index.read_bytes())
    body, shard = stored["body"], index.with_suffix(".npy")
    if wanted.isdisjoint(body["keys"]):
        return {}
    if stored["digest"] != digest(json.dumps(body)) or body["crc32"] != checksum(shard):
        raise ValueError("damaged shard")
    cache.touch(index)
    return {key: entry for key, entry in _entries(shard, body).items() if key in wanted}


def _entries(shard: Shard, body: dict[str, Any]) -> dict[str, Entry]:
    ends = np.cumsum(body["rows"]).tolist()
    return {
        key: Entry(shard, end - rows, rows, cut)
        for key, rows, end, cut in zip(body["keys"], body["rows"], ends, body["cut"], strict=True)
    }
