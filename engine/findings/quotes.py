"""The texts that speak for a topic."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, unit
from ..core.clustering import Clustering
from ..core.units import Units
from ..corpus.corpus import Corpus
from ..corpus.tone import word_tone

QUOTES = 3
MAX_WEIGHED = 100  # the most typical texts, among which wording and tone decide
SAME_COSINE = 0.95  # texts this alike say the same thing
CLAUSE_WEIGHT = 0.8  # a passage that starts in mid-sentence reads badly alone
SHORT, LONG = 60, 200  # characters; a shorter text says little, and a longer one must be cut
MAX_QUOTE = 2000  # characters that are kept, which is more than any page shows
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=\D)|(?<=[。！？])|\n")
STEM = 5  # letters that two forms of a word have in common


@dataclass(frozen=True)
class Quote:
    text: str
    """Without the clutter that cleaning finds."""
    row: int
    """Of the table, from 0."""


def stems(text: str) -> set[str]:
    """Return the beginnings of a text's words, without the shortest, which say nothing."""
    words = re.findall(r"[^\W_]{4,}|\b[^\W_]*[A-Z\d]{2}\b", text) or text.split()
    return {word.casefold().removesuffix("s")[:STEM] for word in words}


@dataclass(frozen=True, eq=False)
class Quotes:
    corpus: Corpus
    units: Units
    clustering: Clustering
    vectors: Floats  # (units, d); zero where there are none
    clean: Callable[[str], str]
    pinned: tuple[str, ...] = ()
    votes: Floats | None = None  # (documents,) the highest are quoted, and not the most typical

    def choose(
        self, topic: int | None, subject: str, documents: Ints, count: int, lean: int = 0
    ) -> list[Quote]:
        """Return quotes of different documents that do not repeat one another.

        Pinned texts come first, however many. Of the most typical others, those are preferred
        that use the words of `subject` and, with a `lean` of 1 or -1, kind or harsh words.
        """
        candidates = self.candidates(topic, subject, documents, count, lean)
        return [self.quote(text, document, subject) for text, document in candidates]

    def candidates(
        self, topic: int | None, subject: str, documents: Ints, count: int, lean: int = 0
    ) -> list[tuple[str, int]]:
        """Return the texts of `choose` as they were written, each with its document."""
        of_unit, ranked = self.units.documents, self._ranked
        ranked = ranked[np.isin(of_unit[ranked], documents)]
        if topic is not None:
            ranked = ranked[self.clustering.labels[ranked] == topic]
        best, wanted = ranked[:MAX_WEIGHED], stems(subject)
        if self.votes is None and len(best):
            texts = [self.units.texts[i][:MAX_QUOTE] for i in best]
            fit = np.array([len(wanted & stems(text)) / max(1, len(wanted)) for text in texts])
            fit[[len(text) > 2 * LONG for text in texts]] /= 2  # a long text has every word
            tone = lean * np.round(2 * word_tone(texts)) if lean else np.zeros(len(best))
            best = best[np.lexsort((-fit, -tone))]
        pinned = (
            [i for i in ranked.tolist() if self.written(i) in self.pinned] if self.pinned else []
        )
        chosen = list({self.written(i): i for i in pinned}.values())
        for i in np.r_[best, ranked[MAX_WEIGHED : 20 * MAX_WEIGHED]].tolist():
            if len(chosen) >= count:
                break
            if not any(self._repeats(i, other) for other in chosen):
                chosen.append(i)
        pairs = {self.written(i): int(of_unit[i]) for i in chosen}
        # A coded text may have no passage that is mainly on its theme, and is then quoted whole.
        for document in np.setdiff1d(documents, of_unit[ranked]).tolist():
            if (text := self.corpus.texts[document]) in self.pinned or len(pairs) < count:
                pairs.setdefault(text, document)
        return sorted(pairs.items(), key=lambda pair: pair[0] not in self.pinned)

    def quote(self, text: str, document: int, subject: str = "") -> Quote:
        """Clean a text, and give a passage its whole sentence, without which it may mislead.

        A long text starts at the sentence that is most on the subject.
        """
        before, _, after = self.corpus.texts[document].partition(text)
        rest = SENTENCE_END.split(text[-1] + after, maxsplit=1)[0][1:]
        sentence = SENTENCE_END.split(before + text[0])[-1][:-1] + text + rest
        text, wanted = self.clean(sentence if len(sentence) <= 2 * LONG else text), stems(subject)
        # A ticket often repeats its subject line.
        text = "\n".join(dict.fromkeys(line.strip() for line in text.splitlines() if line.strip()))
        if len(text) > 2 * LONG:
            parts = SENTENCE_END.split(text[: 10 * MAX_QUOTE])
            start = int(np.argmax([len(wanted & stems(part)) for part in parts]))
            text = "… " + " ".join(parts[start:]) if start else text
        if len(text) > MAX_QUOTE:
            text = text[:MAX_QUOTE].rsplit(maxsplit=1)[0] + " …"
        return Quote(text, int(self.corpus.rows[document]))

    def written(self, i: int) -> str:
        """Return a unit as its author wrote it."""
        text = self.corpus.texts[self.units.documents[i]]
        return text if self.units.spans is None else text[slice(*self.units.spans[i])]

    def _repeats(self, i: int, j: int) -> bool:
        return (
            self.units.documents[i] == self.units.documents[j]
            or self.units.texts[i] == self.units.texts[j]
            or self.vectors[i] @ self.vectors[j] > SAME_COSINE
        )

    @cached_property
    def _ranked(self) -> Ints:
        """Return the units, those first that are central, sure and of a readable length."""
        labels, texts = self.clustering.labels, self.units.texts
        centres = unit(cluster_means(self.vectors, labels, self.clustering.k))
        central = 1 + np.einsum("ij,ij->i", self.vectors, centres[labels])
        length = np.array([max(1, len(text)) for text in texts])
        readable = np.minimum(1, np.minimum(length / SHORT, LONG / length)) ** 0.25
        if (spans := self.units.spans) is not None:
            readable[(spans[:, 0] > 0) & [text[:1].islower() for text in texts]] *= CLAUSE_WEIGHT
        keys = [-central * np.sqrt(self.clustering.confidence) * readable]
        if self.votes is not None:
            keys.append(-self.votes[self.units.documents])  # NaN sorts last
        return np.lexsort(keys)
