"""Whether the parts of an opened project fit together. Nothing after this needs to doubt them."""

from typing import Any

import numpy as np

from ..attentive.guided import check_guided
from ..coding.calibration import N_PER_CODE, N_SHARED
from ..coding.coder import Coder
from ..coding.features import BUCKETS
from ..core.clustering import ASIDE, Clustering, Tree
from ..corpus.context import LIMITS
from ..corpus.corpus import Corpus
from ..embedding.backends import BACKENDS
from ..embedding.space import Space
from ..findings.settings import PERIODS
from ..pipeline.run import Run
from ..project.coding.reviews import Review
from ..project.corrections import MAX_LEVELS
from ..project.edits import Change, apply_change
from ..project.project import Project
from ..project.setup import Setup
from ..project.steps import Choice

SPARE_CLUSTERS = 200  # seeds may name clusters that stay empty
MAX_NUMBER = 1e6  # far above any real weight, and far below an overflow


class Damaged(ValueError):
    """The message is fit for a user."""


def require(condition: Any, what: str) -> None:
    if not condition:
        raise Damaged(f"its {what} do not fit the rest")


def is_whole(x: np.ndarray, length: int | None, low: int, above: int) -> bool:
    """Tell whether x is a list of whole numbers in a range."""
    shaped = x.dtype.kind == "i" and x.ndim == 1 and length in (None, len(x))
    return shaped and bool(((x >= low) & (x < above)).all())


def is_real(x: np.ndarray, *shape: int) -> bool:
    return (
        x.dtype.kind == "f" and x.shape == shape and bool((abs(x) <= np.float32(MAX_NUMBER)).all())
    )


def _shares(x: np.ndarray, length: int) -> bool:
    return is_real(x, length) and bool(((x >= 0) & (x <= 1.001)).all())


def _strings(values: Any) -> bool:
    return isinstance(values, list | tuple) and set(map(type, values)) == {str}


def check_cells(columns: tuple[str, ...], cells: Any) -> None:
    require(isinstance(cells, list) and all(map(_strings, cells)), "cells")
    require(len(set(map(len, cells))) == 1 and len(cells) <= LIMITS.columns, "cells")
    require(len(set(columns)) == len(columns) == len(cells), "columns")


def check_corpus(corpus: Corpus) -> None:
    columns = corpus.table.columns
    require(corpus.text_columns and set(corpus.text_columns) <= set(columns), "columns")
    require(corpus.label_column in (None, *columns), "columns")
    require(_strings(corpus.texts) and all(corpus.texts), "texts")
    require(is_whole(corpus.rows, len(corpus), 0, len(corpus.table)), "rows")
    require((np.diff(corpus.rows) > 0).all(), "rows")


def check_project(project: Project) -> None:
    """Raise an exception unless every shape, type and index is sound, after any step."""
    require(project.steps and isinstance(project.steps[0], Choice), "steps")
    for setup in project.setups:
        _check_setup(setup)
    for step in project.steps:
        require(step.question in project.latest, "questions")
        if isinstance(step, Review):
            require(is_whole(step.rows, len(step.codes), 0, len(project.table)), "reviews")
    for run in project.runs.values():
        _check_run(run)
    asked = {config.key for setup in project.setups for config in setup.configs.values()}
    levels = {key: list(run.tree.levels) for key, run in project.runs.items()}
    for step in project.corrections:
        require(step.run in asked and step.edit.changes, "corrections")
        edited = levels[step.run]
        if (copied := step.edit.copied_level) is not None:
            require(copied in range(len(edited)) and len(edited) < MAX_LEVELS, "corrections")
            edited.insert(copied, edited[copied])
        for change in step.edit.changes:
            require(change.level in range(len(edited)), "corrections")
            _check_change(change, edited[change.level])
            edited[change.level] = apply_change(edited[change.level], change)
            require(edited[change.level].in_use, "corrections")
        _check_nesting(Tree(tuple(edited)))


def check_codes(project: Project) -> None:
    require(all(code.ids for setup in project.setups for code in setup.seeds), "codes")


def check_coder(coder: Coder, project: Project) -> None:
    """Check what was learned from the reviews of the question in view."""
    space, featurizer, calibration = (
        project.first_guess.run.space,
        coder.featurizer,
        coder.calibration,
    )
    assert project.is_coding
    assert space
    c, d = len(project.coding.codes), space.vectors.shape[1]
    a, g, size = len(featurizer.anchors), len(featurizer.grams), N_SHARED + c * N_PER_CODE
    shapes = (
        (featurizer.anchors, a, d),
        (featurizer.centre, a),
        (featurizer.idf, g),
        (coder.prototypes, c, d),
        (coder.weights, a + g, c),
        (calibration.coefficients, size),
        (calibration.covariance, size, size),
        (np.array([featurizer.scale, coder.gain]), 2),
        (np.stack([coder.nearness_mean, coder.nearness_spread]), 2, c),
        (np.stack([coder.rates, coder.thresholds]), 2, c),
    )
    require(a and all(is_real(*shape) for shape in shapes), "learned arrays")
    positive = np.r_[featurizer.idf, coder.nearness_spread, coder.rates, 1 - coder.rates]
    require(is_whole(featurizer.grams, g, 0, BUCKETS) and (positive > 0).all(), "learned arrays")


