"""Rows with their topics, as every page and export shows them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Floats, Ints, one_hot
from ..core.clustering import ASIDE, Clustering, Tree
from ..core.digests import fingerprint
from ..core.metrics import Scores, score
from ..core.notices import Notice
from ..core.outline import Branch, branches
from ..core.palette import tree_colours
from ..core.units import Texts, Units
from ..corpus.corpus import Corpus
from ..findings.settings import Adopted, FindingsSettings
from ..pipeline.clutter import Mark, mark_notices, marks
from ..pipeline.notices import corpus_notices
from ..pipeline.run import Candidate, Run
from .edits import Edit, apply, no_rows

if TYPE_CHECKING:
    from .coding.coded import Coded


@dataclass(frozen=True, eq=False)
class Membership:
    """Who is in each topic of one level, as sparse matrices of booleans."""

    units: Any  # (units, k)
    documents: Any  # (documents, k)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """A corpus whose units are in topics, seen at one level of their tree.

    The topics are a run's clusters or a codebook's codes, and the rows are a project's own or
    new ones that were placed among them.
    """

    corpus: Corpus
    run: Run
    units: Units
    start: Tree
    """The topics before `edits`."""
    edits: tuple[Edit, ...] = ()
    level: int = 0
    memberships: tuple[Membership, ...] = ()
    """For each level, where a unit can have several topics. Otherwise the labels say it all."""
    left_out: Ints = field(default_factory=no_rows)
    """Rows of the table that were set aside before the run."""
    findings: FindingsSettings = field(default_factory=FindingsSettings)
    adopted: tuple[Adopted, ...] = ()
    n_corrections: int = 0
    coded: "Coded | None" = None
    """What was learned from a person's codes for these rows."""
    source: "Result | None" = None
    """The result among whose topics these rows were placed."""
    remarks: tuple[Notice, ...] = ()
    """On the placing."""
    novel: np.ndarray | None = None  # (documents,) whether each fits no topic, if that was asked
    candidates: tuple[Candidate, ...] = ()

    @staticmethod
    def of(corpus: Corpus, run: Run, **fields: Any) -> "Result":
        """Return a run's own result, at its default level."""
        result = Result(corpus=corpus, run=run, units=run.units, start=run.tree, **fields)
        return result.at_level(result.tree.default)

    @cached_property
    def tree(self) -> Tree:
        return apply(self.start, self.edits)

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

    @property
    def origin(self) -> "Result":
        """The result that the topics belong to."""
        return self.source or self

    def at_level(self, level: int) -> "Result":
        if level == self.level:
            return self
        other = replace(self, level=level)
        vars(other)["tree"] = self.tree  # it is cached, and the same at every level
        return other

    def edited(self, edit: Edit) -> "Result":
        return replace(self, edits=(*self.edits, edit), level=edit.level_after(self.level))

    # Who is in which topic

    def membership(self) -> Any:
        """Return whether each document is in each topic, as a sparse matrix: (documents, k)."""
        from scipy.sparse import csr_array

        if self.memberships:
            return self.memberships[self.level].documents
        kept = self.labels != ASIDE
        places = self.units.documents[kept], self.labels[kept]
        shape = len(self.corpus), self.clustering.k
        return csr_array((np.ones(kept.sum()), places), shape=shape) > 0

    def unit_themes(self) -> Any:
        """Return whether each unit is in each topic, as a sparse matrix: (units, k)."""
        if self.memberships:
            return self.memberships[self.level].units
        return one_hot(self.labels, self.clustering.k) > 0

    @cached_property
    def counts(self) -> Ints:
        """The documents of each topic. With themes, one document may count in several."""
        return self.membership().sum(axis=0) if self.has_themes else self.clustering.sizes

    @cached_property
    def n_aside(self) -> int:
        """Documents, of which one with passages counts only if they are all set aside."""
        return len(self.left_out) + len(self.aside_documents)

    @cached_property
    def aside_documents(self) -> Ints:
        if self.origin.coded:  # there ASIDE is a passage that shows no code
            return self.coded.aside_documents if self.coded else no_rows()
        documents, aside = self.units.documents, self.labels == ASIDE
        return np.setdiff1d(documents[aside], documents[~aside])

    # The units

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

    @property
    def vectors(self) -> Floats:
        return self.run.vectors().vectors

    # What is said of it

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        of_corpus = corpus_notices(self.corpus, len(self.left_out))
        if self.source or self.coded:
            return *of_corpus, *(self.coded.notices if self.coded else self.remarks)
        marked = mark_notices(self.units.texts, self.tree, self.level, self.run.encoder)
        return *of_corpus, *self.run.notices, *marked

    @property
    def details(self) -> dict[str, Any]:
        """How it was made, as plain JSON values."""
        details = self.run.details(None if self.is_edited or self.source else self.corpus.labels)
        if self.source:
            return {"method": details["method"], "model": self.run.encoder.model}
        return details | (self.coded.details if self.coded else {})

    @property
    def actions(self) -> set[str]:
        """The kinds of correction that were made to the clusters, before any batch too."""
        result = self.coded.clusters.origin if self.coded else self
        earlier = result.run.batches.actions if result.run.batches else ()
        return {*earlier, *(edit.action for edit in result.edits)}

    @property
    def is_edited(self) -> bool:
        """Whether a person has changed which units go together. A new name does not."""
        origin = self.origin
        moves = any(edit.moves_units for edit in origin.edits)
        return bool(moves or len(origin.left_out) or origin.coded or origin.run.batches)

    @cached_property
    def scores(self) -> Scores | None:
        """Against the label column, if there is one. Units set aside are not scored."""
        if self.has_themes:
            return None
        classes, kept = self.corpus.labels, np.flatnonzero(self.labels != ASIDE)
        return score(classes and [classes[i] for i in kept], self.labels[kept])

    @cached_property
    def colour(self) -> Callable[[int], str]:
        """Of a topic of the level in view, on every page and in every file."""
        return tree_colours(self.tree, self.level)

    @cached_property
    def marks(self) -> dict[int, Mark]:
        """The topics in view that are mostly one template, or one foreign language."""
        return marks(self.units.texts, self.clustering)

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        """The whole tree, with rolled-up counts."""
        return branches(self.tree, [self.at_level(i).counts for i in range(len(self.tree.levels))])

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.run.key, self.run.space, self.tree, self.level))

    @cached_property
    def state(self) -> str:
        """A digest of all that decides the topics, at any level."""
        if self.coded:
            return self.coded.state
        return fingerprint((self.run.key, self.start, self.edits, self.corpus.rows))

    # The method's own clusters, for the pages that explain it

    @cached_property
    def unedited_tree(self) -> Tree:
        """The clusters before any edit, under the names that they have on every other page."""
        levels = (
            _with_names_of(self.tree.levels[self._level_after_edits(level)], clustering)
            for level, clustering in enumerate(self.start.levels)
        )
        return replace(self.start, levels=tuple(levels))

    @property
    def unedited(self) -> Clustering:
        return self.unedited_tree.levels[self.start.default]

    def unedited_colours(self, level: int | None = None) -> Callable[[int], str]:
        """Return the colours of a level of `unedited_tree`, by default that of `unedited`."""
        level = self.start.default if level is None else level
        edited, before = (
            self.at_level(self._level_after_edits(level)),
            tree_colours(self.start, level),
        )
        return lambda c: (edited.colour if c in edited.clustering.in_use else before)(c)

    def _level_after_edits(self, level: int) -> int:
        return reduce(lambda at, edit: edit.level_after(at), self.edits, level)


def _with_names_of(edited: Clustering, clustering: Clustering) -> Clustering:
    """Rename the clusters as the edits did. One that is gone keeps its last name, if that is free.

    One that took a name over in a merge has its own again, since here it lacks those texts.
    """
    names = list(edited.names[: clustering.k])
    gone = sorted(set(clustering.in_use) - set(edited.in_use))
    for c in gone:
        heir = int(edited.labels[clustering.members(c)[0]])
        if 0 <= heir < clustering.k and names[heir] == names[c]:
            names[heir] = clustering.names[heir]
    taken = {name for c, name in enumerate(names) if c not in gone}
    for c in gone:
        names[c] = f"{names[c]} ({c})" if names[c] in taken else names[c]
        taken.add(names[c])
    pairs = zip(clustering.topics, names, strict=True)
    return replace(clustering, topics=tuple(replace(topic, name=name) for topic, name in pairs))
