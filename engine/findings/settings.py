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
    non_answers: bool = True
    """Whether texts such as "n/a" count as documents."""
    sentiment: bool = False
    """Whether praise and complaint are estimated from the texts, and not taken from the score."""
    rank_by: str = ""
    """A column of numbers. The quotes are those with the highest."""
    pinned: tuple[str, ...] = ()
    """Texts that are quoted first, in whichever cluster they lie."""
    mask: bool = False
    """Whether the report and the workbook hide e-mail addresses and telephone numbers."""
    texts: bool = True
    """Whether the report and the workbook hold texts at all."""

    def groups_of(self, column: str) -> dict[str, str]:
        return {value: group for own, value, group in self.groups if own == column}

    def changed(self, **changes: Any) -> "FindingsSettings":
        """What was said of one score column does not pass to another."""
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
