"""What a person does with a codebook. Each returns the project with one more step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ...attentive.seeds import Seed, tidy
from ...coding.cells import parse_coded_cells
from ...coding.codebook import (
    Codebook,
    Source,
    as_parent,
    check_codebook,
    key,
    read_codebook,
    respelled,
    with_names,
)
from ...core.errors import TextstrataError
from ...core.progress import Progress
from ...core.wording import counted, listed
from ...corpus.corpus import Corpus, make_corpus
from ...corpus.guess import guess_text_columns
from ...pipeline.running import make_run
from ..choices import merge_codebooks
from ..findings import in_use
from ..naming import profiles
from ..project import Project
from ..result import Result
from ..setup import Setup
from .reviews import Review, code_name, ids_of, with_ids

KEYWORDS = 5  # enough to tell a theme by, and few enough for a cell of the table


def choose_themes(project: Project, themes: bool, start: bool = False) -> Project:
    summary = "Chose several themes for each text" if themes else "Chose one group for each text"
    project = project.choose(summary, themes=themes).show(kind="ensemble")
    return project.request() if start else project


def themes_project(setup: Setup, codebook: Source | None, coded: str | None) -> Project:
    """Start a project of themes. Bad input is refused here, before any long work."""
    project = Project.start(replace(setup, themes=True))
    if codebook is not None:
        project = use_codebook(project, read_codebook(codebook), "a file")
    if coded is None:
        return project
    decisions = _coded_rows(project, coded)
    if any(decisions.values()) or codebook is not None:
        return use_coded_column(project, coded)
    # A blank column has no codes yet. With only “-”, the themes can be those that are found.
    return _reviewed(project, _took(decisions, coded), decisions) if decisions else project


def run_themes(project: Project, progress: Progress) -> Project:
    """Make the run of a project of themes. Reviews with no codebook take the themes found."""
    run = make_run(project.setup.configs["ensemble"], progress)
    project = project.with_run(run.with_space(progress))
    return with_codebook(project) if project.coding.reviews and not project.is_coding else project


def codebook_from_clusters(result: Result) -> Codebook:
    """Make codes of the topics in view, under their parents in the level above."""
    level, parents, codes = result.clustering, result.tree.parents(result.level), []
    children = np.bincount(list(parents.values()) or [0])
    taken = {key(code_name(level.names[c])) for c in level.in_use}
    for profile in profiles(result):
        topic, parent = level.topics[c := profile.cluster], ""
        if parents and children[parents[c]] > 1:
            parent = code_name(result.tree.levels[result.level - 1].names[parents[c]])
            parent = as_parent(parent, taken)
        keywords = profile.keywords[:KEYWORDS]
        codes.append(Seed(code_name(topic.name), keywords, parent, topic.description, (topic.id,)))
    return tuple({key(code.name): code for code in codes}.values())


def codebook_in_use(result: Result) -> Codebook:
    return result.coded.coding.codebook if result.coded else codebook_from_clusters(result)


def with_codebook(project: Project) -> Project:
    """Make ready for reviews. The themes found become the codebook, unless there is one."""
    result = project.finished()
    if result.coded:
        return project
    if not result.has_themes:
        raise TextstrataError("This result has one cluster for each text. Find its themes first.")
    return use_codebook(project, codebook_from_clusters(result), "the themes found")


def use_codebook(project: Project, codebook: Codebook, source: str) -> Project:
    check_codebook(codebook)
    return _coding(project, f"Took the codebook from {source}", merge_codebooks(project, codebook))


def stop_coding(project: Project) -> Project:
    """Go back to the themes found. The codebook and the reviews stay, for later."""
    return project.choose("Went back to the themes found", coding=False)


def bring_back_codes(project: Project) -> Project:
    """Let the coder give the codes that were set aside again."""
    codebook = tuple(replace(code, is_aside=False) for code in project.setup.seeds)
    return project.choose("Brought back the themes that were set aside", seeds=codebook)


def type_codebook(
    project: Project, typed: Codebook, renamed: Mapping[str, str] | None = None
) -> Project:
    """Take the table as it was typed. A row that was `renamed` keeps its id; one deleted is ""."""
    renamed = renamed or {}
    new = {key(old): name for old, name in renamed.items()}
    clusters = (
        project.first_guess.tree if project.is_coding and project.has_run("ensemble") else None
    )
    before = project.coding.tied_to(clusters) if clusters and renamed else project.setup.seeds
    was = {key(new.get(key(code.name), code.name)): code for code in before}
    codebook = []
    for code in typed:
        old = was.pop(key(code.name), code)
        parent = new.get(key(code.parent), code.parent)
        codebook.append(replace(code, parent=parent, ids=old.ids, is_aside=old.is_aside))
    if project.is_coding:
        check_codebook(tuple(codebook))
    changes = (f"renamed “{old}”" if name else f"deleted “{old}”" for old, name in renamed.items())
    summary = f"Changed the table: {listed(changes, 3)}" if renamed else "Typed keywords"
    return project.choose(summary, seeds=tuple(codebook))


def exclude_code_column(corpus: Corpus, column: str | None) -> Corpus:
    """Guess the text column again if long codes were taken for the texts."""
    table = corpus.table
    if column not in corpus.text_columns or len(table.columns) == 1:
        return corpus
    text = guess_text_columns(replace(table, frame=table.frame.drop(columns=column)))
    return make_corpus(table, text, None, corpus.selection, corpus.types)


def use_coded_column(project: Project, column: str) -> Project:
    """Learn from a column of codes. Its names join the codebook in use, or else become it."""
    setup, decisions = project.setup, _coded_rows(project, column)
    names = list(dict.fromkeys(chain(*decisions.values())))
    if setup.coding:
        codebook = with_names(respelled(setup.seeds, names), names)
    else:
        codebook = merge_codebooks(project, with_names((), names))
    if not codebook:
        raise TextstrataError(
            f"“{column}” holds no codes. Choose another column, or a codebook.", "coded"
        )
    corpus, findings = setup.corpus, setup.findings
    # Examples are neither classes to score against nor a segment, though they look like both.
    if corpus.label_column == column:
        corpus = replace(corpus, label_column=None)
    if findings.by is None and in_use(corpus, findings).by == column:
        findings = findings.changed(by="")
    project = _reviewed(project, _took(decisions, column), decisions, codebook)
    return project.choose("", corpus=corpus, findings=findings)


def decide(project: Project, decisions: Mapping[int, Sequence[str]]) -> Project:
    """Give each of these rows of the table all its themes. A new name is a new theme."""
    rows = list(decisions)
    if len(absent := np.setdiff1d(rows, project.setup.corpus.rows)):
        raise TextstrataError(f"Row {absent[0] + 1:,} holds no text in use, so it has no review.")
    listings = ([names] if isinstance(names, str) else names for names in decisions.values())
    codes = [tuple(filter(None, map(tidy, names))) for names in listings]
    what = f"row {rows[0] + 1:,}" if len(rows) == 1 else counted(len(rows), "row")
    codebook = with_names(project.setup.seeds, chain(*codes))
    return _reviewed(project, f"Reviewed {what}", dict(zip(rows, codes, strict=True)), codebook)


def add_code(project: Project, summary: str, name: str, rows: Sequence[int]) -> Project:
    """Give these rows a new code, beside those that the person has given them."""
    decisions = {row: (*project.coding.decided.get(row, ()), name) for row in rows}
    codebook = with_names(project.setup.seeds, [name])
    return _reviewed(project, summary, decisions, codebook, whole=False)


def undo_review(project: Project) -> tuple[Project, int]:
    """Undo the last step, which must be the review of one row, and return that row too."""
    step = next(step for step in reversed(project.steps) if step.summary)
    if isinstance(step, Review) and step.whole and len(step.rows) == 1:
        return project.undo(), int(step.rows[0])
    raise TextstrataError(
        "There is no review or skip to undo. Undo, at the top, takes back any step."
    )


def _coded_rows(project: Project, column: str) -> dict[int, tuple[str, ...]]:
    setup = project.setup
    if column in setup.question:
        raise TextstrataError(f"“{column}” holds the texts. Choose the column of codes.", "coded")
    return parse_coded_cells(project.table.column(column), setup.seeds if setup.coding else ())


def _took(decisions: Mapping[int, Sequence[str]], column: str) -> str:
    return f"Took the codes of {counted(len(decisions), 'row')} from “{column}”"


def _reviewed(
    project: Project,
    summary: str,
    decisions: Mapping[int, tuple[str, ...]],
    codebook: Codebook = (),
    whole: bool = True,
) -> Project:
    """Add one step for Undo, though the codebook may change as well."""
    codebook = with_ids(codebook, project.setup.seeds, project.revision)
    rows, codes = np.array(list(decisions), np.int64), ids_of(codebook, tuple(decisions.values()))
    project = project.review(Review(summary, project.setup.question, rows, codes, whole))
    return _coding(project, "", codebook) if codebook else project


def _coding(project: Project, summary: str, codebook: Codebook) -> Project:
    check_codebook(codebook)
    # A stored project keeps its kind of first guess for as long as it keeps to its codebook.
    adapts = project.setup.adapts_codebook or not project.setup.coding
    project = project.choose(
        summary, seeds=codebook, themes=True, coding=True, adapts_codebook=adapts
    )
    return project.show(kind="ensemble").request()
