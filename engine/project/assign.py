"""Put new rows into a result's topics, as the person corrected them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, distinct
from ..core.clustering import ASIDE
from ..core.notices import Notice, note
from ..core.progress import Progress
from ..core.units import Texts, Units
from ..corpus.corpus import ALL_ROWS, Corpus, make_corpus
from ..corpus.load import Source, open_source
from ..corpus.schema import check_types
from ..corpus.selection import Selection
from ..corpus.table import ReadOptions
from ..embedding.layers import resolved
from ..pipeline.placing import place
from ..pipeline.units import cut_passages, read_new
from .choices import with_rows
from .coding.learning import code_new_rows
from .result import Result


def new_corpus(
    result: Result,
    source: Source,
    text: str | Sequence[str] = (),
    label: str | None = None,
    options: ReadOptions | None = None,
    selection: Selection = ALL_ROWS,
    types: dict[str, str] | None = None,
) -> Corpus:
    """Load the rows to assign, by the project's text and label columns where the table has them."""
    if isinstance(source, Corpus):
        return source
    earlier = result.corpus
    # Naming a column keeps the reader from guessing one, and from warning of its guess.
    table = open_source(source, text or earlier.text_columns, "", options or ReadOptions())[0]
    if not text and set(earlier.text_columns) <= set(table.columns):
        text = earlier.text_columns
    if label is None and earlier.label_column in table.columns:
        label = earlier.label_column
    check_types(table, types or {})
    inherited = {name: kind for name, kind in earlier.types.items() if name in table.columns}
    table, text, label = open_source(table, text, label, ReadOptions())
    return make_corpus(table, text, label, selection, inherited | (types or {}))


def with_moved_model(
    result: Result, model: str | None, vectors: str | None, progress: Progress
) -> Result:
    """Say where a result's model, or its word vectors, are on this machine."""
    run = result.run.with_space(progress).moved(model, vectors)
    coded = result.coded and replace(result.coded, clusters=replace(result.coded.clusters, run=run))
    return replace(result, run=run, coded=coded)


def assign_rows(result: Result, corpus: Corpus, progress: Progress) -> Result:
    """Place rows among a result's topics. A known text keeps its own; others depend on no other."""
    if result.coded is None:
        return _cluster_rows(result, corpus, progress)
    clusters, learned = result.coded.clusters, result.coded.learned
    placed = _cluster_rows(clusters, corpus, progress)
    themed = code_new_rows(clusters, learned, placed, unit_vectors(placed, progress), progress)
    return replace(themed.in_place_of(placed), source=result, level=result.level)


def _cluster_rows(result: Result, corpus: Corpus, progress: Progress) -> Result:
    tree, units = result.tree, _units(corpus.texts, result)
    labels = np.stack([level.labels for level in tree.levels])
    confidence = np.stack([level.confidence for level in tree.levels])
    known = dict.fromkeys(_units(Texts(_left_out_texts(result)), result).texts, -1)
    known |= {result.units.texts[i]: i for i in distinct(result.units.texts)[0]}
    remarks = _column_notices(result.corpus, corpus)
    if new := Texts(text for text in dict.fromkeys(units.texts) if text not in known):
        known |= {text: labels.shape[1] + i for i, text in enumerate(new)}
        placed = result.run.place(new, tree, progress)
        labels = np.c_[labels, [level.labels for level in placed]]
        confidence = np.c_[confidence, [level.confidence for level in placed]]
        remarks += _backend_notices(result)
    at = np.array([known[text] for text in units.texts], np.int64)
    labels = np.where(at < 0, ASIDE, labels[:, at]).astype(np.int64)
    confidence = np.where(at < 0, 0, confidence[:, at]).astype(float)
    levels = (
        replace(level, labels=labels[i], confidence=confidence[i])
        for i, level in enumerate(tree.levels)
    )
    return Result(
        corpus=corpus,
        run=result.run,
        units=units,
        start=replace(tree, levels=tuple(levels)),
        level=result.level,
        findings=result.findings,
        source=result,
        remarks=tuple(remarks),
    )


def unit_vectors(assigned: Result, progress: Progress) -> Floats:
    """Return the vectors of assigned units, in the space of the run."""
    run, texts = assigned.run, assigned.units.texts
    space = run.vectors(progress)
    return place(space, texts, run.encoder, progress) if texts else space.vectors[:0]


def _units(texts: Texts, result: Result) -> Units:
    """Read texts as the run did. A document that the run had stays as it was read then."""
    units = read_new(texts, result.units.cleaner)
    if result.has_themes:
        return cut_passages(texts, units)
    as_read = dict(zip(result.corpus.texts, result.units.texts, strict=True))
    return replace(units, texts=Texts(map(as_read.get, texts, units.texts)))


def _left_out_texts(result: Result) -> list[str]:
    if not len(result.left_out):
        return []
    whole = with_rows(result.corpus, result.left_out)
    return list(whole.texts.at(np.flatnonzero(np.isin(whole.rows, result.left_out))))


def _column_notices(earlier: Corpus, new: Corpus) -> list[Notice]:
    if new.text_columns == earlier.text_columns:
        return []
    return [
        note(f"The project was made from '{earlier.title}'; these texts come from '{new.title}'.")
    ]


def _backend_notices(result: Result) -> list[Notice]:
    then = result.run.encoder
    if then.backend is None or (now := resolved(then).backend) == then.backend:
        return []
    return [
        note(
            f"The project's model ran in {then.backend}, and here it runs in {now}. "
            "A few borderline rows may get another cluster than they would there."
        )
    ]
