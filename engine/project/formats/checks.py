"""Whether the parts of an opened project fit together. Nothing after this needs to doubt them."""

from typing import Any

import numpy as np

from ..core.clustering import ASIDE, Clustering
from ..corpus.context import LIMITS
from ..embedding.backends import BACKENDS
from ..embedding.space import Space
from .edits import Edit
from .layout import Manifest, StoredCorpus, StoredResult
from .pipeline.attentive import check_guided

SPARE_CLUSTERS = 200  # seeds may name clusters that stay empty
MAX_NUMBER = 1e6  # far above any real weight, and far below an overflow


class Damaged(ValueError):
    """The message is fit for a user."""


def require(condition: Any, what: str) -> None:
    if not condition:
        raise Damaged(f"its {what} do not fit the rest")


def _whole(x: np.ndarray, length: int | None, low: int, above: int) -> bool:
    """Whether x is a list of whole numbers in a range."""
    shaped = x.dtype.kind == "i" and x.ndim == 1 and length in (None, len(x))
    return shaped and bool(((x >= low) & (x < above)).all())


def _real(x: np.ndarray, *shape: int) -> bool:
    return (
        x.dtype.kind == "f" and x.shape == shape and bool((abs(x) <= np.float32(MAX_NUMBER)).all())
    )


def _shares(x: np.ndarray, length: int) -> bool:
    return _real(x, length) and bool(((x >= 0) & (x <= 1.001)).all())


def _strings(values: Any) -> bool:
    return isinstance(values, list) and set(map(type, values)) == {str}


def check(manifest: Manifest, cells: Any, texts: Any) -> None:
    """Raise an exception unless every shape, type and index is sound."""
    _check_corpus(manifest.corpus, cells, texts)
    kinds = [(bool(result.ensemble), bool(result.guided)) for result in manifest.results]
    require(kinds and len(set(kinds)) == len(kinds) and all(a != b for a, b in kinds), "results")
    for result in manifest.results:
        _check_result(result, len(texts), len(set(texts)))


def _check_corpus(corpus: StoredCorpus, cells: Any, texts: Any) -> None:
    require(isinstance(cells, list) and all(map(_strings, cells)), "cells")
    require(len(set(map(len, cells))) == 1 and len(cells) <= LIMITS.columns, "cells")
    require(len(set(corpus.columns)) == len(corpus.columns) == len(cells), "columns")
    require(corpus.text_columns and set(corpus.text_columns) <= set(corpus.columns), "columns")
    require(corpus.label_column in (None, *corpus.columns), "columns")
    require(_strings(texts) and all(texts), "texts")
    require(_whole(corpus.rows, len(texts), 0, len(cells[0])), "rows")
    require(_whole(corpus.left_out, None, 0, len(cells[0])), "rows")
    both = np.concatenate([corpus.rows, corpus.left_out])
    require((np.diff(corpus.rows) > 0).all() and len(np.unique(both)) == len(both), "rows")


def _check_result(result: StoredResult, n: int, n_distinct: int) -> None:
    run = result.ensemble or result.guided
    assert run
    found, encoder = run.found.clustering, run.settings.encoder
    require(encoder.model and (encoder.max_tokens or 1) > 0, "settings")
    require(encoder.path in (None, *BACKENDS), "settings")
    _check_clustering(found, n)
    _check_edits(result.edits, found, n)
    _check_space(result.space, n)
    if result.ensemble:
        settings, consensus = result.ensemble.settings, result.ensemble.found
        settings.check(n_distinct)
        layers = (None, *range(len(result.space.layer_means) + 1))
        require(consensus.members and consensus.n_layers in layers, "members")
        require((consensus.tau or 0) >= 0 and 0 <= consensus.n_cut <= n, "settings")
        if evidence := consensus.evidence:
            count = len(evidence.ks)
            require(
                _whole(np.array(evidence.ks), count, 1, n + 1) and 0 < count <= n, "values of k"
            )
            require(_real(np.array(evidence.support), count), "values of k")
        for member in consensus.members:
            require(_whole(member.labels, n, 0, n) and member.layer in layers, "members")
    if result.guided:
        check_guided(result.guided.found, result.guided.settings)
    if points := result.map:
        require(_whole(points.documents, None, 0, n) and len(points.documents), "points")
        require(len(points.documents) <= n and _real(points.xy, len(points.documents), 2), "points")


def _check_clustering(found: Clustering, n: int) -> None:
    require(found.k <= n + SPARE_CLUSTERS and _whole(found.labels, n, 0, found.k), "clusters")
    require(_shares(found.confidence, n), "confidences")


def _check_edits(edits: tuple[Edit, ...], found: Clustering, n: int) -> None:
    """Undo can reach the state after any edit, so each must be sound."""
    k, aside, left = found.k, np.zeros(n, dtype=bool), n
    for edit in edits:
        added = sorted(c for c in edit.names if not 0 <= c < k)
        require(added == list(range(k, k + len(added))), "corrections")
        k, m = k + len(added), len(edit.documents)
        require(
            _whole(edit.documents, m, 0, n) and len(np.unique(edit.documents)) == m, "corrections"
        )
        require(_whole(edit.labels, m, ASIDE, k) and _shares(edit.confidence, m), "corrections")
        left += int(aside[edit.documents].sum()) - int((edit.labels == ASIDE).sum())
        aside[edit.documents] = edit.labels == ASIDE
        require(left, "corrections")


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
    require(b and width and d and topics and all(_real(*shape) for shape in shapes), "vectors")
    require(space.vectors.itemsize >= 4 and (abs(space.vectors) <= 1.001).all(), "vectors")
    require(len(set(lexicon.words)) == words and (lexicon.idf > 0).all(), "words")
