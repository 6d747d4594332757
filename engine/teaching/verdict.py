"""What the layer curves show, in words, and the k behind them."""

from dataclasses import dataclass

import pandas as pd

from ..core.wording import counted
from ..ensemble.consensus import Consensus
from ..ensemble.settings import Settings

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
    """Its form, its number and its mean score."""
    means = curves[metric, "mean"]
    form, layer = means.idxmax()
    return form, int(layer), float(means.max())


def verdict(curves: pd.DataFrame, metric: str, standing: Standing) -> str:
    """Markdown. It holds no user's text."""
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
    """If most of the points drawn, or most of those that vote, beat the consensus: the causes."""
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
    """The least and the greatest k that a run tried, unless it was given one."""
    if settings.k:
        return None
    if consensus.evidence:
        return min(consensus.evidence.ks), max(consensus.evidence.ks)
    ks = consensus.partitions.max(axis=1) + 1
    return int(ks.min()), int(ks.max())
