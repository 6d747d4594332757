"""Which themes each document has, and which of its passages show them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...coding.coder import HINT_WEIGHT, Coder, lit_passages
from ...coding.features import BLOCK
from ...core.arrays import Floats, Ints, distinct, one_hot
from ...core.clustering import ASIDE, Clustering, Topic, Tree, topic_id
from ..result import Membership, Result
from .reviews import Coding

NO_THEME = "No theme"


@dataclass(frozen=True, eq=False)
class Themed:
    """The codes of documents and of their passages."""

    coding: Coding
    coder: Coder
    member: np.ndarray  # (n, c)
    confidence: Floats  # (n, c)
    suggests: np.ndarray  # (passages, c) by the first guess
    vectors: Floats  # (passages, d)
    documents: Ints  # (passages,)

    def lit(self, passages: Ints) -> tuple[np.ndarray, Floats]:
        """Return the themes that these passages show, and how strongly. Give whole documents."""
        present, owners = np.unique(self.documents[passages], return_inverse=True)
        relevance, suggests = self.coder.relevance(self.vectors[passages]), self.suggests[passages]
        lit = lit_passages(relevance, suggests, owners, self.member[present])
        return lit, relevance + HINT_WEIGHT * suggests

    @cached_property
    def passages(self) -> tuple[np.ndarray, Ints]:
        """For every passage, the themes that it shows, and the strongest of them or ASIDE."""
        shown, labels = np.zeros_like(self.suggests), np.full(len(self.documents), ASIDE)
        cuts = np.searchsorted(self.documents, np.arange(BLOCK, len(self.member), BLOCK))
        for block in filter(len, np.split(np.arange(len(labels)), cuts)):
            shown[block], strength = self.lit(block)
            strongest = np.where(shown[block], strength, -np.inf).argmax(axis=1)
            labels[block] = np.where(shown[block].any(axis=1), strongest, ASIDE)
        sizes = np.bincount(labels[labels != ASIDE], minlength=shown.shape[1])
        for c in np.flatnonzero(sizes == 0):  # never the strongest, and yet it must be listed
            for passage in np.flatnonzero(shown[:, c] & (sizes[labels] > 1))[:1]:
                sizes[labels[passage]] -= 1
                labels[passage] = c
        return shown, labels

    @cached_property
    def tree(self) -> Tree:
        codes, levels = self.passages[1], []
        sure = np.where(codes == ASIDE, 0, self.confidence[self.documents, codes])
        topics = {
            code.name: Topic(code.ids[0], code.name, "person", code.description)
            for code in self.coding.codebook
        }
        for names in self.coding.levels:  # a parent needs no row of the codebook
            here = (topics.get(n, Topic(topic_id(n, 0), n, "person")) for n in dict.fromkeys(names))
            labels = np.r_[distinct(names)[1], ASIDE][codes]
            levels.append(Clustering(labels, sure, tuple(here), NO_THEME))
        return Tree(tuple(levels), len(levels) - 1)

    def in_place_of(self, clusters: Result) -> Result:
        """Return the result of the same passages, with the codes as its topics."""
        from scipy.sparse import csr_array

        matrices = [csr_array(x, dtype=np.float32) for x in (self.passages[0], self.member)]
        memberships = []
        for names in self.coding.levels:
            parents = distinct(names)[1]
            roll_up = one_hot(parents, parents.max() + 1)
            memberships.append(Membership(*(matrix @ roll_up > 0 for matrix in matrices)))
        tree = self.tree
        return replace(
            clusters, start=tree, edits=(), level=tree.default, memberships=tuple(memberships)
        )
