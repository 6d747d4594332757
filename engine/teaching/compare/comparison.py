"""Run every method with several seeds."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from ...core.arrays import Ints, sample_rows
from ...core.catalog import PAPER_MODEL
from ...core.progress import Progress, within
from ...core.texts import Texts
from ...embedding.checkpoint import PAPER_TOKEN_LIMIT
from ...embedding.layers import EncoderConfig, embed
from ...ensemble.members import PAPER_DIMENSIONS
from ...ensemble.settings import Settings
from ...pipeline.ensemble import run_ensemble
from ...runtime.memo import Cached
from . import methods
from .methods import Entries, Entry

SEEDS = 3
MAX_DOCUMENTS = 12_000  # the paper's largest corpus; Concat holds every layer in memory


@dataclass(frozen=True, eq=False)
class Comparison:
    """An entry for each method and seed, on all documents or a sample of a large corpus."""

    documents: Ints
    k: int
    entries: tuple[Entry, ...]


def as_in_the_paper(settings: Settings, model: str = PAPER_MODEL) -> Settings:
    """BERT-base, 512 tokens, float32 and d′ = 100."""
    encoder = EncoderConfig(model, PAPER_TOKEN_LIMIT, exact=True)
    return replace(settings, encoder=encoder, dimensions=PAPER_DIMENSIONS)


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
    documents = sample_rows(len(texts), MAX_DOCUMENTS, 0)
    texts = texts.at(documents)
    settings.check(texts.n_distinct)
    embed(texts, settings.encoder.plain(), progress)
    estimating = replace(settings, method="refined", dimensions=None, tau=None)
    k = settings.k or run_ensemble(texts, estimating, progress=progress).partition.k
    plan, entries = list(product(settings.seeds(seeds), table_2())), list[Entry]()
    for i, (seed, (method, arguments)) in enumerate(plan):
        one = Settings("paper", k, None, settings.dimensions, None, seed, settings.encoder)
        part = within(progress, "Comparing the methods", i, len(plan))
        entries += method(texts, one, *arguments, progress=part).entries
    return Comparison(documents, k, tuple(entries))
