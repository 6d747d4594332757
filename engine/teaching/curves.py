"""How well each layer clusters on its own (Figure 2), and what the curves show, in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints, sample_rows
from ..core.metrics import Labels, ari, nmi
from ..core.progress import Progress, within
from ..core.units import Texts
from ..core.wording import counted
from ..ensemble.consensus import Consensus
from ..ensemble.members import Member
from ..ensemble.settings import Settings
from ..pipeline.paper import members_so_far
from ..pipeline.refined import refined_members
from ..runtime.memo import Cached

FORMS = ("raw", "whitened", "refined")
SEEDS = 3  # the fewest that show a spread
MAX_DOCUMENTS = 12_000  # the paper's largest corpus
VOTERS = {"paper": "whitened", "refined": "refined"}
"""The form of the layers that vote in each method."""
TIE = 0.005  # two scores this close are printed alike
ALIKE = 0.1  # raw layers this close leave a vote little to gain
COSTS = {
    "refined": "Refining costs the layers {cost:.2f} on these texts: it draws each toward its "
    "neighbours, which can mislead where a text lies between two classes.",
    "paper": "Whitening costs the layers {cost:.2f} on these texts: it gives weak directions the "
    "weight of strong ones, and with too large a d′ most of them are noise.",
}
NO_LABELS = "Nobody can pick the best layer without labels"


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
        """Return the members of the first seed."""
        return next(trial.members for trial in self.trials if trial.form == form)


_unfinished: dict[str, LayerTrials] = {}


def trial_settings(settings: Settings, estimated_k: int) -> Settings:
    """Return the part of the settings that acts on single layers, with one k."""
    k = settings.k or estimated_k
    return Settings("paper", k, None, settings.dimensions, None, settings.seed, settings.encoder)


@Cached
def layer_trials(texts: Texts, settings: Settings, seeds: int, progress: Progress) -> LayerTrials:
    """Cluster each layer in each form, once for each of `seeds` seeds."""
    documents = sample_rows(len(texts), MAX_DOCUMENTS, 0)
    key, texts = layer_trials.key(texts, settings, seeds), texts.at(documents)
    # The quickest form goes first, so that a curve is soon there to look at.
    plan = [(form, seed) for form in reversed(FORMS) for seed in settings.seeds(seeds)]
    result = LayerTrials(documents, (), None)
    try:
        for i, (form, seed) in enumerate(plan):
            part = within(progress, "Clustering each layer on its own", i, len(plan))
            for members, dimensions in _growing(texts, replace(settings, seed=seed), form, part):
                trials = (*result.trials[:i], Trial(form, seed, members))
                result = LayerTrials(documents, trials, result.dimensions or dimensions)
                _unfinished[key] = result
    finally:
        _unfinished.pop(key, None)
    return result


def trials_so_far(texts: Texts, settings: Settings, seeds: int) -> LayerTrials | None:
    """Return the layers that `layer_trials` has clustered while it runs, and otherwise None."""
    return _unfinished.get(layer_trials.key(texts, settings, seeds))


def _growing(
    texts: Texts, settings: Settings, form: str, progress: Progress
) -> Iterable[tuple[tuple[Member, ...], int | None]]:
    if form == "refined":  # its layers share one resample, and end together
        return [(refined_members(texts, settings, progress), None)]
    return members_so_far(texts, settings, form == "whitened", progress)


def curves(trials: LayerTrials, reference: Ints | Sequence[str]) -> pd.DataFrame:
    """Score against the reference: mean, min and max NMI and ARI, by form and layer."""
    chosen = np.array(reference, dtype=object)[trials.documents]
    rows = np.flatnonzero(chosen != "")
    truth = np.unique(chosen[rows], return_inverse=True)[1]
    return over_seeds(
        (trial.form, member.layer, nmi(truth, member.labels[rows]), ari(truth, member.labels[rows]))
        for trial in trials.trials
        for member in trial.members
    )


def over_seeds(scores: Iterable[tuple[str, int | None, float, float]]) -> pd.DataFrame:
    """Build the table of `curves` from each partition's form, layer, NMI and ARI."""
    table = pd.DataFrame(scores, columns=["form", "layer", "NMI", "ARI"])
    return table.groupby(["form", "layer"]).agg(["mean", "min", "max"])


