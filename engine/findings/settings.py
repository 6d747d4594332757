"""What a person has chosen about the findings, and about what leaves with them."""

from dataclasses import dataclass, replace
from typing import Any, TypedDict

PERIODS = ("hour", "day", "week", "month", "quarter", "year", "decade", "century")


@dataclass(frozen=True)
class FindingsSettings:
    """A column that is None is guessed, and one that is "" is not used."""

    score: str | None = None
    by: str | None = None
    date: str | None = None
    best: str | None = None
    """The good end of the score: "high" or "low". None is guessed from the texts."""
    not_scores: tuple[str, ...] = ()
    """Cells of the score column that are no score, such as a code for "don't know"."""
    groups: tuple[tuple[str, str, str], ...] = ()
    """A column, one of its values, and the name of the group that the value counts under."""
    period: str | None = None
    """One of `PERIODS`. None is the shortest that leaves enough documents in each."""
    non_answers: bool = False
    """Whether texts such as "n/a" are in the base of the shares."""
    sentiment: bool = False
    """Whether a model estimates praise and complaint, where no rating decides them."""
    rank_by: str = ""
    """A column of numbers. The quotes are those with the highest."""
    pinned: tuple[str, ...] = ()
    """Texts that are quoted first, in whichever cluster they lie."""
    mask: bool = False
    """Whether the workbook's Rows are masked. All else that is sent always is."""
    texts: bool = True
    """Whether the report and the workbook hold texts at all."""

    def groups_of(self, column: str) -> dict[str, str]:
        return {value: group for name, value, group in self.groups if name == column}

    def changed(self, **changes: Any) -> "FindingsSettings":
        """Return these settings with changes. Choices about a score stay with its column."""
        if changes.get("score", self.score) != self.score:
            changes = {"best": None, "not_scores": ()} | changes
        return replace(self, **changes)


class Choices(TypedDict, total=False):
    """The settings as keyword arguments of the library."""

    score: str | None
    by: str | None
    date: str | None
    best: str | None
    not_scores: tuple[str, ...]
    groups: tuple[tuple[str, str, str], ...]
    period: str | None
    non_answers: bool
    sentiment: bool
    rank_by: str
    pinned: tuple[str, ...]
    mask: bool
    texts: bool


@dataclass(frozen=True)
class Adopted:
    """A theme that new rows brought. Later rows that resemble its texts join it."""

    name: str
    texts: tuple[str, ...]
