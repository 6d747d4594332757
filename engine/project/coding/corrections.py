"""Explore's corrections on a coded result: they change the codebook, or decide for some texts."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.clustering import ASIDE, Clustering, Tree
from ...core.errors import TextstrataError
from ..edits import GROUP, MERGE, MOVE, RENAME, SET_ASIDE, SPLIT, Edit
from ..grouping import EditedRun
from ..project import Project
from .codebook import Codebook, check_codebook, key, with_names
from .coded import CodedRun
from .reviews import Review


def correct_coded(
    project: Project, result: CodedRun, correction: Callable[..., Edit], *arguments: Any
) -> Project:
    """`correction` is one of `project.corrections`. It is tried on the themes as if they were a
    run's clusters, and what it changed there is then said in the codebook's terms."""
    before = result.clustering
    alone = EditedRun(corpus=result.corpus, run=replace(result.run, tree=Tree((before,))))
    edit = correction(alone, *arguments)
    is_finest = result.level == result.tree.default
    if edit.action == GROUP or not (is_finest or edit.action == RENAME):
        raise TextstrataError(
            "These themes come from your codebook, so their parents are set in its table, on the "
            "Review page. Other corrections work on the finest level."
        )
    after = alone.edited(edit).clustering
    moved = np.flatnonzero(after.labels != before.labels)
    emptied = [c for c in before.in_use if not after.sizes[c]]
    codebook, review = result.coding.codebook, Review("", result.corpus.text_columns)
    if edit.action == MERGE:
        renamed = {before.names[c]: before.names[after.labels[moved[0]]] for c in emptied}
        codebook, review = _without(codebook, list(renamed)), replace(review, renamed=renamed)
    elif edit.action == SET_ASIDE and emptied:
        renamed = {before.names[c]: "" for c in emptied}
        codebook, review = _without(codebook, list(renamed)), replace(review, renamed=renamed)
    elif edit.action in (MOVE, SPLIT, SET_ASIDE):
        codebook = with_names(codebook, after.names[before.k :])
        review = _decided(result, before, after, moved)
    else:
        codebook, review = _relabelled(codebook, before, after, review)
    check_codebook(codebook)
    if codebook == project.setup.seeds:
        return project.review(replace(review, summary=edit.summary))
    return project.choose(edit.summary, seeds=codebook).review(review)


def _without(codebook: Codebook, names: list[str]) -> Codebook:
    """A parent goes with its last child."""
    kept = [theme for theme in codebook if theme.name not in names]
    childless = {key(t.parent) for t in codebook} - {key(t.parent) for t in kept}
    gone = [theme.name for theme in kept if key(theme.name) in childless]
    return _without(tuple(kept), gone) if gone else tuple(kept)


def _relabelled(
    codebook: Codebook, before: Clustering, after: Clustering, review: Review
) -> tuple[Codebook, Review]:
    """With the new names and descriptions."""
    renamed = {old: new for old, new in zip(before.names, after.names, strict=True) if old != new}
    about = {before.names[c]: text for c, text in after.descriptions.items()}
    parents = {key(old): new for old, new in renamed.items()}
    themes = (
        replace(
            theme,
            name=renamed.get(theme.name, theme.name),
            parent=parents.get(key(theme.parent), theme.parent),
            description=about.get(theme.name, theme.description),
        )
        for theme in codebook
    )
    return tuple(themes), replace(review, renamed=renamed)


def _decided(result: CodedRun, before: Clustering, after: Clustering, moved: np.ndarray) -> Review:
    """A text gains the themes that its passages went to, and loses those that they all left."""
    documents, names = result.units.documents, (*before.names, *after.names[before.k :])
    touched, codes = np.unique(documents[moved]), []
    for document in touched:
        own = result.units.of(document)
        had, has = set(before.labels[own].tolist()), set(after.labels[own].tolist()) - {ASIDE}
        themes = set(np.flatnonzero(result.learned.member[document]).tolist()) - had | has
        codes.append(tuple(names[c] for c in sorted(themes)))
    rows = result.corpus.rows[touched]
    return Review("", result.corpus.text_columns, rows, tuple(codes), whole=False)