def agreement(partitions: Sequence[Labels]) -> Floats:
    """Return NMI between each two partitions."""
    matrix = np.ones((len(partitions), len(partitions)))
    for i, j in combinations(range(len(partitions)), 2):
        matrix[i, j] = matrix[j, i] = nmi(partitions[i], partitions[j])
    return matrix


@dataclass(frozen=True)
class Standing:
    """The consensus that the curves are read against."""

    method: str
    k: int
    """The number of groups that each layer was asked for."""
    k_given: bool
    k_found: int
    score: float | None
    """Against the known classes. Without it, the curves are scored against the consensus."""
    k_classes: int | None = None


def best_layer(curves: pd.DataFrame, metric: str) -> tuple[str, int, float]:
    """Return the best layer's form, number and mean score."""
    means = curves[metric, "mean"]
    form, layer = means.idxmax()
    return form, int(layer), float(means.max())


def verdict(curves: pd.DataFrame, metric: str, standing: Standing) -> str:
    """Describe the curves in Markdown, which holds no user's text."""
    if standing.k == 1:
        cause = "You asked for one cluster" if standing.k_given else "No groups were found"
        return (
            f"**The curves are flat because k is 1.** {cause}, so every layer puts all the texts "
            "together, and no layer can differ from another. Give a k of 2 or more to compare them."
        )
    form, layer, best = best_layer(curves, metric)
    whose = "as given" if standing.k_given else "as estimated"
    if standing.k_classes not in (None, standing.k):
        whose += f"; the labels have {standing.k_classes} classes"
    start = f"With k = {standing.k} ({whose}), **layer {layer}, {form},"
    if standing.score is None:
        return (
            f"{start} is closest to the consensus**, with an {metric} of {best:.2f}. That does not "
            f"make it the best. {NO_LABELS}, which is why the layers vote."
        )
    form = VOTERS[standing.method]
    voters = curves.loc[form][metric, "mean"]
    return (
        f"{start} is the best**, with an {metric} of {best:.2f}. **The consensus scores "
        f"{standing.score:.2f}**, {_place(standing.score, voters, form)} that vote in it "
        f"({voters.min():.2f} to {voters.max():.2f}). {NO_LABELS}; the consensus needs none."
    )


def _place(score: float, voters: pd.Series, form: str) -> str:
    above, below = int((voters > score + TIE).sum()), int((voters < score - TIE).sum())
    layers = f"the {counted(len(voters), f'{form} layer')}"
    if not above and not below:
        return f"level with {layers}"
    side, count = ("below", above) if above > below else ("above", below)
    return f"{side} {'all' if count == len(voters) else count} of {layers}"


def why_below(curves: pd.DataFrame, metric: str, standing: Standing) -> str | None:
    """Explain why, if most points drawn, or most that vote, beat the consensus."""
    means = curves[metric, "mean"]
    voters, raw = means[VOTERS[standing.method]], means["raw"]
    if standing.k == 1 or standing.score is None:
        return None
    if max(means.median(), voters.median()) <= standing.score + TIE:
        return None
    reasons = []
    if standing.k_found != standing.k:
        reasons.append(
            f"It has {counted(standing.k_found, 'cluster')} where each layer has {standing.k}."
        )
    elif standing.method == "paper" and not standing.k_given:
        reasons.append("The layers voted with other values of k than the one that is drawn.")
    if (cost := raw.mean() - voters.mean()) > TIE:
        reasons.append(COSTS[standing.method].format(cost=cost))
    if voters.median() > standing.score + TIE:
        reasons.append("A vote finds what its members share, which need not be the known classes.")
    if (spread := raw.max() - raw.min()) < ALIKE:
        reasons.append(
            f"The raw layers are all within {spread:.2f} of one another, so a vote has little to "
            "mend. It pays where layers differ and some fail, as on the paper's corpora."
        )
    reasons.append("The line is one random seed, where a curve is a mean over seeds.")
    return f"**Why is the consensus lower?** {' '.join(reasons)}"


def searched(settings: Settings, consensus: Consensus) -> tuple[int, int] | None:
    """Return the least and the greatest k that a run tried, unless it was given one."""
    if settings.k:
        return None
    if consensus.evidence:
        return min(consensus.evidence.ks), max(consensus.evidence.ks)
    ks = consensus.partitions.max(axis=1) + 1
    return int(ks.min()), int(ks.max())
