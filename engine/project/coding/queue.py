"""The texts to review next."""

from dataclasses import dataclass, field

import numpy as np

from ...coding.choosing import choose_rows
from ...core.arrays import Ints, distinct
from ...core.progress import Progress, silent
from ...pipeline.passages import pieces
from ..result import Result
from .coded import Coded
from .learning import described

MIN_WAITING, MAX_WAITING = 4, 8  # so that a quick reviewer never waits, and none grows stale


@dataclass(frozen=True)
class Card:
    """A text as the person reviews it."""

    row: int
    pieces: list[tuple[str, list[str], bool]]
    """The whole text, each piece with the themes that would light it, the strongest first, and
    whether it is clutter."""
    ticked: list[str]
    likely: list[str]
    """Every theme, the likeliest first."""


@dataclass
class Queue:
    """The rows of the table that one person is about to review."""

    waiting: list[int] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    again: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """Rows that were brought back, with the person's own ticks."""
    _last: tuple[Coded, int | None] | None = None

    def bring(self, row: int, names: tuple[str, ...]) -> None:
        self.leave(row)
        self.waiting.insert(0, row)
        self.again[row] = names

    def leave(self, row: int) -> None:
        self.waiting = [other for other in self.waiting if other != row]
        self.again.pop(row, None)

    def skip(self, row: int) -> None:
        self.leave(row)
        self.skipped.append(row)

    def cards(self, coded: Coded) -> list[Card]:
        """Those that wait, after choosing more if they are few."""
        rows, reviewed = coded.corpus.rows, coded.coding.reviewed
        waiting = [row for row in self.waiting if row in self.again or row not in reviewed]
        if len(waiting) < MIN_WAITING:
            taken = np.searchsorted(rows, [*waiting, *self.skipped])
            waiting += rows[
                next_documents(coded.result, MAX_WAITING - len(waiting), waiting=taken)
            ].tolist()
        self.waiting = waiting
        return [card(coded, row, self.again.get(row)) for row in waiting]

    def moved(self, coded: Coded) -> int | None:
        """How many rows the latest step moved, if there was one and it kept the themes."""
        before, count = self._last or (coded, None)
        if before.state != coded.state:
            same = before.coding.codes == coded.coding.codes[: len(before.coding.codes)]
            count = coded.moved_since(before.learned.member) if same else None
        self._last = coded, count
        return count


def next_documents(
    result: Result, count: int, progress: Progress = silent, waiting: Ints | None = None
) -> Ints:
    """The unreviewed documents that teach most, after those that are `waiting` for a review.

    A copy of another text teaches nothing, and so comes last.
    """
    taken, p, examples = np.empty(0, np.int64) if waiting is None else waiting, None, None
    if result.coded:
        own = result.coded.learned
        features, p, examples = own.features, own.chances, result.coded.examples
        taken = np.r_[own.decided[own.is_reviewed], taken]
    else:
        features = described(result, progress)[1]
    text_of = distinct(result.corpus.texts)[1]
    chosen = choose_rows(features, text_of, taken, count, p, examples)
    return np.r_[chosen, np.setdiff1d(np.arange(len(text_of)), np.r_[taken, chosen])][:count]


def card(coded: Coded, row: int, ticks: tuple[str, ...] | None = None) -> Card:
    """With the coder's ticks, unless others are given."""
    own, document = coded.learned, int(np.searchsorted(coded.corpus.rows, row))
    names, ticked = np.array([code.name for code in coded.coding.codes]), own.member[document]
    units, shows = coded.clusters.units.of(document), []
    if len(units):
        lit, strength = own.themed.lit(units)
        lit |= ~ticked & (strength == strength.max(axis=0))
        orders = np.argsort(-strength, axis=1)
        shows = [names[order[on[order]]].tolist() for on, order in zip(lit, orders, strict=True)]
    return Card(
        row=row,
        pieces=[
            (text, [] if unit is None else shows[unit - units[0]], is_clutter)
            for text, unit, is_clutter in pieces(
                coded.clusters.units, document, coded.corpus.texts[document]
            )
        ],
        ticked=names[ticked].tolist() if ticks is None else list(ticks),
        likely=names[np.lexsort((-own.chances[document], ~ticked))].tolist(),
    )
