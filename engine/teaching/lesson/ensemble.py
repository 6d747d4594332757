"""Algorithm 1 on the lesson's texts, stopped after each line. It needs no model."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Ints, distinct, unit
from ...embedding.layers import EncoderConfig
from ...ensemble.association import (
    CoAssociation,
    association,
    cohesion,
    null_distribution,
    null_mean,
)
from ...ensemble.louvain import louvain
from ...ensemble.members import whitening
from ...ensemble.settings import Settings
from ...pipeline.paper import paper_members
from .choices import TEXTS, Choices


@dataclass(frozen=True, eq=False)
class Cloud:
    """Vectors, seen as their spread and their distances."""

    shares: Floats  # (directions,) of the sum of squares
    distances: Floats  # (n, n)


@dataclass(frozen=True, eq=False)
class Threshold:
    """H against the null model (lines 6 to 12)."""

    pair_probabilities: Floats  # (b,) that a layer joins a pair after shuffling
    null_mean: float
    tau: float
    observed: Floats  # (b + 1,) the share of pairs with h = 0, 1, … b
    null: Floats
    h: Ints  # (n, n) with the entries below τ at zero
    links: int
    removed: int


def cosines(x: Floats) -> Floats:
    """Return the cosines between all rows: (n, n)."""
    return unit(x) @ unit(x).T


def whitened(x: Floats, dimensions: int) -> tuple[Cloud, Cloud]:
    """Return a layer before and after whitening, both along the eigenvectors of XᵀX."""
    return _cloud(x @ unit(whitening(x, len(x)).T).T), _cloud(x @ whitening(x, dimensions))


def _cloud(y: Floats) -> Cloud:
    squares = (y**2).sum(axis=0)
    return Cloud(squares / squares.sum(), np.linalg.norm(y[:, None] - y, axis=-1))


def partitions(encoder: EncoderConfig, choices: Choices) -> Ints:
    """Return p⁽¹⁾ to p⁽ᵇ⁾: (b, n)."""
    settings = Settings(
        "paper", choices.k, dimensions=choices.dimensions, seed=choices.seed, encoder=encoder
    )
    members, _ = paper_members(TEXTS, settings, whitened=True)
    return np.stack([member.labels for member in members])


def adding_up(p: Ints, added: int) -> tuple[Ints, Ints, Ints]:
    """Return H before a layer, that layer's votes, and H with them."""
    return association(p[: added - 1]), association(p[added - 1 : added]), association(p[:added])


def threshold(p: Ints, tau: float | None) -> Threshold:
    """Cut H at τ, by default the null mean. A τ above b stands for b."""
    h, null = association(p), null_mean(p)
    tau = null if tau is None else min(tau, len(p))
    pairs = h[np.triu_indices(len(h), 1)]
    return Threshold(
        pair_probabilities=np.array([null_mean(labels[None]) for labels in p]),
        null_mean=null,
        tau=tau,
        observed=np.bincount(pairs, minlength=len(p) + 1) / len(pairs),
        null=null_distribution(p),
        h=h * (h >= tau),
        links=int((pairs > 0).sum()),
        removed=int(((pairs > 0) & (pairs < tau)).sum()),
    )


def consensus(p: Ints, tau: float, seed: int) -> tuple[Ints, Floats]:
    """Return p*, and each text's confidence."""
    p_star = louvain(CoAssociation(p).thresholded(tau), seed)
    return in_order(p_star), cohesion(p, p_star)


def in_order(labels: Ints) -> Ints:
    """Number the groups as they first appear, so that equal partitions look equal."""
    return distinct(labels.tolist())[1]
