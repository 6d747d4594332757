"""The texts to review next."""

from dataclasses import dataclass

import numpy as np

from ...analysis.coding.choosing import choose_rows
from ...core.arrays import Ints, distinct
from ...core.progress import Progress, silent
from ..grouping import EditedRun
from .coded import CodedRun
from .learning import described


@dataclass(frozen=True)
class Card:
    """A text as the person reviews it. Themes are numbered as the codes are."""

    row: int
    text: str
    ticked: list[int]
    likely: list[int]
    """Every code, the likeliest first."""
    passages: list[tuple[int, int, list[int]]]
    """Start, end, and the themes that each would show if they were ticked, the strongest first."""


def next_documents(
    result: EditedRun, count: int, progress: Progress = silent, waiting: Ints | None = None
) -> Ints:
    """The unreviewed documents that teach most, after those that are `waiting` for a review.

    A copy of another text teaches nothing, and so comes last.
    """
    taken, p, examples = np.empty(0, np.int64) if waiting is None else waiting, None, None
    if isinstance(result, CodedRun):
        own = result.learn(progress)
        features, p, examples = own.features, own.chances, result.examples
        taken = np.r_[own.decided[own.is_reviewed], taken]
    else:
        features = described(result, progress)[1]
    first, text_of = distinct(result.corpus.texts)
    unseen = np.setdiff1d(first, first[text_of[taken]])
    chosen = choose_rows(features, taken, unseen, count, p, examples)
    return np.r_[chosen, np.setdiff1d(np.arange(len(text_of)), np.r_[taken, chosen])][:count]


def card(result: CodedRun, document: int) -> Card:
    own, units = result.learned, result.units
    assert units.spans is not None
    passages = np.arange(*np.searchsorted(units.documents, [document, document + 1]))
    ticked, shows = own.member[document], []
    if len(passages):
        lit, strength = result.themed.lit(passages)
        lit |= ~ticked & (strength == strength.max(axis=0))
        shows = [
            [int(c) for c in np.argsort(-s) if on[c]] for on, s in zip(lit, strength, strict=True)
        ]
    return Card(
        row=int(result.corpus.rows[document]),
        text=result.corpus.texts[document],
        ticked=np.flatnonzero(ticked).tolist(),
        likely=np.lexsort((-own.chances[document], ~ticked)).tolist(),
        passages=[
            (a, b, on) for (a, b), on in zip(units.spans[passages].tolist(), shows, strict=True)
        ],
    )
