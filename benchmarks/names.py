"""The names of the default path, beside those of release 3bcf3ea for the same clusters.

python -m benchmarks.names sheet FOLDER RELEASE    write a blind sheet; RELEASE is a checkout
python -m benchmarks.names score                   count the marks that a judge added
python -m benchmarks.names time FOLDER             CPU seconds to name a tree

The judge writes a line such as "12 B" for each cluster into work/names-marks.txt: its number, and
the letters of the names that are fit for a slide, or "-".
"""

import json
import os
import random
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.common import WORK, corpus, hardware, kept, table
from engine import cluster
from engine.pipeline.names import tree_names
from engine.pipeline.text import count_phrases
from engine.runtime.memo import afresh
from engine.text.words import shortened

CORPORA = ("nhs-fft", "it-tickets", "wos-1000", "clinc150", "bbc", "dbpedia-4000", "newsgroups")
CLUSTERS, TEXTS, LENGTH = 20, 7, 110
SHEET, KEY, MARKS = (WORK / f"names-{part}" for part in ("sheet.txt", "key.json", "marks.txt"))
RELEASED = """
import json, sys, numpy
from engine.corpus.corpus import Texts
from engine.results.keywords import name_clusters
texts, levels = json.load(sys.stdin)
print(json.dumps([name_clusters(Texts(texts), numpy.array(labels)) for labels in levels]))
"""


def sample(folder: Path, release: Path, name: str) -> list[dict[str, Any]]:
    """Random clusters of the default level, and then of the finer ones, with random texts."""
    result, rng = cluster(corpus(folder, name, label=""))._result, random.Random(0)
    texts, levels = result.units.texts, result.tree.levels[result.level :]
    given = json.dumps([list(texts), [level.labels.tolist() for level in levels]])
    own_cache = os.environ | {"TEXTSTRATA_CACHE": str(WORK.resolve() / "release")}
    command = [sys.executable, "-B", "-c", RELEASED]
    old = subprocess.check_output(command, input=given.encode(), cwd=release, env=own_cache)
    found: dict[bytes, dict[str, Any]] = {}
    for level, earlier in zip(levels, json.loads(old), strict=True):
        for c in rng.sample(level.in_use, len(level.in_use)):
            members = level.members(c)
            shown = rng.sample(members.tolist(), min(TEXTS, len(members)))
            lines = [shortened(texts[i], LENGTH) for i in shown]
            entry = {"corpus": name, "old": earlier[c], "new": level.names[c], "texts": lines}
            found.setdefault(members.tobytes(), entry)  # an only child is its parent again
    return list(found.values())[:CLUSTERS]


def sheet(folder: str, release: str) -> None:
    rng, key, lines = random.Random(0), list[Any](), []
    for name in CORPORA:
        for entry in kept(f"names {name}", partial(sample, Path(folder), Path(release), name)):
            order = rng.sample(["old", "new"], 2)
            a, b = (entry[side][:1].upper() + entry[side][1:] for side in order)
            lines += [f"{len(key)}. A: {a}    B: {b}", *(f"   {text}" for text in entry["texts"])]
            key.append([name, order])
    SHEET.write_text("\n".join(lines), "utf-8")
    KEY.write_text(json.dumps(key))


def score() -> None:
    marks = dict(line.split() for line in MARKS.read_text().splitlines())
    counts = {name: {"all": 0, "old": 0, "new": 0} for name in CORPORA}
    for i, (name, order) in enumerate(json.loads(KEY.read_text())):
        counts[name]["all"] += 1
        for letter, side in zip("AB", order, strict=True):
            counts[name][side] += letter in marks[str(i)]
    rows = [[name, *own.values()] for name, own in counts.items()]
    print(table([["Corpus", "Clusters", "Release", "Now"], *rows]))


def seconds(folder: str) -> None:
    result = cluster(corpus(Path(folder), "agnews-4000"))._result
    texts, levels = result.units.texts, [level.labels for level in result.tree.levels]
    start = time.process_time()
    with afresh():
        count_phrases(texts)
    counted = time.process_time()
    tree_names(texts, levels, default=result.level)
    print(f"Finding the phrases: {counted - start:.2f} s. Naming the tree: ", end="")
    print(f"{time.process_time() - counted:.2f} s. CPU time on {hardware()}.")


if __name__ == "__main__":
    commands: dict[str, Any] = {"sheet": sheet, "score": score, "time": seconds}
    commands[sys.argv[1]](*sys.argv[2:])
