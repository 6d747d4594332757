"""What each column of a table holds. The pages, the commands and the exports all ask here."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, cast, get_args

import numpy as np

from ..core.arrays import Floats, sample_rows
from ..core.errors import TextstrataError
from ..core.unicode import normalise
from ..core.wording import counted, listed
from ..runtime.memo import recall
from .guess import header_words, prose_columns
from .scales import SCORE_NAME, Best, Scale, given_scale, ordered_scale, read_scale, without
from .table import Table
from .tone import MAX_CHARACTERS, word_tone
from .values import DAY_FIRST, decimal_doubt, left_out, numbers, read_dates

Role = Literal["text", "score", "number", "date", "segment", "id"]
TYPES = (*get_args(Role), "multiple choice", *DAY_FIRST)
"""What a person may call a column. A scale, as "5 to 1" or "No < Partly < Yes", is a type too."""
ENDS = re.compile(r"(-?\d+(?:\.\d+)?) to (-?\d+(?:\.\d+)?)")
ORDER = " < "

MAX_TONE_ROWS = 2000  # enough to settle a correlation of 0.1, in a third of a second
MAX_POINTS = 200  # 0 to 100, in two spellings
MIN_SEGMENT = 30  # the smallest base that the findings test
MAX_VALUE_LENGTH = 60  # on average; longer values are prose
ENOUGH_SEGMENTS = 8  # more make no better chart


def _names(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})")


SEGMENT_NAME = _names(
    "segment|region|service|product|country|department|team|channel|categor|group|brand|store"
    r"|branch|site|source|journal|gender|age\b|plan|tier|course|party|queue"
)
LIST_NAME = _names("tags|keywords|topics|labels|genres|authors|all that apply")
ID_NAME = re.compile(r"\b(?:id|uuid|key|ref|no|nr|number|code|by|version|phone)$")
CREATED_NAME = _names("creat|open|submi|post|publi|receiv|record|report|sent|timestamp|erstellt")
LATER_NAME = _names(r"updat|modif|edit|chang|last|clos|resol|solved|due|expir|end\b|repl|export")
PERSON_NAME = _names(r"birth|born|dob\b|user|account|member|join|sign ?up|regist|hire")
DATE_NAME = re.compile(
    rf"date|datum|fecha|time|\b(?:day|month|period|when|utc|epoch|ts|at|on)$|{CREATED_NAME.pattern}"
)
OUR_COLUMN = re.compile(
    r"(cluster(_name)?|confidence|themes|level_\d+(_name)?|novel|review_rank)(_\d+)?"
)


@dataclass(frozen=True, eq=False)
class Column:
    """Its arrays have an entry for each row of the table, so that no filter shortens a scale."""

    name: str
    role: Role
    cells: list[str] = field(repr=False)
    scale: Scale | None = None
    dates: np.ndarray | None = None
    """Also of a column that only might hold dates, so that a person can choose it."""
    separator: str | None = None
    """What divides the values of a multiple choice."""
    remark: str = ""
    """What was assumed, or left out."""

    @property
    def is_multiple(self) -> bool:
        return self.separator is not None

    @cached_property
    def values(self) -> list[tuple[str, ...]]:
        """Each row's values as a segment. Those equal but for case take one spelling."""
        spelling: dict[str, str] = {}
        parts = _split_cells(self.cells, self.separator)
        for cell, values in parts.items():
            parts[cell] = tuple(spelling.setdefault(value.casefold(), value) for value in values)
        return [parts[cell] for cell in self.cells]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(value for values in self.values for value in set(values))

    @property
    def description(self) -> str:
        if self.role == "score" and self.scale:
            return describe_scale(self.scale)
        if self.role == "date" and self.dates is not None:
            days = self.dates[~np.isnat(self.dates)].astype("datetime64[D]")
            return f"Dates from {days.min()} to {days.max()}"
        if self.role == "segment":
            kind = "Multiple choice" if self.is_multiple else "Segment"
            return f"{kind} with {counted(len(self.counts), 'value')}" if self.counts else "Empty"
        return {"text": "Text", "id": "Identifier"}.get(self.role, "Number")


