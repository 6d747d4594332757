"""What a model reads of a config's texts. Every stage and page takes its texts from here."""

from dataclasses import replace

import numpy as np

from ..attentive.settings import GuideSettings
from ..core.cleaning import Cleaner, Cleaning
from ..core.progress import Progress, silent
from ..core.texts import Texts
from ..core.units import Units, whole_documents
from ..runtime.memo import Cached
from ..text.cleaning.cleaner import Cleaned, as_read, clean_corpus
from .config import Config

MIN_DISTINCT = 10  # with fewer, near copies are all that there is to cluster


@Cached
def cleaned(texts: Texts, cleaning: Cleaning, progress: Progress) -> Cleaned:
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
