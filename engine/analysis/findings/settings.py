"""What a person has chosen about the findings, and about what leaves with them."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Adopted:
    """A theme that new rows brought. Later rows that resemble its texts join it."""

    name: str
    texts: tuple[str, ...]
