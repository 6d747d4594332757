"""How well each layer clusters on its own (Figure 2), and how far the layers agree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints, sample_rows
from ..core.metrics import Labels, ari, nmi
from ..core.progress import Progress, within
from ..core.texts import Texts
from ..ensemble.members import Member
from ..ensemble.settings import Settings
from ..pipeline.paper import paper_members
from ..pipeline.refined import refined_members
from ..runtime.memo import Cached

FORMS = ("raw", "whitened", "refined")
SEEDS = 3
MAX_DOCUMENTS = 12_000


@dataclass(frozen=True, eq=False)
class Trial:
    """Every layer clustered once, in one form."""

    form: str
    seed: int
    members: tuple[Member, ...]


@dataclass(frozen=True, eq=False)
class LayerTrials:
    """Trials on all documents, or on a sample of a large corpus."""

    documents: Ints
    trials: tuple[Trial, ...]
    dimensions: int | None

    def members(self, form: str) -> tuple[Member, ...]:
        """Of the first seed."""
        return next(trial.members for trial in self.trials if trial.form == form)


def trial_settings(settings: Settings, found_k: int) -> Settings:
    """The part of the settings that acts on single layers, with one k."""
    k = settings.k or found_k
    return Settings("paper", k, None, settings.dimensions, None, settings.seed, settings.encoder)


@Cached
def layer_trials(texts: Texts, settings: Settings, seeds: int, progress: Progress) -> LayerTrials:
    """Cluster each layer in each form, with so many seeds."""
    documents = sample_rows(len(texts), MAX_DOCUMENTS, 0)
    texts = texts.at(documents)
    plan = [(form, seed) for form in FORMS for seed in settings.seeds(seeds)]
    trials, dimensions = [], None
    for i, (form, seed) in enumerate(plan):
        part = within(progress, "Clustering each layer on its own", i, len(plan))
        one = replace(settings, seed=seed)
        if form == "refined":
            members = refined_members(texts, one, part)
        else:
            members, used = paper_members(texts, one, form == "whitened", part)
            dimensions = dimensions or used
        trials.append(Trial(form, seed, members))
    return LayerTrials(documents, tuple(trials), dimensions)


def curves(trials: LayerTrials, reference: Ints | Sequence[str]) -> pd.DataFrame:
    """NMI and ARI against the reference: mean, min and max over seeds, by form and layer."""
    chosen = np.array(reference, dtype=object)[trials.documents]
    rows = np.flatnonzero(chosen != "")
    truth = np.unique(chosen[rows], return_inverse=True)[1]
    return over_seeds(
        (trial.form, member.layer, nmi(truth, member.labels[rows]), ari(truth, member.labels[rows]))
        for trial in trials.trials
        for member in trial.members
    )


def over_seeds(scores: Iterable[tuple[str, int | None, float, float]]) -> pd.DataFrame:
    """The table of `curves`, from a form, a layer, an NMI and an ARI for each partition."""
    table = pd.DataFrame(scores, columns=["form", "layer", "NMI", "ARI"])
    return table.groupby(["form", "layer"]).agg(["mean", "min", "max"])


def agreement(partitions: Sequence[Labels]) -> Floats:
    """NMI between each two partitions."""
    matrix = np.ones((len(partitions), len(partitions)))
    for i, j in combinations(range(len(partitions)), 2):
        matrix[i, j] = matrix[j, i] = nmi(partitions[i], partitions[j])
    return matrix
