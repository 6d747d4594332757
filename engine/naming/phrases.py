"""The words and phrases of a corpus that could name a cluster, and the texts that hold each."""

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
from ..text.segment import excerpt
from .grammar import find_runs, wordings
from .tagging import Tagged, find_people, find_proper_nouns, tag_texts

OPENING, WINDOW, WINDOWS = 500, 200, 3  # 1,100 characters of a long text show its topic
NEGATED = re.compile(r"[xn][abdilmt]{0,3}[NJVDG]")
NOT = "not "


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

    A term is a lemma, plain or negated: "deliver" or "not deliver". Its number is twice the
    lemma's, plus one if it is negated.
    """

    languages: tuple[str, ...]
    lemmas: tuple[str, ...]
    proper_nouns: tuple[str, ...]
    people: tuple[str, ...]
    """The lemmas that are a person's name, as those before are any name."""
    wordings: tuple[str, ...]
    kinds: Ints  # (phrases,)
    language_of: Ints  # (phrases,)
    terms: Ints  # (phrases, MAX_WORDS) -1 for a word of grammar, or for none
    has_term: Sparse  # (texts, terms) 1 or 0
    has_phrase: Sparse  # (texts, phrases) how well it serves as a name there, from 0 to 1
    text_of: Ints  # (n,) the row of each document

    @cached_property
    def documents(self) -> Ints:
        """Return the first document of each row."""
        return np.unique(self.text_of, return_index=True)[1]

    @cached_property
    def term_numbers(self) -> dict[str, int]:
        return {self.term(number): number for number in range(2 * len(self.lemmas))}

    def term(self, number: int) -> str:
        return NOT * (number % 2) + self.lemmas[number // 2]

    def read(self, texts: Sequence[str]) -> list[tuple[tuple[str, ...], str]]:
        """Return the terms and the tags of each of some other texts."""
        if not texts:
            return []
        tagged = tag_texts(texts, self.languages)
        lemmas, numbers = find_terms(tagged)
        terms = [NOT * (i % 2) + lemmas[i // 2] if i >= 0 else "" for i in numbers.tolist()]
        ends = np.searchsorted(tagged.text_of, np.arange(len(texts) + 1)).tolist()
        return [
            (tuple(dict.fromkeys(filter(None, terms[start:end]))), tagged.tags[start:end])
            for start, end in pairwise(ends)
        ]


def find_phrases(
    texts: Sequence[str], languages: Sequence[str], progress: Progress = silent
) -> Phrases:
    """Find every run of words that fits the grammar and stands in two documents or more."""
    copies = Counter(texts)
    row = {text: i for i, text in enumerate(sorted(copies))}
    tagged = tag_texts([_part_read(text) for text in row], languages, progress)
    lemmas, terms = find_terms(tagged)
    topical, runs = terms >= 0, find_runs(tagged, terms)

    rows = tagged.text_of[runs.places[:, 0]]
    is_repeated = np.array([copies[text] > 1 for text in row])[rows]
    holders = np.unique(runs.phrases * len(row) + rows) // len(row)
    recurs = np.bincount(holders)[runs.phrases] + is_repeated > 1
    runs, rows = runs.at(recurs), rows[recurs]
    runs = replace(runs, phrases=np.unique(runs.phrases, return_inverse=True)[1])
    shown, spelt = wordings(tagged, runs)
    places, shape = runs.places[shown], (len(row), 2 * len(lemmas))

    def mostly(is_marked: np.ndarray) -> tuple[str, ...]:
        votes = np.bincount(terms[topical] // 2, is_marked[tagged.tokens[topical]] - 0.5)
        return tuple(lemmas[i] for i in np.flatnonzero(votes > 0))

    is_proper = find_proper_nouns(tagged)
    return Phrases(
        tuple(tagged.languages),
        tuple(lemmas),
        mostly(is_proper),
        mostly(find_people(tagged, is_proper)),
        tuple(spelt),
        runs.kinds[shown],
        tagged.language_of[places[:, 0]],
        np.where(places >= 0, terms[places], -1),
        _sparse(np.ones(topical.sum()), tagged.text_of[topical], terms[topical], *shape),
        _sparse(runs.fits, rows, runs.phrases, len(row), max(1, len(spelt))),
        np.array([row[text] for text in texts]),
    )


def _part_read(text: str) -> str:
    """Return a text's opening, where an article says what it is about, and samples of the rest,
    since a transcript opens with a mere greeting."""
    cut = max(text.rfind(" ", 0, OPENING), OPENING // 2)
    rest = excerpt(text[cut:], WINDOW, WINDOWS)
    return text if rest == text[cut:] else f"{text[:cut]}\n{rest}"


def find_terms(tagged: Tagged) -> tuple[list[str], Ints]:
    """Return the lemmas, and the term of each token, which is -1 for a word of grammar.

    "More" and "too" are terms, since "more staff" is not true of all that is said of staff.
    """
    first, lemma_of = distinct(tagged.lemmas)
    terms = 2 * lemma_of[tagged.tokens]
    terms[[match.end() - 1 for match in NEGATED.finditer(tagged.tags)]] += 1
    is_topical = np.isin(np.frombuffer(tagged.tags.encode(), np.uint8), list(b"NJVDGR#ITm"))
    return [tagged.lemmas[i] for i in first], np.where(is_topical, terms, -1)


def _sparse(values: Floats, rows: Ints, columns: Ints, height: int, width: int) -> Sparse:
    """Build a matrix in which the highest of several values for one cell stands."""
    cells, cell_of = np.unique(rows * width + columns, return_inverse=True)
    highest = np.zeros(len(cells), dtype=np.float32)
    np.maximum.at(highest, cell_of, values.astype(np.float32))
    indptr = np.searchsorted(cells // width, np.arange(height + 1)).astype(np.int32)
    return Sparse(highest, (cells % width).astype(np.int32), indptr, width)
