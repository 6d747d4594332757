"""A person's work outlives a run: what they said about texts and topics passes to the next one.

Merges, splits and groups speak of one run's clusters, and stay with it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Ints
from ..core.clustering import ASIDE, Clustering, Topic, Tree
from ..pipeline.placing import vote
from .edits import BRING_BACK, CARRY, MOVE, SET_ASIDE, Edit, no_rows, with_twins, wording
from .relabelling import Given, move_units, restore
from .result import Result

MIN_PART = 3  # texts of a sample, fewer of which can lie together by chance

Place = tuple[int, int]
"""A level, and a cluster of it."""


def carry(earlier: Sequence[Result], result: Result, n_with_aside: int) -> list[Edit]:
    """Return the edits that repeat on `result` what a person did to earlier results.

    These come the latest first, which has the last word on each topic and text. What the first
    `n_with_aside` of them set aside is set aside.
    """
    n_edits = len(result.edits)
    alike = [other for other in earlier if other.has_themes == result.has_themes]
    result = _set_aside(earlier[:n_with_aside], result)
    result = _reword(alike, result)
    result = _move(alike, result)
    return list(result.edits[n_edits:])


def lost_names(earlier: Result, result: Result) -> list[str]:
    """Return the person's names for which `result` has no cluster of mostly the same texts."""
    now = [topic for _, topic in _topics(result.tree)]
    present = {topic.id for topic in now} | {topic.name for topic in now}
    worded = (topic for _, topic in _topics(earlier.tree) if topic.is_worded)
    return list(dict.fromkeys(t.name for t in worded if present.isdisjoint((t.id, t.name))))


def moved_by_hand(result: Result) -> Ints:
    return _touched(result, MOVE, CARRY)


def transfer(origin: Result, result: Result) -> Result:
    """Put the units of `result` into the topics of `origin`: by their texts, or else by a vote."""
    there = _positions(origin, result)
    if len(new := np.flatnonzero(there < 0)) == len(there):
        return result
    if len(new):
        known, finest = np.flatnonzero(there >= 0), origin.tree.levels[-1].labels
        voted = vote(result.vectors[new], result.vectors[known], finest[there[known]]).labels
        clusters, first = np.unique(finest, return_index=True)
        there[new] = first[np.searchsorted(clusters, voted)]
    levels = tuple(
        replace(level, labels=level.labels[there], confidence=level.confidence[there])
        for level in origin.tree.levels
    )
    tree = replace(origin.tree, levels=levels)
    return replace(result, start=tree, edits=(), level=tree.default, source=origin)


def _set_aside(earlier: Sequence[Result], result: Result) -> Result:
    """Set units aside, or bring them back. A text set aside whole takes its passages along."""
    is_aside: dict[str, bool] = {}
    for other in reversed(earlier):
        for unit in _touched(other, SET_ASIDE, BRING_BACK, MOVE, CARRY).tolist():
            is_aside[other.unit_corpus.texts[unit]] = other.labels[unit] == ASIDE
    now = result.labels == ASIDE
    texts = zip(result.unit_corpus.texts, result.units.documents, now, strict=True)
    wanted = np.array(
        [is_aside.get(text, is_aside.get(result.corpus.texts[d], was)) for text, d, was in texts]
    )
    if len(back := np.flatnonzero(now & ~wanted)):
        result = result.edited(restore(result, back))
    if len(away := np.flatnonzero(wanted & ~now)) and not wanted.all():
        changes = move_units(result, away, ASIDE, np.zeros(len(away)))
        result = result.edited(Edit(SET_ASIDE, "", changes))
    return result


def _reword(earlier: Sequence[Result], result: Result) -> Result:
    decided: set[str] = set()
    for other in earlier:
        here = {topic.id: place for place, topic in _topics(result.tree)}
        there, heirs = _positions(other, result), dict[Place, Topic]()
        for place, topic in _topics(other.tree):
            if topic.id in decided:
                continue
            if heir := here.get(topic.id):  # a person may also have taken their words back
                if topic.is_worded or _topic(result, heir).is_worded:
                    heirs[heir] = topic
            elif topic.is_worded:
                heir = _heir(other, place, result, there)
                if heir and not _topic(result, heir).is_worded:
                    heirs.setdefault(heir, topic)
        decided |= {topic.id for level in other.tree.levels for topic in level.topics}
        changes = []
        for level, clustering in enumerate(result.tree.levels):
            topics = {c: topic for (at, c), topic in heirs.items() if at == level}
            if topics := _free_wording(clustering, topics, other):
                ids = {c: topic.id for c, topic in topics.items()}
                changes.append(replace(wording(level, topics), ids=ids))
        if changes:
            result = result.edited(with_twins(result.tree, Edit(CARRY, "", tuple(changes))))
    return result


