"""A text with the attention that each cluster paid to its words and sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from .reading import Read

MARKS = " \t\r\n.,;:!?…。！？\"'”’»)]"  # after a text's last word, which count as read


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
        """The characters of each sentence, and the numbers of its words."""
        ends = np.cumsum(self.T).tolist()
        for i, end in enumerate(ends):
            start, stop = self.bounds[i : i + 2].tolist()
            stop = next((gap for gap in self.gaps if start < gap < stop), stop)
            yield slice(start, stop), range(end - self.T[i], end)

    def weights(self, text: str, j: int) -> list[dict[str, Any]]:
        """The sentences and words with their weights for cluster j, as plain data."""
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
    """The attention alone, without the text's word vectors."""
    doc = read.document
    stop = len(text)
    if doc.cut:
        after = text[doc.spans[-1, 1] :][:10]
        stop = doc.spans[-1, 1] + len(after) - len(after.lstrip(MARKS))
    bounds = np.append(doc.starts, stop)
    values = read.cos_it, read.score_it, read.alpha_it, read.alpha_i, read.p, read.confidence
    return Explanation(doc.spans, doc.T, bounds, *values, bool(doc.cut), read.fits_seed, doc.gaps)
