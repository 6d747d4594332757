"""Whether a new text resembles any that came before."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.neighbours import nearest
from ..core.progress import Progress, silent

NEIGHBOURS = 5  # enough that one stray earlier text cannot vouch for a new one
FALSE_ALARMS = 0.055  # the share of the earlier texts that would be flagged if they came anew
DENSITY_WEIGHT = 0.3  # where the earlier texts are much alike, a new one must be nearer to fit


@dataclass(frozen=True, eq=False)
class Novelty:
    is_novel: np.ndarray  # (m,) of bool
    groups: Ints  # (m,) the adopted group that a text joins, or -1
    vectors: Floats  # (m, width) centred on the earlier texts
    bar: float
    """The least mean cosine to its neighbours at which a text belongs with them."""

    def belong_together(self, rows: Ints) -> Ints:
        """Return those of some distinct new texts that would not be novel among the others."""
        return rows[_within(self.vectors[rows])[1] >= self.bar]


def novelty(
    new: Floats, earlier: Floats, adopted: list[Floats], progress: Progress = silent
) -> Novelty:
    """Flag a text that fits its nearest earlier texts worse than they nearly all fit theirs.

    The earlier texts are distinct, and alone set the bar, so a text's answer is the same in any
    batch. It joins an adopted group whose texts are near, and nearer than the earlier ones.
    """
    centre = unit(earlier).mean(axis=0)
    new, earlier, *adopted = (unit(unit(x) - centre) for x in (new, earlier, *adopted))
    their_neighbours, density = _within(earlier, progress)

    def fit(neighbours: Ints, nearness: Floats) -> Floats:
        return nearness - DENSITY_WEIGHT * density[neighbours].mean(axis=1)

    closest = [nearest(new, x, NEIGHBOURS, progress) for x in (earlier, *adopted)]
    near = np.stack([cosines.mean(axis=1) for _, cosines in closest], axis=1)
    bar, least_fit = np.quantile([density, fit(their_neighbours, density)], FALSE_ALARMS, axis=1)
    groups = np.where(near.max(axis=1) < bar, -1, near.argmax(axis=1) - 1)
    return Novelty((fit(closest[0][0], near[:, 0]) < least_fit) & (groups < 0), groups, new, bar)


def _within(points: Floats, progress: Progress = silent) -> tuple[Ints, Floats]:
    """Return each point's nearest others, and its mean cosine to them."""
    neighbours, cosines = nearest(points, points, NEIGHBOURS + 1, progress)
    first = 1 if len(points) > 1 else 0
    return neighbours[:, first:], cosines[:, first:].mean(axis=1)