def _free_wording(level: Clustering, topics: dict[int, Topic], other: Result) -> dict[int, Topic]:
    """Return those of the topics that change something, with no name that two would share.

    A name that only its texts gave stays this run's, and so does that of a seed named since.
    """
    seeded = {topic.name for _, topic in _topics(other.start) if topic.author == "seed"}

    def is_wanted(old: Topic, new: Topic) -> bool:
        is_new_seed = old.author == "seed" and old.name not in seeded
        return not is_new_seed and bool({old.author, new.author} & {"person", "model"})

    names = {c: new.name for c, new in topics.items() if is_wanted(level.topics[c], new)}
    count = Counter(names.get(c, level.names[c]) for c in level.in_use)
    free = {
        c: new
        if c in names and count[new.name] == 1
        else replace(new, name=level.names[c], author=level.author(c))
        for c, new in topics.items()
    }
    return {c: topic for c, topic in free.items() if topic != level.topics[c]}


def _move(earlier: Sequence[Result], result: Result) -> Result:
    """Repeat the moves by hand. A topic that they made is made again."""
    is_decided = result.labels == ASIDE
    for other in earlier:
        there = _positions(other, result)
        by_hand = np.isin(there, moved_by_hand(other)) & ~is_decided
        is_decided = is_decided | by_hand
        for c in np.setdiff1d(other.labels[there[by_hand]], [ASIDE]).tolist():
            topic, level = other.clustering.topics[c], result.clustering
            units, given = np.flatnonzero(by_hand & (other.labels[there] == c)), Given()
            same = (h for h in level.in_use if level.topics[h].id == topic.id)
            heir = next(same, None)
            if heir is None and (place := _heir(other, (other.level, c), result, there)):
                heir = place[1] if place[0] == result.level else None
            if heir is None:
                if topic.author != "person" or topic.name in level.names:
                    continue
                heir, given = level.k, {level.k: (topic.name, topic.author)}
            if len(units := units[result.labels[units] != heir]):
                first, *rest = move_units(result, units, heir, np.ones(len(units)), given)
                if given:
                    first = replace(
                        first, ids={heir: topic.id}, descriptions={heir: topic.description}
                    )
                result = result.edited(Edit(CARRY, "", (first, *rest)))
    return result


def _heir(other: Result, place: Place, result: Result, there: Ints) -> Place | None:
    """Find the cluster of `result` that has the same seed, or else mostly the same texts.

    A sample shows broader clusters than its corpus, so there the largest part will do.
    """
    level, cluster = place
    first = other.start.levels[other.start.default]
    if level == other.tree.default and cluster < first.k and first.author(cluster) == "seed":
        seeds = result.start.levels[result.start.default]
        if first.names[cluster] in seeds.names:
            return result.tree.default, seeds.names.index(first.names[cluster])
    shared = np.flatnonzero((there >= 0) & (result.labels != ASIDE))
    was_member = other.tree.levels[level].labels[there[shared]] == cluster
    is_sample = other.corpus.selection.sample and len(other.corpus) < len(result.corpus)
    overlaps, parts = {}, {}
    for at, clustering in enumerate(result.tree.levels):
        labels, k = clustering.labels[shared], clustering.k
        sizes, held = (np.bincount(some, minlength=k) for some in (labels, labels[was_member]))
        overlap = held / np.maximum(sizes, max(1, was_member.sum()))
        if overlap.max() > 0.5:  # each holds most of the other
            overlaps[at, int(overlap.argmax())] = overlap.max()
        if is_sample and (part := held * (2 * held > sizes)).max() >= MIN_PART:
            parts[at, int(part.argmax())] = part.max()
    overlaps = overlaps or parts
    # A name that was in view stays in view, if it can.
    was_in_view = other.level in (level, *other.tree.twins(*place))
    return max(
        overlaps,
        key=lambda heir: (was_in_view and heir[0] == result.level, overlaps[heir]),
        default=None,
    )


def _positions(other: Result, result: Result) -> Ints:
    """Return, for each unit of `result`, the unit of `other` that is written alike, or else -1."""
    position = {text: unit for unit, text in enumerate(other.unit_corpus.texts)}
    return np.array([position.get(text, -1) for text in result.unit_corpus.texts])


def _touched(result: Result, *actions: str) -> Ints:
    edits = (edit for edit in result.edits if edit.action in actions)
    return np.concatenate([no_rows(), *(edit.changes[0].units for edit in edits)])


def _topics(tree: Tree) -> list[tuple[Place, Topic]]:
    """List the topics in use, those of the default level first."""
    levels = sorted(range(len(tree.levels)), key=lambda level: level != tree.default)
    return [((at, c), tree.levels[at].topics[c]) for at in levels for c in tree.levels[at].in_use]


def _topic(result: Result, place: Place) -> Topic:
    return result.tree.levels[place[0]].topics[place[1]]
