"""What a new batch brings: rows that fit nothing, candidate themes, and shares that moved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, Ints, distinct, sample_rows
from ..core.clustering import ASIDE, Clustering
from ..core.progress import Progress
from ..core.texts import Texts
from ..corpus.corpus import Corpus
from ..embedding.layers import embed
from ..ensemble.settings import Settings
from ..findings.findings import Findings
from ..findings.novelty import Novelty, novelty
from ..findings.settings import Adopted
from ..findings.statistics import MIN_BASE, Marks, fisher, holm, ratio
from ..pipeline.placing import MAX_VOTERS
from .assign import Assignment, Candidate
from .coding.assigning import assign_any
from .findings import counted_documents, non_answers
from .grouping import EditedRun
from .running import make_run
from .setup import Request
from .units import read_new

MIN_CANDIDATE = 5  # distinct texts
MAX_EXAMPLES = 500


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each cluster in the earlier batch, beside the new one."""

    counts: Ints  # (k,)
    total: int
    marked: Marks  # (k,)

    @property
    def shares(self) -> Floats:
        return ratio(self.counts, self.total)


def assign_new(result: EditedRun, corpus: Corpus, progress: Progress, novel: bool) -> Assignment:
    """`assign_any`, with the adopted themes and, if asked, with what is novel."""
    assigned = replace(assign_any(result, corpus, progress), findings=result.findings)
    if not (novel or result.adopted):
        return assigned
    read = _as_read(result, corpus.texts)
    first, inverse = distinct(read)
    texts = read.at(first)
    found = _novelty(result, texts, progress)
    if result.adopted:
        groups = found.groups[inverse][assigned.units.documents]
        levels = tuple(_adopting(level, groups, result.adopted) for level in assigned.tree.levels)
        assigned = replace(assigned, placed=replace(assigned.tree, levels=levels))
    if not novel:
        return assigned
    candidates = tuple(
        Candidate(name, np.flatnonzero(np.isin(inverse, own)))
        for name, own in _candidates(result, texts, found, progress)
    )
    candidates = tuple(sorted(candidates, key=lambda one: -len(one.documents)))
    return replace(assigned, novel=found.is_novel[inverse], candidates=candidates)


def _as_read(result: EditedRun, texts: Iterable[str]) -> Texts:
    return read_new(Texts(texts), result.units.cleaner).texts


def _novelty(result: EditedRun, texts: Texts, progress: Progress) -> Novelty:
    """In the model's last layer: the run's own space has dropped the directions that are new."""

    def vectors(some: Texts) -> Floats:
        layers = embed(some, result.run.encoder, progress)
        return layers.layer(layers.n_layers)

    own = sorted(
        set(_as_read(result, result.corpus.texts) if result.has_themes else result.units.texts)
    )
    earlier = Texts(own[i] for i in sample_rows(len(own), MAX_VOTERS, 0))
    adopted = [_as_read(result, theme.texts) for theme in result.adopted]
    found = novelty(vectors(texts), vectors(earlier), list(map(vectors, adopted)), progress)
    known = {text: g for g, examples in enumerate(adopted) for text in examples}
    known |= dict.fromkeys(own, -1)
    groups = np.array([known.get(*pair) for pair in zip(texts, found.groups, strict=True)])
    is_novel = found.is_novel & np.array([text not in known for text in texts])
    if result.has_themes:  # a non-answer has no theme, old or new
        is_novel &= ~non_answers(texts)
    return replace(found, is_novel=is_novel, groups=groups)


def _adopting(level: Clustering, groups: Ints, adopted: tuple[Adopted, ...]) -> Clustering:
    """With one more cluster for each adopted theme. What was set aside stays so."""
    joins = (groups >= 0) & (level.labels != ASIDE)
    taken = {level.names[c] for c in level.in_use}
    names = (f"{one.name} (adopted)" if one.name in taken else one.name for one in adopted)
    return replace(
        level,
        labels=np.where(joins, level.k + groups, level.labels),
        confidence=np.where(joins, 1.0, level.confidence),
        names=(*level.names, *names),
        authors=level.authors | dict.fromkeys(range(level.k, level.k + len(adopted)), "person"),
    )


def _candidates(
    result: EditedRun, texts: Texts, found: Novelty, progress: Progress
) -> list[tuple[str, Ints]]:
    """Clusters of the novel texts, without those that lie in one only for want of a better."""
    novel = np.flatnonzero(found.is_novel)
    if len(novel) < MIN_CANDIDATE:
        return []
    k = 1 if len(novel) < 2 * MIN_CANDIDATE else None
    run = make_run(Request(texts.at(novel), Settings(k=k, encoder=result.run.encoder)), progress)
    level = run.tree.levels[run.tree.default]
    kept = ((level.names[c], found.belong_together(novel[level.members(c)])) for c in level.in_use)
    return [(name, own) for name, own in kept if len(own) >= MIN_CANDIDATE]


def adoption(assigned: Assignment, candidate: Candidate, name: str) -> Adopted:
    texts = sorted(set(assigned.corpus.texts.at(candidate.documents)))
    return Adopted(name, tuple(texts[i] for i in sample_rows(len(texts), MAX_EXAMPLES, 0)))


def compare_batches(assigned: Assignment, found: Findings) -> Comparison:
    """`found` are the findings of the new rows. An adopted theme had no documents before."""
    member, base = counted_documents(assigned.source)
    counts, total = np.pad(member.sum(axis=0), (0, len(assigned.source.adopted))), int(base.sum())
    both = counts + found.counts
    p = fisher(found.counts, both, found.total, found.total + total)
    tested = (both > 0) & (min(total, found.total) >= MIN_BASE)
    return Comparison(counts, total, holm(np.where(tested, p, np.nan)))