def _check_setup(setup: Setup) -> None:
    require(is_whole(setup.left_out, None, 0, len(setup.corpus.table)), "rows")
    both = np.concatenate([setup.corpus.rows, setup.left_out])
    require(len(np.unique(both)) == len(both), "rows")
    require(setup.corpus.table.batch_column in ("", *setup.corpus.table.columns), "columns")
    chosen, columns = setup.findings, {None, "", *setup.corpus.table.columns}
    require({chosen.score, chosen.by, chosen.date, chosen.rank_by} <= columns, "columns")
    require(chosen.best in (None, "high", "low") and chosen.period in (None, *PERIODS), "settings")
    require(all(a.name and a.texts and all(a.texts) for a in setup.adopted), "adopted themes")
    for config in setup.configs.values():
        encoder = config.settings.encoder
        require(encoder.model and (encoder.max_tokens or 1) > 0, "settings")
        require(1 <= encoder.windows <= 64, "settings")
        require(encoder.backend in (None, *BACKENDS), "settings")


def _check_run(run: Run) -> None:
    units, n = run.units, len(run.units)
    require(_strings(units.texts) and all(units.texts), "texts")
    require(all(units.cleaner.stand_ins.values()), "near copies")
    require(is_whole(units.documents, n, 0, len(run.config.texts)), "units")
    require((units.spans is not None) == (units.filler is not None) == run.config.themes, "units")
    if units.spans is None or units.filler is None:
        require(np.array_equal(units.documents, np.arange(len(run.config.texts))), "units")
    else:
        require(units.spans.shape == (n, 2) and (np.diff(units.documents) >= 0).all(), "units")
        _check_spans(np.c_[units.documents, units.spans], run.config.texts)
        _check_spans(units.filler, run.config.texts)
    for level in run.tree.levels:
        require(level.k <= n + SPARE_CLUSTERS and is_whole(level.labels, n, 0, level.k), "clusters")
        require(_shares(level.confidence, n), "confidences")
        measured = level.firmness.items()
        require(all(c in range(level.k) and 0 <= firm <= 1 for c, firm in measured), "clusters")
    _check_nesting(run.tree)
    if run.space:
        _check_space(run.space, n)
    if batches := run.batches:
        fitted, n_documents = batches.fitted.units.texts, len(run.config.texts)
        require(run.space and units.texts[: len(fitted)] == fitted, "batches")
        listed = batches.novel, *(candidate.documents for candidate in batches.candidates)
        require(all(is_whole(documents, None, 0, n_documents) for documents in listed), "batches")
    elif run.kind == "ensemble":
        _check_ensemble(run, n)
    else:
        check_guided(run.guided, run.guide)
        require(run.guided.model.backend in BACKENDS, "settings")
        require(run.tree.levels[run.tree.default].k == run.guide.n_clusters, "clusters")
    if points := run.map:
        require(is_whole(points.documents, None, 0, n) and len(points.documents), "points")
        require(
            len(points.documents) <= n and is_real(points.xy, len(points.documents), 2), "points"
        )


def _check_spans(places: np.ndarray, texts: tuple[str, ...]) -> None:
    documents, starts, ends = places.T
    require(is_whole(documents, None, 0, len(texts)), "passages")
    lengths = np.array([len(text) for text in texts])[documents]
    require(((starts >= 0) & (starts < ends) & (ends <= lengths)).all(), "passages")


def _check_nesting(tree: Tree) -> None:
    for level in range(1, len(tree.levels)):
        parents = tree.parents(level) | {ASIDE: ASIDE}
        above = [parents[c] for c in tree.levels[level].labels.tolist()]
        require(np.array_equal(above, tree.levels[level - 1].labels), "levels")


def _check_ensemble(run: Run, n: int) -> None:
    consensus = run.consensus
    run.settings.check(run.units.texts.n_distinct)
    most = len(run.space.layer_means) if run.space else len(consensus.members)
    layers = (None, *range(most + 1))
    require(consensus.members and consensus.n_layers in layers, "members")
    require((consensus.tau or 0) >= 0 and 0 <= consensus.n_cut <= n, "settings")
    if evidence := consensus.evidence:
        count = len(evidence.ks)
        require(is_whole(np.array(evidence.ks), count, 1, n + 1) and 0 < count <= n, "values of k")
        require(is_real(np.array(evidence.support), count), "values of k")
        require(0 < evidence.best <= n, "values of k")
    for member in consensus.members:
        require(is_whole(member.labels, n, 0, n) and member.layer in layers, "members")


def _check_change(change: Change, before: Clustering) -> None:
    added, m = sorted(c for c in change.names if not 0 <= c < before.k), len(change.units)
    require(added == list(range(before.k, before.k + len(added))), "corrections")
    require(change.authors.keys() <= change.names.keys(), "corrections")
    require(
        all(0 <= c < before.k + len(added) for c in (*change.descriptions, *change.ids)),
        "descriptions",
    )
    require(is_whole(change.units, m, 0, len(before.labels)), "corrections")
    require(len(np.unique(change.units)) == m and _shares(change.confidence, m), "corrections")
    require(is_whole(change.labels, m, ASIDE, before.k + len(added)), "corrections")


def _check_space(space: Space, n: int) -> None:
    (b, width, d), lexicon = space.layer_bases.shape, space.lexicon
    words, topics = len(lexicon.words), len(lexicon.mean)
    shapes = (
        (space.vectors, n, d),
        (space.layer_means, b, width),
        (space.layer_weights, b),
        (space.layer_bases, b, width, d),
        (space.word_basis, topics, d),
        (space.centre, d),
        (lexicon.idf, words),
        (lexicon.basis, words, topics),
        (lexicon.mean, topics),
    )
    require(b and width and d and topics and all(is_real(*shape) for shape in shapes), "vectors")
    require(space.vectors.itemsize >= 4 and (abs(space.vectors) <= 1.001).all(), "vectors")
    require(len(set(lexicon.words)) == words and (lexicon.idf > 0).all(), "words")
