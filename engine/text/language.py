"""Which languages a corpus or a cluster is in."""

import zlib
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

from ..core.arrays import sample_rows

CORPUS_SAMPLE = 300  # texts: enough to tell a share to within a few points
MAX_CHARACTERS = 400  # of a text, beyond which the detector grows no surer
MIN_LETTERS = 20  # shorter texts cannot be told apart, so they are judged together
MIN_SHARE = 0.1  # of a corpus: a smaller share is often the detector's mistakes
CLUSTER_SAMPLE, MIXTURE_SAMPLE, OPENING_CHARACTERS = 25, 500, 120  # small, as clusters are many
GLANCE_CHARACTERS = 50  # of each, which together show that a cluster is in the main language
MIN_TEXTS = 3  # in one language: fewer may be mistakes
MIN_CLUSTER_SHARE = 0.6  # a clear majority
MIN_MINORITY = 0.02  # of a corpus: enough to make a cluster
SEVERAL = "several"
_NAMES = """ar Arabic bg Bulgarian ca Catalan cs Czech cy Welsh da Danish de German el Greek
en English es Spanish fa Persian fi Finnish fr French he Hebrew hi Hindi hr Croatian hu Hungarian
id Indonesian it Italian ja Japanese ko Korean nb Norwegian nl Dutch no Norwegian pl Polish
pt Portuguese ro Romanian ru Russian sk Slovak sv Swedish sw Swahili th Thai tr Turkish
uk Ukrainian vi Vietnamese zh Chinese""".split()  # noqa: SIM905
NAMES = dict(zip(_NAMES[::2], _NAMES[1::2], strict=True))


@dataclass(frozen=True)
class Languages:
    """The share of a corpus in each language that holds a tenth or more, the largest first."""

    shares: dict[str, float]
    """By ISO 639-1 code. Empty when there are too few letters to tell."""

    @property
    def main(self) -> str:
        """The language of over a third of the corpus, or "" if there is none."""
        return next((code for code, share in self.shares.items() if share > 1 / 3), "")


@cache
def load_detector() -> Future[Any]:
    """Start loading the detector. Unpacking it takes most of a second, and can use another core."""
    import py3langid

    return ThreadPoolExecutor(1).submit(py3langid.classify, "")


def detect_language(text: str) -> str:
    """Return the ISO 639-1 code of a text's language."""
    import py3langid

    load_detector().result()
    return str(py3langid.classify(text.lower().encode(errors="replace").decode())[0])


def identify_languages(texts: Iterable[str]) -> Languages:
    """Identify the languages of a sample of the distinct texts."""
    distinct = sorted(set(texts))
    sample = [distinct[i][:MAX_CHARACTERS] for i in sample_rows(len(distinct), CORPUS_SAMPLE, 0)]
    short = " ".join(text for text in sample if _count_letters(text) < MIN_LETTERS)
    votes: Counter[str] = Counter()
    for text in [*sample, short]:
        if (letters := _count_letters(text)) >= MIN_LETTERS:
            votes[detect_language(text)] += letters
    shares = {code: count / votes.total() for code, count in votes.most_common()}
    return Languages({code: share for code, share in shares.items() if share >= MIN_SHARE})


def has_several_languages(texts: Iterable[str]) -> bool:
    """Test whether a second language has enough of the texts to make a cluster of its own."""
    sample = _sample_openings(texts, MIXTURE_SAMPLE)
    return sum(count >= MIN_MINORITY * len(sample) for count in _confirm(sample).values()) > 1


def other_language(texts: Iterable[str], main: str) -> str | None:
    """Return the language that most of a cluster is in, or SEVERAL, unless that is `main`."""
    sample = _sample_openings(texts, CLUSTER_SAMPLE)
    glance = " ".join(text[:GLANCE_CHARACTERS] for text in sample)
    if len(sample) < MIN_TEXTS or detect_language(glance) == main:
        return None
    counts = {code: count for code, count in _confirm(sample).items() if code != main}
    if sum(counts.values()) < MIN_CLUSTER_SHARE * len(sample):
        return None
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= MIN_CLUSTER_SHARE * len(sample) else SEVERAL if main else None


def _confirm(sample: list[str]) -> dict[str, int]:
    """Count the texts in each language that they also read as when joined.

    A single short text is often mistaken.
    """
    codes = {text: detect_language(text) for text in sample}
    return {
        code: count
        for code, count in Counter(codes.values()).items()
        if count >= MIN_TEXTS and code in NAMES
        if detect_language(" ".join(text for text in sample if codes[text] == code)) == code
    }


def _sample_openings(texts: Iterable[str], size: int) -> list[str]:
    """Sample the beginnings of the distinct texts, whatever their order."""
    openings = {text[:OPENING_CHARACTERS] for text in texts}
    ranked = sorted(openings, key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))
    return list(islice((text for text in ranked if _count_letters(text) > 1), size))


def _count_letters(text: str) -> int:
    return sum(map(str.isalpha, text))
