"""Texts, and what a run clusters of them: whole documents, or passages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .arrays import Ints
from .cleaning import Cleaner
from .digests import digest


class Texts(tuple[str, ...]):
    """All that a clustering method sees of a corpus."""

    @cached_property
    def digest(self) -> str:
        return digest(*self)

    @cached_property
    def n_distinct(self) -> int:
        return len(set(self))

    @cached_property
    def in_order(self) -> tuple["Texts", Ints]:
        """The texts sorted, as the methods see them, and the place of each row among them."""
        order = sorted(range(len(self)), key=self.__getitem__)
        return self.at(order), np.argsort(order)

    def at(self, positions: Sequence[int] | Ints) -> "Texts":
        return Texts(self[i] for i in positions)


@dataclass(frozen=True, eq=False)
class Units:
    """The model reads unit i as `texts[i]`. It belongs to document `documents[i]`."""

    texts: Texts
    documents: Ints  # (n,) never falling
    spans: Ints | None = None  # (n, 2) where each lies in its document; None for whole documents
    filler: Ints | None = None  # (m, 3) document, start and end of each passage that is no unit
    cleaner: Cleaner = field(default_factory=Cleaner)  # what made the texts from the documents

    def __len__(self) -> int:
        return len(self.texts)

    def of(self, document: int) -> Ints:
        return np.arange(*np.searchsorted(self.documents, [document, document + 1]))


def whole_documents(texts: Texts) -> Units:
    return Units(texts, np.arange(len(texts)))
