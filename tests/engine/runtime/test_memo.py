from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Ints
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
    monkeypatch.setattr(memo, "MEMORY_BYTES", 50_000)
    for n in range(20):
        squares(n)
    assert len(memo._memory) <= 5
