"""Propose names for the clusters of one level, and keep those that are true of most members."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import RESIDUAL_NAMES
from ..text.function_words import LISTS, VAGUE
from .candidates import ECHO, Candidate, merit, rank_phrases
from .check import MEMBERS, MOST, OTHERS, Meaning, Sample, sample, telling, vocabulary
from .grammar import STATEMENT, THING, written
from .phrases import NOT, Phrases

# The weights were set by reading the names of six corpora. No labels took part.
PHRASES_TRIED, NOUNS_TRIED, PAIRED = 20, 60, 6  # the best or nearest of each kind
IMPLIED = 0.5  # a text that implies a word counts this much for it, beside one that says it
MIN_HELD = 0.2  # an encoder finds "tuna" near any fish, so a phrase's words must also be said
PLAIN = 0.65  # a phrase that is as true as this needs no general noun as a rival
MIN_GENERAL = 0.1  # below this score, general nouns are such as "Works" and "Covering"
BY_TERMS = 0, 0.9, 1, 0.85, 0.7  # the weight of a phrase of so many terms: two say most
PAIR = 0.7  # of a pair's weight: one phrase is better than two that cover a few more texts
MIN_HALF = 0.15  # the share of the texts of which each phrase of a pair alone is true
HEADING = 0.1  # a word that fewer members say was not taken from them
BRAND = 1 / 3  # a proper noun that so many of the other texts have tells nothing by itself
MAX_LENGTH = 48  # characters that fit beside a bar
MIXED = "Mixed: "
PARTS = re.compile(r",? (?:and|or|&) |, | ?/ ")


@dataclass(frozen=True, eq=False)
class Level:
    labels: Ints
    k: int
    names: Mapping[int, str] = field(default_factory=dict)
    """Those that are settled."""


@dataclass(frozen=True, eq=False)
class Name:
    """One or two phrases, and how true they are of each text: 0, IMPLIED or 1."""

    parts: tuple[Candidate, ...]
    inside: Floats  # (members checked,)
    outside: Floats  # (other texts checked,)
    weight: float
    """How good a heading it is, whatever texts it is true of."""

    @cached_property
    def share(self) -> float:
        return float((self.inside > 0).mean())

    @cached_property
    def score(self) -> float:
        inside, outside = self.inside.mean(), (self.outside.sum() + 0.5) / (len(self.outside) + 1)
        distinctness = merit(inside, outside) if len(self.outside) else inside
        return round(self.weight * self.share * float(distinctness), 9)

    @cached_property
    def text(self) -> str:
        return capitalised(_joined(self.parts), self.parts[0].language)

    @cached_property
    def terms(self) -> frozenset[str]:
        return telling([term for part in self.parts for term in part.terms])


class Proposer:
    """Without `meaning`, a name is true only of the texts that hold its words. A name of `former`,
    the level before a correction, is taken as true of the texts that bore it."""

    def __init__(
        self,
        phrases: Phrases,
        level: Level,
        question: str = "",
        meaning: Meaning | None = None,
        former: Level | None = None,
    ) -> None:
        self.phrases, self.labels, self.meaning, self.former = (
            phrases,
            level.labels,
            meaning,
            former,
        )
        self.rankings = rank_phrases(phrases, level.labels, level.k, question)
        self.corpus = sample(phrases, np.flatnonzero(level.labels >= 0), OTHERS, meaning)
        self.asked = frozenset(phrases.read([question])[0][0] if question else ())
        self.proper_nouns, self.people = frozenset(phrases.proper_nouns), set(phrases.people)
        self.vectors: dict[str, Floats] = {}

    def true_names(self, clusters: Sequence[int]) -> dict[int, list[Name]]:
        """Return the names that are true of most of each cluster, the best first."""
        tried = [p for c in clusters for p in self.rankings[c].candidates[:PHRASES_TRIED]]
        self._embed({text for phrase in tried for text in (phrase.wording, *phrase.terms)})
        return {c: self._true_names(c) if len(self.rankings[c].rows) else [] for c in clusters}

    def passes(self, c: int, name: str, is_mixed: bool = False) -> bool:
        """Check a name from elsewhere: most members must hold or imply the words of one of its
        parts. A last word that few hold is a mere heading, as in "Parking complaints"."""
        parts = [terms for terms, _ in self.phrases.read(PARTS.split(name)) if terms]
        terms, members = sorted({term for part in parts for term in part}), self._members(c)
        self._embed({name, *terms})
        if not (
            terms and all(self._is_allowed(part, c, _is_compound(name, part)) for part in parts)
        ):
            return False
        holds = is_true = members.holds(terms)
        if self.meaning:
            as_noun = [members.nouns[vocabulary().numbers(term)].any(axis=0) for term in terms]
            vectors = self._vectors_of(terms)
            implied = members.implies(terms, vectors)
            if is_mixed:  # no one word is that near to most of its texts
                implied |= members.suggests(self.vectors[name], vectors)
            is_true = holds | ((implied | as_noun) & self._can_be_implied(terms, members)[:, None])
        rows = {term: i for i, term in enumerate(terms)}
        needed = (p[:-1] if p[1:] and holds[rows[p[-1]]].mean() < HEADING else p for p in parts)
        by_part = [is_true[[rows[term] for term in telling(part)]].all(axis=0) for part in needed]
        return bool(np.any(by_part, axis=0).mean() > MOST)

    def allowed_phrases(self, c: int) -> list[Candidate]:
        """Return a cluster's best phrases, but for people and brands."""
        tried = self.rankings[c].candidates[:PHRASES_TRIED]
        return [
            p
            for p in tried
            if self._is_allowed(p.terms, c, _is_compound(p.wording, p.terms) and p.kind == THING)
        ]

    def _true_names(self, c: int) -> list[Name]:
        members, phrases = self._members(c), self.allowed_phrases(c)
        is_other = self.labels[self.corpus.documents] != c
        literal = list(self._from_phrases(phrases, members, is_other))
        names = [*_with_pairs(literal), *_with_pairs(self._from_former(c, members, is_other))]
        is_plain = any(n.inside.mean() >= PLAIN and n.score >= MIN_GENERAL for n in literal)
        language = phrases[0].language if phrases else self.phrases.languages[0]
        if self.meaning and language == "en" and not is_plain:
            names += (n for n in self._from_nouns(members, is_other) if n.score >= MIN_GENERAL)
        return _best_first(name for name in names if name.share > MOST and name.score)

    def _from_phrases(
        self, phrases: list[Candidate], members: Sample, is_other: np.ndarray
    ) -> Iterator[Name]:
        terms = sorted({term for phrase in phrases for term in phrase.terms})
        truths = [texts.holds(terms).astype(float) for texts in (members, self.corpus)]
        if self.meaning and terms:
            can_be_implied = self._can_be_implied(terms, members) & [t not in VAGUE for t in terms]
            can_be_implied &= truths[0].mean(axis=1) >= MIN_HELD
            for truth, texts in zip(truths, (members, self.corpus), strict=True):
                implied = texts.implies(terms, self._vectors_of(terms)) & can_be_implied[:, None]
                np.maximum(truth, IMPLIED * implied, out=truth)
        for phrase in phrases:
            needed = telling(phrase.terms)
            inside, outside = (
                t[[terms.index(term) for term in needed]].min(axis=0) for t in truths
            )
            weight = phrase.form**0.6 * BY_TERMS[len(phrase.terms)]
            weight *= ECHO if needed <= self.asked else 1
            if self.meaning:
                weight *= max(float(self.vectors[phrase.wording] @ members.centre), 0)
            yield Name((phrase,), inside, outside[is_other], weight)

    def _from_nouns(self, members: Sample, is_other: np.ndarray) -> Iterator[Name]:
        """Yield the nouns of the general vocabulary that lie nearest to a cluster."""
        general, nearness = vocabulary(), members.nearness
        for i in np.argsort(-nearness)[:NOUNS_TRIED].tolist():
            terms = general.terms(i)
            if terms and not self.people.intersection(terms):  # "bush", where that is a president
                inside, outside = (IMPLIED * texts.nouns[i] for texts in (members, self.corpus))
                phrase = Candidate(general.nouns[i], terms, THING, "en", 1)
                yield Name((phrase,), inside, outside[is_other], general.weights[i] * nearness[i])

    def _from_former(self, c: int, members: Sample, is_other: np.ndarray) -> Iterator[Name]:
        """Yield the former names of clusters that now lie mostly in this one."""
        if not self.former:
            return
        labels = self.former.labels
        for old in np.unique(labels[members.documents]).tolist():
            name = self.former.names.get(old, MIXED)
            has_subject = name not in RESIDUAL_NAMES and not name.startswith(MIXED)
            if has_subject and (self.labels[labels == old] == c).mean() > MOST:
                terms, language = self.phrases.read([name])[0][0], self.phrases.languages[0]
                is_common = language == "en" and not self.proper_nouns.intersection(terms[:1])
                if is_common and name.split()[0].istitle():
                    name = name[0].lower() + name[1:]
                inside, outside = (
                    1.0 * (labels[s.documents] == old) for s in (members, self.corpus)
                )
                yield Name(
                    (Candidate(name, terms, THING, language, 1),), inside, outside[is_other], 1
                )

    def _is_allowed(self, terms: Sequence[str], c: int, is_compound: bool) -> bool:
        """Refuse a person, though not a "Fourier transform", and a bare brand."""
        is_eponym = is_compound and terms[-1] not in self.proper_nouns
        if self.people.intersection(terms) and not is_eponym:
            return False
        if not self.proper_nouns.issuperset(needed := sorted(telling(terms))):
            return True
        is_other = self.labels[self.corpus.documents] != c
        holds = np.asarray(self.corpus.holds(needed).all(axis=0))
        return (holds[is_other] if is_other.any() else holds).mean() <= BRAND

    def _can_be_implied(self, terms: Sequence[str], members: Sample) -> np.ndarray:
        """Tell which terms need not be said: a name, a negation and a narrow noun must be."""
        is_plain = (t not in self.proper_nouns and not t.startswith(NOT) for t in terms)
        return np.array(list(is_plain)) & [not members.is_too_narrow(term) for term in terms]

    def _members(self, c: int) -> Sample:
        return sample(self.phrases, np.flatnonzero(self.labels == c), MEMBERS, self.meaning)

    def _embed(self, texts: set[str]) -> None:
        """Embed words and phrases in one pass, and note which of them are people."""
        if self.meaning and (new := sorted(texts - self.vectors.keys())):
            self.vectors.update(zip(new, self.meaning.embed(new), strict=True))
            proper = self.proper_nouns.intersection(new)
            self.people |= {noun for noun in proper if self.meaning.is_person(self.vectors[noun])}

    def _vectors_of(self, terms: Sequence[str]) -> Floats:
        return np.array([self.vectors[term] for term in terms])


