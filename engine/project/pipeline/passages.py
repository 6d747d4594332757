"""A corpus as passages."""

from dataclasses import replace

import numpy as np

from ...core.errors import TextstrataError
from ...core.progress import Progress, steps
from ...core.texts import Texts
from ...core.units import Units
from ...runtime.memo import CachedInMemory
from ...text.filler import is_filler
from ...text.passages import read_passages

BLOCK = 500


@CachedInMemory
def cut_passages(texts: Texts, whole: Units, progress: Progress) -> Units:
    """The passages of the documents `whole`, with the filler apart. There may be none."""
    cuts: dict[str, list[tuple[int, int, str]]] = {}
    read, places, filler = [], [], []
    for block in steps(range(0, len(texts), BLOCK), "Cutting the texts into passages", progress):
        for i, text in enumerate(texts[block : block + BLOCK], block):
            if text not in cuts:
                cuts[text] = list(read_passages(text, whole.cleaner))
            for start, end, passage in cuts[text]:
                if is_filler(passage):
                    filler.append((i, start, end))
                else:
                    read.append(passage)
                    places.append((i, start, end))
    at = np.array(places, np.int64).reshape(-1, 3)
    apart = np.array(filler, np.int64).reshape(-1, 3)
    return replace(whole, texts=Texts(read), documents=at[:, 0], spans=at[:, 1:], filler=apart)


def into_passages(texts: Texts, whole: Units, progress: Progress) -> Units:
    """As `cut_passages`, for a run, which needs some."""
    if not len(units := cut_passages(texts, whole, progress=progress)):
        raise TextstrataError(
            "These texts hold only filler, such as “n/a” and “thanks”, so they have no themes. "
            "Choose another column."
        )
    return units
