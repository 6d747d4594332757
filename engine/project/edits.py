"""A correction as plain data. Undoing one is applying all but the last."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import Clustering

RENAME, INHERIT = "rename", "inherit names"


def no_rows() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Edit:
    """What changed, and not how it was worked out, so that it means the same in every release.

    Clusters keep their numbers, and so their colours: one that is merged away stays, empty.
    """

    action: str
    summary: str
    """A sentence for the history. It holds users' text."""
    names: dict[int, str] = field(default_factory=dict)
    """New names. A number past the last cluster adds one."""
    documents: Ints = field(default_factory=no_rows)  # (m,)
    labels: Ints = field(default_factory=no_rows)  # (m,) where they go
    confidence: Floats = field(default_factory=lambda: np.empty(0, np.float32))  # (m,)


def apply(found: Clustering, edits: Sequence[Edit]) -> Clustering:
    """The clustering after these corrections."""
    if not edits:
        return found
    labels, confidence = found.labels.astype(np.int64), found.confidence.copy()
    names = dict(enumerate(found.names))
    for edit in edits:
        labels[edit.documents], confidence[edit.documents] = edit.labels, edit.confidence
        names |= edit.names
    return Clustering(labels, confidence, tuple(names[c] for c in range(len(names))), found.notes)


def typed_names(edits: Sequence[Edit]) -> dict[int, str]:
    """The last name that the user gave to each cluster."""
    naming = (edit for edit in edits if edit.action in (RENAME, INHERIT))
    return {c: name for edit in naming for c, name in edit.names.items()}


def with_typed_names(found: Clustering, edits: Sequence[Edit]) -> Clustering:
    """The method's own clusters, under the names that the user gave them."""
    typed = typed_names(edits)
    if not typed:
        return found
    names: list[str] = []
    for c, name in enumerate(found.names):
        name = typed.get(c, name)
        names.append(f"{name} ({c})" if name in names else name)
    return replace(found, names=tuple(names))
