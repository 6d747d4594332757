"""Which languages a corpus is in, and their stop words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..core.arrays import sample_rows

SAMPLE_SIZE = 300
MAX_CHARACTERS = 400
MIN_LETTERS = 20  # shorter texts cannot be told apart, so they are judged together
MIN_SHARE = 0.1
# scikit-learn's English list has a few words that name topics, and lacks a few that never do.
ENGLISH_TOPICAL = "amount bill cry detail empty fire interest mill name system thick thin"
ENGLISH_PLAIN = "did does doing just said says got like really having im ive dont didnt cant"


@dataclass(frozen=True)
class Languages:
    """The share of a corpus in each language that holds a tenth or more, the largest first."""

    shares: dict[str, float]
    """By ISO 639-1 code. Empty when there are too few letters to tell."""


def identify_languages(texts: Iterable[str]) -> Languages:
    """Identify the languages of a sample of the distinct texts."""
    import py3langid

    unique = sorted(set(texts))
    seen = [unique[i][:MAX_CHARACTERS] for i in sample_rows(len(unique), SAMPLE_SIZE, 0)]
    long = [text for text in seen if _letters(text) >= MIN_LETTERS]
    short = " ".join(text for text in seen if _letters(text) < MIN_LETTERS)
    votes: Counter[str] = Counter()
    for text in [*long, short]:
        if _letters(text) >= MIN_LETTERS:
            votes[py3langid.classify(text.lower())[0]] += _letters(text)
    shares = {code: count / votes.total() for code, count in votes.most_common()}
    return Languages({code: share for code, share in shares.items() if share >= MIN_SHARE})


def _letters(text: Sequence[str]) -> int:
    return sum(map(str.isalpha, text))


def stop_words(codes: Iterable[str]) -> frozenset[str]:
    """The words that say nothing of a topic in these languages."""
    import stopwordsiso
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words: set[str] = set()
    for code in list(codes) or ["en"]:
        if code == "en":  # the ISO list would drop "order", "website", "research" and the like
            words |= ENGLISH_STOP_WORDS - set(ENGLISH_TOPICAL.split()) | set(ENGLISH_PLAIN.split())
        else:
            words |= stopwordsiso.stopwords({"nb": "no", "nn": "no"}.get(code, code))
    return frozenset(words)