def describe_scale(scale: Scale) -> str:
    """Return a line such as "Score from 1 to 5, low is best (by its labels); 6 is no score"."""
    if not scale.ends:
        return "Score" + (f", {scale.best} is best" if scale.best else "")
    low, high = (f"{e:g} “{scale.words[e]}”" if e in scale.words else f"{e:g}" for e in scale.ends)
    best = f"{scale.best} is best (by {scale.reason})" if scale.best else "best end not settled"
    are = "is no score" if len(scale.codes) == 1 else "are no scores"
    codes = f"; {listed(scale.codes, 5)} {are}" if scale.codes else ""
    return f"Score from {low} to {high}, {best}{codes}"


class Schema:
    """A table's columns, each read when it is first asked for. `types` are a person's choices."""

    def __init__(self, table: Table, texts: tuple[str, ...], types: Mapping[str, str]) -> None:
        self.table, self.texts, self.types = table, texts, types
        self._columns: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = self._read(name)
        return self._columns[name]

    @cached_property
    def options(self) -> dict[str, list[str]]:
        """The columns that each setting of the findings can name."""
        columns = [self[name] for name in self.table.columns if name not in self.texts]
        scored = [column.name for column in columns if column.scale]
        dated = [column.name for column in columns if column.dates is not None]
        return {"score": scored, "by": [c.name for c in columns], "date": dated, "rank_by": scored}

    def scale(self, name: str, best: str | None = None, not_scores: Sequence[str] = ()) -> Scale:
        """Read one of `options["score"]` as a score, with what a person said of it."""
        column = self[name]
        if (scale := column.scale) is None:
            raise TextstrataError(f"'{name}' does not hold numbers, stars or Likert words.")
        is_code = np.array([cell.strip() in not_scores for cell in column.cells])
        if self.types.get(name, "score") == "score" and (column.role != "score" or not_scores):
            # Read it again, since a code may have been taken for the end of the scale.
            cells = ["" if cell.strip() in not_scores else cell for cell in column.cells]
            scale = read_scale(cells, self._header(name), lambda: self._tone) or scale
        scale = without(scale, column.cells, is_code)
        return replace(scale, best=cast(Best, best), reason="choice") if best else scale

    @cached_property
    def score(self) -> str:
        """The column that the findings use as the score unless told, or ""."""

        def rank(column: Column) -> tuple | None:
            scale = column.scale
            if not (scale and np.nanmin(scale.values) < np.nanmax(scale.values)):
                return None
            is_named = bool(SCORE_NAME.search(self._header(column.name)))
            return scale.is_rating, is_named, bool(scale.best)

        return self._likeliest("score", rank)

    @cached_property
    def segment(self) -> str:
        """A column with a few short values, each common enough to compare."""

        def rank(column: Column) -> tuple | None:
            least = min(MIN_SEGMENT, max(2, len(column.cells) / 10))
            common = {value: count for value, count in column.counts.items() if count >= least}
            is_short = sum(map(len, common)) <= MAX_VALUE_LENGTH * len(common)
            covers_most = 2 * sum(common.values()) >= sum(map(bool, column.values))
            if not (len(common) > 1 and is_short and covers_most):
                return None
            is_named = bool(SEGMENT_NAME.search(self._header(column.name)))
            is_label = header_words(column.name) in ("label", "labels", "class", "target")
            return is_named, not is_label, not column.is_multiple, min(len(common), ENOUGH_SEGMENTS)

        return self._likeliest("segment", rank)

    @cached_property
    def date(self) -> str:
        """When each row was made, rather than when it was updated or its author was born."""

        def rank(column: Column) -> tuple | None:
            dates, header = cast(np.ndarray, column.dates), self._header(column.name)
            known = dates[~np.isnat(dates)]
            if known.min() == known.max() or re.search(r"birth|born|\bdob\b", header):
                return None
            filled = round(len(known) / len(dates), 1)
            is_other = bool(LATER_NAME.search(header) or PERSON_NAME.search(header))
            return filled >= 0.5, not is_other, bool(CREATED_NAME.search(header)), filled

        return self._likeliest("date", rank)

    def _likeliest(self, role: Role, rank: Callable[[Column], tuple | None]) -> str:
        ranks = {
            name: (name in self.types, *ranked)
            for name in self.options["by"]
            if self[name].role == role and (name in self.types or not OUR_COLUMN.fullmatch(name))
            if (ranked := rank(self[name]))
        }
        return max(ranks, key=ranks.__getitem__, default="")

    def _header(self, name: str) -> str:
        return header_words(self.table.title(name))

    @cached_property
    def _tone(self) -> Floats:
        """Of each row's texts. NaN outside a sample, and if the texts are not mainly English."""
        import py3langid

        rows = sample_rows(len(self.table), MAX_TONE_ROWS, 0)
        tone = np.full(len(self.table), np.nan)
        for name in dict.fromkeys((*self.texts, *prose_columns(self.table))):
            texts = [text[:MAX_CHARACTERS] for text in self.table.frame[name].iloc[rows]]
            if py3langid.classify(" ".join(texts)[:20_000].lower())[0] == "en":
                written = np.array([bool(text) for text in texts])
                tone[rows[written]] = (np.nan_to_num(tone[rows]) + word_tone(texts))[written]
        return tone

    def _read(self, name: str) -> Column:
        cells, header = self.table.column(name), self._header(name)
        kind = "text" if name in self.texts else self.types.get(name, "")
        if kind in ("text", "id", "segment"):
            return Column(name, cast(Role, kind), cells)
        if kind == "multiple choice":
            return Column(name, "segment", cells, separator=_separator(cells, is_list=True))
        if (ends := ENDS.fullmatch(kind)) or ORDER in kind:
            order = [answer.strip() for answer in kind.split(ORDER)]
            scale = given_scale(cells, *map(float, ends.groups())) if ends else None
            return _scored(name, "score", cells, scale or ordered_scale(cells, order))

        dates = None if kind in ("score", "number") else read_dates(cells, DAY_FIRST.get(kind))
        is_id = bool(ID_NAME.search(header)) and not kind
        is_named = bool(kind or DATE_NAME.search(header))
        if dates and not is_id and (dates.is_evident or is_named):
            unread = left_out(cells[i] for i in np.flatnonzero(np.isnat(dates.values)))
            remark = f"{dates.doubt} {unread}".strip()
            return Column(name, "date", cells, dates=dates.values, remark=remark)

        # Whether it is a score does not depend on the tone, which is costly to read.
        could_be_score = len(set(cells)) <= MAX_POINTS or kind or SCORE_NAME.search(header)
        no_tone = np.full(len(cells), np.nan)
        scale = read_scale(cells, header, lambda: no_tone) if could_be_score else None
        if scale and (kind == "score" or (scale.is_declared and not kind)):
            return _scored(name, "score", cells, read_scale(cells, header, lambda: self._tone))
        if (values := numbers(cells)) is not None:
            column = _scored(name, "id" if is_id else "number", cells, Scale(values))
        elif name in prose_columns(self.table):
            column = Column(name, "text", cells)
        else:
            separator = _separator(cells, is_list=bool(LIST_NAME.search(header)))
            is_distinct = len(set(cells)) > max(MIN_SEGMENT, 0.9 * sum(map(bool, cells)))
            role: Role = "id" if is_distinct and not separator else "segment"
            column = Column(name, role, cells, scale, separator=separator)
        return replace(column, dates=dates.values if dates else None)


