"""Whether a new text resembles any that came before."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, sample_rows, unit
from ..core.neighbours import nearest
from ..core.progress import Progress, silent

NEIGHBOURS = 5
FALSE_ALARMS = 0.055  # the share of the earlier texts that would be flagged if they came anew
MAX_CALIBRATED = 4000


@dataclass(frozen=True, eq=False)
class Novelty:
    is_novel: np.ndarray  # (m,) of bool
    groups: Ints  # (m,) the adopted group that a text joins, or -1
    vectors: Floats  # (m, width) centred on the earlier texts
    bar: float
    """The least mean cosine to its neighbours at which a text belongs with them."""

    def belong_together(self, rows: Ints) -> Ints:
        """Those of some distinct new texts that would not be novel among the others."""
        x = self.vectors[rows]
        return rows[_nearness_within(x, x) >= self.bar]


def novelty(
    new: Floats, earlier: Floats, adopted: list[Floats], progress: Progress = silent
) -> Novelty:
    """A text is novel if its nearest earlier texts are further than theirs nearly always are.

    The earlier texts are distinct, and alone set the bar, so a text's answer is the same in any
    batch. It joins an adopted group whose texts are nearer than both that bar and theirs.
    """
    centre = unit(earlier).mean(axis=0)
    new, earlier, *adopted = (unit(unit(x) - centre) for x in (new, earlier, *adopted))
    probes = earlier[sample_rows(len(earlier), MAX_CALIBRATED, 0)]
    bar = float(np.quantile(_nearness_within(probes, earlier, progress), FALSE_ALARMS))
    found = (nearest(new, x, NEIGHBOURS, progress)[1] for x in (earlier, *adopted))
    near = np.stack([cosines.mean(axis=1) for cosines in found], axis=1)
    is_novel = near.max(axis=1) < bar
    return Novelty(is_novel, np.where(is_novel, -1, near.argmax(axis=1) - 1), new, bar)


def _nearness_within(some: Floats, points: Floats, progress: Progress = silent) -> Floats:
    """For some of the points, the mean cosine to their nearest others."""
    cosines = nearest(some, points, NEIGHBOURS + 1, progress)[1]
    return cosines[:, 1:].mean(axis=1) if len(points) > 1 else cosines[:, 0]
