"""Kernel ridge regression on the coded texts, and the scores that each gets from the others."""

import numpy as np

from ..core.arrays import Floats
from .features import Features, Featurizer

RIDGE = 1.0

Scores = tuple[Floats, Floats]
"""Of m texts, (m, c), and of their passages, (passages, c)."""


class Ridge:
    def __init__(self, featurizer: Featurizer, examples: Features, targets: Floats) -> None:
        self.examples, self.targets = examples, targets  # (m, c)
        self.kernel = examples.kernel(examples) + RIDGE * np.eye(len(examples))
        self.inverse = np.linalg.inv(self.kernel)
        self.shares = self.inverse @ targets
        vectors, self.owners = examples.own_passages()
        self.closeness = featurizer.closeness(vectors)  # (passages, a)

    def weights(self) -> Floats:
        """(a + g, c), so that no kernel of the whole corpus is ever needed."""
        return self.examples.combine(self.shares)

    def leaving_one_out(self) -> Scores:
        """In closed form: without example i, the shares lose inverse[i] times its residual."""
        residuals = self.shares / np.diag(self.inverse)[:, None]
        pull = (self.inverse @ self.examples.meaning).astype(np.float32)  # (m, a)
        own = np.einsum("pa,pa->p", self.closeness, pull[self.owners])
        passages = self.closeness @ (self.examples.meaning.T @ self.shares).astype(np.float32)
        return self.targets - residuals, passages - own[:, None] * residuals[self.owners]

    def from_other_half(self) -> Scores:
        """The even examples by the odd ones alone, and the reverse."""
        scores = np.empty_like(self.targets)
        passages = np.empty((len(self.owners), scores.shape[1]))
        for parity in (0, 1):
            own, other = slice(parity, None, 2), slice(1 - parity, None, 2)
            shares = np.linalg.solve(self.kernel[other, other], self.targets[other])
            scores[own], here = self.kernel[own, other] @ shares, self.owners % 2 == parity
            passages[here] = self.closeness[here] @ (self.examples.meaning[other].T @ shares)
        return scores, passages
