"""Which languages a corpus is in, and their stop words."""

import runpy
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ..core.arrays import sample_rows
from ..core.progress import Progress
from ..core.texts import Texts
from ..runtime.memo import Cached

TEXTS_LOOKED_AT = 300
CHARACTERS_LOOKED_AT = 400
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


@Cached
def languages(texts: Texts, progress: Progress) -> Languages:
    """Identify the languages of a sample of the distinct texts."""
    import py3langid

    progress("Identifying the language", 0, 1)
    unique = list(dict.fromkeys(texts))
    seen = [unique[i][:CHARACTERS_LOOKED_AT] for i in sample_rows(len(unique), TEXTS_LOOKED_AT, 0)]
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

    words: set[str] = set()
    for code in list(codes) or ["en"]:
        if code == "en":  # the ISO list would drop "order", "website", "research" and the like
            words |= _english() - set(ENGLISH_TOPICAL.split()) | set(ENGLISH_PLAIN.split())
        else:
            words |= stopwordsiso.stopwords({"nb": "no", "nn": "no"}.get(code, code))
    return frozenset(words)


def _english() -> frozenset[str]:
    """scikit-learn's list, from its own file if possible: the whole library takes a second."""
    package = find_spec("sklearn")
    file = Path((package and package.origin) or "").parent / "feature_extraction" / "_stop_words.py"
    if file.is_absolute() and file.is_file():
        return runpy.run_path(str(file))["ENGLISH_STOP_WORDS"]
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS
