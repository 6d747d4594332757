"""What each text of a corpus holds that could name a cluster: senses, phrases and subjects."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, distinct
from ..core.progress import Progress, silent
from ..text.function_words import VAGUE
from ..text.words import CLITIC
from .grammar import find_runs, wordings
from .subjects import SUBJECTS
from .tagging import Tagged, tag_texts

MAX_CHARACTERS = 1000  # of each text: an article says early what it is about
NEGATED = re.compile(r"[xn][abdilmt]{0,3}[NJVDG]")
ONE_CUE = 12  # a text with more senses than this needs two cues to a subject


@dataclass(frozen=True, eq=False)
class Sparse:
    """A matrix of texts by columns, in the form that the cache stores."""

    data: Floats
    indices: Ints
    indptr: Ints
    width: int

    @cached_property
    def matrix(self) -> Any:
        from scipy.sparse import csr_array

        return csr_array((self.data, self.indices, self.indptr), (len(self.indptr) - 1, self.width))


@dataclass(frozen=True, eq=False)
class Phrases:
    """Rows are the distinct texts in alphabetical order, so the order of a file does not matter.

    A sense is a stem, plain or negated: twice the stem's number, plus one after "not".
    """

    languages: tuple[str, ...]
    stems: tuple[str, ...]
    wordings: tuple[str, ...]
    kinds: Ints  # (phrases,)
    language_of: Ints  # (phrases,)
    senses: Ints  # (phrases, MAX_WORDS) -1 for a word of grammar, or for none
    has_sense: Sparse  # (texts, senses) 1 or 0
    has_phrase: Sparse  # (texts, phrases) how well it serves as a name there, from 0 to 1
    text_of: Ints  # (n,) the row of each document

    @cached_property
    def documents(self) -> Ints:
        """The first document of each row."""
        return np.unique(self.text_of, return_index=True)[1]

    @cached_property
    def stem_numbers(self) -> dict[str, int]:
        return {stem: i for i, stem in enumerate(self.stems)}

    @cached_property
    def vague(self) -> frozenset[int]:
        """The senses of words that narrow nothing down, such as "issue"."""
        return frozenset(self._plain_senses(sorted(VAGUE)))

    @cached_property
    def cues(self) -> Any:
        """Whether each sense points to each of `SUBJECTS`: (senses, subjects)."""
        from scipy.sparse import csr_array

        own = [np.unique(self._plain_senses(cues.lower().split())) for cues in SUBJECTS.values()]
        places = np.concatenate(own).astype(int), np.repeat(range(len(own)), list(map(len, own)))
        return csr_array((np.ones(len(places[0])), places), (self.has_sense.width, len(own)))

    @cached_property
    def has_subject(self) -> np.ndarray:
        """Whether each text has enough cues to each subject: (texts, subjects)."""
        needed = 1 + (np.diff(self.has_sense.indptr) > ONE_CUE)
        return (self.has_sense.matrix @ self.cues).astype(np.int8).toarray() >= needed[:, None]

    def read(self, texts: Sequence[str]) -> list[tuple[frozenset[int], str]]:
        """For each of some other texts, those of its senses that the corpus has, and its tags."""
        if not texts:
            return []
        tagged = tag_texts(texts, self.languages)
        stems, senses = find_senses(tagged)
        numbers = np.array([self.stem_numbers.get(stem, -1) for stem in stems])
        senses = np.where(senses >= 0, 2 * numbers[senses // 2] + senses % 2, -1).tolist()
        ends = np.searchsorted(tagged.text_of, np.arange(len(texts) + 1)).tolist()
        return [
            (frozenset(s for s in senses[start:end] if s >= 0), tagged.tags[start:end])
            for start, end in pairwise(ends)
        ]

    def _plain_senses(self, english: list[str]) -> list[int]:
        stems = _stems(english, "en") if self.languages[0] == "en" else []
        return [2 * self.stem_numbers[stem] for stem in stems if stem in self.stem_numbers]


def find_phrases(
    texts: Sequence[str], languages: Sequence[str], progress: Progress = silent
) -> Phrases:
    """Every run of words that fits the grammar and stands in two documents or more."""
    copies = Counter(texts)
    row = {text: i for i, text in enumerate(sorted(copies))}
    tagged = tag_texts([opening(text) for text in row], languages, progress)
    stems, senses = find_senses(tagged)
    topical, runs = senses >= 0, find_runs(tagged, senses)

    rows = tagged.text_of[runs.places[:, 0]]
    is_repeated = np.array([copies[text] > 1 for text in row])[rows]
    holders = np.unique(runs.phrases * len(row) + rows) // len(row)
    recurs = np.bincount(holders)[runs.phrases] + is_repeated > 1
    runs, rows = runs.at(recurs), rows[recurs]
    runs = replace(runs, phrases=np.unique(runs.phrases, return_inverse=True)[1])
    shown, spelt = wordings(tagged, runs)
    places, shape = runs.places[shown], (len(row), 2 * len(stems))
    return Phrases(
        tuple(tagged.languages),
        tuple(stems),
        tuple(spelt),
        runs.kinds[shown],
        tagged.language_of[places[:, 0]],
        np.where(places >= 0, senses[places], -1),
        _sparse(np.ones(topical.sum()), tagged.text_of[topical], senses[topical], *shape),
        _sparse(runs.fits, rows, runs.phrases, len(row), max(1, len(spelt))),
        np.array([row[text] for text in texts]),
    )


def opening(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS].rsplit(" ", 1)[0]


def find_senses(tagged: Tagged) -> tuple[list[str], Ints]:
    """The stems, and the sense of each token, which is -1 for a word of grammar."""
    bare = [CLITIC.sub("", word) if "'" in word else word for word in tagged.words]
    stemmed = _stems(bare, tagged.languages[0])
    first, stem_of = distinct(stemmed)
    senses = 2 * stem_of[tagged.tokens]
    senses[[match.end() - 1 for match in NEGATED.finditer(tagged.tags)]] += 1
    is_topical = np.isin(np.frombuffer(tagged.tags.encode(), np.uint8), list(b"NJVDGR#IT"))
    return [stemmed[i] for i in first], np.where(is_topical, senses, -1)


def _stems(words: list[str], language: str) -> list[str]:
    import Stemmer

    words = [word.replace("-", "") for word in words]  # e-mail, log-in
    try:
        stems = Stemmer.Stemmer(language, 0).stemWords(words)
    except KeyError:  # Snowball has no rules for this language
        return words
    return ["bus" if stem == "buse" else stem for stem in stems]  # its one common miss


def _sparse(values: Floats, rows: Ints, columns: Ints, height: int, width: int) -> Sparse:
    """Of several values for one cell, the highest stands."""
    cells, cell_of = np.unique(rows * width + columns, return_inverse=True)
    highest = np.zeros(len(cells), dtype=np.float32)
    np.maximum.at(highest, cell_of, values.astype(np.float32))
    indptr = np.searchsorted(cells // width, np.arange(height + 1)).astype(np.int32)
    return Sparse(highest, (cells % width).astype(np.int32), indptr, width)
