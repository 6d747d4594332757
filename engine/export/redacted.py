"""A result as it may be sent. The writers get this view and nothing else, so none can leak."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..attentive.seeds import Seed
from ..coding.codebook import codebook_frame
from ..core.notices import Notice
from ..core.progress import Progress, silent
from ..core.wording import free_name, listed
from ..corpus.selection import meeting
from ..findings.findings import Findings
from ..findings.quotes import QUOTES
from ..findings.section import DIRECTIONS
from ..findings.statistics import directions
from ..findings.summary import Summary, summarise
from ..naming.profiles import Profile
from ..project.findings import in_use, make_findings
from ..project.naming import profiles
from ..project.novelty import compare_batches
from ..project.result import Result
from ..text.masking import WORD, masked, private_words
from . import command, method
from .cells import typed
from .overview import Overview, overview_of
from .tables import result_frame

QUOTATION = re.compile(r"“[^”]*”|\"[^\"]*\"|(?<!\w)'.*'(?!\w)", re.DOTALL)
COLOUR_FIELDS = ("colour", "colours", "legend")  # their hexadecimal codes look like ids

Rename = Callable[[str], str]


@dataclass(frozen=True, eq=False)
class SheetColumn:
    title: str
    values: list[Any]
    format: str | None = None
    """Excel's, for numbers and dates."""


@dataclass(frozen=True, eq=False)
class RedactedFindings:
    """Plain data about one question. Every string in it is masked, but for those of `rows`."""

    file: str
    question: str
    noun: str
    is_guess: bool
    scope: tuple[str, ...]
    summary: Summary
    table: pd.DataFrame
    """The sheet Findings: a row for each topic."""
    notices: list[Notice]
    column_notices: tuple[Notice, ...]
    method: list[str]
    commands: list[tuple[str, str]]
    sheets: dict[str, pd.DataFrame] = field(default_factory=dict)
    rows: list[SheetColumn] = field(default_factory=list)
    overview: Overview | None = None


def redact_all(
    results: Sequence[Result], progress: Progress = silent, **parts: bool
) -> list[RedactedFindings]:
    """Redact the questions of one file. They share its columns, so the strictest choice holds."""
    texts, mask = all(r.findings.texts for r in results), any(r.findings.mask for r in results)
    strict = (
        r
        if (r.findings.texts, r.findings.mask) == (texts, mask)
        else replace(r, findings=replace(r.findings, texts=texts, mask=mask))
        for r in results
    )
    return [redact(result, progress, **parts) for result in strict]


def redact(
    result: Result, progress: Progress = silent, workbook: bool = False, report: bool = False
) -> RedactedFindings:
    """Make the view, with the further parts that only a workbook or a report needs."""
    if not result.source and result.run.space is None:
        result = replace(result, run=result.run.with_space(progress))
    rename = _renamer(result)
    findings = _redacted_evidence(result, make_findings(result, progress), rename)
    summary, described = (
        summarise(findings),
        _profiles(result, rename) if workbook or report else {},
    )
    view = RedactedFindings(
        file=listed(result.corpus.table.files),
        question=result.corpus.title,
        noun=findings.noun,
        is_guess=findings.estimate.is_guess,
        scope=findings.scope,
        summary=summary,
        table=_findings_table(result, findings, summary, rename),
        notices=_notices(result, rename),
        column_notices=findings.notices,
        method=method.paragraphs(result, findings, summary),
        commands=[] if result.source else command.steps(result, rename),
    )
    if report:
        view = replace(view, overview=overview_of(result, findings, described, rename, progress))
    if not workbook:
        return _mask_all(view)
    view = replace(view, sheets=_sheets(result, findings, described, rename))
    return replace(_mask_all(view), rows=_rows(result, findings, view.table.index.tolist(), rename))


def _mask_all(value: Any) -> Any:
    """Mask every string in a structure, so that a new section or field needs no care of its own."""
    if isinstance(value, str):
        return masked(value)
    if isinstance(value, list | tuple):
        return type(value)(map(_mask_all, value))
    if isinstance(value, dict):
        return {_mask_all(key): _mask_all(item) for key, item in value.items()}
    if isinstance(value, pd.DataFrame):
        prose = value.select_dtypes(["object", "string"])
        changed = {name: cells.map(_mask_all) for name, cells in prose.items()}
        return value.assign(**changed).rename(columns=_mask_all)
    if is_dataclass(value) and not isinstance(value, type):
        names = (part.name for part in fields(value) if part.name not in COLOUR_FIELDS)
        return replace(value, **{name: _mask_all(getattr(value, name)) for name in names})
    return value


def _renamer(result: Result) -> Rename:
    """Return a mask for names and keywords, which may hold mere pieces of an address or an id."""
    private = private_words(result.corpus.texts)
    topics = (topic for level in result.tree.levels for topic in level.topics)
    given = {topic.name for topic in topics if topic.author in ("person", "seed")}
    if result.origin.coded:  # a code may have the name that its cluster's texts gave it
        given = set()

    def hide(word: re.Match[str]) -> str:
        return "[…]" if word[0].casefold() in private else word[0]

    return lambda name: masked(name if name in given else WORD.sub(hide, name))


def _redacted_evidence(result: Result, findings: Findings, rename: Rename) -> Findings:
    """Take the texts away if none may be sent, and keep apart the labels that masking merges."""

    def distinct(labels: Sequence[str], mask: Rename) -> tuple[str, ...]:
        taken: list[str] = []
        for label in labels:
            taken.append(label if (safe := mask(label)) == label else free_name(safe, taken))
        return tuple(taken)

    if segments := findings.segments:
        segments = replace(segments, names=distinct(segments.names, masked))
    quotes = findings.quotes if result.findings.texts else None
    return replace(
        findings, names=distinct(findings.names, rename), segments=segments, quotes=quotes
    )


def _profiles(result: Result, rename: Rename) -> dict[int, Profile]:
    """Return the topics' keywords and descriptions. Any description may quote a text."""
    return {
        profile.cluster: replace(
            profile,
            keywords=tuple(word for word in profile.keywords if rename(word) == word),
            description=profile.description if result.findings.texts else "",
        )
        for profile in profiles(result)
    }


def _notices(result: Result, rename: Rename) -> list[Notice]:
    """Drop, if no texts go, the notices on reading the file, which cite its lines, and quoting."""
    return [
        replace(notice, message=QUOTATION.sub(lambda part: rename(part[0]), notice.message))
        for notice in result.notices
        if result.findings.texts
        or not (notice in result.corpus.table.warnings or QUOTATION.search(notice.message))
    ]


def _parents(result: Result, rename: Rename) -> dict[int, str]:
    above = result.tree.levels[result.level - 1].names
    parents = result.tree.parents(result.level).items()
    return {c: rename(above[p]) for c, p in parents if above[p] != result.names[c]}


def _findings_table(
    result: Result, findings: Findings, summary: Summary, rename: Rename
) -> pd.DataFrame:
    """Join the sections' columns. That a code or an earlier topic is absent is a finding too."""
    columns: dict[str, Any] = {"name": findings.names}
    if parents := _parents(result, rename):
        columns["parent"] = [parents.get(c, "") for c in range(len(findings.names))]
    for section in summary.sections:
        columns |= section.columns
    source, absent = result.origin, []
    if result.source:
        before = compare_batches(result, findings)
        moved = directions(before.marked, findings.shares, before.shares)
        columns |= {"earlier_share": before.shares, "against_earlier": DIRECTIONS[moved]}
        absent = source.clustering.in_use
    if source.coded:
        absent = list(range(source.clustering.k))
    topics = sorted(dict.fromkeys([*findings.order, *absent]), key=findings.is_residual.__getitem__)
    table = pd.DataFrame(columns).iloc[topics].rename_axis(findings.noun)
    if findings.quotes:
        quotes = [findings.quote(c, findings.documents(c), QUOTES) for c in topics]
        for i in range(max([QUOTES, *map(len, quotes)])):
            table[f"quote_{i + 1}"] = [row[i].text if i < len(row) else "" for row in quotes]
    return table


def _sheets(
    result: Result, findings: Findings, described: dict[int, Profile], rename: Rename
) -> dict[str, pd.DataFrame]:
    """Return the themes that novel rows suggest, and the codebook in the columns it is read in."""
    rows = []
    for candidate in result.candidates:
        quotes = enumerate(findings.quote(None, candidate.documents, QUOTES), 1)
        counts = {"name": rename(candidate.name), "documents": len(candidate.documents)}
        rows.append(counts | {f"quote_{i}": quote.text for i, quote in quotes})
    sheets = {"New themes": pd.DataFrame(rows)} if rows else {}
    parents = _parents(result, rename)
    codes = tuple(
        Seed(findings.names[c], described[c].keywords, parents.get(c, ""), described[c].description)
        for c in findings.order
        if c in described
    )
    book = codebook_frame(codes)
    if coded := result.origin.coded:
        book = codebook_frame(coded.coding.codebook).map(rename)
    return sheets | {"Codebook": book if result.findings.texts else book.assign(description="")}


def _rows(
    result: Result, findings: Findings, topics: list[int], rename: Rename
) -> list[SheetColumn]:
    """Return the rows that the filter kept, with 0 or 1 for each topic where a row is counted.

    Without texts, only the cells that the findings use are kept: any other may hold prose.
    """
    corpus, chosen = result.corpus, in_use(result.corpus, result.findings)
    table, frame = corpus.table, result_frame(result).reset_index(drop=True)
    kept, is_masked = (
        np.flatnonzero(meeting(table, corpus.selection.where, corpus.types)),
        chosen.mask,
    )
    if not chosen.texts:
        is_masked, used = True, (chosen.score, chosen.by, chosen.date)
        frame = frame.drop(columns=[name for name in table.columns if name not in used])
        if chosen.score and (scale := corpus.schema[chosen.score].scale):
            frame.loc[np.isnan(scale.values), chosen.score] = ""
        if chosen.date and (dates := corpus.schema[chosen.date].dates) is not None:
            frame.loc[np.isnat(dates), chosen.date] = ""
        frame.insert(0, free_name("row", list(frame.columns)), np.arange(1, len(frame) + 1))
    flags, taken = {}, list(frame.columns)
    for c in topics:
        taken.append(free_name(findings.names[c], taken))
        ones = findings.member[:, [c]].toarray()[findings.base, 0]
        flags[taken[-1]] = pd.Series(ones, index=corpus.rows[findings.base], dtype="Int8")
    columns = []
    for name, cells in frame.join(pd.DataFrame(flags)).iloc[kept].items():
        values, number = cells.astype(object).where(cells.notna(), None).tolist(), None
        if is_masked and pd.api.types.is_string_dtype(cells):
            hide = masked if name in table.columns else rename
            safe = {value: value and hide(value) for value in set(values)}
            values = [safe[value] for value in values]
        if name in table.columns and name not in corpus.text_columns and values == cells.tolist():
            dates = corpus.schema[str(name)].dates
            values, number = typed(values, None if dates is None else dates[kept])
        title = table.title(str(name))
        columns.append(SheetColumn(masked(title) if is_masked else title, values, number))
    return columns
