"""The document space of a corpus, and the place of new texts in it by their neighbours' vote."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints, SelectedRows, distinct
from ..core.clustering import Partition
from ..core.errors import TextstrataError
from ..core.neighbours import nearest
from ..core.progress import Progress, silent
from ..core.units import Texts
from ..embedding.checkpoint import locate, no_model
from ..embedding.layers import EncoderConfig, embed
from ..embedding.space import Space, fit_space, fitted_rows, transform
from ..runtime.memo import Cached
from ..text.language import has_several_languages
from ..text.terms import NO_WORDS, fit_lexicon
from .names import count_terms

VOTES = 15
MAX_VOTERS = 20_000  # so that the time grows with the new rows alone
PROBES = 8
DRIFT = 0.3  # between unit vectors; other arithmetic gives a tenth of it, unrelated ones 1.4


def check_model(space: Space, run_texts: Texts, encoder: EncoderConfig, progress: Progress) -> None:
    """Read a few of the run's own texts again. Another model would misplace rows silently."""
    if not encoder.has_model:
        raise no_model()
    try:
        locate(encoder.model, progress)
    except TextstrataError as error:
        raise TextstrataError(
            f"New texts need the project's model. {error.message} If it has moved, give the "
            "assign command its new place.",
            "model",
        ) from error
    probes = distinct(run_texts)[0][:PROBES]
    again = place(space, run_texts.at(probes), encoder, progress)
    drift = np.linalg.norm(again - space.vectors[probes], axis=1).mean()
    if len(probes) == PROBES and drift > DRIFT:
        raise TextstrataError(
            f"The model '{encoder.model}' is not the one that made these clusters: it reads their "
            "texts differently. Use the model that the project was made with, or cluster again."
        )


def vote_among(
    space: Space,
    run_texts: Texts,
    encoder: EncoderConfig,
    labels: Ints,
    units: Ints,
    texts: Texts,
    progress: Progress,
) -> Partition:
    """Let some of the run's units vote on new texts. Each distinct text has one vote."""
    voters = units[distinct(run_texts.at(units))[0]]
    voters = voters[_thinned(labels[voters])]
    return vote(place(space, texts, encoder, progress), space.vectors[voters], labels[voters])


def vote_within(
    space: Space,
    run_texts: Texts,
    encoder: EncoderConfig,
    labels: Ints,
    parents: Ints,
    texts: Texts,
    placed: Partition,
    progress: Progress,
) -> Partition:
    """Give new texts that are placed among `parents` the child that its units vote for."""
    x, first = place(space, texts, encoder, progress), distinct(run_texts)[0]
    children, confidence = placed.labels.astype(np.int64), placed.confidence.astype(float)
    for parent in np.unique(placed.labels):
        here, voters = placed.members(parent), first[parents[first] == parent]
        voters = voters[_thinned(labels[voters])]
        voted = vote(x[here], space.vectors[voters], labels[voters])
        children[here] = voted.labels
        confidence[here] *= voted.confidence
    return Partition(children, confidence)


def _thinned(labels: Ints) -> Ints:
    """Keep about MAX_VOTERS of the units, with every cluster in proportion and none lost."""
    order = np.argsort(labels, kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    return np.sort(order[(rank % -(-len(labels) // MAX_VOTERS) == 0) | (rank < VOTES)])


def vote(x: Floats, voters: Floats, labels: Ints) -> Partition:
    """Return the winning label among each point's neighbours, and its share of the vote.

    A neighbour weighs by how much nearer it is than the first that has no vote (Dudani's rule),
    so a small cluster can win the texts that are much like its own.
    """
    near, cosines = nearest(x, voters, VOTES + 1)
    weights, cast = cosines - cosines[:, -1:] + 1e-9, labels[near]
    support = np.stack([(weights * (cast == one[:, None])).sum(axis=1) for one in cast.T], axis=1)
    winners = cast[np.arange(len(x)), support.argmax(axis=1)]
    return Partition(winners, np.minimum(1, support.max(axis=1) / weights.sum(axis=1)))


@Cached
def document_space(texts: Texts, encoder: EncoderConfig, progress: Progress) -> Space:
    """Fitted on the distinct texts, with a vector for every document."""
    ordered, places = texts.in_order
    if ordered != texts:
        space = document_space(ordered, encoder, progress=progress)
        return replace(space, vectors=space.vectors[places])
    first, inverse = distinct(texts)
    x = SelectedRows(embed(texts, encoder, progress), first)
    terms = count_terms(texts, progress=progress)
    bridges = _bridges_languages(texts, encoder)
    # A person's own vectors are clustered as they are, with no help from the words.
    has_words = encoder.has_model and not bridges
    lexicon = fit_lexicon(terms, fitted_rows(len(first))) if has_words else NO_WORDS
    words = lexicon.vectors(terms.counts_of(lexicon.words))
    space = fit_space(x, words, progress, skipped=x.n_layers // 2 if bridges else 0)
    return replace(space, vectors=space.vectors[inverse], lexicon=lexicon)


def _bridges_languages(texts: Texts, encoder: EncoderConfig) -> bool:
    """Then the words and the lower layers must go, since they tell the languages apart."""
    can = encoder.has_model and locate(encoder.model).is_multilingual
    return can and has_several_languages(texts)


def place(
    space: Space,
    texts: Texts,
    encoder: EncoderConfig,
    progress: Progress = silent,
    keep: bool = True,
) -> Floats:
    """Return the vectors of new texts: (m, d). Each depends on its own text alone.

    Without `keep`, their layers are not added to the cache.
    """
    x = embed(texts, encoder, progress, keep=keep)
    if (x.n_layers, x.width) != space.layer_means.shape:
        raise TextstrataError(
            f"The model '{encoder.model}' is not the one that made these clusters: its layers "
            "have another shape. Use the model that the clusters were made with."
        )
    return transform(space, x, space.lexicon.vectors(space.lexicon.count(texts)), progress)
