"""The ensemble's result, as pages ask for it."""

import streamlit as st

from engine.ensemble.consensus import Consensus, Evidence
from engine.ensemble.evidence import select_k
from engine.project.pipeline.ensemble import run_ensemble
from engine.project.pipeline.preview import preview, preview_size

from . import say
from .documents import document_list
from .work import need, ready, recall, request
from .workspace import workspace


def need_consensus() -> Consensus:
    """The result for the corpus and settings in use. A long wait shows a preview meanwhile."""
    space = workspace()
    texts, settings = space.corpus.texts, space.settings
    size = None
    if ready(run_ensemble, texts, settings) is None:
        asked = texts.digest, settings
        size = recall("preview size", asked, lambda: preview_size(texts, settings))
    # The preview goes first, or the two would take turns and both be late.
    first = need("preview", preview, texts, settings, size) if size else None
    consensus = request("ensemble", run_ensemble, texts, settings)
    if consensus is not None:
        return consensus
    if first:
        st.subheader("Preview")
        st.caption(
            f"These clusters come from {len(first.documents):,} random documents of "
            f"{len(texts):,}. The full result will replace them, and may differ."
        )
        say.clusters(first.clustering)
        surest = (-first.clustering.confidence).argsort()
        document_list(space.corpus.at(first.documents), first.clustering, surest)
    st.stop()


def known_evidence(consensus: Consensus) -> Evidence | None:
    """The support for each k, if this run or an earlier one on these texts weighed it."""
    space = workspace()
    settings = space.settings
    if consensus.evidence or settings.method != "refined":
        return consensus.evidence
    return ready(select_k, space.corpus.texts, settings.encoder, settings.seed, None)
