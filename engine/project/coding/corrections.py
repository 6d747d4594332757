"""Explore's corrections on a coded result: they change the codebook, or decide for some texts."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...attentive.seeds import Seed
from ...coding.codebook import Codebook, as_parent, check_codebook, key, with_names
from ...core.arrays import Ints
from ...core.clustering import ASIDE, Clustering, Tree
from ...core.errors import TextstrataError
from ..edits import GROUP, MERGE, RENAME, SET_ASIDE, Edit, apply
from .coded import Coded
from .reviews import Review


def in_codebook(coded: Coded, level: int, edit: Edit) -> tuple[Codebook, Review]:
    """Say what an edit at a level means for the codebook, and for the person's decisions."""
    old, new = coded.result.tree, apply(coded.result.tree, [edit])
    before, after = old.levels[level], new.levels[edit.level_after(level)]
    codebook = coded.coding.tied_to(coded.clusters.tree)
    review = Review(edit.summary, coded.corpus.text_columns)
    moved = np.flatnonzero(after.labels != before.labels)
    emptied = [before.names[c] for c in before.in_use if not after.sizes[c]]
    if edit.action == RENAME:
        for change in edit.changes:
            codebook = _reworded(codebook, old.levels[change.level], new.levels[change.level])
    elif edit.action == GROUP:
        codebook = _regrouped(codebook, new)
    elif level != old.default:
        raise TextstrataError(
            "These are parents in your codebook, and have the texts of their themes. Turn to the "
            "finest level to merge, split or move."
        )
    elif edit.action == MERGE:
        codebook = _merged(codebook, emptied, after.names[after.labels[moved[0]]])
    elif edit.action == SET_ASIDE and emptied:
        codebook = tuple(replace(c, is_aside=c.is_aside or c.name in emptied) for c in codebook)
    else:
        codebook += tuple(
            Seed(topic.name, (), ids=(topic.id,)) for topic in after.topics[before.k :]
        )
        rows, codes = _decided(coded, before, after, moved)
        review = replace(review, rows=rows, codes=codes, whole=False)
    check_codebook(codebook)
    return codebook, review


def _merged(codebook: Codebook, names: list[str], heir: str) -> Codebook:
    """Give the heir the ids of the others, and so their texts, with their keywords."""
    joined = sorted((c for c in codebook if c.name in (heir, *names)), key=lambda c: c.name != heir)
    merged = replace(
        joined[0],
        ids=tuple(id for code in joined for id in code.ids),
        keywords=tuple(dict.fromkeys(word for code in joined for word in code.keywords)),
        description=next(filter(None, (code.description for code in joined)), ""),
    )
    return _without(tuple(merged if c.name == heir else c for c in codebook), names)


def _without(codebook: Codebook, names: list[str]) -> Codebook:
    """Remove these codes. A parent goes with its last child."""
    kept = tuple(code for code in codebook if code.name not in names)
    childless = {key(code.parent) for code in codebook} - {key(code.parent) for code in kept}
    gone = [code.name for code in kept if key(code.name) in childless]
    return _without(kept, gone) if gone else kept


def _regrouped(codebook: Codebook, tree: Tree) -> Codebook:
    """Give the codes the parents of this tree. One that only repeats its one child is none."""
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
            code = themes.get(child, Seed(child, ()))
            themes[child] = replace(code, parent="" if repeats else above[parent])
        called = above
        taken |= set(map(key, above.values()))
    parents_before = {key(theme.parent) for theme in codebook}
    idle = parents_before - {key(theme.parent) for theme in themes.values()} - taken
    return tuple(theme for theme in themes.values() if key(theme.name) not in idle)


def _reworded(codebook: Codebook, before: Clustering, after: Clustering) -> Codebook:
    """Give the codes, and the parents that they name, their new names and descriptions."""
    pairs = zip(before.topics, after.topics, strict=True)
    changed = {key(old.name): new for old, new in pairs if old != new}
    described = (
        name for name in before.names if key(name) in changed and changed[key(name)].description
    )
    codes = []
    for code in with_names(codebook, described):
        if topic := changed.get(key(code.name)):
            code = replace(code, name=topic.name, description=topic.description)
        if parent := changed.get(key(code.parent)):
            code = replace(code, parent=parent.name)
        codes.append(code)
    return tuple(codes)


def _decided(
    coded: Coded, before: Clustering, after: Clustering, moved: Ints
) -> tuple[Ints, tuple[tuple[str, ...], ...]]:
    """Give a text the codes that its passages went to, and take those that they all left."""
    units, codes = coded.clusters.units, []
    documents = np.unique(units.documents[moved])
    for document in documents:
        passages = units.of(document)
        had, has = (set(level.labels[passages].tolist()) - {ASIDE} for level in (before, after))
        kept = set(np.flatnonzero(coded.learned.member[document]).tolist()) - had | has
        codes.append(tuple(after.topics[c].id for c in sorted(kept)))
    return coded.corpus.rows[documents], tuple(codes)
