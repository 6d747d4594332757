"""A comparison as tables: scores, ranks and agreement."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from ...core.arrays import Floats
from ...core.metrics import ari, known, nmi, why_unscorable
from ...runtime.memo import recall
from ..curves import agreement
from .comparison import Comparison
from .methods import EACH_LAYER, Entry


def _is_single(entry: Entry) -> bool:
    return not entry.method.startswith(EACH_LAYER)


def _agreement_of(comparison: Comparison, entries: list[Entry]) -> Floats:
    # A thousand pairs take seconds, and a page asks for two such matrices at every click.
    partitions = [entry.partitions[0] for entry in entries]
    return recall(comparison, "agreement", entries, lambda: agreement(partitions), keep=2)


def score_entries(entries: Iterable[Entry], classes: Sequence[str]) -> pd.DataFrame:
    """A row for each entry: method, NMI, ARI, clusters, seconds. Layers give a mean and a best."""
    rows = known(classes)
    truth = np.unique(np.array(classes, dtype=object)[rows], return_inverse=True)[1]
    table: list[tuple] = []
    for entry in entries:
        found = [(nmi(truth, p[rows]), ari(truth, p[rows]), len(set(p))) for p in entry.partitions]
        if _is_single(entry):
            table.append((entry.method, *found[0], entry.seconds))
        else:
            for kind, scores in (("mean", np.mean(found, axis=0)), ("best", max(found))):
                name = entry.method.replace(EACH_LAYER, f"{EACH_LAYER} {kind}")
                table.append((name, *scores, entry.seconds))
    return pd.DataFrame(table, columns=["method", "NMI", "ARI", "clusters", "seconds"])


def summary(comparison: Comparison, labels: Sequence[str] | None) -> pd.DataFrame:
    """By method: the mean and standard deviation over seeds, best first.

    Without usable labels the score is `agreement`, the mean NMI with the other methods.
    """
    classes = [labels[i] for i in comparison.documents] if labels else []
    if why_unscorable(classes):
        entries = [entry for entry in comparison.entries if _is_single(entry)]
        names = np.array([entry.method for entry in entries])
        matrix, others = _agreement_of(comparison, entries), names[:, None] != names
        runs = pd.DataFrame(
            {
                "method": names,
                "agreement": (matrix * others).sum(axis=1) / others.sum(axis=1),
                "clusters": [len(set(entry.partitions[0])) for entry in entries],
                "seconds": [entry.seconds for entry in entries],
            }
        )
    else:
        runs = score_entries(comparison.entries, classes)
    groups = runs.groupby("method", sort=False)
    table = groups.mean()
    for name in runs.columns[1:-2]:
        table.insert(table.columns.get_loc(name) + 1, f"{name} spread", groups[name].std(ddof=0))
    return table.sort_values(table.columns[0], ascending=False, kind="stable")


def mean_rank(runs: Sequence[pd.Series]) -> pd.Series:
    """Each method's rank by NMI, 1 the best, over runs. As in the paper, layers are not ranked."""
    table = pd.concat(runs, axis=1)
    return table[~table.index.str.startswith(EACH_LAYER)].rank(ascending=False).mean(axis=1)


def labelled(table: pd.DataFrame, about: Mapping[str, object]) -> pd.DataFrame:
    """For a file that is read on its own: each row says what it was measured on."""
    return table.round(4).reset_index().assign(**about)


def method_agreement(comparison: Comparison) -> pd.DataFrame:
    """NMI between each two methods, for the first seed."""
    first: dict[str, Entry] = {}
    for entry in filter(_is_single, comparison.entries):
        first.setdefault(entry.method, entry)
    matrix = _agreement_of(comparison, list(first.values()))
    return pd.DataFrame(matrix, index=list(first), columns=list(first))
