"""The texts that speak for a cluster."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, unit
from ..core.cleaning import Cleaning
from ..corpus.values import numbers
from ..findings.scores import kindness
from ..naming.profiles import without_repeats
from ..text.cleaning.cleaner import clean
from .findings import columns_of, in_use
from .result import Result

QUOTES = 3
MAX_WEIGHED = 50
CLAUSE_WEIGHT = 0.8  # a passage that starts in mid-sentence reads badly alone
SHORT, LONG = 60, 200  # characters; a shorter text says little, and a longer one must be cut


@dataclass(frozen=True)
class Quote:
    text: str
    """Without the clutter that cleaning finds."""
    original: str
    row: int
    """Of the table, from 0."""
    pinned: bool


def quotable(result: Result, text: str) -> str:
    """Cleaned, but with no word cut from inside a sentence: a quote must not change its sense."""
    cleaner = result.units.cleaner
    kinds = tuple(kind for kind in cleaner.cleaning.kinds if kind not in ("links", "mentions"))
    return clean(text, replace(cleaner, cleaning=Cleaning(kinds)))


def examples(result: Result, documents: Ints) -> list[str]:
    """The first few different texts of some documents."""
    texts = list(dict.fromkeys(result.corpus.texts.at(documents)))[:QUOTES]
    return [quotable(result, text) for text in texts]


@dataclass(frozen=True, eq=False)
class Quotes:
    """Pinned texts come first, then the highest in the chosen column, or else the most typical."""

    result: Result

    def of(self, cluster: int, among: Ints, count: int = QUOTES, lean: int = 0) -> list[Quote]:
        """From these documents, with every pinned one. None says the same as another.

        A `lean` of 1 prefers kind words and -1 harsh ones, since a good rating may come with a
        complaint.
        """
        result, texts = self.result, self.result.unit_corpus.texts
        ranked = self._ranked[result.labels[self._ranked] == cluster]
        ranked = ranked[np.isin(result.units.documents[ranked], among)]
        pinned = list({texts[i]: i for i in ranked[self._pinned[ranked]].tolist()}.values())
        if lean:
            best = ranked[:MAX_WEIGHED]
            ranked = best[np.argsort(-lean * kindness(texts.at(best)), kind="stable")]
        rest = without_repeats(texts, self._vectors, ranked, max(0, count - len(pinned)), pinned)
        own = [(texts[i], int(result.rows[i]), i in pinned) for i in (*pinned, *rest)]
        if result.has_themes:  # a coded text may have no passage that is mainly on its theme
            spare = np.setdiff1d(among, result.units.documents[result.labels == cluster])
            own += self._whole(spare, count - len(own))
        own.sort(key=lambda quote: not quote[2])
        return [Quote(quotable(result, text), text, row, pinned) for text, row, pinned in own]

    def _whole(self, documents: Ints, count: int) -> list[tuple[str, int, bool]]:
        """The pinned ones of these texts, and the first others."""
        corpus, pinned = self.result.corpus, self.result.findings.pinned
        rows = dict(zip(corpus.texts.at(documents), corpus.rows[documents].tolist(), strict=True))
        texts = [text for text in pinned if text in rows]
        texts += [text for text in rows if text not in pinned][: max(0, count - len(texts))]
        return [(text, rows[text], text in pinned) for text in texts]

    @cached_property
    def _vectors(self) -> Floats:
        if not self.result.source:
            return self.result.vectors
        return np.zeros((len(self.result.units), 1))

    @cached_property
    def _pinned(self) -> np.ndarray:
        pinned = set(self.result.findings.pinned)
        return np.array([text in pinned for text in self.result.unit_corpus.texts])

    @cached_property
    def _ranked(self) -> Ints:
        result, x = self.result, self._vectors
        centres = unit(cluster_means(x, result.labels, result.clustering.k))
        central = 1 + np.einsum("ij,ij->i", x, centres[result.labels])
        length = np.array([len(text) for text in result.units.texts])
        readable = np.minimum(1, np.minimum(length / SHORT, LONG / length)) ** 0.25
        if (spans := result.units.spans) is not None:
            is_clause = (spans[:, 0] > 0) & [text[:1].islower() for text in result.units.texts]
            readable[is_clause] *= CLAUSE_WEIGHT
        keys = [-central * np.sqrt(result.confidence) * readable]
        if column := in_use(result.corpus, result.findings).rank_by:
            scale = columns_of(result.corpus).by_name[column].scale
            assert scale, "see `in_use`"
            # Among votes, 99 is no code for "no answer".
            values = numbers(result.corpus.table.column(column)) if scale.codes else None
            values = scale.values if values is None else values
            keys.append(-values[result.rows])  # NaN sorts last
        return np.lexsort(keys)
