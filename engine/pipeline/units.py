"""What a model reads of a config's texts: cleaned documents, or their passages."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from ..attentive.settings import GuideSettings
from ..core.cleaning import Cleaner, Cleaning
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent, steps
from ..core.units import Texts, Units, whole_documents
from ..runtime.memo import Cached, CachedInMemory
from ..text.cleaning.cleaner import Cleaned, as_read, clean_corpus, left_out
from ..text.filler import is_courtesy, is_filler
from ..text.language import load_detector
from ..text.passages import WORD, read_passages
from .config import Config

MIN_DISTINCT = 10  # with fewer, near copies are all that there is to cluster


@Cached
def cleaned(texts: Texts, cleaning: Cleaning, progress: Progress) -> Cleaned:
    load_detector()  # for the next stage
    return clean_corpus(texts, cleaning, progress)


def cleaned_for(config: Config, progress: Progress = silent) -> Cleaned:
    """Clean a config's texts. Near copies stay apart if too few would be left for its k."""
    outcome, settings = cleaned(config.texts, config.cleaning, progress=progress), config.settings
    if isinstance(settings, GuideSettings):
        k = settings.n_clusters
    else:
        k = settings.k or max(settings.k_range or (1,))
    if outcome.cleaner.stand_ins and outcome.texts.n_distinct < max(k, MIN_DISTINCT):
        kinds = tuple(kind for kind in config.cleaning.kinds if kind != "copies")
        return cleaned(config.texts, replace(config.cleaning, kinds=kinds), progress=progress)
    return outcome


def units_of(config: Config, progress: Progress = silent) -> Units:
    """Make a unit of each document."""
    if not config.cleaning.is_on:
        return whole_documents(config.texts)
    outcome = cleaned_for(config, progress)
    return Units(outcome.texts, np.arange(len(outcome.texts)), cleaner=outcome.cleaner)


def read_new(texts: Texts, cleaner: Cleaner) -> Units:
    """New documents, read as a run's own were. Each depends on itself alone."""
    read = {text: as_read(text, cleaner) for text in dict.fromkeys(texts)}
    return Units(Texts(read[text] for text in texts), np.arange(len(texts)), cleaner=cleaner)


BLOCK = 500  # texts between two reports of progress

Cut = tuple[int, int, str | None]
"""A start, an end, and what the model reads there. It reads no filler."""


@CachedInMemory
def cut_passages(texts: Texts, whole: Units, progress: Progress) -> Units:
    """Cut the documents `whole` into passages, with the filler apart. There may be none."""
    cuts: dict[str, list[Cut]] = {}
    read, places, filler = [], [], []
    for block in steps(range(0, len(texts), BLOCK), "Cutting the texts into passages", progress):
        for i, text in enumerate(texts[block : block + BLOCK], block):
            if text not in cuts:
                cuts[text] = _cut(text, whole.cleaner)
            for start, end, passage in cuts[text]:
                if passage is None:
                    filler.append((i, start, end))
                else:
                    read.append(passage)
                    places.append((i, start, end))
    at = np.array(places, np.int64).reshape(-1, 3)
    apart = np.array(filler, np.int64).reshape(-1, 3)
    return replace(whole, texts=Texts(read), documents=at[:, 0], spans=at[:, 1:], filler=apart)


def _cut(text: str, cleaner: Cleaner) -> list[Cut]:
    """Cut one text. A courtesy that cleaning has already left out is filler too."""
    clutter = left_out(text, cleaner)
    polite = [span for span in clutter if is_courtesy(text[slice(*span)])]
    passages = read_passages(text, clutter, cleaner)
    cuts = [(a, b, None if is_filler(read) else read) for a, b, read in passages]
    if len(cuts) > 1:  # a stray mark is not worth listing, unless it is the whole answer
        cuts = [(a, b, read) for a, b, read in cuts if read or WORD.search(text, a, b)]
    apart = [(a, b, None) for a, b in polite if not any(c < b and a < d for c, d, _ in cuts)]
    return sorted([*cuts, *apart], key=lambda cut: cut[0])


def into_passages(texts: Texts, whole: Units, progress: Progress) -> Units:
    """Cut passages for a run, which needs at least one."""
    if not len(units := cut_passages(texts, whole, progress=progress)):
        raise TextstrataError(
            "These texts hold only filler, such as “n/a” and “thanks”, so they have no themes. "
            "Choose another column."
        )
    return units


def pieces(units: Units, document: int, text: str) -> Iterator[tuple[str, int | None, bool]]:
    """Yield each piece of a document with its unit, if any, and whether it is clutter."""
    assert units.spans is not None
    its_units, clutter = units.of(document), left_out(text, units.cleaner)
    passages, unread = units.spans[its_units].ravel().tolist(), list(chain(*clutter))
    for start, end in pairwise(sorted({0, *passages, *unread, len(text)})):
        number, is_inside = divmod(bisect_right(passages, start), 2)
        yield (
            text[start:end],
            int(its_units[number]) if is_inside else None,
            bisect_right(unread, start) % 2 == 1,
        )
