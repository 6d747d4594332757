"""A large corpus against a tenth of it, with embeddings kept.

The corpus is synthetic: each document joins two stackoverflow titles of one class, and its vectors
are the mean of theirs, with noise.
"""

import numpy as np

from benchmarks.common import corpus, texts_read
from engine import load
from engine.core.arrays import distinct

from .measure import Plan, Row, keep_vectors, middle, own_vectors, time_cluster

BLOCK = 4096
NOISE = 0.3  # of each channel's spread


def rows(plan: Plan) -> list[Row]:
    base, rng = corpus(plan.folder, "stackoverflow"), np.random.default_rng(0)
    vectors, classes = own_vectors(plan, base.texts), distinct(base.labels or ())[1]
    spread = NOISE * vectors.std(axis=1, keepdims=True)
    members = [np.flatnonzero(classes == c) for c in range(classes.max() + 1)]
    runs = {}
    for size in (plan.large // 10, plan.large):
        first = rng.integers(len(base), size=size)
        second = np.array([rng.choice(members[classes[i]]) for i in first])
        texts = [f"{base.texts[i]} {base.texts[j]}" for i, j in zip(first, second, strict=True)]
        folder, file = plan.new_folder(), plan.write(texts)
        read = list(texts_read(load(file, text="text")))
        for start in range(0, size, BLOCK):
            block = slice(start, start + BLOCK)
            mean = (vectors[:, first[block]] + vectors[:, second[block]]) / 2
            noise = spread * rng.standard_normal(mean.shape, dtype=np.float32)
            keep_vectors(plan, folder, read[block], mean + noise)
        run = middle([time_cluster(plan, file, folder) for _ in range(plan.long_repeats)])
        assert "Reading the texts" not in run.stages, "the vectors were not found"
        runs[f"textstrata, {size:,} synthetic documents"] = run
    small, large = runs.values()
    return [
        Row(
            f"{plan.large:,} short documents, embeddings kept, against {plan.large // 10:,}",
            f"{large.seconds / small.seconds:.1f}× the time, {large.megabytes / 1000:.1f} GB",
            runs,
        )
    ]
