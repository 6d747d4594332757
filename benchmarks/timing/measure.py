"""Time a process and its stages, watch its memory, and lay out its input."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
import psutil

from engine.core.arrays import Floats
from engine.core.catalog import DEFAULT_MODEL
from engine.core.progress import silent
from engine.embedding.checkpoint import locate
from engine.embedding.layers import EncoderConfig, embed, resolved
from engine.runtime import cache
from engine.runtime.shards import Embedded, ShardStore

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Plan:
    """The command's options. An extract of None is the whole corpus."""

    folder: Path
    work: Path
    checkout: Path = ROOT
    """Of the textstrata that is timed."""
    model: str = DEFAULT_MODEL
    repeats: int = 3
    long_repeats: int = 3
    bbc: int | None = None
    agnews: int | None = None
    process: int | None = None
    app: int | None = None
    large: int = 100_000

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work))

    def write(self, texts: Sequence[str]) -> Path:
        """A CSV file with the one column `text`."""
        pd.DataFrame({"text": list(texts)}).to_csv(
            path := self.new_folder() / "in.csv", index=False
        )
        return path


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    stages: dict[str, float] = field(default_factory=dict)
    output: str = ""
    messages: str = ""

    @property
    def long_stages(self) -> str:
        """The stages that matter, in order, with their seconds."""
        long = {name: s for name, s in self.stages.items() if s >= 0.03 * self.seconds}
        if (rest := self.seconds - sum(long.values())) >= 0.05 and long:
            long["the rest"] = rest
        return "; ".join(f"{name} {seconds:.1f}" for name, seconds in long.items())


@dataclass(frozen=True)
class Row:
    """A line of the table, and the runs behind it."""

    what: str
    measured: str
    runs: dict[str, Run] = field(default_factory=dict)


def middle(runs: Sequence[Run]) -> Run:
    """The run of median time."""
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


@contextmanager
def peak_megabytes(pid: int) -> Iterator[list[float]]:
    """A list whose one number is the most memory that a process and its children have held."""
    peak, ended, parent = [0.0], threading.Event(), psutil.Process(pid)

    def watch() -> None:
        family, turn = [parent], 0
        while not ended.wait(0.05):
            with suppress(psutil.Error):
                if (turn := turn + 1) % 20 == 0:
                    family = [parent, *parent.children(recursive=True)]
                peak[0] = max(peak[0], sum(p.memory_info().rss for p in family) / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        ended.set()


def timed(plan: Plan, *arguments: Any, cache_folder: Path | None = None) -> Run:
    """Run Python. A stage lasts from its line on stderr until the next stage's."""
    environment = os.environ | ({"TEXTSTRATA_CACHE": str(cache_folder)} if cache_folder else {})
    stages: dict[str, float] = defaultdict(float)
    said, stage = [], "Starting"
    with tempfile.TemporaryFile("w+") as out:
        began = last = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=plan.checkout,
            env=environment,
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
        )
        with peak_megabytes(child.pid) as peak:
            for line in child.stderr or ():
                said.append(line)
                if line[0].isupper() and not set(line) & set(".:|"):  # else it is a message
                    stages[stage] += (now := time.perf_counter()) - last
                    stage, last = line.strip(), now
            if child.wait():
                raise RuntimeError("".join(said))
        stages[stage] += (now := time.perf_counter()) - last
        out.seek(0)
        return Run(now - began, peak[0], dict(stages), out.read(), "".join(said))


def time_cluster(plan: Plan, file: Path, cache_folder: Path) -> Run:
    """`textstrata cluster` with k unknown. Of what the cache holds, it finds only the vectors."""
    shutil.rmtree(cache_folder / cache.RESULTS, ignore_errors=True)
    options = "--text", "text", "--model", plan.model, "--json"
    out = plan.new_folder() / "o.csv"
    command = "-m", "engine", "cluster", file, *options, "--out", out
    return timed(plan, *command, cache_folder=cache_folder)


def own_vectors(plan: Plan, texts: Sequence[str]) -> Floats:
    """(layers, texts, width), by way of the user's cache, so that they are computed only once."""
    x = embed(texts, EncoderConfig(plan.model))
    return np.stack([x.layer(number) for number in x.numbers])


def keep_vectors(plan: Plan, folder: Path, texts: Sequence[str], vectors: Floats) -> None:
    """Add a shard to the cache in this folder."""
    with patch.dict(os.environ, TEXTSTRATA_CACHE=str(folder)):
        store = ShardStore(resolved(EncoderConfig(plan.model)).store_key(locate(plan.model)))
        of = {text: Embedded(text, vectors[:, i : i + 1]) for i, text in enumerate(texts)}
        store.fetch(texts, lambda missing: map(of.__getitem__, missing), silent)
