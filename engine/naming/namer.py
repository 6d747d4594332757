"""Give each cluster of a tree a name that is its own, and broader than its children's."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice, takewhile

import numpy as np

from ..core.arrays import Ints
from ..core.clustering import ASIDE_NAME
from ..text.words import shortened
from .candidates import rank_phrases
from .general_names import fitting_subjects
from .phrases import Phrases
from .proposals import MAX_LENGTH, Name, Proposer, capitalised

SUBJECT_SLACK = 0.05  # a subject goes to a cluster beside or above whose F1 is higher by this
SECOND_BEST = 0.6  # of the best name's score: good enough, where another cluster has the best


@dataclass(frozen=True, eq=False)
class Level:
    labels: Ints
    k: int
    names: Mapping[int, str] = field(default_factory=dict)
    """Those that are settled."""


def name_tree(
    phrases: Phrases, texts: Sequence[str], levels: Sequence[Level], first: int, question: str = ""
) -> list[tuple[str, ...]]:
    """The names of nested levels, the coarsest first. The level `first` has the first choice."""
    levels = list(levels)
    for i in (*range(first, -1, -1), *range(first + 1, len(levels))):
        names = Namer(phrases, levels, i, question).names(texts)
        levels[i] = replace(levels[i], names=dict(enumerate(names)))
    return [tuple(level.names.values()) for level in levels]


class Namer:
    """For one of nested levels, the coarsest first."""

    def __init__(
        self, phrases: Phrases, levels: Sequence[Level], at: int, question: str = ""
    ) -> None:
        self.phrases, self.level = phrases, levels[at]
        above, below = levels[at - 1 : at] if at else [], levels[at + 1 : at + 2]
        finer = below[0].labels if below else None
        self.rankings = rank_phrases(phrases, self.level.labels, self.level.k, finer, question)
        fits = [fitting_subjects(phrases, level.labels, level.k) for level in levels[: at + 1]]
        every = (pair for level in fits for cluster in level for pair in cluster.items())
        self.subjects, self.best_fits = fits[at], dict(sorted(every))
        taken = sorted({name for level in levels for name in level.names.values()})
        self.used = {name.casefold() for name in (*taken, ASIDE_NAME)}
        self.read = dict(zip(taken, phrases.read(taken), strict=True))
        self.siblings = [self.read[name][0] for name in self.level.names.values()]
        self.twins: dict[int, str] = {}
        """By cluster, the name of a parent or child that has just the same units."""
        self.parents, self.children = self._relatives(above), self._relatives(below)

    def names(self, texts: Sequence[str]) -> tuple[str, ...]:
        """A different name for each cluster. A name that two want goes to the better fit."""
        names = dict(self.level.names)
        names = {c: name for c, name in self.twins.items() if name not in names.values()} | names
        for c in sorted(set(range(self.level.k)) - set(names), key=self._claim):
            name = next(filter(self._is_free, self._proposals(c)), None)
            text = name.text if name else self._last_resort(c, texts)
            while not name and text.casefold() in map(str.casefold, (*names.values(), ASIDE_NAME)):
                text = f"{text} ({c})"
            names[c] = text
            self.used.add(text.casefold())
            self.siblings += [name.senses] if name else []
        return tuple(names[c] for c in range(self.level.k))

    def alternatives(self, c: int, count: int) -> tuple[str, ...]:
        """Names that no cluster has, the best first."""
        subjects = map(Name, islice(self.subjects[c], 2))
        proposer = Proposer(self.phrases, self.rankings[c])
        found = chain(subjects, islice(proposer.names(), 2), proposer.bare())
        seen: dict[frozenset[int] | str, str] = {}
        for name in (name for name in found if name.text.casefold() not in self.used):
            if name.text not in seen.values():
                seen.setdefault(name.senses or name.text, name.text)
            if len(seen) == count:
                break
        return tuple(seen.values())

    def _proposals(self, c: int) -> Iterator[Name]:
        """In the order in which they are tried."""
        ranking = self.rankings[c]
        for subject, fit in self.subjects[c].items():
            if fit.beats(ranking) and fit.f1 >= self.best_fits[subject].f1 - SUBJECT_SLACK:
                yield Name(subject)
        if not ranking.candidates:
            return
        proposer = Proposer(self.phrases, ranking)
        best = next(proposer.names())
        fitting = partial(filter, partial(self._fits_the_tree, c))
        good = takewhile(lambda name: name.score >= SECOND_BEST * best.score, proposer.names())
        children = self.children.get(c, [])
        if self._is_broader(best, children) and best.text not in children:
            yield from fitting(name for name in good if not name.senses < best.senses)
            yield from proposer.qualified()
        else:  # a child has the best name, so "Outlook issues" becomes "Outlook", or "... and CRM"
            plain = best.senses - self.phrases.vague
            yield from fitting(name for name in good if name.senses == plain)
            yield from proposer.widened()
        yield from chain(fitting(proposer.names()), proposer.qualified(0), proposer.widened())
        yield from proposer.names()

    def _is_free(self, name: Name) -> bool:
        """Words in another order, or with a vague one more, are the same name."""
        own, vague = name.senses, self.phrases.vague
        nested = (other for other in self.siblings if own and (own <= other or other <= own))
        is_same = any(other and own ^ other <= vague for other in nested)
        return not is_same and name.text.casefold() not in self.used

    def _fits_the_tree(self, c: int, name: Name) -> bool:
        """No part of it is as broad as its parent's name, and it is no narrower than a child's."""
        above = (self.read[parent] for parent in self.parents.get(c, []))
        single = [senses for senses, tags in above if not {"c", "."} & set(tags[:-1])]
        is_narrower = not any(part <= senses for part in name.parts for senses in single)
        return is_narrower and self._is_broader(name, self.children.get(c, []))

    def _is_broader(self, name: Name, children: list[str]) -> bool:
        below = filter(None, (self.read[child][0] for child in children))
        return not any(senses <= name.senses for senses in below if len(name.parts) == 1)

    def _relatives(self, levels: Sequence[Level]) -> dict[int, list[str]]:
        """By cluster, the settled names of the clusters of a next level that share its units."""
        found: dict[int, list[str]] = {}
        for other in levels:
            width, kept = other.k, (self.level.labels >= 0) & (other.labels >= 0)
            pairs = np.unique(self.level.labels[kept].astype(np.int64) * width + other.labels[kept])
            own, theirs = (part.tolist() for part in np.divmod(pairs, width))
            counts = Counter(own), Counter(theirs)
            for c, relative in zip(own, theirs, strict=True):
                if name := other.names.get(relative):
                    found.setdefault(c, []).append(name)
                    if counts[0][c] == counts[1][relative] == 1:
                        self.twins[c] = name
        return found

    def _claim(self, c: int) -> tuple[float, list[int]]:
        ranking = self.rankings[c]
        best = ranking.candidates[0].score if ranking.candidates else 0
        return -round(best, 9), ranking.rows[:1].tolist()

    def _last_resort(self, c: int, texts: Sequence[str]) -> str:
        """A name that another cluster has. With no phrase, the commonest or the shortest text."""
        ranking = self.rankings[c]
        if ranking.candidates:
            return next(Proposer(self.phrases, ranking).names()).text
        own = (texts[i] for i in self.phrases.documents[ranking.rows].tolist())
        weighted = zip(ranking.weights.tolist(), own, strict=True)
        best = min(weighted, key=lambda pair: (-pair[0], len(pair[1])), default=(0, ""))
        text = shortened(best[1], MAX_LENGTH) or f"Cluster {c}"
        return capitalised(text, self.phrases.languages[0])
