"""The evidence about one question, from which every section is made."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.notices import Notice
from ..core.wording import counted, percent
from ..corpus.scales import Scale
from .quotes import Quote, Quotes
from .statistics import Marks, Shares, ratio

DEFINING_KEYWORDS = 3  # later ones describe only a part of a topic


@dataclass(frozen=True, eq=False)
class Score:
    title: str
    scale: Scale
    values: Floats  # (n,) NaN for no score
    sides: Floats  # (n,) PRAISE, NEITHER or COMPLAINT; NaN unless the best end is settled

    @property
    def has_sides(self) -> bool:
        return not np.isnan(self.sides).all()

    @property
    def worse(self) -> int:
        """Return the sign of a change for the worse, or 0 if the best end is unsettled."""
        return {"high": -1, "low": 1}.get(self.scale.best or "", 0)

    @property
    def reading(self) -> str:
        """Return the words that follow a mean, such as " (1 to 5, where 1 is best)"."""
        best, ends = self.scale.best, self.scale.ends
        if not ends:
            return f" ({best} is best)" if best else ""
        where = f", where {ends[best == 'high']:g} is best" if best else ""
        return f" ({ends[0]:g} to {ends[1]:g}{where})"


@dataclass(frozen=True, eq=False)
class Segments:
    """The largest values of a column. A document with a multiple choice is in several."""

    title: str
    names: tuple[str, ...]  # (m,)
    flags: Marks  # (n, m)
    has_value: Marks  # (n,) true for a document of a smaller segment too
    n_values: int


@dataclass(frozen=True, eq=False)
class Dates:
    title: str
    when: np.ndarray  # (n,) of datetime64, NaT for none
    period: str


@dataclass(frozen=True, eq=False)
class Sentiment:
    """A model's reading of each unit."""

    documents: Ints  # (units,)
    labels: Ints  # (units,)
    praise: Floats  # (units,) the probability


@dataclass(frozen=True, eq=False)
class Findings:
    """For n documents and k topics. A document outside `base` has no topic and no value."""

    names: tuple[str, ...]  # (k,)
    colours: tuple[str, ...]  # (k,)
    keywords: tuple[tuple[str, ...], ...]  # (k,)
    is_residual: Marks  # (k,)
    member: Any  # (n, k) sparse, by column
    base: Marks  # (n,) the documents that a share is a share of
    estimate: Shares
    noun: str = "cluster"
    """Or "theme", where a document may have several."""
    text_noun: str = "text"
    """Or "answer", in a survey."""
    score: Score | None = None
    segments: Segments | None = None
    dates: Dates | None = None
    sentiment: Sentiment | None = None
    quotes: Quotes | None = None
    """The only way to a text. It is None where no text may be sent."""
    scope: tuple[str, ...] = ()
    """Sentences on what was counted, and what was not."""
    notices: tuple[Notice, ...] = ()

    @cached_property
    def counts(self) -> Ints:
        return self.member.sum(axis=0)

    @cached_property
    def total(self) -> int:
        return int(self.base.sum())

    @property
    def shares(self) -> Floats:
        return self.estimate.share

    @property
    def is_corrected(self) -> bool:
        """Tell whether reviewed rows have moved the shares from the plain counts."""
        return not np.allclose(self.shares, ratio(self.counts, self.total), equal_nan=True)

    @cached_property
    def order(self) -> list[int]:
        """Return the topics that have documents, the largest first and residual ones last."""
        order = np.lexsort((-self.counts, -np.nan_to_num(self.shares), self.is_residual))
        return [c for c in order.tolist() if self.counts[c] or self.shares[c] > 0]

    def ranked(self, values: np.ndarray) -> list[int]:
        """Return the topics that have a value, the highest first and residual ones last."""
        valued = (c for c in self.order if not np.isnan(values[c]))
        return sorted(valued, key=lambda c: (self.is_residual[c], -values[c]))

    def documents(self, topic: int, among: Marks | None = None) -> Ints:
        documents = self.member[:, [topic]].nonzero()[0]
        return documents if among is None else documents[among[documents]]

    def texts(self, count: int) -> str:
        """Return such as "1,200 answers"."""
        return counted(int(count), self.text_noun)

    def share_of_base(self, topic: int) -> str:
        """Return a topic's share in words, with its base."""
        share, base = percent(self.shares[topic]), self.texts(self.total)
        if self.estimate.is_guess:
            return f"perhaps {share} of the {base}"
        if self.is_corrected:
            low, high = percent(self.estimate.low[topic]), percent(self.estimate.high[topic])
            return f"an estimated {share} of the {base} (likely {low} to {high})"
        return f"{self.counts[topic]:,} of the {base} ({share})"

    def subject(self, topic: int | None) -> str:
        """Return the words that say what a topic is about: its name and its first keywords."""
        if topic is None or self.is_residual[topic]:
            return ""
        return " ".join([self.names[topic], *self.keywords[topic][:DEFINING_KEYWORDS]])

    def quote(self, topic: int | None, documents: Ints, count: int, lean: int = 0) -> list[Quote]:
        """Return quotes as `Quotes.choose` does, or none if no text may be sent."""
        if self.quotes is None:
            return []
        return self.quotes.choose(topic, self.subject(topic), documents, count, lean)
