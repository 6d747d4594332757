"""What a user should be told about a corpus and how it was read."""

from ..corpus.corpus import Corpus
from ..ensemble.consensus import Consensus
from .scores import why_unscorable


def corpus_cautions(corpus: Corpus) -> list[str]:
    """Rows that are left out of the clustering or of the scores."""
    cautions = list(corpus.table.warnings)
    if left_out := len(corpus.table) - len(corpus):
        cautions.append(
            f"{left_out:,} of {len(corpus.table):,} rows are blank or outside the sample. "
            "They are kept, with no cluster."
        )
    if corpus.labels is not None:
        if reason := why_unscorable(corpus.labels):
            cautions.append(reason)
        elif unlabelled := corpus.labels.count(""):
            cautions.append(f"{unlabelled:,} rows have no label: clustered, but not scored.")
    return cautions


def consensus_cautions(consensus: Consensus) -> list[str]:
    """The method's own notes, and how many documents were cut."""
    cautions = list(consensus.clustering.notes)
    if consensus.n_cut:
        cautions.append(
            f"{consensus.n_cut:,} of {len(consensus.clustering.labels):,} documents were cut at "
            f"the limit of {consensus.token_limit} tokens."
        )
    return cautions
