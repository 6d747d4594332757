"""Which rows of a table a run reads: conditions, repeats and a random sample."""

import operator
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.errors import TextstrataError
from ..core.wording import listed
from .scales import in_order, places_of
from .table import Table
from .values import DAY_FIRST, numbers, read_dates

ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
OPERATOR = re.compile(r"\s*(<=|>=|!=|==|=|<|>|!~|~)\s*")
MAX_OFFERED, MAX_OFFERED_LENGTH = 200, 80
QUOTES = "\"'`"


@dataclass(frozen=True)
class Selection:
    where: tuple[str, ...] = ()
    """Conditions that every row must meet."""
    once: bool = False
    """Whether a row that repeats an earlier one in every column is left out."""
    sample: int | None = None
    seed: int = 0

    def flags(self, run_seed: int) -> list[str]:
        """Return the words of the command line that choose the same rows."""
        words = [word for condition in self.where for word in ("--where", condition)]
        if self.once:
            words.append("--once")
        if self.sample:
            words += ["--sample", str(self.sample)]
        if self.sample and self.seed != run_seed:
            words += ["--sample-seed", str(self.seed)]
        return words


def condition(column: str, sign: str, values: Sequence[str]) -> str:
    return f"{column} {sign} {'|'.join(values)}"


def signs_for(table: Table, column: str) -> list[str]:
    """Return the operators that suit a column, the likeliest first."""
    cells = table.column(column)
    has_order = numbers(cells) is not None or read_dates(cells) is not None
    return ["<=", ">=", "=", "!="] if has_order else ["=", "!=", "~", "!~"]


def common_values(table: Table, column: str) -> list[str]:
    """Return values to offer for a condition, in their own order if they have one."""
    cells = [cell.strip() for cell in table.column(column)]
    if numbers(cells) is None and (dates := read_dates(cells)):  # ISO is not ambiguous
        days = np.unique(dates.values[~np.isnat(dates.values)].astype("datetime64[D]"))
        return days[:: -(-len(days) // MAX_OFFERED)].astype(str).tolist()
    short = Counter(cell for cell in cells if 0 < len(cell) <= MAX_OFFERED_LENGTH)
    return in_order([value for value, _ in short.most_common(MAX_OFFERED)])


def meeting(table: Table, conditions: Sequence[str], types: Mapping[str, str]) -> np.ndarray:
    """Return whether each row meets them all."""
    passes = np.ones(len(table), dtype=bool)
    for condition in conditions:
        for column, sign, value in parse(table, condition):
            day_first = DAY_FIRST.get(types.get(column, ""))
            passes &= _compare(table.column(column), column, sign, value, day_first)
    return passes


def parse(table: Table, condition: str) -> list[tuple[str, str, str]]:
    """Return the column, operator and value of each comparison. `and` joins several."""
    if (first := _comparison(table, condition)) is None:
        raise TextstrataError(
            f"'{condition[:200]}' is no condition on a column of {table.name}. Write a column, one "
            "of = != < <= > >= ~ (contains) !~, and a value, such as 'rating <= 3'. The columns "
            f"are: {listed(table.columns, 30)}.",
            "where",
        )
    column, sign, value = first
    for joint in re.finditer(r"\s+(?:and|&)\s+", value, re.IGNORECASE):
        if _comparison(table, value[joint.end() :]):
            rest = parse(table, value[joint.end() :])
            return [(column, sign, _unquoted(value[: joint.start()])), *rest]
    return [(column, sign, _unquoted(value))]


def _comparison(table: Table, text: str) -> tuple[str, str, str] | None:
    """Split at the last operator that follows a column's name, which may itself hold one."""
    folded = {name.casefold(): name for name in table.columns}
    for sign in reversed(list(OPERATOR.finditer(text))):
        name = _unquoted(text[: sign.start()])
        if column := name if name in table.columns else folded.get(name.casefold()):
            return column, sign[1].replace("==", "="), text[sign.end() :].strip()
    return None


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] and text[0] in QUOTES


def _unquoted(text: str) -> str:
    return text.strip()[1:-1] if _is_quoted(text.strip()) else text.strip()


def _compare(
    cells: list[str], column: str, sign: str, value: str, day_first: bool | None
) -> np.ndarray:
    if sign in ORDERINGS:
        if (both := _as_values(cells, value, day_first)) is None:
            raise TextstrataError(
                f"'{column} {sign} {value}' needs numbers or dates on both sides. To choose words, "
                f"use = with | between them, such as '{column} = a|b'.",
                "where",
            )
        return ORDERINGS[sign](*both)  # false for a cell that is blank or something else
    plain = np.array([cell.strip().casefold() for cell in cells], dtype=object)
    matches = np.zeros(len(cells), dtype=bool)
    for wanted in {value, *(_unquoted(part) for part in value.split("|"))}:
        if "~" in sign:
            matches |= np.array([wanted.casefold() in cell for cell in plain])
        else:
            matches |= plain == wanted.casefold()
            matches |= np.equal(*both) if (both := _as_values(cells, wanted, day_first)) else False
    return ~matches if sign.startswith("!") else matches


def _as_values(cells: list[str], value: str, day_first: bool | None) -> tuple[Any, Any] | None:
    """Return the column and the value as numbers, or as dates that are as exact as the value is."""
    if (number := numbers([value])) is not None and (column := places_of(cells)) is not None:
        return column, number[0]
    dates = read_dates(cells, day_first) if any(map(str.isdigit, value)) else None
    if not (dates and (bound := read_dates([value], dates.day_first, placeholders=False))):
        return None
    unit = "s" if ":" in value else {4: "Y", 6: "M", 7: "M"}.get(len(value), "D")
    return dates.values.astype(f"datetime64[{unit}]"), bound.values.astype(f"datetime64[{unit}]")[0]
