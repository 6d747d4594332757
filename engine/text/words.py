"""Split text into words by Unicode's rules, with ICU's dictionaries for unspaced scripts."""

import re
from functools import lru_cache

from icu4py.breakers import WordBreaker

from ..core.unicode import normalise

UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
GRAMMAR_KANA = re.compile("[\u3040-\u309f]{1,3}")  # short runs are endings and particles
CLITIC = re.compile(r"^(?:[cdjlmnst]|qu|dell|all|nell|un)'|'(?:s|d|m|re|ve|ll)$")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def pieces(text: str) -> list[str]:
    """Split a text into words, spaces and marks. Joined, they are the text again."""
    return list(WordBreaker(text.encode("utf-8", "replace").decode(), "en"))


def fold(piece: str) -> str:
    """Return the form that a word is counted under: lower case, with l' and 's dropped."""
    word = normalise("NFKC", piece).lower().replace("’", "'")
    return CLITIC.sub("", word) if "'" in word else word


def is_topical(word: str, stop_words: frozenset[str]) -> bool:
    """Test whether a folded word could name a topic."""
    return (
        (1 < len(word) <= 30 or bool(UNSPACED.fullmatch(word)))
        and word[0].isalpha()
        and word not in stop_words
        and not word.endswith("n't")
        and not GRAMMAR_KANA.fullmatch(word)
    )


@lru_cache(maxsize=200_000)
def topical_form(piece: str) -> str:
    """Return a piece's folded form, or "" if it could name no topic in any language."""
    return word if is_topical(word := fold(piece), frozenset()) else ""
