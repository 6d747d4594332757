"""What a person does with a codebook. Each returns the project with one more step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ...attentive.seeds import Seed, tidy
from ...coding.codebook import (
    JOIN,
    NO_CODE,
    Codebook,
    as_parent,
    check_codebook,
    key,
    respelled,
    with_names,
)
from ...core.errors import TextstrataError
from ...core.wording import counted, listed
from ...corpus.corpus import Corpus, make_corpus
from ...corpus.guess import guess_text_columns
from ..choices import type_seeds
from ..findings import in_use
from ..grouping import EditedRun
from ..naming import profiles
from ..project import VIEW, Project
from .coded import CodedRun
from .guessing import theme_name
from .reviews import Review

KEYWORDS = 5


def choose_themes(project: Project, themes: bool, start: bool = False) -> Project:
    summary = "Chose several themes for each text" if themes else "Chose one group for each text"
    changed = project.choose(summary, "themes", themes=themes, kind="ensemble", started=start)
    return changed.choose("", VIEW, started=True) if changed.result() else changed


def found_codebook(result: EditedRun) -> Codebook:
    """The themes in view, under their parents in the level above."""
    level, parents, themes = result.clustering, result.tree.parents(result.level), []
    children = np.bincount(list(parents.values()) or [0])
    taken = {key(theme_name(level.names[c])) for c in level.in_use}
    for profile in profiles(result):
        c, parent = profile.cluster, ""
        if parents and children[parents[c]] > 1:
            parent = theme_name(result.tree.levels[result.level - 1].names[parents[c]])
            parent = as_parent(parent, taken)
        about = level.descriptions.get(c, "")
        themes.append(Seed(theme_name(profile.name), profile.keywords[:KEYWORDS], parent, about))
    return tuple({key(theme.name): theme for theme in themes}.values())


def codebook_in_use(result: EditedRun) -> Codebook:
    return result.coding.codebook if isinstance(result, CodedRun) else found_codebook(result)


def with_codebook(project: Project) -> Project:
    """Ready for reviews. The themes found become the codebook, unless there is one."""
    result = project.finished()
    if isinstance(result, CodedRun):
        return project
    if not result.has_themes:
        raise TextstrataError("This result has one cluster for each text. Find its themes first.")
    return use_codebook(project, found_codebook(result), "the themes found")


def use_codebook(project: Project, codebook: Codebook, source: str) -> Project:
    """A theme that the person has given to a text stays, though the new codebook lacks it."""
    check_codebook(codebook)
    codebook = with_names(codebook, project.coding.used)
    return _coding(project, f"Took the codebook from {source}", codebook)


def stop_coding(project: Project) -> Project:
    """The codebook and the reviews stay, for later."""
    return project.choose("Went back to the themes found", coding=False, level=None)


def type_codebook(project: Project, codebook: Codebook, renamed: Mapping[str, str]) -> Project:
    """The table as it was typed. Reviews follow a theme that was `renamed`, or deleted as ""."""
    new = {key(old): name for old, name in renamed.items()}
    codebook = tuple(replace(t, parent=new.get(key(t.parent), t.parent)) for t in codebook)
    if project.is_coding:
        check_codebook(codebook)
    if not (renamed and (project.setup.coding or project.coding.reviews)):
        return type_seeds(project, codebook)
    said = (f"renamed “{old}”" if name else f"deleted “{old}”" for old, name in renamed.items())
    changed = project.choose(f"Changed the codebook: {listed(said, 3)}", seeds=codebook)
    return changed.review(Review("", project.setup.corpus.text_columns, renamed=dict(renamed)))


def beside_codes(corpus: Corpus, column: str | None) -> Corpus:
    """Long codes can be taken for the texts. For a corpus whose columns were guessed."""
    table = corpus.table
    if column not in corpus.text_columns or len(table.columns) == 1:
        return corpus
    text = guess_text_columns(replace(table, frame=table.frame.drop(columns=column)))
    return make_corpus(table, text, None, corpus.selection)


def coded_rows(corpus: Corpus, column: str) -> Review:
    """The codes in a column. Names that differ only in case or spaces take the first spelling."""
    if column in corpus.text_columns:
        raise TextstrataError(f"“{column}” holds the texts. Choose the column of codes.", "coded")
    spelling: dict[str, str] = {}
    rows, codes = [], []
    for row, cell in enumerate(corpus.table.column(column)):
        if cell.strip():
            names = (name for name in map(str.strip, cell.split(JOIN)) if name not in ("", NO_CODE))
            rows.append(row)
            codes.append(tuple(dict.fromkeys(spelling.setdefault(key(n), n) for n in names)))
    check_codebook(with_names((), spelling.values()))
    summary = f"Took the codes of {counted(len(rows), 'row')} from “{column}”"
    return Review(summary, corpus.text_columns, np.array(rows, np.int64), tuple(codes))


def use_coded_column(project: Project, column: str) -> Project:
    """Its names join the codebook, if one is in use, or else become it."""
    setup = project.setup
    review = coded_rows(setup.corpus, column)
    names = list(dict.fromkeys(chain(*review.codes)))
    codebook = project.coding.codebook if setup.coding else ()
    if not (codebook := with_names(respelled(codebook, names), names)):
        raise TextstrataError(
            f"“{column}” holds no codes. Choose another column, or a codebook.", "coded"
        )
    corpus, findings = setup.corpus, setup.findings
    # Examples are neither classes to score against nor a segment, though they look like both.
    if corpus.label_column == column:
        corpus = replace(corpus, label_column=None)
    if findings.by is None and in_use(corpus, findings).by == column:
        findings = findings.changed(by="")
    return _reviewed(project, review, codebook).choose("", VIEW, corpus=corpus, findings=findings)


def decide(project: Project, decisions: Mapping[int, Sequence[str]]) -> Project:
    """For each of these rows of the table, all its themes. A new name is a new theme."""
    corpus, rows = project.setup.corpus, np.array(list(decisions), np.int64)
    if len(absent := np.setdiff1d(rows, corpus.rows)):
        raise TextstrataError(f"Row {absent[0] + 1:,} holds no text in use, so it has no review.")
    named = ([own] if isinstance(own, str) else own for own in decisions.values())
    codes = tuple(tuple(filter(None, map(tidy, names))) for names in named)
    what = f"row {rows[0] + 1:,}" if len(rows) == 1 else counted(len(rows), "row")
    review = Review(f"Reviewed {what}", corpus.text_columns, rows, codes)
    return _reviewed(project, review, with_names(project.coding.codebook, chain(*codes)))


def undo_review(project: Project) -> tuple[Project, int]:
    """The project before its last step, which must be the review of one row, and that row."""
    before = project.undo()
    for step in project.steps[len(before.steps) :]:
        if isinstance(step, Review) and step.whole and len(step.rows) == 1:
            return before, int(step.rows[0])
    raise TextstrataError("The last step was no review. Undo, at the top, takes back any step.")


def _reviewed(project: Project, review: Review, codebook: Codebook) -> Project:
    """One step for Undo, though the codebook may change as well."""
    if project.setup.coding and codebook == project.setup.seeds:
        return project.review(review)
    return _coding(project, review.summary, codebook).review(replace(review, summary=""))


def _coding(project: Project, summary: str, codebook: Codebook) -> Project:
    check_codebook(codebook)
    return project.choose(
        summary, seeds=codebook, level=None, themes=True, coding=True, kind="ensemble", started=True
    )
