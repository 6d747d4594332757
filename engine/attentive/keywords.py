"""The seeds' keywords as arrays."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..text.segment import word_spans
from ..text.words import fold, is_topical
from .inputs import known_mean
from .seeds import Seed

COMMON_WORDS = 500
_fold = lru_cache(maxsize=65536)(fold)


@dataclass(frozen=True, eq=False)
class KeywordVectors:
    vectors: Floats  # (keywords, width) the mean of each one's known words, or zeros
    owner: Floats  # (keywords, N) its seed, one-hot

    @property
    def known(self) -> np.ndarray:
        return np.asarray(self.vectors.any(axis=1))

    @property
    def directions(self) -> Floats:
        """Of each seed: (N, width)."""
        return unit(self.owner.T @ unit(self.vectors))


def keyword_vectors(seeds: Sequence[Seed], words: Iterable[Floats]) -> KeywordVectors:
    """From the word vectors of each keyword, (words, width), in the seeds' order."""
    means = list(map(known_mean, words))
    owner = np.repeat(np.eye(len(seeds)), [len(seed.keywords) for seed in seeds], axis=0)
    return KeywordVectors(np.array(means), owner)


def words_of(text: str, spans: Ints) -> list[str]:
    return [_fold(text[start:end]) for start, end in spans.tolist()]


def occurrences(keywords: Sequence[str], texts: Sequence[list[str]]) -> np.ndarray:
    """From the texts' `words_of`, whether each has each keyword as whole words: (n, keywords)."""
    wanted = [words_of(keyword, word_spans(keyword, len(keyword))[0]) for keyword in keywords]
    phrases = [f" {' '.join(words)} " for words in wanted]
    spaced = (f" {' '.join(words)} " for words in texts)
    return np.array([[phrase in text for phrase in phrases] for text in spaced])


def common_words(texts: Sequence[list[str]], stop_words: frozenset[str]) -> list[str]:
    """The topical words that most texts have."""
    counts = Counter(word for words in texts for word in dict.fromkeys(words))
    topical = (word for word, _ in counts.most_common() if is_topical(word, stop_words))
    return list(islice(topical, COMMON_WORDS))