def _scored(name: str, role: Role, cells: list[str], scale: Scale | None) -> Column:
    if scale is None or np.isnan(scale.values).all():
        return Column(name, "segment", cells)
    unread = left_out(cells[i] for i in np.flatnonzero(np.isnan(scale.values)))
    return Column(name, role, cells, scale, remark=f"{decimal_doubt(cells)} {unread}".strip())


def schema_of(table: Table, texts: tuple[str, ...], types: Mapping[str, str]) -> Schema:
    """Return the schema, which the table keeps, so that each column is read once."""
    inputs = texts, tuple(types.items())
    return recall(table, "schema", inputs, lambda: Schema(table, texts, types), keep=4)


def check_types(table: Table, types: Mapping[str, str]) -> None:
    """Refuse a type that does not exist, or that its column cannot have."""
    for name, kind in types.items():
        table.column(name)
        ends = ENDS.fullmatch(kind)
        if not (kind in TYPES or ORDER in kind or (ends and float(ends[1]) != float(ends[2]))):
            raise TextstrataError(
                f"There is no column type '{kind}'. Choose from: {', '.join(TYPES)}. Or give a "
                "scale from its worst end to its best, such as '5 to 1' or 'No < Partly < Yes'.",
                "type",
            )
        role = "date" if kind in DAY_FIRST else "segment" if kind == "multiple choice" else kind
        if Schema(table, (), types)[name].role != (role if role in TYPES else "score"):
            cells = listed(dict.fromkeys(filter(None, table.column(name))), 5) or "nothing"
            raise TextstrataError(f"'{name}' cannot be read as '{kind}': it holds {cells}.", "type")


