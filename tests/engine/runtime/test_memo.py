import errno
import os
import sys
import weakref
from dataclasses import dataclass
from unittest.mock import Mock

import numpy as np
import pytest
from cachetools import LRUCache

from engine import TextstrataError
from engine.core.arrays import Ints
from engine.runtime import cache as cache_folder
from engine.runtime import memo

calls = []


@dataclass(frozen=True)
class Squares:
    values: Ints
    names: tuple[str, ...]


@memo.Cached
def squares(n, progress) -> Squares:
    calls.append(n)
    return Squares(np.arange(n) ** 2, ("a",))


def computations(n):
    calls.clear()
    memo.forget()
    found = squares(n)
    assert (found.values.tolist(), found.names) == ([i * i for i in range(n)], ("a",))
    return len(calls)


def test_a_result_outlives_the_process_but_not_the_code(monkeypatch):
    assert [computations(3), computations(3), computations(4)] == [1, 0, 1]
    monkeypatch.setattr(memo, "code_version", lambda: "newer")
    assert computations(3) == 1


def test_a_damaged_result_is_computed_again(cache):
    computations(3)
    (file,) = cache.rglob("*.npz")
    file.write_bytes(file.read_bytes()[:100])
    assert [computations(3), computations(3)] == [1, 0]


def test_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(memo, "_memory", LRUCache(50_000, memo._memory.getsizeof))
    for n in range(20):
        squares(n)
    assert 1 < len(memo._memory) <= 5
    assert squares(100_000) is squares(100_000)
    assert len(memo._memory) == 1


def test_recall_builds_again_only_for_inputs_that_it_no_longer_holds():
    owner, built = Squares(np.arange(1), ()), []
    for key in "aabacb":
        assert memo.recall(owner, "slot", key, lambda c=key: built.append(c) or c, 2) == key
    assert built == list("abcb")


def test_a_recalled_value_is_freed_with_its_owner():
    owner = Squares(np.arange(1), ())
    value = weakref.ref(memo.recall(owner, "slot", (), lambda: np.arange(3)))
    assert value() is not None
    del owner
    assert value() is None


def test_a_result_in_memory_never_reaches_the_disk(cache):
    fleeting = memo.CachedInMemory(squares.function)
    assert fleeting(3) is fleeting(3) is fleeting.peek(3)
    assert not cache.exists()
    memo.forget()
    assert fleeting.peek(3) is None


@pytest.mark.skipif(sys.platform == "win32", reason="has no modes")
def test_only_its_user_can_read_the_cache(cache):
    squares(3)
    assert [path.stat().st_mode & 0o077 for path in (cache, *cache.rglob("*"))] == [0, 0, 0]


def test_a_cache_that_cannot_be_emptied_says_so(monkeypatch):
    assert cache_folder.clear() == 0
    squares(3)
    monkeypatch.setattr(os, "unlink", Mock(side_effect=OSError(errno.EROFS, "Read-only")))
    with pytest.raises(TextstrataError, match=r"Cannot empty .* read-only"):
        cache_folder.clear()
