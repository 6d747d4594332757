"""Read texts with a trained model: their clusters, their attention and each cluster's words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..text.words import topical_form
from .guided import Ranked, Trained
from .inputs import Document
from .settings import Recipe

BLOCK = 500  # documents that are in memory at once
MARKS = " \t\r\n.,;:!?…。！？\"'”’»)]"  # after a text's last word, which count as read
WORDS_KEPT = 15  # a few more than a page shows, which leaves out the keywords themselves
MAX_WORDS = 30_000  # that are tallied, so that memory does not grow with the corpus
PRIOR_COUNT = 5  # a word's mean cosine is drawn to 0 as if it had been seen in this many more texts


@dataclass(frozen=True, eq=False)
class Read:
    """What the model made of one text."""

    document: Document
    p: Floats  # (N,)
    confidence: float
    fits_seed: bool
    cos_it: Floats  # (words, N)
    score_it: Floats  # (words, N)
    alpha_it: Floats  # (words, N)
    alpha_i: Floats  # (sentences, N)

    @property
    def cluster(self) -> int:
        return int(self.p.argmax())

    @property
    def attention(self) -> Floats:
        """Return α_i · α_it, each word's share of the whole document: (words, N)."""
        return self.alpha_it * np.repeat(self.alpha_i, self.document.T, axis=0)


def read_with(model: Trained, recipe: Recipe, documents: Iterable[Document]) -> Iterator[Read]:
    """Yield what the model makes of each document, in order. This imports torch."""
    from .model import model_from
    from .train import traces

    network, waiting = model_from(model.weights, recipe), iter(documents)
    while block := list(islice(waiting, BLOCK)):
        p, attention = np.empty((len(block), len(model.anchors)), np.float32), {}
        for batch, trace in traces(network, block):
            p[batch] = trace.p_kj.numpy()
            words = np.cumsum([len(block[k].emb) for k in batch])[:-1]
            sentences = np.cumsum([len(block[k].T) for k in batch])[:-1]
            for k, *values in zip(
                batch.tolist(),
                np.split(trace.cos_it.numpy(), words),
                np.split(trace.score_it.numpy(), words),
                np.split(trace.alpha_it.numpy(), words),
                np.split(trace.alpha_i.numpy(), sentences),
                strict=True,
            ):
                attention[k] = values
        p, confidence, fits_seed = model.predict(block, p)
        for k, document in enumerate(block):
            yield Read(document, p[k], float(confidence[k]), bool(fits_seed[k]), *attention[k])


@dataclass(frozen=True, eq=False)
class Explanation:
    """One text, read once for each of the N clusters."""

    spans: Ints  # (words, 2) where each word lies in the text
    T: Ints  # (sentences,) words in each
    bounds: Ints  # (sentences + 1,) where each begins; the last is where reading stopped
    cos_it: Floats  # (words, N)
    score_it: Floats  # (words, N) what the softmax takes
    alpha_it: Floats  # (words, N)
    alpha_i: Floats  # (sentences, N)
    p: Floats  # (N,)
    confidence: float
    cut: bool
    fits_seed: bool
    gaps: tuple[int, ...] = ()
    """Where each stretch begins that was skipped between two windows of a long text."""

    def sentences(self) -> Iterator[tuple[slice, range]]:
        """Yield the characters of each sentence, and the numbers of its words."""
        ends = np.cumsum(self.T).tolist()
        for i, end in enumerate(ends):
            start, stop = self.bounds[i : i + 2].tolist()
            stop = next((gap for gap in self.gaps if start < gap < stop), stop)
            yield slice(start, stop), range(end - self.T[i], end)

    def weights(self, text: str, j: int) -> list[dict[str, Any]]:
        """Return the sentences and words with their weights for cluster j, as plain data."""
        return [
            {
                "text": text[characters].strip(),
                "weight": float(self.alpha_i[i, j]),
                "words": [
                    {"text": text[slice(*self.spans[t])], "weight": float(self.alpha_it[t, j])}
                    for t in words
                ],
            }
            for i, (characters, words) in enumerate(self.sentences())
        ]


def explanation(text: str, read: Read) -> Explanation:
    """Keep the attention of a reading, and drop its word vectors."""
    doc = read.document
    stop = len(text)
    if doc.cut:
        after = text[doc.spans[-1, 1] :][:10]
        stop = doc.spans[-1, 1] + len(after) - len(after.lstrip(MARKS))
    bounds = np.append(doc.starts, stop)
    values = read.cos_it, read.score_it, read.alpha_it, read.alpha_i, read.p, read.confidence
    return Explanation(doc.spans, doc.T, bounds, *values, bool(doc.cut), read.fits_seed, doc.gaps)


class WordTally:
    """Which words each cluster attends to, and which lie nearest to its centroid."""

    def __init__(self, N: int, stop_words: frozenset[str]) -> None:
        self.stop_words = stop_words
        self.excess: list[dict[str, float]] = [defaultdict(float) for _ in range(N)]
        self.members = np.zeros(N, dtype=np.int64)
        self.row: dict[str, int] = {}
        self.cosines = np.zeros((MAX_WORDS, N), dtype=np.float32)
        self.seen = np.zeros(MAX_WORDS)

    def add(self, text: str, spans: Ints, j: int, attention: Floats, cos_it: Floats) -> None:
        """Tally a document of cluster j, given α_i · α_it and the cosines, each (words, N)."""
        self.members[j] += 1
        places: dict[int, int] = {}
        excess = (attention[:, j] - 1 / len(spans)).tolist()
        for t, (start, end) in enumerate(spans.tolist()):
            if (word := topical_form(text[start:end])) and word not in self.stop_words:
                self.excess[j][word] += excess[t]
                if word in self.row or len(self.row) < MAX_WORDS:
                    places.setdefault(self.row.setdefault(word, len(self.row)), t)
        self.cosines[list(places)] += cos_it[list(places.values())]
        self.seen[list(places)] += 1
        if len(self.excess[j]) > MAX_WORDS:
            self.excess[j] = defaultdict(float, _largest(self.excess[j], MAX_WORDS // 2))

    def attended(self) -> tuple[Ranked, ...]:
        return tuple(
            tuple(
                (word, total / int(n)) for word, total in _largest(excess, WORDS_KEPT) if total > 0
            )
            for excess, n in zip(self.excess, self.members, strict=True)
        )

    def nearest(self) -> tuple[tuple[str, ...], ...]:
        words, rows = list(self.row), slice(len(self.row))
        mean = self.cosines[rows] / (self.seen[rows, None] + PRIOR_COUNT)
        return tuple(
            tuple(words[i] for i in np.argsort(-column, kind="stable")[: WORDS_KEPT if n else 0])
            for column, n in zip(mean.T, self.members, strict=True)
        )


def _largest(totals: dict[str, float], count: int) -> list[tuple[str, float]]:
    return list(Counter(totals).most_common(count))