def _separator(cells: Sequence[str], is_list: bool) -> str | None:
    """Return what divides the cells of a multiple choice, if the column is one.

    Its options recombine: one that follows another in some cell comes first in another cell.
    Neither "Home, Garden & DIY" nor "Leeds, UK" does that.
    """
    counts = Counter(filter(None, cells))
    if counts and all(cell.startswith("[") and cell.endswith("]") for cell in counts):
        return ","
    for mark in ";|,":
        if not any(mark in cell for cell in counts):
            continue
        lists = {cell: tuple(map(str.casefold, _split(cell, mark))) for cell in counts}
        firsts = {values[0] for values in lists.values() if values}
        contexts = Counter(value for values in set(lists.values()) for value in values)
        several = {cell: values for cell, values in lists.items() if len(values) > 1}
        moves = any(not firsts.isdisjoint(values[1:]) for values in several.values())
        recurring = sum(counts[cell] for cell, values in several.items() if contexts[values[0]] > 1)
        # Names and places have commas, so a comma needs more: "UK" may stand alone too.
        is_clear = mark != "," or 2 * recurring > sum(counts[cell] for cell in several)
        if is_list or (moves and is_clear):
            return mark
    return None


def _split(cell: str, mark: str | None) -> tuple[str, ...]:
    parts = cell.split(mark) if mark else [cell]
    if mark and cell.startswith("[") and cell.endswith("]"):  # as JSON and Python write a list
        quoted = re.findall(r"""(["'])(.*?)\1\s*[,\]]""", cell)
        parts = [text for _, text in quoted] or cell[1:-1].split(mark)
    return tuple(normalise("NFC", " ".join(part.split())) for part in parts if part.strip())


def _split_cells(cells: Sequence[str], mark: str | None) -> dict[str, tuple[str, ...]]:
    """Split each distinct cell. Parts that never occur apart are one option, with a comma in it."""
    lists = {cell: _split(cell, mark) for cell in dict.fromkeys(cells)}
    if mark != ",":
        return lists
    pairs = Counter(pair for parts in lists.values() for pair in pairwise(parts))
    alone = Counter(part for parts in lists.values() for part in parts)
    for cell, parts in lists.items():
        options = list(parts[:1])
        for left, right in pairwise(parts):
            if alone[left] == alone[right] == pairs[left, right] > 1:
                options[-1] += f", {right}"
            else:
                options.append(right)
        lists[cell] = tuple(options)
    return lists
