"""The texts that teach most."""

import numpy as np

from ..core.arrays import Floats, Ints, sample_rows
from .features import Features
from .ridge import RIDGE

POOL = 800
MAX_KNOWN = 1000
RARE_TURN, FEW_EXAMPLES = 8, 5


def choose_rows(
    features: Features,
    text_of: Ints,
    reviewed: Ints,
    count: int,
    p: Floats | None = None,
    examples: Ints | None = None,
) -> Ints:
    """Up to `count` rows, the most telling first. No text is chosen twice, by its number `text_of`.

    Each removes most of the doubt that is left about a random pool of the others. Every few turns
    go instead to the likeliest text of a theme with few `examples`, by the (n, c) chances `p`.
    """
    chosen, first = np.empty(0, np.int64), np.unique(text_of, return_index=True)[1]
    while len(chosen) < count:
        known = np.r_[reviewed, chosen]
        unseen = first[text_of[~np.isin(text_of, text_of[known])]]  # a copy stands for its first
        if not len(unseen):
            break
        drawn = unseen[sample_rows(len(unseen), POOL, len(known))]
        size = min(count - len(chosen), POOL // 4, len(np.unique(drawn)))
        turns = [i for i in range(size) if (len(known) + i + 1) % RARE_TURN == 0]
        rare = (
            {} if p is None or examples is None else _rare(p, examples, unseen, len(known), turns)
        )
        pool = np.array([*drawn, *rare.values()])
        chosen = np.r_[chosen, _greedy(features, known[-MAX_KNOWN:], pool, size, rare)]
    return chosen


def _rare(p: Floats, examples: Ints, unseen: Ints, done: int, turns: list[int]) -> dict[int, int]:
    """A row for each of these turns. The rare themes take them in rotation."""
    themes, rows = np.flatnonzero(examples < FEW_EXAMPLES), dict[int, int]()
    for turn in turns if len(themes) else ():
        chance = p[unseen, themes[(done + turn) // RARE_TURN % len(themes)]]
        rows[turn] = int(unseen[np.where(np.isin(unseen, [*rows.values()]), -1, chance).argmax()])
    return rows


def _greedy(features: Features, known: Ints, pool: Ints, size: int, fixed: dict[int, int]) -> Ints:
    """By the Gaussian process that the ridge regression stands for. A row that is in the
    pool twice counts twice."""
    pool, copies = np.unique(pool, return_counts=True)
    own, seen = features.at(pool), features.at(known)
    cross = seen.kernel(own)
    noisy = seen.kernel(seen) + RIDGE * np.eye(len(known), dtype=np.float32)
    covariance = own.kernel(own) - cross.T @ np.linalg.solve(noisy, cross)
    is_free, picks = ~np.isin(pool, [*fixed.values()]), []
    for turn in range(size):
        removed = copies.astype(np.float32) @ covariance**2 / (covariance.diagonal() + RIDGE)
        best = int(np.where(is_free, removed, -1).argmax())
        pick = int(np.searchsorted(pool, fixed[turn])) if turn in fixed else best
        column = covariance[pick] / np.sqrt(covariance[pick, pick] + RIDGE)
        covariance -= np.outer(column, column)
        is_free[pick] = False
        picks.append(pick)
    return pool[picks]
