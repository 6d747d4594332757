"""The methods see the texts sorted, so that the order of the rows changes nothing."""

from dataclasses import replace
from zlib import crc32

import numpy as np

from ..core.arrays import Ints
from ..core.texts import Texts
from ..ensemble.members import Member


def text_keys(texts: Texts) -> Ints:
    """A number for each text that depends on it alone."""
    return np.array([crc32(text.encode("utf-8", "surrogatepass")) for text in texts], np.int64)


def members_at(members: tuple[Member, ...], rows: Ints) -> tuple[Member, ...]:
    return tuple(replace(member, labels=member.labels[rows]) for member in members)
