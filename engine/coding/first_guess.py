"""The first guess at each text's codes, from the codebook alone.

Without `adapt`, the codebook's words are taken as they stand. Stored projects can ask for that.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..attentive.seeds import Seed
from ..core.arrays import Floats, Ints, unit
from .features import best_passage

MIN_COSINE = 0.2  # at this, a file gets about as many codes as people give it
SURE_COSINE = 0.3  # at this, few enough are wrong for a code to learn from them
FEEDBACK_WEIGHT = 2.0  # a code's passages are in the texts' own words, so outweigh its name
FEEDBACK_PRIOR = 3  # passages; a code with fewer keeps mostly to its name
SHRINKAGE = 2.0  # of the decorrelation, so that near synonyms are not pushed apart without bound

_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, eq=False)
class Hints:
    passages: np.ndarray  # (passages, c) whether each suggests each code
    hits: np.ndarray  # (n, c) whether a passage of the document does
    nearness: Floats  # (n, c) the cosine of its nearest passage to each code


def phrases_of(code: Seed, adapt: bool = True) -> tuple[str, ...]:
    """Return what describes a code. FOOD#PRICES and PayLoan are read as words, and 17 is not."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", code.name) if adapt else code.name
    name = " ".join(re.sub(r"[#_>:]", " ", name).split()).lower()
    phrases = name, code.description, *code.keywords
    return tuple(phrase for phrase in phrases if any(map(str.isalpha, phrase)))


def adapt_prototypes(
    prototypes: Floats, is_described: np.ndarray, vectors: Floats, matches: np.ndarray
) -> Floats:
    """Adapt to the passages' `vectors` those of the (c, d) prototypes that come from words alone.

    A description is worded unlike the texts, so each moves toward the passages that surely have
    its code: the nearest, and those with a keyword, (passages, c). This is Rocchio's feedback.
    """
    adapted = prototypes.copy()
    adapted[is_described] = _decorrelate(prototypes[is_described])
    sure = (_nearest(vectors @ adapted.T, SURE_COSINE) | matches)[:, is_described]
    means = sure.T.astype(np.float32) @ vectors / (sure.sum(axis=0)[:, None] + FEEDBACK_PRIOR)
    adapted[is_described] = _decorrelate(unit(adapted[is_described] + FEEDBACK_WEIGHT * means))
    return adapted


def make_hints(
    prototypes: Floats,
    matches: np.ndarray,
    clusters: Mapping[int, np.ndarray],
    vectors: Floats,
    documents: Ints,
    n: int,
    adapt: bool = True,
) -> Hints:
    """Give a code the passages of its cluster, if it has one, or else those nearest to it.

    Either way it also gets the passages that hold one of its keywords: `matches`, (passages, c).
    """
    cosines = (vectors @ prototypes.T).astype(np.float32)
    suggests = _nearest(cosines, MIN_COSINE if adapt else SURE_COSINE)
    for c, in_cluster in clusters.items():
        suggests[:, c] = in_cluster
    suggests |= matches
    return Hints(
        suggests, best_passage(suggests, documents, n), best_passage(cosines, documents, n)
    )


def keyword_matches(
    keywords: Sequence[Sequence[str]], passages: Sequence[str], adapt: bool = True
) -> np.ndarray:
    """Return whether each passage holds a keyword of each code: (passages, c)."""
    matches = np.zeros((len(passages), len(keywords)), bool)
    forms = _inflections(keywords, passages) if adapt and any(keywords) else {}

    def any_form(word: re.Match[str]) -> str:
        return f"(?:{'|'.join([word[0], *forms.get(word[0].lower(), ())])})"

    for c, words in enumerate(keywords):
        if words:
            choices = "|".join(_WORD.sub(any_form, re.escape(word)) for word in words)
            pattern = re.compile(rf"(?<!\w)(?:{choices})(?:e?s)?(?!\w)", re.IGNORECASE)
            matches[:, c] = [bool(pattern.search(passage)) for passage in passages]
    return matches


def _inflections(
    keywords: Sequence[Sequence[str]], passages: Sequence[str]
) -> dict[str, list[str]]:
    """Return the longer forms that the passages have of each keyword's words.

    Shorter ones often mean something else: "parking" should not match "park".
    """
    import Stemmer

    stem, by_stem = Stemmer.Stemmer("english").stemWord, defaultdict(list)
    for word in sorted({word for passage in passages for word in _WORD.findall(passage.lower())}):
        by_stem[stem(word)].append(word)
    words = _WORD.findall(" ".join(word for words in keywords for word in words).lower())
    return {word: [form for form in by_stem[stem(word)] if len(form) > len(word)] for word in words}


def _nearest(cosines: Floats, min_cosine: float) -> np.ndarray:
    """Mark the nearest code of each passage, if it is near enough."""
    nearest = np.zeros(cosines.shape, bool)
    nearest[np.arange(len(cosines)), cosines.argmax(axis=1)] = cosines.max(axis=1) >= min_cosine
    return nearest


def _decorrelate(prototypes: Floats) -> Floats:
    """Take from each code what the others share, so that "staff manner" rests on "manner"."""
    gram = prototypes @ prototypes.T + SHRINKAGE * np.eye(len(prototypes))
    return unit(np.linalg.solve(gram, prototypes))
