"""Texts that each speak of one or two of the tiny model's topics."""

import numpy as np

from tests.support import TOPICS, write_csv


def themed_rows(count=90, seed=0):
    """(text, topics) rows, with a sentence for each topic. Every tenth also says thanks."""
    rng, rows = np.random.default_rng(seed), []
    for i in range(count):
        topics = [str(t) for t in rng.choice(list(TOPICS), 1 + i % 2, replace=False)]
        said = [" ".join(rng.choice(TOPICS[t].split(), 5)).capitalize() + "." for t in topics]
        rows.append((" ".join([*said, "Thanks!"] if i % 10 == 0 else said), topics))
    return rows


def write_themed(path, coded=0, count=90, seed=0):
    """As `text,codes`, with codes on the first rows alone."""
    rows = enumerate(themed_rows(count, seed))
    cells = [(text, "|".join(topics) if i < coded else "") for i, (text, topics) in rows]
    return write_csv(path, ["text", "codes"], cells)
