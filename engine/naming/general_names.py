"""General subjects, such as "Sport", as names for clusters that no phrase of their own covers."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints
from .candidates import Ranking, members
from .phrases import Phrases
from .subjects import SUBJECTS

MIN_SHARE = 0.4  # of the cluster's texts
OFFERED_F1, NAMING_F1 = 0.35, 0.45  # to be among the alternatives, and to be the name
LENGTHS = 20, 30  # in senses. A longer text has more stray cues, and is worse named by one word
MIN_PRECISION = 0.5, 0.4  # at those lengths
LEAD = 0.05, -0.1  # the same, over the F1 of the cluster's best word
MIN_CUES = 3  # a subject that rests on fewer words may have them in another meaning
MIN_HALF = 0.2  # each subject of a pair is alone in this share of the texts
PAIR = 0.9  # what is left of the F1 of two subjects together


class Fit(NamedTuple):
    """How well a subject finds a cluster's texts among all."""

    f1: float
    precision: float

    def beats(self, ranking: Ranking) -> bool:
        """Whether it names the cluster better than its own phrases do."""
        precision, lead = (np.interp(ranking.length, LENGTHS, bar) for bar in (MIN_PRECISION, LEAD))
        least = max(NAMING_F1, ranking.best_f1 + lead)
        return bool(self.precision >= precision and self.f1 >= least)


def fitting_subjects(phrases: Phrases, labels: Ints, k: int) -> list[dict[str, Fit]]:
    """For each cluster, the subjects that many of its texts have, the best first."""
    member, names = members(phrases, labels, k), list(SUBJECTS)
    weights, senses = member.sum(axis=0), member @ phrases.has_sense.matrix
    total, squares = ((counts @ phrases.cues).toarray() for counts in (senses, senses.power(2)))
    is_varied = (total**2 >= MIN_CUES * squares) & (total > 0)
    has, overall = phrases.has_subject, weights @ phrases.has_subject
    found = []
    for c in range(k):
        span = slice(member.indptr[c], member.indptr[c + 1])
        own, here = member.data[span], has[member.indices[span]]
        size, inside = own.sum(), own @ here * is_varied[c]
        fits = {
            names[i]: _fit(inside[i], size, overall[i]) for i in _over(inside, MIN_SHARE * size)
        }
        halves = [i for i in _over(inside, MIN_HALF * size) if " and " not in names[i]]
        for a, b in combinations(sorted(halves, key=lambda i: -inside[i]), 2):
            if own @ (here[:, b] & ~here[:, a]) >= MIN_HALF * size:
                either, anywhere = (
                    own @ (here[:, a] | here[:, b]),
                    weights @ (has[:, a] | has[:, b]),
                )
                fits[f"{names[a]} and {names[b].lower()}"] = _fit(PAIR * either, size, anywhere)
        ranked = sorted(fits, key=lambda name: -fits[name].f1)
        found.append({name: fits[name] for name in ranked if fits[name].f1 >= OFFERED_F1})
    return found


def _fit(inside: float, size: float, overall: float) -> Fit:
    return Fit(round(2 * inside / (size + overall), 9), inside / overall)


def _over(values: np.ndarray, least: float) -> list[int]:
    return np.flatnonzero((values >= least) & (values > 0)).tolist()
