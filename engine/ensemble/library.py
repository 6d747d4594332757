"""`cluster`, as programs call it."""

from ..core.catalog import DEFAULT_MODEL
from ..core.progress import Progress, silent
from ..corpus.corpus import Corpus
from ..corpus.load import Source, load
from ..embedding.layers import EncoderConfig
from ..project.cautions import consensus_cautions, corpus_cautions, encoder_cautions
from ..project.pipeline.ensemble import run_ensemble
from ..project.result import Result
from .consensus import Consensus
from .settings import Method, Settings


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
    whole: bool = False,
    exact: bool = False,
    progress: Progress = silent,
) -> Result:
    """Cluster with an ensemble over the model's layers. Use `load` to choose the columns."""
    corpus = load(source)
    encoder = EncoderConfig(model, max_tokens, whole, exact)
    settings = Settings(method, k, k_range, dimensions, tau, seed, encoder)
    return ensemble_result(
        corpus, settings, run_ensemble(corpus.texts, settings, progress=progress)
    )


def ensemble_result(corpus: Corpus, settings: Settings, consensus: Consensus) -> Result:
    """Join a consensus to its corpus."""
    details = {
        "method": settings.method,
        "model": settings.encoder.model,
        "seed": settings.seed,
        "k_requested": settings.k,
        "dimensions": consensus.dimensions,
        "tau": consensus.tau,
        "token_limit": consensus.token_limit,
        "truncated": consensus.n_cut,
        "encoder_path": consensus.path,
        "other_k": consensus.evidence.alternatives() if consensus.evidence else [],
    }
    warnings = (
        *corpus_cautions(corpus),
        *encoder_cautions(corpus, settings.encoder),
        *consensus_cautions(consensus),
    )
    return Result(corpus, consensus.clustering, details, warnings, ensemble=(settings, consensus))
