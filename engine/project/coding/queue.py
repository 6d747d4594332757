"""The texts to review next."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...coding.shares import review_order
from ...core.arrays import Ints, distinct
from ...pipeline.units import pieces
from ..project import Project
from ..result import Result
from .choices import undo_review
from .coded import Coded

CARDS = 8  # sent ahead, so that a quick reviewer never waits for the server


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
    """Where one person has left the order of review. Rows are those of the table."""

    skipped: dict[int, str] = field(default_factory=dict)
    """Each with the project's revision at the time, the latest last."""
    reopened: dict[int, tuple[str, ...] | None] = field(default_factory=dict)
    """Rows that were brought back, the latest last, with the person's ticks if they had any."""
    _last: tuple[Coded, int | None] | None = None

    def reopen(self, row: int, ticks: tuple[str, ...] | None) -> None:
        self.close(row)
        self.reopened[row] = ticks

    def close(self, row: int) -> None:
        self.skipped.pop(row, None)
        self.reopened.pop(row, None)

    def skip(self, project: Project, row: int) -> None:
        self.close(row)
        self.skipped[row] = project.revision

    def undo(self, project: Project) -> Project:
        """Bring back the text that was last skipped or reviewed, and take back its review."""
        row = next(reversed(self.skipped), None)
        if row is not None and self.skipped[row] == project.revision:
            before = project
        else:
            before, row = undo_review(project)
        self.reopen(row, project.coding.decided.get(row))
        return before

    def cards(self, coded: Coded) -> list[Card]:
        """Return the next few texts: those brought back, and then those that are due."""
        due = rows_to_review(coded.result, CARDS, [*self.reopened, *self.skipped]).tolist()
        rows = [*reversed(self.reopened), *due][:CARDS]
        return [_card(coded, row, self.reopened.get(row)) for row in rows]

    def moved(self, coded: Coded) -> int | None:
        """Count the rows that the latest step moved, if there was one and it kept the themes."""
        before, count = self._last or (coded, None)
        if before.state != coded.state:
            same = before.coding.codes == coded.coding.codes[: len(before.coding.codes)]
            count = coded.moved_since(before.learned.member) if same else None
        self._last = coded, count
        return count


def next_documents(result: Result, count: int, taken: Sequence[int] = ()) -> Ints:
    """Return the first unreviewed documents of a fixed random order, but for the rows `taken`.

    The order is random so that the reviews can check the shares. A copy of a text comes last,
    since it has that text's codes.
    """
    reviewed = result.coded.coding.reviewed if result.coded else ()
    is_done, order = (
        np.isin(result.corpus.rows, [*reviewed, *taken]),
        review_order(result.corpus.rows),
    )
    waiting, text_of = order[~is_done[order]], distinct(result.corpus.texts)[1]
    is_copy = np.ones(len(waiting), bool)
    is_copy[np.unique(text_of[waiting], return_index=True)[1]] = False
    is_copy |= np.isin(text_of[waiting], text_of[is_done])
    return np.r_[waiting[~is_copy], waiting[is_copy]][:count]


def rows_to_review(result: Result, count: int, taken: Sequence[int] = ()) -> Ints:
    """Return the same, as rows of the table."""
    return result.corpus.rows[next_documents(result, count, taken)]


def _card(coded: Coded, row: int, ticks: tuple[str, ...] | None) -> Card:
    """Make a row's card, with the coder's ticks unless others are given."""
    learned, document = coded.learned, int(np.searchsorted(coded.corpus.rows, row))
    names, ticked = np.array([code.name for code in coded.coding.codes]), learned.member[document]
    units, shows = coded.clusters.units.of(document), []
    if len(units):
        lit, strength = learned.themed.lit(units)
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
        likely=names[np.lexsort((-learned.probabilities[document], ~ticked))].tolist(),
    )
