"""Place new texts among a run's units, by the vote of their neighbours."""

import numpy as np

from ..core.arrays import Floats, Ints, distinct
from ..core.clustering import Partition
from ..core.errors import TextstrataError
from ..core.neighbours import nearest
from ..core.progress import Progress
from ..core.texts import Texts
from ..embedding.checkpoint import locate, no_model
from ..embedding.layers import EncoderConfig
from ..embedding.space import Space
from .space import place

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
