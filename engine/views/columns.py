"""A column of the user's as categories, to colour a map by."""

from collections import Counter

import numpy as np

from ..core.arrays import Ints
from ..core.wording import counted
from ..corpus.corpus import Corpus
from ..corpus.scales import places_of

MAX_VALUES = 12


def category_codes(corpus: Corpus, column: str) -> tuple[Ints, tuple[str, ...], bool]:
    """Return each document's value as a number, the values, and whether they have an order.

    Blank cells and the rarer values are numbered -1, and the last value stands for them.
    """
    cells = corpus.categories(column)
    counts = Counter(filter(None, cells))
    values = [value for value, _ in counts.most_common(MAX_VALUES)]
    rare = len(counts) - len(values)
    places = None if rare else places_of(values)
    if places is not None:
        values = [values[i] for i in np.argsort(places, kind="stable")]
    code = {value: i for i, value in enumerate(values)}
    codes = np.array([code.get(cell, -1) for cell in cells])
    if rare:
        others = counted(rare, "other value")
        values.append(f"({others} or blank)" if "" in cells else f"({others})")
    elif "" in cells:
        values.append("(blank)")
    return codes, tuple(values), places is not None
