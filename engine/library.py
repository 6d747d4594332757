"""The functions that programs call. The command line calls them too."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from .corpus.corpus import Corpus, make_corpus
from .corpus.guess import guess_label_column, guess_text_columns
from .corpus.read import read_table
from .corpus.table import Table
from .embedding.catalog import DEFAULT_MODEL
from .embedding.layers import Reading
from .ensemble.consensus import Consensus
from .ensemble.run import run_ensemble
from .ensemble.settings import Method, Settings
from .errors import TextstrataError
from .progress import Progress, silent
from .results.cautions import consensus_cautions, corpus_cautions
from .results.result import Result

Source = str | Path | pd.DataFrame | Iterable[str] | Corpus


def load(
    source: Source,
    *,
    text: str | Sequence[str] = (),
    label: str | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Corpus:
    """A corpus from a file, a data frame or a list of texts.

    Columns that are not named are guessed; `label=""` means none. `sample` draws that many rows.
    """
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str | Path):
        table = read_table(source)
    elif isinstance(source, pd.DataFrame):
        table = _from_frame(source)
    else:
        table, text = _from_frame(pd.DataFrame({"text": list(source)})), "text"
    columns = ((text,) if isinstance(text, str) else tuple(text)) or guess_text_columns(table)
    label = guess_label_column(table, columns) if label is None else label or None
    return make_corpus(table, columns, label, sample, seed)


def _from_frame(frame: pd.DataFrame) -> Table:
    names = [str(name) for name in frame.columns]
    if frame.empty:
        raise TextstrataError("The data is empty. Give at least one row of text.")
    if len(set(names)) < len(names):
        raise TextstrataError("Two columns of the data have one name. Rename one of them.")
    cells = frame.astype(object).where(frame.notna(), "").astype(str)
    return Table("The data", cells.set_axis(names, axis=1).reset_index(drop=True))


def cluster(
    source: Source,
    *,
    k: int | None = None,
    k_range: tuple[int, int] | None = None,
    method: Method = Settings.method,
    model: str = DEFAULT_MODEL,
    seed: int = 0,
    dimensions: int | None = None,
    tau: float | None = None,
    max_tokens: int | None = None,
    progress: Progress = silent,
) -> Result:
    """Cluster with an ensemble over the model's layers. Use `load` to choose the columns."""
    corpus = load(source)
    settings = Settings(method, k, k_range, dimensions, tau, seed, Reading(model, max_tokens))
    return ensemble_result(
        corpus, settings, run_ensemble(corpus.texts, settings, progress=progress)
    )


def ensemble_result(corpus: Corpus, settings: Settings, consensus: Consensus) -> Result:
    """Join a consensus to its corpus."""
    details = {
        "method": settings.method,
        "model": settings.reading.model,
        "seed": settings.seed,
        "k_requested": settings.k,
        "dimensions": consensus.dimensions,
        "tau": consensus.tau,
        "token_limit": consensus.token_limit,
        "truncated": consensus.n_cut,
    }
    warnings = (*corpus_cautions(corpus), *consensus_cautions(consensus))
    return Result(corpus, consensus.clustering, details, warnings)
