"""Whether some texts are on one subject, by the words that they share."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
Vector = dict[str, float]


def tokens(words: str) -> list[str]:
    return UNSPACED.sub(r" \g<0> ", words).split()


def relatedness(
    background: list[str], words_of: Callable[[str], set[str]]
) -> Callable[[str, list[str]], bool]:
    """Whether texts share far more words than texts at random do, with each other or a key."""
    frequency = Counter(word for text in background for word in words_of(text))

    @lru_cache(maxsize=20_000)
    def vector(text: str) -> Vector:
        n = len(background) + 2
        weights = {word: math.log(n / (frequency[word] + 1)) for word in sorted(words_of(text))}
        norm = math.hypot(*weights.values())
        return {word: weight / norm for word, weight in weights.items()}

    usual = _mean_cosine(map(vector, background))
    centre = _mean(map(vector, background))

    def are_related(key: str, texts: list[str]) -> bool:
        words, own = sorted(set(tokens(key))), _mean(map(vector, texts))
        here, anywhere = (sum(mean.get(word, 0) for word in words) for mean in (own, centre))
        if here > 2 * anywhere + 0.3 / math.sqrt(len(texts)):
            return True
        return _mean_cosine(map(vector, texts)) > 2 * usual + 0.1 / len(texts)

    return are_related


def _mean(vectors: Iterable[Vector]) -> Vector:
    every = list(filter(None, vectors))
    mean: Vector = defaultdict(float)
    for vector in every:
        for word, weight in vector.items():
            mean[word] += weight / len(every)
    return mean


def _mean_cosine(vectors: Iterable[Vector]) -> float:
    """Over all pairs of unit vectors, from the length of their mean."""
    every = list(filter(None, vectors))
    n = len(every)
    return (n * sum(x * x for x in _mean(every).values()) - 1) / (n - 1) if n > 1 else 0
