"""Rows with their clusters, as every page and export shows them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np

from ..core.arrays import Floats, Ints, one_hot
from ..core.clustering import ASIDE, Clustering, Tree
from ..core.digests import fingerprint
from ..core.metrics import Scores, score
from ..core.notices import Notice
from ..core.outline import Branch, branches
from ..core.palette import tree_colours
from ..core.texts import Texts
from ..core.units import Units
from ..corpus.corpus import Corpus
from ..findings.settings import Adopted, FindingsSettings
from ..pipeline.notices import corpus_notices
from .clutter import Mark, mark_notices, marks
from .edits import Edit, apply, no_rows
from .found import found_colours, found_tree
from .runs import Run

R = TypeVar("R", bound=Run, covariant=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Grouping(ABC):
    """A corpus whose units are in clusters, seen at one level of their tree."""

    corpus: Corpus
    level: int = 0
    left_out: Ints = field(default_factory=no_rows)
    """Rows of the table that were set aside before the run."""
    findings: FindingsSettings = field(default_factory=FindingsSettings)

    @property
    @abstractmethod
    def units(self) -> Units: ...

    @property
    @abstractmethod
    def tree(self) -> Tree: ...

    @property
    @abstractmethod
    def notices(self) -> tuple[Notice, ...]: ...

    @property
    @abstractmethod
    def details(self) -> dict[str, Any]:
        """How it was made, as plain JSON values."""

    @property
    @abstractmethod
    def is_edited(self) -> bool:
        """Whether the user has changed which units go together. A new name does not."""

    @property
    def clustering(self) -> Clustering:
        return self.tree.levels[self.level]

    @property
    def labels(self) -> Ints:
        return self.clustering.labels

    @property
    def confidence(self) -> Floats:
        return self.clustering.confidence

    @property
    def names(self) -> tuple[str, ...]:
        return self.clustering.names

    @cached_property
    def colour(self) -> Callable[[int], str]:
        """Of a cluster of the level in view, on every page and in every file."""
        return tree_colours(self.tree, self.level)

    @cached_property
    def marks(self) -> dict[int, Mark]:
        """The clusters in view that are mostly one template, or one foreign language."""
        return marks(self.units.texts, self.clustering)

    def at_level(self, level: int) -> Self:
        if level == self.level:
            return self
        other = replace(self, level=level)
        vars(other)["tree"] = self.tree  # it is cached, and the same at every level
        return other

    @cached_property
    def rows(self) -> Ints:
        """Each unit's row of the table."""
        return self.corpus.rows[self.units.documents]

    @property
    def has_themes(self) -> bool:
        """Whether the units are passages, so that a document has several themes or none."""
        return self.units.spans is not None

    @property
    def unit_noun(self) -> str:
        return "passage" if self.has_themes else "document"

    @cached_property
    def unit_corpus(self) -> Corpus:
        """The corpus with an entry for each unit: its text as written, row, columns and class."""
        if (spans := self.units.spans) is None:
            return self.corpus
        places = zip(self.units.documents.tolist(), spans.tolist(), strict=True)
        texts = Texts(self.corpus.texts[i][start:end] for i, (start, end) in places)
        return replace(self.corpus, rows=self.rows, texts=texts)

    @cached_property
    def n_aside(self) -> int:
        """Documents, of which one with passages counts only if they are all set aside."""
        documents, aside = self.units.documents, self.labels == ASIDE
        return len(self.left_out) + len(np.setdiff1d(documents[aside], documents[~aside]))

    @cached_property
    def scores(self) -> Scores | None:
        """Against the label column, if there is one. Units set aside are not scored."""
        if self.has_themes:
            return None
        classes, kept = self.corpus.labels, np.flatnonzero(self.labels != ASIDE)
        return score(classes and [classes[i] for i in kept], self.labels[kept])

    def membership(self) -> Any:
        """Whether each document has a unit in each cluster, as a sparse matrix: (documents, k)."""
        from scipy.sparse import csr_array

        kept = self.labels != ASIDE
        places = self.units.documents[kept], self.labels[kept]
        shape = len(self.corpus), self.clustering.k
        return csr_array((np.ones(kept.sum()), places), shape=shape) > 0

    def unit_themes(self) -> Any:
        """Whether each unit is in each cluster, as a sparse matrix: (units, k)."""
        return one_hot(self.labels, self.clustering.k) > 0

    @cached_property
    def counts(self) -> Ints:
        """The documents of each cluster. With themes, one document may count in several."""
        return self.membership().sum(axis=0) if self.has_themes else self.clustering.sizes

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        """The whole tree, with rolled-up counts."""
        return branches(self.tree, [self.at_level(i).counts for i in range(len(self.tree.levels))])


@dataclass(frozen=True, eq=False, kw_only=True)
class EditedRun(Grouping, Generic[R]):
    """A run with the person's edits."""

    run: R
    edits: tuple[Edit, ...] = ()
    adopted: tuple[Adopted, ...] = ()

    @property
    def units(self) -> Units:
        return self.run.units

    @cached_property
    def tree(self) -> Tree:
        return apply(self.run.tree, self.edits)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        marked = mark_notices(self.units.texts, self.tree, self.level, self.run.encoder)
        return *corpus_notices(self.corpus, len(self.left_out)), *self.run.notices, *marked

    @property
    def details(self) -> dict[str, Any]:
        return self.run.details(None if self.is_edited else self.corpus.labels)

    @property
    def is_edited(self) -> bool:
        return bool(len(self.left_out)) or any(edit.moves_units for edit in self.edits)

    @property
    def vectors(self) -> Floats:
        return self.run.vectors().vectors

    @cached_property
    def found_tree(self) -> Tree:
        """The method's own clusters, under the names that they have on every other page."""
        return found_tree(self.run.tree, self.edits)

    @property
    def found(self) -> Clustering:
        return self.found_tree.levels[self.run.tree.default]

    def found_colours(self, level: int | None = None) -> Callable[[int], str]:
        """For a level of `found_tree`, by default that of `found`."""
        own = self.run.tree
        return found_colours(own, self.edits, own.default if level is None else level)

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.run.request.key, self.run.space, self.tree, self.level))

    @cached_property
    def state(self) -> str:
        """A digest of all that decides the clusters, at any level. It computes none of them."""
        return fingerprint((self.run.request.key, self.edits, self.corpus.rows))

    def edited(self, edit: Edit) -> "EditedRun[R]":
        return replace(self, edits=(*self.edits, edit), level=edit.level_after(self.level))
