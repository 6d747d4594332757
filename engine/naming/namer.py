"""Give each cluster of a tree the best of its true names that no other cluster has."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..core.clustering import ASIDE_NAME, RESIDUAL_NAMES
from ..core.wording import shorten_quote
from .candidates import without_overlap
from .check import Meaning, telling
from .phrases import Phrases
from .proposals import MAX_LENGTH, MIXED, Level, Name, Proposer, capitalised

SECOND_BEST = 0.4  # of the best name's score: good enough, where another cluster has the best


def name_tree(
    phrases: Phrases,
    texts: Sequence[str],
    levels: Sequence[Level],
    first: int,
    question: str = "",
    meaning: Meaning | None = None,
) -> list[tuple[str, ...]]:
    """Name nested levels, the coarsest first. The level `first` has the first choice."""
    levels = list(levels)
    for i in (*range(first, -1, -1), *range(first + 1, len(levels))):
        names = Namer(phrases, levels, i, question, meaning).names(texts)
        levels[i] = replace(levels[i], names=dict(enumerate(names)))
    return [tuple(level.names.values()) for level in levels]


def name_key(name: str) -> str:
    """Return what is left of a name without case, gaps and plural: "Top ups" is "top-up"."""
    return re.sub(r"[\s-]|(?<=\w\w)s$", "", name.casefold())


class Namer:
    """Names one of nested levels, the coarsest first."""

    def __init__(
        self,
        phrases: Phrases,
        levels: Sequence[Level],
        at: int,
        question: str = "",
        meaning: Meaning | None = None,
        former: Level | None = None,
    ) -> None:
        self.phrases, self.level = phrases, levels[at]
        self.neighbours = [*levels[max(at - 1, 0) : at], *levels[at + 1 : at + 2]]
        self.proposer = Proposer(phrases, self.level, question, meaning, former)
        settled = (name for level in levels for name in level.names.values())
        self.taken = {name_key(name) for name in (*settled, ASIDE_NAME, *RESIDUAL_NAMES)}

    def names(self, texts: Sequence[str]) -> tuple[str, ...]:
        """Return a different name for each cluster. One that two want goes to the better fit."""
        names = dict(self.level.names)
        names = {c: name for c, name in self._twins() if name not in names.values()} | names
        options = self.proposer.true_names([c for c in range(self.level.k) if c not in names])
        # A sibling's words in another order, or with a vague one more, are the same name.
        siblings = {telling(terms) for terms, _ in self.phrases.read(list(names.values()))}

        def claim(c: int) -> tuple[float, list[int]]:
            first_text = self.proposer.rankings[c].rows[:1].tolist()
            return -(options[c][0].score if options[c] else 0), first_text

        for c in sorted(options, key=claim):
            good = (name for name in options[c] if name.score >= SECOND_BEST * options[c][0].score)
            free = (
                name for name in good if self._is_free(name.text) and name.terms not in siblings
            )
            if name := next(free, None):
                names[c] = name.text
                siblings.add(name.terms)
            else:
                names[c] = next(filter(self._is_free, self._fallbacks(c, options[c], texts)))
            self.taken.add(name_key(names[c]))
        return tuple(names[c] for c in range(self.level.k))

    def alternatives(self, count: int) -> list[tuple[str, ...]]:
        """Return for each cluster names that are true of it and that none has, the best first."""
        options = self.proposer.true_names(range(self.level.k)).values()
        free = ((name.text for name in names if self._is_free(name.text)) for names in options)
        return [tuple(dict.fromkeys(names))[:count] for names in free]

    def _is_free(self, text: str) -> bool:
        return name_key(text) not in self.taken

    def _twins(self) -> Iterator[tuple[int, str]]:
        """Yield the clusters whose parent or child has just the same units, with its name."""
        for other in self.neighbours:
            labels, kept = (
                self.level.labels.astype(int),
                (self.level.labels >= 0) & (other.labels >= 0),
            )
            pairs = np.unique(labels[kept] * other.k + other.labels[kept])
            ours, theirs = (part.tolist() for part in np.divmod(pairs, other.k))
            our_counts, their_counts = Counter(ours), Counter(theirs)
            for c, relative in zip(ours, theirs, strict=True):
                if our_counts[c] == their_counts[relative] == 1 and relative in other.names:
                    yield c, other.names[relative]

    def _fallbacks(self, c: int, true_names: list[Name], texts: Sequence[str]) -> Iterator[str]:
        """Yield names for a cluster whose true names are taken, or that has none."""
        ranking, phrases = self.proposer.rankings[c], self.proposer.allowed_phrases(c)
        for name in true_names[:1]:
            apart = (p for p in without_overlap([*name.parts, *phrases]) if p not in name.parts)
            yield from (f"{name.text} ({phrase.wording})" for phrase in apart)
        yield from (name.text for name in true_names)
        wordings = [phrase.wording for phrase in without_overlap(phrases)]
        for count in range(2, max(len(wordings), 2) + 1) if wordings else ():
            yield MIXED + ", ".join(wordings[:count])
        rows = ranking.rows[np.argsort(-ranking.weights, kind="stable")]
        people = [self.phrases.term_numbers[person] for person in self.proposer.people]
        is_anonymous = self.phrases.has_term.matrix[rows][:, people].sum(axis=1) == 0
        for i in self.phrases.documents[rows[is_anonymous]].tolist():
            if quote := shorten_quote(texts[i], MAX_LENGTH):
                is_alone = len(rows) == 1
                yield capitalised(quote, self.phrases.languages[0]) if is_alone else MIXED + quote
        yield from (f"Cluster {number}" for number in range(c, c + len(self.taken) + 1))
