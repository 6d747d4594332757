"""Run every method with several seeds."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from ..arrays import Ints, sample_rows
from ..corpus.corpus import Texts
from ..embedding.catalog import PAPER_MODEL
from ..embedding.checkpoint import PAPER_TOKEN_LIMIT
from ..embedding.layers import Reading, embed
from ..ensemble.members import PAPER_DIMENSIONS
from ..ensemble.run import run_ensemble
from ..ensemble.settings import Settings
from ..progress import Progress, within
from ..storage.memo import Cached
from . import methods
from .methods import Entries, Entry

SEEDS = 3
MOST_DOCUMENTS = 12_000  # the paper's largest corpus; Concat holds every layer in memory


@dataclass(frozen=True, eq=False)
class Comparison:
    """An entry for each method and seed, on all documents or a sample of a large corpus."""

    documents: Ints
    k: int
    entries: tuple[Entry, ...]


def as_in_the_paper(settings: Settings, model: str = PAPER_MODEL) -> Settings:
    """BERT-base, 512 tokens, float32 and d′ = 100."""
    reading = Reading(model, PAPER_TOKEN_LIMIT, exact=True)
    return replace(settings, reading=reading, dimensions=PAPER_DIMENSIONS)


def table_2() -> list[tuple[Cached[Entries], tuple[Any, ...]]]:
    """The calls that fill the table, each with its arguments after the texts and settings."""
    return [
        (methods.bag_of_words, ()),
        *((methods.by_layer, (whitened,)) for whitened in (False, True)),
        *((methods.joined, c) for c in product(("AVG", "Concat"), methods.SPANS, (False, True))),
        (methods.refined, ()),
    ]


@Cached
def run_comparison(texts: Texts, settings: Settings, seeds: int, progress: Progress) -> Comparison:
    """All methods are given the same k: that of the settings, or else the estimate of `refined`."""
    documents = sample_rows(len(texts), MOST_DOCUMENTS, 0)
    texts = texts.at(documents)
    settings.check(texts.n_distinct)
    embed(texts, settings.reading, progress)
    estimating = replace(settings, method="refined", dimensions=None, tau=None)
    k = settings.k or run_ensemble(texts, estimating, progress=progress).clustering.k
    plan, entries = list(product(settings.seeds(seeds), table_2())), list[Entry]()
    for i, (seed, (method, arguments)) in enumerate(plan):
        one = Settings("paper", k, None, settings.dimensions, None, seed, settings.reading)
        part = within(progress, "Comparing the methods", i, len(plan))
        entries += method(texts, one, *arguments, progress=part).entries
    return Comparison(documents, k, tuple(entries))
