"""Seeded clusters against known classes. Nothing that trains imports this."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Ints
from ..core.clustering import Clustering
from ..core.metrics import confusion, known, why_unscorable


def named_clusters(classes: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    """Return the cluster that bears each class's name, whatever the case."""
    numbers = {name.casefold(): j for j, name in enumerate(names)}
    return {c: numbers[c.casefold()] for c in set(classes) if c.casefold() in numbers}


def accuracy_by_name(classes: Sequence[str] | None, clustering: Clustering) -> float | None:
    """Return the share of labelled documents in the cluster of their class's name.

    None unless most of the seeds are named after classes.
    """
    if (
        classes is None
        or 2 * len(named := named_clusters(classes, clustering.names)) <= clustering.k
    ):
        return None
    return float(np.mean([named.get(classes[i]) == clustering.labels[i] for i in known(classes)]))


def disagreements(classes: Sequence[str] | None, clustering: Clustering) -> Ints:
    """Return the documents that are not in their class's cluster, the surest first.

    That is the cluster of its name or, if names do not match, the one that matches it best.
    """
    if classes is None or why_unscorable(classes):
        return np.zeros(0, dtype=np.int64)
    expected = named_clusters(classes, clustering.names)
    if accuracy_by_name(classes, clustering) is None:
        table = confusion(classes, clustering.labels)
        expected = dict(zip(table.classes, table.clusters.tolist(), strict=False))
    rows = known(classes)
    wrong = rows[[expected.get(classes[i]) != clustering.labels[i] for i in rows]]
    return wrong[np.argsort(-clustering.confidence[wrong], kind="stable")]
