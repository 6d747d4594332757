"""Lists of documents, scores and downloads."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from engine.arrays import Ints
from engine.corpus.corpus import Corpus
from engine.results.clustering import Clustering
from engine.results.export import csv_bytes, result_frame
from engine.results.scores import Scores

MOST_LISTED = 500
NMI_HELP = (
    "Normalised mutual information: how much one grouping tells of the other. "
    "0 is nothing and 1 is all."
)
ARI_HELP = "Adjusted Rand index: agreement on which pairs belong together. 0 is chance, 1 is full."
ACCURACY_HELP = "The share of documents in the right cluster, each cluster matched to one class."


def document_list(
    corpus: Corpus, clustering: Clustering, documents: Ints, height: int = 300
) -> None:
    """A table of documents with their clusters."""
    shown = documents[:MOST_LISTED]
    table = pd.DataFrame(
        {
            "Row": corpus.rows[shown] + 1,
            "Text": [corpus.texts[i][:2000] for i in shown],
            "Cluster": [clustering.names[c] for c in clustering.labels[shown]],
            "Confidence": clustering.confidence[shown],
        }
    )
    if corpus.labels:
        table["Class"] = [corpus.labels[i] for i in shown]
    config = {
        "Confidence": st.column_config.NumberColumn(format="%.2f", width=90),
        "Row": st.column_config.NumberColumn(width=50),
        "Text": st.column_config.TextColumn(width="large"),
    }
    st.dataframe(table, hide_index=True, height=height, column_config=config)
    more = f", of which the first {MOST_LISTED} are listed" if len(documents) > len(shown) else ""
    st.caption(f"{len(documents):,} documents{more}. Double-click a text to read it.")


def score_metrics(scores: Scores | None) -> None:
    """Three figures, if there are labels to score against."""
    if scores:
        st.metric("NMI", f"{scores.nmi:.2f}", help=NMI_HELP)
        st.metric("ARI", f"{scores.ari:.2f}", help=ARI_HELP)
        st.metric("Accuracy", f"{scores.accuracy:.0%}", help=ACCURACY_HELP)


def download_rows(corpus: Corpus, clustering: Clustering) -> None:
    st.download_button(
        "Download the rows with their clusters",
        lambda: csv_bytes(result_frame(corpus, clustering)),
        file_name=f"{PurePath(corpus.table.name).name.split('.')[0]}-clusters.csv",
        mime="text/csv",
        on_click="ignore",
    )