def capitalised(text: str, language: str) -> str:
    """Put a capital first, unless the word has its own: iPhone, pH."""
    if not text.split()[0].islower():
        return text
    return ("İ" if text[0] == "i" and language == "tr" else text[0].upper()) + text[1:]


def _is_compound(wording: str, terms: Sequence[str]) -> bool:
    return len(wording.split()) == len(terms) > 1


def _best_first(names: Iterable[Name]) -> list[Name]:
    return sorted(names, key=lambda name: -name.score)


def _with_pairs(names: Iterable[Name]) -> Iterator[Name]:
    """Yield names, and then pairs of the best in which each is true of texts of its own."""
    singles = _best_first(names)
    yield from singles
    for a, b in combinations(singles[:PAIRED], 2):
        first, second = parts = a.parts[0], b.parts[0]
        inside, outside = np.maximum(a.inside, b.inside), np.maximum(a.outside, b.outside)
        pair = Name(parts, inside, outside, PAIR * (a.weight + b.weight) / 2)
        are_alike = (first.kind, first.language) == (second.kind, second.language)
        are_apart = pair.share - max(a.share, b.share) >= MIN_HALF
        is_nested = set(first.terms) <= set(second.terms) or set(second.terms) <= set(first.terms)
        is_short = len(pair.text) <= MAX_LENGTH and len(PARTS.findall(pair.text)) <= 1
        if are_alike and are_apart and is_short and not is_nested:
            yield pair


def _joined(parts: Sequence[Candidate]) -> str:
    """Join things with "and", and statements with a stroke. A shared last word comes once."""
    if len(parts) == 1:
        return parts[0].wording
    first, second = (part.wording.split() for part in parts)
    conjunction = LISTS.get(parts[0].language, {}).get("c", "").split()[:1]
    if parts[0].kind == STATEMENT or not conjunction:
        return f"{parts[0].wording} / {parts[1].wording}"
    if len(first) == len(second) == 2 and first[1] == second[1]:  # rich and poor people
        first = first[:1]
    return written([*first, *conjunction, *second])
