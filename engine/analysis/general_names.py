"""General subjects, such as "Sport", as names for clusters that no phrase of their own covers."""

from itertools import combinations

import numpy as np

from ..core.arrays import Ints
from ..text.phrases import Phrases
from ..text.subjects import SUBJECTS
from .candidates import members

MIN_F1 = 0.35
MIN_SHARE = 0.4  # of the cluster's texts
MIN_CUES = 3  # a subject that rests on fewer words may have them in another meaning
MIN_HALF = 0.25  # each subject of a pair is alone in this share of the texts
PAIR = 0.9  # what is left of the F1 of two subjects together


def fitting_subjects(phrases: Phrases, labels: Ints, k: int) -> list[dict[str, float]]:
    """For each cluster, the subjects that many of its texts have, the best first.

    Each has its F1: how well it finds the cluster's texts among all.
    """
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
        f1 = {
            names[i]: 2 * inside[i] / (size + overall[i]) for i in _over(inside, MIN_SHARE * size)
        }
        halves = [i for i in _over(inside, MIN_HALF * size) if " and " not in names[i]]
        for a, b in combinations(sorted(halves, key=lambda i: -inside[i]), 2):
            if own @ (here[:, b] & ~here[:, a]) >= MIN_HALF * size:
                either = has[:, a] | has[:, b]
                pair = 2 * (own @ either[member.indices[span]]) / (size + weights @ either)
                f1[f"{names[a]} and {names[b].lower()}"] = PAIR * pair
        ranked = sorted(f1, key=lambda name: -round(f1[name], 9))
        found.append({name: float(f1[name]) for name in ranked if f1[name] >= MIN_F1})
    return found


def _over(values: np.ndarray, least: float) -> list[int]:
    return np.flatnonzero((values >= least) & (values > 0)).tolist()
