"""Let the documents that a person moved by hand draw others like them along."""

import numpy as np

from ..coding.coder import MAX_EXAMPLES, RIDGE
from ..core.arrays import Ints, one_hot, sample_rows
from ..core.clustering import ASIDE
from ..core.errors import TextstrataError
from ..core.progress import silent
from ..core.wording import counted
from .carrying import moved_by_hand
from .coding.learning import document_features
from .edits import LEARN, Edit
from .relabelling import move_units
from .result import Result

BACKGROUND = 1500
BACKGROUND_RIDGE = 10 * RIDGE  # the method's word counts for a tenth of the person's


def moved_examples(result: Result) -> Ints:
    """Return the documents that were moved by hand, and are still in a cluster."""
    units = np.unique(moved_by_hand(result))
    return units[result.labels[units] != ASIDE]


def learn_from_moves(result: Result) -> Edit:
    """Learn the clusters twice, with and without the moved documents. Another document
    moves only if they change the coder's mind about it, toward a cluster that they went to."""
    if not len(taught := moved_examples(result)):
        raise TextstrataError("Nothing has been moved by hand yet. Move a few documents first.")
    features, labels = document_features(result, silent)[1], result.labels
    free = np.setdiff1d(np.flatnonzero(labels != ASIDE), taught)
    taught = taught[sample_rows(len(taught), MAX_EXAMPLES - BACKGROUND, 0)]
    rows = np.r_[free[sample_rows(len(free), BACKGROUND, 0)], taught]
    m, examples = len(rows) - len(taught), features.at(rows)
    kernel = examples.kernel(examples) + np.diag([BACKGROUND_RIDGE] * m + [RIDGE] * len(taught))
    targets = one_hot(labels[rows], result.clustering.k).toarray()

    def scores(count: int) -> np.ndarray:
        dual_coef = np.linalg.solve(kernel[:count, :count], targets[:count])
        return features.times(examples.at(slice(count)).combine(dual_coef))[free]

    now = scores(len(rows))
    best = now.argmax(axis=1)
    moves = (best != scores(m).argmax(axis=1)) & (best != labels[free])
    moves &= np.isin(best, labels[taught])
    if not moves.any():
        raise TextstrataError(
            "No other document is enough like those that you moved, so nothing changed. Move a few "
            "more, and try again."
        )
    examples_given = counted(len(taught), "moved document")
    summary = f"Learned from {examples_given}, and moved {int(moves.sum()):,} more"
    sure = np.clip(now.max(axis=1)[moves], 0, 1)
    return Edit(LEARN, summary, move_units(result, free[moves], best[moves], sure))
