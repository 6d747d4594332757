"""Code another file's rows with what a project has learned."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ...coding.features import featurize
from ...core.clustering import Tree
from ...core.progress import Progress
from ...corpus.corpus import Corpus
from ...pipeline.space import place
from ..assign import Assignment, assign_rows
from ..grouping import EditedRun, Grouping
from .coded import Coded, CodedRun
from .guessing import hints_for
from .learning import readable
from .themed import Themed


@dataclass(frozen=True, eq=False, kw_only=True)
class CodedAssignment(Coded, Assignment):
    coded: Themed

    @property
    def themed(self) -> Themed:
        return self.coded

    @property
    def tree(self) -> Tree:
        return self.placed

    def membership(self) -> Any:
        return _with_adopted(super().membership(), Grouping.membership(self))

    def unit_themes(self) -> Any:
        return _with_adopted(super().unit_themes(), Grouping.unit_themes(self))


def _with_adopted(coded: Any, placed: Any) -> Any:
    """Adopted themes come after the codebook's, and the coder knows nothing of them."""
    from scipy.sparse import hstack

    return hstack([coded, placed[:, coded.shape[1] :]], format="csr")


def assign_any(result: EditedRun, corpus: Corpus, progress: Progress) -> Assignment:
    """As `assign_rows`, and by the coder if there is a codebook. A known text keeps its themes."""
    if not isinstance(result, CodedRun):
        return assign_rows(result, corpus, progress)
    found, own = assign_rows(result.uncoded, corpus, progress), result.learn(progress)
    coder, units, space = own.coder, found.units, result.run.vectors(progress)
    vectors = space.vectors[:0]
    if len(units):
        vectors = place(space, units.texts, result.run.encoder, progress)
    texts = readable(corpus, units)
    features = featurize(coder.featurizer, texts, vectors, units.documents, progress)
    placed = found.tree, units, vectors, len(corpus)
    hints = hints_for(result.uncoded, result.coding, coder.prototypes, *placed)
    confidence = coder.chances(features, hints)
    member = confidence > coder.thresholds if len(own.decided) else hints.hits
    known = {text: i for i, text in enumerate(result.corpus.texts)}
    there = np.array([known.get(text, -1) for text in corpus.texts])
    member = np.where(there[:, None] >= 0, own.member[there], member)
    confidence = np.where(there[:, None] >= 0, own.confidence[there], confidence)
    passages = hints.passages, vectors, units.documents
    themed = Themed(result.coding, coder, member, confidence, *passages)
    shared: dict[str, Any] = {
        field.name: getattr(found, field.name) for field in fields(Assignment)
    }
    shared |= {"source": result, "level": result.level, "placed": themed.tree}
    return CodedAssignment(**shared, coded=themed)
