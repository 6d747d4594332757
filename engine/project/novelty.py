"""What a new batch brings: rows that fit nothing, candidate themes, and shares that moved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, Ints, distinct, sample_rows
from ..core.clustering import ASIDE, make_topics
from ..core.progress import Progress
from ..core.units import Texts
from ..corpus.corpus import Corpus
from ..embedding.layers import embed
from ..ensemble.settings import Settings
from ..findings.findings import Findings
from ..findings.novelty import Novelty, novelty
from ..findings.settings import Adopted
from ..findings.statistics import MIN_BASE, Marks, fisher, holm, ratio
from ..pipeline.config import Config
from ..pipeline.placing import MAX_VOTERS
from ..pipeline.run import Candidate
from ..pipeline.running import make_run
from ..pipeline.units import read_new
from .assign import assign_rows
from .findings import counted_documents, non_answers
from .result import Membership, Result

MIN_CANDIDATE = 5  # distinct texts


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each cluster in the earlier batch, beside the new one."""

    counts: Ints  # (k,)
    total: int
    marked: Marks  # (k,)

    @property
    def shares(self) -> Floats:
        return ratio(self.counts, self.total)


def assign_new(result: Result, corpus: Corpus, progress: Progress, novel: bool) -> Result:
    """Place rows, with the adopted themes and, if asked, with what is novel."""
    assigned = assign_rows(result, corpus, progress)
    if not (novel or result.adopted):
        return assigned
    read = _as_read(result, corpus.texts)
    first, inverse = distinct(read)
    texts = read.at(first)
    verdict = _novelty(result, texts, progress)
    if result.adopted:
        groups = verdict.groups[inverse][assigned.units.documents]
        assigned = _with_adopted(assigned, groups, result.adopted)
    if not novel:
        return assigned
    candidates = tuple(
        Candidate(name, np.flatnonzero(np.isin(inverse, members)))
        for name, members in _candidates(result, texts, verdict, progress)
    )
    candidates = tuple(sorted(candidates, key=lambda one: -len(one.documents)))
    return replace(assigned, novel=verdict.is_novel[inverse], candidates=candidates)


def _as_read(result: Result, texts: Iterable[str]) -> Texts:
    return read_new(Texts(texts), result.units.cleaner).texts


def _novelty(result: Result, texts: Texts, progress: Progress) -> Novelty:
    """Judge in the model's last layer: the run's space has dropped the directions that are new."""

    def vectors(some: Texts) -> Floats:
        layers = embed(some, result.run.encoder, progress)
        return layers.layer(layers.n_layers)

    fitted = sorted(
        set(_as_read(result, result.corpus.texts) if result.has_themes else result.units.texts)
    )
    earlier = Texts(fitted[i] for i in sample_rows(len(fitted), MAX_VOTERS, 0))
    adopted = [_as_read(result, theme.texts) for theme in result.adopted]
    verdict = novelty(vectors(texts), vectors(earlier), list(map(vectors, adopted)), progress)
    known = {text: g for g, examples in enumerate(adopted) for text in examples}
    known |= dict.fromkeys(fitted, -1)
    groups = np.array([known.get(*pair) for pair in zip(texts, verdict.groups, strict=True)])
    is_novel = verdict.is_novel & np.array([text not in known for text in texts])
    if result.has_themes:  # a non-answer has no theme, old or new
        is_novel &= ~non_answers(texts)
    return replace(verdict, is_novel=is_novel, groups=groups)


def _with_adopted(assigned: Result, groups: Ints, adopted: tuple[Adopted, ...]) -> Result:
    """Add a topic for each adopted theme, and give it the units of its group."""
    from scipy.sparse import hstack

    joins = (groups >= 0) & (assigned.origin.coded is not None or assigned.labels != ASIDE)
    levels = []
    for i, level in enumerate(assigned.tree.levels):
        taken = {level.names[c] for c in level.in_use}
        names = (f"{one.name} (adopted)" if one.name in taken else one.name for one in adopted)
        labels = np.where(joins, level.k + groups, level.labels)
        topics = (*level.topics, *make_topics(names, f"adopted {i}", "person"))
        confidence = np.where(joins, 1.0, level.confidence)
        levels.append(replace(level, labels=labels, confidence=confidence, topics=topics))
    plain = replace(assigned, start=replace(assigned.tree, levels=tuple(levels)), memberships=())
    added = [matrix[:, -len(adopted) :] for matrix in (plain.unit_themes(), plain.membership())]
    memberships = tuple(
        Membership(
            *(hstack(pair, "csr") for pair in zip((m.units, m.documents), added, strict=True))
        )
        for m in assigned.memberships
    )
    return replace(plain, memberships=memberships)


def _candidates(
    result: Result, texts: Texts, verdict: Novelty, progress: Progress
) -> list[tuple[str, Ints]]:
    """Clusters of the novel texts, without those that lie in one only for want of a better."""
    novel = np.flatnonzero(verdict.is_novel)
    if len(novel) < MIN_CANDIDATE:
        return []
    k = 1 if len(novel) < 2 * MIN_CANDIDATE else None
    run = make_run(Config(texts.at(novel), Settings(k=k, encoder=result.run.encoder)), progress)
    level = run.tree.levels[run.tree.default]
    kept = (
        (level.names[c], verdict.belong_together(novel[level.members(c)])) for c in level.in_use
    )
    return [(name, members) for name, members in kept if len(members) >= MIN_CANDIDATE]


def compare_batches(assigned: Result, findings: Findings) -> Comparison:
    """Set the findings of new rows beside the earlier ones, where an adopted theme had none."""
    member, base = counted_documents(assigned.origin)
    counts, total = np.pad(member.sum(axis=0), (0, len(assigned.origin.adopted))), int(base.sum())
    both = counts + findings.counts
    p = fisher(findings.counts, both, findings.total, findings.total + total)
    tested = (both > 0) & (min(total, findings.total) >= MIN_BASE)
    return Comparison(counts, total, holm(np.where(tested, p, np.nan)))
