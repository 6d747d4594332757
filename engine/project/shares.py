"""The share of each topic, as every page and file states it."""

from typing import Any

import numpy as np

from ..coding.coder import MIN_REVIEWED
from ..coding.shares import estimate_shares
from ..core.arrays import Floats, distinct
from ..core.wording import counted
from ..findings.statistics import Marks, Shares, ratio, wilson
from .coding.coded import Coded
from .result import Result

UNCHECKED = (
    "Shares are the coder's guesses, and have no interval: that takes a review of at least "
    f"{MIN_REVIEWED} of these texts, drawn at random."
)


def topic_shares(result: Result, member: Any, base: Marks) -> Shares:
    """Return each topic's fraction of the documents in `base`, with its 95% interval.

    `member` is sparse, (documents, topics in view), and empty outside `base`, (documents,).
    """
    counts, total = member.sum(axis=0), int(base.sum())
    if not result.origin.coded:
        return Shares(ratio(counts, total), *wilson(counts, total))
    if (coded := result.coded) and total and base[coded.sample].sum() >= min(MIN_REVIEWED, total):
        return _corrected_shares(coded, result.level, base)
    no_bound = np.full(len(counts), np.nan)
    return Shares(ratio(counts, total), no_bound, no_bound, is_guess=True, method=UNCHECKED)


def _corrected_shares(coded: Coded, level: int, base: Marks) -> Shares:
    learned, sample = coded.learned, coded.sample[base[coded.sample]]
    topic_of = distinct(coded.coding.levels[level])[1]
    is_in_use = ~np.array([code.is_aside for code in coded.coding.codes])

    def roll_up(p: np.ndarray) -> Floats:
        """Return the probability of any of each topic's codes, were they independent."""
        columns = (1 - (1 - p[:, topic_of == t]).prod(axis=1) for t in range(topic_of.max() + 1))
        return np.stack(list(columns), axis=1)

    p = roll_up(learned.held_out_probabilities[base] * is_in_use)
    y = roll_up(learned.member[sample] & is_in_use)
    figures = estimate_shares(p, y, np.searchsorted(np.flatnonzero(base), sample))
    # Whatever the sample says, no share can contradict the texts that the person has decided.
    is_counted = base[learned.decided]
    decided, is_reviewed = roll_up(learned.given[is_counted]), learned.is_reviewed[is_counted]
    least, most = decided.sum(axis=0), len(p) - (1 - decided[is_reviewed]).sum(axis=0)
    share, low, high = (np.clip(figure, least / len(p), most / len(p)) for figure in figures)
    method = (
        f"Shares are corrected for the coder's errors by {counted(len(sample), 'reviewed text')}, "
        "taken as a random sample (prediction-powered inference). Their 95% intervals are for "
        "the shares that a review of every text would give."
    )
    return Shares(share, low, high, method=method)
