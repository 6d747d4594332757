"""All the figures about one set of clusters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core import palette
from ..core.arrays import Floats, Ints
from ..core.clustering import is_residual_name
from ..core.notices import Notice
from .scores import COMPLAINT, NEITHER, PRAISE, Scale
from .segments import Crosstab
from .statistics import MIN_BASE, Effects, Marks, Shares, fisher, holm, ratio, wilson
from .trends import Trend

UNSURE = (0.2, 0.8)  # a sentiment model's chance of praise that counts as neither


@dataclass(frozen=True, eq=False)
class Score:
    column: str
    scale: Scale
    best: str | None
    """ "high" or "low". None for a number that is no rating, unless the person said which."""
    effects: Effects
    suspects: tuple[str, ...] = ()
    """Cells that look like a code for "don't know"."""

    @property
    def harm(self) -> Floats:
        """How much each cluster moves the mean toward its bad end, or either way if it has none."""
        impact = self.effects.impact
        return abs(impact) if self.best is None else impact * (1 if self.best == "high" else -1)


@dataclass(frozen=True, eq=False)
class Tone:
    """Praise and complaint. A document may praise one of its themes and complain of another."""

    is_estimate: bool
    sides: tuple[Any, ...]  # three sparse (n, k), by PRAISE, NEITHER and COMPLAINT
    overall: Ints  # (3,) documents; by passages, each once for each of its themes

    @cached_property
    def counts(self) -> Ints:  # (k, 3)
        return np.stack([side.sum(axis=0) for side in self.sides], axis=1)

    @property
    def shares(self) -> Floats:
        return ratio(self.counts, self.counts.sum(axis=1, keepdims=True))

    @property
    def names(self) -> tuple[str, str, str]:
        return "praise", "unsure" if self.is_estimate else "neutral", "complaint"

    @cached_property
    def marked(self) -> Marks:
        """(k, 3): whether a cluster has more praise, or more complaint, than the rest."""
        total, sizes = self.overall.sum(), self.counts.sum(axis=1, keepdims=True)
        p = fisher(self.counts, sizes, self.overall, total)
        p[:, NEITHER] = np.nan
        p[(sizes[:, 0] == 0) | (total - sizes[:, 0] < MIN_BASE)] = np.nan
        return holm(p) & (self.shares > self.overall / max(1, total))

    def documents(self, cluster: int, side: int) -> Ints:
        return self.sides[side][:, [cluster]].nonzero()[0]

    def ranked(self, side: int) -> list[int]:
        """The clusters that lean to this side, by how many of their documents take it.

        Where nearly everyone rates well, even the worst cluster has many good ratings.
        """
        leans = self.shares[:, side] >= self.overall[side] / max(1, self.overall.sum())
        counts = self.counts[:, side] * leans
        return [c for c in np.argsort(-counts, kind="stable").tolist() if counts[c]]


def rated_tone(member: Any, tones: Floats) -> Tone:
    """`tones` has one for each document, or NaN."""
    flags = [tones == side for side in (PRAISE, NEITHER, COMPLAINT)]
    sides = tuple((member.multiply(flag[:, None]) > 0).tocsc() for flag in flags)
    return Tone(False, sides, np.sum(flags, axis=1))


def estimated_tone(member: Any, documents: Ints, labels: Ints, chance: Floats) -> Tone:
    """From each unit's chance of praise. A document's units speak for it in their cluster."""
    from scipy.sparse import csc_array

    def side_of(mean: Floats) -> Ints:
        return np.select([mean > UNSURE[1], mean < UNSURE[0]], [PRAISE, COMPLAINT], NEITHER)

    n, kept = member.shape[0], labels >= 0
    whole = ratio(np.bincount(documents, chance, n), np.bincount(documents, minlength=n))
    places, (rows, clusters) = (documents[kept], labels[kept]), member.nonzero()
    sums, counts = (
        csc_array((weights, places), shape=member.shape)[rows, clusters]
        for weights in (chance[kept], np.ones(kept.sum()))
    )
    found = side_of(np.where(counts > 0, ratio(sums, counts), whole[rows]))
    sides = tuple(
        csc_array((found == side, (rows, clusters)), shape=member.shape) > 0 for side in range(3)
    )
    return Tone(True, sides, np.bincount(found, minlength=3))


@dataclass(frozen=True, eq=False)
class Findings:
    names: tuple[str, ...]  # (k,)
    noun: str
    """ "cluster", or "theme" where a document may have several."""
    member: Any  # (n, k) sparse, by column
    base: Marks  # (n,) the documents that a share is a share of
    titles: dict[str, str]
    """Each column's name for a reader."""
    estimate: Shares | None = None
    score: Score | None = None
    tone: Tone | None = None
    rated: Tone | None = None
    """The tone by the score, which is `tone` too unless that is an estimate."""
    crosstab: Crosstab | None = None
    trend: Trend | None = None
    notices: tuple[Notice, ...] = ()
    colour: Callable[[int], str] = palette.colour

    @cached_property
    def counts(self) -> Ints:
        return self.member.sum(axis=0)

    @cached_property
    def total(self) -> int:
        return int(self.base.sum())

    @property
    def shares(self) -> Floats:
        return self.estimate.share if self.estimate else ratio(self.counts, self.total)

    @cached_property
    def intervals(self) -> tuple[Floats, Floats]:
        if self.estimate:
            return self.estimate.low, self.estimate.high
        return wilson(self.counts, self.total)

    @cached_property
    def order(self) -> list[int]:
        """The clusters that have documents, the largest first."""
        return [c for c in np.argsort(-self.counts, kind="stable").tolist() if self.counts[c]]

    def is_topic(self, cluster: int) -> bool:
        """A topic with no subject is counted like any cluster, but is no finding."""
        return not is_residual_name(self.names[cluster])

    def ranked(self, values: np.ndarray) -> list[int]:
        """The clusters that have such a value, the highest first."""
        return sorted((c for c in self.order if not np.isnan(values[c])), key=lambda c: -values[c])

    def foremost(self, count: int, marked: Marks | None = None) -> list[int]:
        """So many clusters, the marked ones and then the largest, in order of size."""
        first = self.order if marked is None else sorted(self.order, key=lambda c: not marked[c])
        return [c for c in self.order if c in first[:count]]

    def leaning(self, side: int) -> list[int]:
        """As `Tone.ranked`, without an estimate that the scores clearly contradict.

        The model takes "nothing could have been better" for a complaint.
        """
        ranked = list(filter(self.is_topic, self.tone.ranked(side))) if self.tone else []
        if not (self.score and self.rated) or self.rated is self.tone:
            return ranked
        effects, is_high = self.score.effects, (self.score.best == "high") == (side == PRAISE)
        against = (effects.overall - effects.mean) * (1 if is_high else -1) > effects.margin
        return [c for c in ranked if not against[c]]

    def surest(self, cluster: int, side: int) -> Ints:
        """A cluster's documents on one side: those whose rating agrees, if any does."""
        assert self.tone
        own = self.tone.documents(cluster, side)
        agreed = np.intersect1d(own, (self.rated or self.tone).documents(cluster, side))
        return agreed if len(agreed) else own

    def documents(self, cluster: int) -> Ints:
        return self.member[:, [cluster]].nonzero()[0]
