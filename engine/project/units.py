"""What a model reads of a request's texts. Every stage and page takes its texts from here."""

from dataclasses import replace

import numpy as np

from ..attentive.settings import GuideSettings
from ..core.cleaning import Cleaner, Cleaning
from ..core.progress import Progress, silent
from ..core.texts import Texts
from ..core.units import Units, whole_documents
from ..runtime.memo import Cached
from ..text.cleaning.cleaner import as_read
from ..text.cleaning.learning import Cleaned, clean_corpus
from .setup import Request

MIN_DISTINCT = 10  # with fewer, near copies are all that there is to cluster


@Cached
def cleaned(texts: Texts, cleaning: Cleaning, progress: Progress) -> Cleaned:
    return clean_corpus(texts, cleaning, progress)


def cleaned_for(request: Request, progress: Progress = silent) -> Cleaned:
    """Near copies stay apart if too few texts would be left to make the clusters asked for."""
    found, settings = cleaned(request.texts, request.cleaning, progress=progress), request.settings
    if isinstance(settings, GuideSettings):
        k = settings.n_clusters
    else:
        k = settings.k or max(settings.k_range or (1,))
    if found.cleaner.stand_ins and found.texts.n_distinct < max(k, MIN_DISTINCT):
        kinds = tuple(kind for kind in request.cleaning.kinds if kind != "copies")
        return cleaned(request.texts, replace(request.cleaning, kinds=kinds), progress=progress)
    return found


def units_of(request: Request, progress: Progress = silent) -> Units:
    """A unit for each document."""
    if not request.cleaning.is_on:
        return whole_documents(request.texts)
    found = cleaned_for(request, progress)
    return Units(found.texts, np.arange(len(found.texts)), cleaner=found.cleaner)


def read_new(texts: Texts, cleaner: Cleaner) -> Units:
    """New documents, read as a run's own were. Each depends on itself alone."""
    read = {text: as_read(text, cleaner) for text in dict.fromkeys(texts)}
    return Units(Texts(read[text] for text in texts), np.arange(len(texts)), cleaner=cleaner)
