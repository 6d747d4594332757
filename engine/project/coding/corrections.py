"""Explore's corrections on a coded result: they change the codebook, or decide for some texts."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...attentive.seeds import Seed
from ...coding.codebook import Codebook, as_parent, check_codebook, key, with_names
from ...core.clustering import ASIDE, Clustering, Tree
from ...core.errors import TextstrataError
from ..edits import GROUP, MERGE, RENAME, SET_ASIDE, Change, Edit, apply
from ..grouping import EditedRun
from .coded import CodedRun
from .reviews import Review


def correctable(result: EditedRun) -> EditedRun:
    """What a correction is worked out on. The themes of a codebook pose as a run's clusters."""
    if not isinstance(result, CodedRun):
        return result
    plain = np.flatnonzero(result.labels == ASIDE)
    somewhere, levels, changes = result.labels.argmax(), [], []
    for number, level in enumerate(result.tree.levels):  # a run gives every unit a cluster
        labels = np.where(level.labels == ASIDE, level.labels[somewhere], level.labels)
        levels.append(replace(level, labels=labels))
        changes.append(Change(number, {}, {}, plain, level.labels[plain], np.zeros(len(plain))))
    run = replace(result.run, tree=replace(result.tree, levels=tuple(levels)))
    edits = (Edit(SET_ASIDE, "", tuple(changes)),)
    return EditedRun(corpus=result.corpus, run=run, edits=edits, level=result.level)


def in_codebook(result: CodedRun, edit: Edit) -> tuple[Codebook, Review]:
    """What an edit of the themes means for the codebook and for the person's decisions."""
    tree = apply(result.tree, [edit])
    before, after = result.clustering, tree.levels[edit.level_after(result.level)]
    codebook, review = result.coding.codebook, Review("", result.corpus.text_columns)
    moved = np.flatnonzero(after.labels != before.labels)
    emptied = [before.names[c] for c in before.in_use if not after.sizes[c]]
    if edit.action == RENAME:
        for change in edit.changes:
            old, new = result.tree.levels[change.level], tree.levels[change.level]
            codebook, review = _reworded(codebook, old, new, review)
    elif edit.action == GROUP:
        codebook = _regrouped(codebook, tree)
    elif result.level != result.tree.default:
        raise TextstrataError(
            "These are parents in your codebook, and have the texts of their themes. Turn to the "
            "finest level to merge, split or move."
        )
    elif edit.action == MERGE or (edit.action == SET_ASIDE and emptied):
        heir = after.names[after.labels[moved[0]]] if edit.action == MERGE else ""
        codebook = _without(codebook, emptied, heir)
        review = replace(review, renamed=dict.fromkeys(emptied, heir))
    else:
        codebook = with_names(codebook, after.names[before.k :])
        review = _decided(result, before, after, moved)
    check_codebook(codebook)
    return codebook, review


def _without(codebook: Codebook, names: list[str], heir: str = "") -> Codebook:
    """The heir takes their keywords. A parent goes with its last child."""
    words = [word for theme in codebook if theme.name in names for word in theme.keywords]
    kept = tuple(
        replace(t, keywords=tuple(dict.fromkeys((*t.keywords, *words)))) if t.name == heir else t
        for t in codebook
        if t.name not in names
    )
    childless = {key(t.parent) for t in codebook} - {key(t.parent) for t in kept}
    gone = [theme.name for theme in kept if key(theme.name) in childless]
    return _without(kept, gone) if gone else kept


def _regrouped(codebook: Codebook, tree: Tree) -> Codebook:
    """With the parents of this tree. One that only repeats its one child is none."""
    themes = {theme.name: theme for theme in codebook}
    called = dict(enumerate(tree.levels[-1].names))
    taken = set(map(key, called.values()))
    for level in range(len(tree.levels) - 1, 0, -1):
        parents, above = tree.parents(level), {}
        children = Counter(parents.values())
        for c, parent in parents.items():
            child, name = called[c], tree.levels[level - 1].names[parent]
            repeats = children[parent] == 1 and name == tree.levels[level].names[c]
            above[parent] = child if repeats else as_parent(name, taken)
            own = themes.get(child, Seed(child, ()))
            themes[child] = replace(own, parent="" if repeats else above[parent])
        called = above
        taken |= set(map(key, above.values()))
    parents_before = {key(theme.parent) for theme in codebook}
    idle = parents_before - {key(theme.parent) for theme in themes.values()} - taken
    return tuple(theme for theme in themes.values() if key(theme.name) not in idle)


def _reworded(
    codebook: Codebook, before: Clustering, after: Clustering, review: Review
) -> tuple[Codebook, Review]:
    """With the new names and descriptions."""
    renamed = {old: new for old, new in zip(before.names, after.names, strict=True) if old != new}
    about = {name: after.descriptions.get(c, "") for c, name in enumerate(before.names)}
    codebook = with_names(codebook, (name for name in about if about[name]))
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
    return tuple(themes), replace(review, renamed=review.renamed | renamed)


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
