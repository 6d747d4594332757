"""Tell of which texts a name is true: those that hold each of its words, or imply it.

An article on a cup final seldom says "sport". But of all the nouns of a general vocabulary, the
encoder puts "football" nearest to it, and the vocabulary knows that football is a sport.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..text.function_words import VAGUE, function_words
from .phrases import Phrases
from .tagging import lemma, word_list

MEMBERS, OTHERS = 100, 500  # texts checked: a share among 100 is good to a tenth
MOST = 0.5  # a name must be true of more than this share of its cluster
# A text implies a word that is as near to it as its NEAREST nouns. It implies a broader noun above
# any of its NEAR ones if that is not FAR, which would mean another sense of the word.
NEAREST, NEAR, FAR = 15, 35, 1000
NEAR_A_NAME, REACH = 200, 20  # as a rank among the nouns, and as a multiple of the best one's
COMMONNESS = 0.9, 0.44  # the weights of the commonest noun and the rarest, beside 1 for a phrase
BREADTH = 0.1  # a noun with 50 below it weighs half as much again


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Nouns of WordNet that are categories or fields, the commonest first."""

    nouns: tuple[str, ...]
    is_person: np.ndarray  # (nouns,) a kind of person, such as "senators"
    broader: Any  # (nouns, nouns) sparse: the row is a kind of the column, or of its domain

    @cached_property
    def weights(self) -> Floats:
        """Weigh the nouns: a common one, and one with many below it, is the better heading."""
        narrower = self.broader.sum(axis=0).clip(max=50)
        return np.linspace(*COMMONNESS, len(self.nouns)) * (1 + narrower) ** BREADTH

    def terms(self, number: int) -> tuple[str, ...]:
        """Return the terms of a noun, or none if it is too vague for a name."""
        words = self.nouns[number].split()
        is_vague = all(word in VAGUE or word in function_words("en") for word in words)
        return () if is_vague else tuple(lemma(word, "en") for word in words)

    def numbers(self, term: str) -> list[int]:
        """Return the place of the noun whose lemma this is, if there is one."""
        return self._by_lemma.get(term, [])

    @cached_property
    def _by_lemma(self) -> dict[str, list[int]]:
        return {lemma(noun, "en"): [i] for i, noun in reversed(list(enumerate(self.nouns)))}


@cache
def vocabulary() -> Vocabulary:
    from scipy.sparse import csr_array

    lines = [line.split(",") for line in word_list("vocabulary")]
    number = {line[0]: i for i, line in enumerate(lines)}
    links = np.array([(i, number[noun]) for i, line in enumerate(lines) for noun in line[2:]])
    broader = csr_array((np.ones(len(links)), tuple(links.T)), (len(lines), len(lines)))
    return Vocabulary(tuple(number), np.array([bool(line[1]) for line in lines]), broader)


@dataclass(frozen=True, eq=False)
class Meaning:
    """A sentence encoder. Both functions return unit rows."""

    embed: Callable[[Sequence[str]], Floats]
    document_vectors: Callable[[Ints], Floats]

    @cached_property
    def noun_vectors(self) -> Floats:
        return self.embed(vocabulary().nouns)

    def is_person(self, vector: Floats) -> bool:
        """Tell whether a proper noun is a person's, as one next to "senators" and "boys" is."""
        nearest = np.argpartition(self.noun_vectors @ vector, -3)[-3:]
        return vocabulary().is_person[nearest].sum() >= 2


@dataclass(frozen=True, eq=False)
class Sample:
    """Some documents, to which words can be put."""

    phrases: Phrases
    documents: Ints
    meaning: Meaning | None

    def holds(self, terms: Sequence[str], opposite: bool = False) -> np.ndarray:
        """Tell whether each document has each term, or its opposite: (terms, documents)."""
        numbers = np.array([self.phrases.term_numbers.get(term, -1) for term in terms], dtype=int)
        return (self._terms[numbers.clip(0) ^ opposite].toarray() > 0) & (numbers >= 0)[:, None]

    def implies(self, terms: Sequence[str], vectors: Floats) -> np.ndarray:
        """Tell whether each document implies each term: (terms, documents)."""
        is_near = vectors @ self.vectors.T >= self._floors[0]
        # An encoder hardly tells a word from its negation, so the words must decide that.
        return is_near & ~self.holds(terms, opposite=True)

    def suggests(self, name: Floats, words: Floats) -> np.ndarray:
        """Tell whether each document is near a written name and each word: (words, documents).

        Texts as varied as "Tech companies" are all some way from any one word, so the reach grows
        with the distance of the noun that suits them best.
        """
        order = self._cosines.argsort(axis=1)[:, ::-1]
        best_rank = np.median(order.argsort(axis=1), axis=0).min()
        reach = int(np.clip(REACH * best_rank, NEAREST, FAR))
        floors = np.take_along_axis(self._cosines, order[:, [NEAR_A_NAME, reach]], axis=1).T
        return (self.vectors @ name >= floors[0]) & (words @ self.vectors.T >= floors[1])

    def is_too_narrow(self, term: str) -> bool:
        """Tell whether a noun above this one lies nearer to the documents: "sport" for "rugby"."""
        if not (numbers := vocabulary().numbers(term)):
            return False
        start, end = vocabulary().broader.indptr[numbers[0] : numbers[0] + 2]
        above = self.nearness[vocabulary().broader.indices[start:end]]
        return bool((above > self.nearness[numbers[0]]).any())

    @cached_property
    def nearness(self) -> Floats:
        """Return the cosine of each noun of the vocabulary with the documents' centre."""
        assert self.meaning
        return self.meaning.noun_vectors @ self.centre

    @cached_property
    def nouns(self) -> np.ndarray:
        """Tell whether each document implies each noun of the vocabulary: (nouns, documents)."""
        from scipy.sparse import csr_array

        nearest, near, not_far = (self._cosines >= floor[:, None] for floor in self._floors)
        is_above = (csr_array(near) @ vocabulary().broader).toarray() > 0
        return (nearest | (not_far & is_above)).T

    @cached_property
    def vectors(self) -> Floats:
        assert self.meaning
        return self.meaning.document_vectors(self.documents)

    @cached_property
    def centre(self) -> Floats:
        return unit(self.vectors.mean(axis=0))

    @cached_property
    def _cosines(self) -> Floats:
        assert self.meaning
        return self.vectors @ self.meaning.noun_vectors.T

    @cached_property
    def _floors(self) -> Floats:
        return np.sort(self._cosines, axis=1)[:, [-NEAREST, -NEAR, -FAR]].T

    @cached_property
    def _terms(self) -> Any:
        return self.phrases.has_term.matrix[self.phrases.text_of[self.documents]].T.tocsr()


def sample(phrases: Phrases, documents: Ints, count: int, meaning: Meaning | None) -> Sample:
    """Take up to `count` documents, evenly along their alphabetical order."""
    ordered = documents[np.argsort(phrases.text_of[documents], kind="stable")]
    places = np.linspace(0, len(ordered) - 1, min(count, len(ordered))).astype(int)
    return Sample(phrases, ordered[places], meaning)


def telling(terms: Sequence[str]) -> frozenset[str]:
    """Leave out the terms that narrow nothing down, such as "issue", unless all are such."""
    return frozenset(terms) - VAGUE or frozenset(terms)
