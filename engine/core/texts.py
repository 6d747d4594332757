"""A list of texts that can be a key of the cache."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .arrays import Ints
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
