"""Put new rows into a run's clusters, as the person corrected them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Ints, distinct
from ..core.clustering import ASIDE, Tree
from ..core.notices import Notice, note
from ..core.progress import Progress
from ..core.texts import Texts
from ..core.units import Units
from ..corpus.corpus import ALL_ROWS, Corpus
from ..corpus.load import Source, load, open_source
from ..corpus.options import ReadOptions
from ..corpus.selection import Selection
from ..embedding.layers import resolved
from ..pipeline.notices import corpus_notices
from ..pipeline.passages import cut_passages
from .choices import with_rows
from .grouping import EditedRun, Grouping
from .units import read_new


@dataclass(frozen=True, eq=False)
class Candidate:
    """A theme that novel rows suggest."""

    name: str
    documents: Ints


@dataclass(frozen=True, eq=False, kw_only=True)
class Assignment(Grouping):
    """Another file's rows, in the clusters of `source`."""

    source: EditedRun
    placed: Tree
    remarks: tuple[Notice, ...] = ()
    novel: np.ndarray | None = None  # (documents,) whether each fits no cluster, if that was asked
    candidates: tuple[Candidate, ...] = ()

    @cached_property
    def units(self) -> Units:
        return _units(self.corpus.texts, self.source)

    @property
    def tree(self) -> Tree:
        return self.placed

    @property
    def notices(self) -> tuple[Notice, ...]:
        return *corpus_notices(self.corpus), *self.remarks

    @property
    def details(self) -> dict[str, Any]:
        return {"method": self.source.details["method"], "model": self.source.run.encoder.model}

    @property
    def is_edited(self) -> bool:
        return self.source.is_edited


def new_corpus(
    result: EditedRun,
    source: Source,
    text: str | Sequence[str] = (),
    label: str | None = None,
    options: ReadOptions | None = None,
    selection: Selection = ALL_ROWS,
) -> Corpus:
    """The rows to assign, by the project's text and label columns where the table has them."""
    if isinstance(source, Corpus):
        return source
    own = result.corpus
    # Naming a column keeps the reader from guessing one, and from warning of its guess.
    table = open_source(source, text or own.text_columns, "", options or ReadOptions())[0]
    if not text and set(own.text_columns) <= set(table.columns):
        text = own.text_columns
    if label is None and own.label_column in table.columns:
        label = own.label_column
    return load(table, text=text, label=label, **vars(selection))


def assign_rows(result: EditedRun, corpus: Corpus, progress: Progress) -> Assignment:
    """A text of the project keeps its cluster. Any other depends on itself alone."""
    tree = result.tree
    labels = np.stack([level.labels for level in tree.levels])
    confidence = np.stack([level.confidence for level in tree.levels])
    texts = _units(corpus.texts, result).texts
    known = dict.fromkeys(_units(Texts(_left_out_texts(result)), result).texts, -1)
    known |= {result.units.texts[i]: i for i in distinct(result.units.texts)[0]}
    remarks = _column_notices(result.corpus, corpus)
    if new := Texts(text for text in dict.fromkeys(texts) if text not in known):
        known |= {text: labels.shape[1] + i for i, text in enumerate(new)}
        found = result.run.place_in_tree(new, tree, progress)
        labels = np.c_[labels, [level.labels for level in found]]
        confidence = np.c_[confidence, [level.confidence for level in found]]
        remarks += _backend_notices(result)
    at = np.array([known[text] for text in texts], np.int64)
    labels = np.where(at < 0, ASIDE, labels[:, at]).astype(np.int64)
    confidence = np.where(at < 0, 0, confidence[:, at]).astype(float)
    levels = (
        replace(level, labels=labels[i], confidence=confidence[i])
        for i, level in enumerate(tree.levels)
    )
    placed = replace(tree, levels=tuple(levels))
    return Assignment(
        corpus=corpus, level=result.level, source=result, placed=placed, remarks=tuple(remarks)
    )


def _units(texts: Texts, result: EditedRun) -> Units:
    whole = read_new(texts, result.units.cleaner)
    return cut_passages(texts, whole) if result.has_themes else whole


def _left_out_texts(result: EditedRun) -> list[str]:
    if not len(result.left_out):
        return []
    whole = with_rows(result.corpus, result.left_out)
    return list(whole.texts.at(np.flatnonzero(np.isin(whole.rows, result.left_out))))


def _column_notices(own: Corpus, new: Corpus) -> list[Notice]:
    if new.text_columns == own.text_columns:
        return []
    return [note(f"The project was made from '{own.title}'; these texts come from '{new.title}'.")]


def _backend_notices(result: EditedRun) -> list[Notice]:
    then = result.run.encoder
    if then.backend is None or (now := resolved(then).backend) == then.backend:
        return []
    return [
        note(
            f"The project's model ran in {then.backend}, and here it runs in {now}. "
            "A few borderline rows may get another cluster than they would there."
        )
    ]
