"""Names made of a cluster's best phrases: one that says enough, or two or three joined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ..text.function_words import LISTS, english_lexicon
from .candidates import Candidate, Ranking
from .grammar import ACTION, STATEMENT, THING, written
from .phrases import Phrases

ENOUGH = 0.5  # a phrase whose best word is in this share of the texts needs no second
ENOUGH_ALONE = 0.7  # the same for a single word
BROAD = 0.6  # a parent's name speaks for this share of its children
WORTH_JOINING = 0.4  # of the first phrase's score, and less while few texts are covered
ENOUGH_WHOLE = 0.55  # "rich people" in fewer texts than this may become "rich and poor people",
WORTH_SHARING = 0.6  # if "poor people" has this much of its score
FULLER = 0.65  # of a bare word's score
FURTHER_PART = 0.8  # what is left of a name's score for each part after the first
LEADS_COMPARED = 4  # of these best phrases, the first of each kind may lead the best name
MIN_QUALIFYING = 0.2  # the share of the texts that have a phrase which stands in brackets
MAX_WORDS, MAX_LENGTH = 4, 40


@dataclass(frozen=True)
class Name:
    text: str
    parts: tuple[frozenset[int], ...] = ()
    """The senses of each of the phrases that it lists. A general subject has none."""
    score: float = 0

    @property
    def senses(self) -> frozenset[int]:
        return frozenset().union(*self.parts)


class Proposer:
    """Makes the names of one cluster."""

    def __init__(self, phrases: Phrases, ranking: Ranking) -> None:
        self.phrases, self.candidates = phrases, _phrase_first(ranking.candidates)
        self.share = ranking.weights / max(ranking.weights.sum(), 1)  # (texts,)
        telling = [max(sorted(c.senses), key=ranking.merits.__getitem__) for c in self.candidates]
        self.has_sense = phrases.has_sense.matrix[ranking.rows]
        self.holds = self.has_sense[:, telling].astype(bool).toarray().T  # (candidates, texts)

    def names(self) -> Iterator[Name]:
        """The best first, each led by another phrase."""
        first = {c.kind: i for i, c in reversed(list(enumerate(self.candidates[:LEADS_COMPARED])))}
        compared = sorted(first.values()) if first and self._needs_more([0]) else []
        yield from sorted(map(self._led_by, compared), key=lambda name: -name.score)
        yield from (self._led_by(i) for i in range(len(self.candidates)) if i not in compared)

    def bare(self) -> Iterator[Name]:
        """Each phrase by itself."""
        return (self._name([i], one.score) for i, one in enumerate(self.candidates))

    def widened(self) -> Iterator[Name]:
        """The best phrase, and one that other texts have."""
        gains = self._gains([0], again=0) | self._sharers(0)
        for i in sorted(gains, key=lambda i: -gains[i]):
            yield self._name([0, i], self.candidates[0].score + gains[i])

    def qualified(self, least: float = MIN_QUALIFYING) -> Iterator[Name]:
        """The best phrase with another in brackets, where another cluster has the best alone."""
        first = self.candidates[0]
        for other, holds in zip(self.candidates, self.holds, strict=True):
            fits = self.share @ holds >= least and self._go_together([first, other])
            if fits and other.kind in (THING, STATEMENT) and other.senses - self.phrases.vague:
                text = capitalised(f"{first.wording} ({other.wording})", first.language)
                yield Name(text, (first.senses | other.senses,), first.score)

    def _led_by(self, first: int) -> Name:
        parts, score = [first], self.candidates[first].score
        if (second := self._other_half(first)) is not None:
            return self._name(
                [first, second], (score + self.candidates[second].score) * FURTHER_PART
            )
        while self._needs_more(parts) and (gains := self._gains(parts)):
            best = max(gains, key=gains.__getitem__)
            reach = min(1, self._covered(parts) / ENOUGH, self._breadth(parts))
            if gains[best] < WORTH_JOINING * self.candidates[first].score * reach:
                break
            parts, score = [*parts, best], (score + gains[best]) * FURTHER_PART
        return self._name(parts, score)

    def _name(self, parts: list[int], score: float) -> Name:
        own = [self.candidates[i] for i in parts]
        return Name(_joined(own), tuple(part.senses for part in own), score)

    def _covered(self, parts: list[int]) -> float:
        return float(self.share @ self.holds[parts].any(axis=0))

    def _breadth(self, parts: list[int]) -> float:
        return sum(self.candidates[i].breadth for i in parts)

    def _needs_more(self, parts: list[int]) -> bool:
        words = sum(len(self.candidates[i].senses) for i in parts)
        if len(parts) > 1 and (words > 2 or self._covered(parts) > ENOUGH / 2):
            return False
        if self._breadth(parts) < BROAD:
            return True
        enough = ENOUGH_ALONE if words == 1 else ENOUGH
        return self.candidates[parts[0]].kind != STATEMENT and self._covered(parts) < enough

    def _gains(self, parts: list[int], again: float = 0.5) -> dict[int, float]:
        """What each phrase would add. A text that the parts cover already counts `again`."""
        own = [self.candidates[i] for i in parts]
        new = (self.holds & ~self.holds[parts].any(axis=0)) @ self.share / (self.holds @ self.share)
        return {
            i: other.score * (again + (1 - again) * new[i])
            for i, other in enumerate(self.candidates)
            if other.kind == own[0].kind and self._go_together([*own, other])
        }

    def _sharers(self, first: int) -> dict[int, float]:
        """The score of each phrase that can share a word with this one."""
        pairs = ((i, [self.candidates[first], other]) for i, other in enumerate(self.candidates))
        return {i: pair[1].score for i, pair in pairs if _sharing(pair)}

    def _other_half(self, first: int) -> int | None:
        """The "poor people" of a cluster that "rich people" would misname.

        Two nouns are more often synonyms, so they are paired only for a parent of unlike children.
        """
        own, second = self.candidates[first], next(iter(self._sharers(first)), None)
        if second is None or self.candidates[second].score < WORTH_SHARING * own.score:
            return None
        word = _sharing([own, self.candidates[second]])[0].lower()
        is_contrast = english_lexicon().get(word) == "JJ" or (
            own.kind == ACTION and " " not in word
        )
        has_all = self.has_sense[:, sorted(own.senses - self.phrases.vague)].toarray().all(axis=1)
        is_partial = self.share @ has_all < ENOUGH_WHOLE
        return second if is_partial and (is_contrast or own.breadth < BROAD) else None

    def _go_together(self, parts: Sequence[Candidate]) -> bool:
        """They are short and of one language, and the last repeats no stem, even inside another."""
        *earlier, last = parts
        whole = " and ".join(part.wording for part in parts)
        if len(whole) > MAX_LENGTH or sum(len(part.senses) for part in parts) > MAX_WORDS:
            return False
        if last.language != parts[0].language or whole.count(" and ") >= len(parts):
            return False
        pairs = product((stem for part in earlier for stem in part.stems), last.stems)
        stems = (sorted((self.phrases.stems[i] for i in pair), key=len) for pair in pairs)
        return not any(a == b or (len(a) >= 4 and a in b) for a, b in stems)


def _phrase_first(candidates: list[Candidate]) -> list[Candidate]:
    """A bare word gives way to a phrase with it that is nearly as good: "Card payment"."""
    for other in candidates[1:]:
        is_pair = len(other.senses) == len(other.wording.split()) == 2
        is_good = other.score >= FULLER * candidates[0].score and other.breadth >= BROAD
        if is_pair and is_good and candidates[0].senses < other.senses:
            return [other, *(one for one in candidates if one is not other)]
    return candidates


def _sharing(parts: Sequence[Candidate]) -> list[str]:
    """The wordings of two phrases that share a word, with that word once: credit score, limit."""
    first, second = parts[0], parts[-1]
    is_pair = len(parts) == len(first.stems) == len(second.stems) == len(first.stems ^ second.stems)
    if not (
        is_pair and first.kind == second.kind != STATEMENT and first.language == second.language
    ):
        return []
    a, b = first.wording.split(), second.wording.split()
    if len(a) == len(b) == 2 and a[1] == b[1] and a[0] != b[0]:
        return [a[0], second.wording]
    if len(a) == len(b) == 2 + (a[1:2] in (["a"], ["an"], ["the"])) and a[0] == b[0]:
        return [first.wording, " ".join(b[1:])]
    return []


def _joined(parts: Sequence[Candidate]) -> str:
    """Things are listed with "and". Statements stand side by side."""
    *others, last = _sharing(parts) or [part.wording for part in parts]
    language = parts[0].language
    conjunction = LISTS.get(language, {}).get("c", "").split()[:1]
    if parts[0].kind == STATEMENT:
        text = " / ".join([*others, last])
    elif conjunction and others:
        text = written([", ".join(others), *conjunction, last])
    else:
        text = ", ".join([*others, last])
    return capitalised(text, language)


def capitalised(text: str, language: str) -> str:
    """With a capital first, unless the word has its own: iPhone, pH."""
    if not text.split()[0].islower():
        return text
    return ("İ" if text[0] == "i" and language == "tr" else text[0].upper()) + text[1:]
