"""Lists of documents, scores and downloads."""

import re
from pathlib import PurePath

import pandas as pd
import streamlit as st

from engine.core.arrays import Ints
from engine.core.clustering import Clustering
from engine.core.metrics import Scores
from engine.core.wording import counted
from engine.corpus.corpus import Corpus
from engine.export.downloads import download_name
from engine.export.tables import csv_bytes, result_frame
from engine.project.result import Result

MAX_LISTED = 500
NMI_HELP = (
    "Normalised mutual information: how much one grouping tells of the other. "
    "0 is nothing and 1 is all."
)
ARI_HELP = "Adjusted Rand index: agreement on which pairs belong together. 0 is chance, 1 is full."
ACCURACY_HELP = "The share of documents in the right cluster, each cluster matched to one class."
COLUMNS = {
    "Confidence": st.column_config.NumberColumn(format="%.2f", width=85),
    "Row": st.column_config.NumberColumn(width=50),
    "Text": st.column_config.TextColumn(width=335),
    "Cluster": st.column_config.TextColumn(width=150),
}


def document_table(
    corpus: Corpus,
    clustering: Clustering,
    documents: Ints,
    most: int = MAX_LISTED,
    letters: int | None = 2000,
) -> pd.DataFrame:
    """Tabulate the first of the documents, with their clusters."""
    shown = documents[:most]
    table = pd.DataFrame(
        {
            "Row": corpus.rows[shown] + 1,
            "Text": [corpus.texts[i][:letters] for i in shown],
            "Cluster": [clustering.name(c) for c in clustering.labels[shown]],
            "Confidence": clustering.confidence[shown],
        }
    )
    if corpus.labels:
        table["Class"] = [corpus.labels[i] for i in shown]
    return table


def document_list(
    corpus: Corpus,
    clustering: Clustering,
    documents: Ints,
    height: int = 300,
    noun: str = "document",
) -> None:
    """Draw a table of documents with their clusters."""
    table = document_table(corpus, clustering, documents)
    st.dataframe(table, hide_index=True, height=height, column_config=COLUMNS)
    more = f", of which the first {MAX_LISTED} are listed" if len(documents) > len(table) else ""
    st.caption(f"{counted(len(documents), noun)}{more}. Double-click a text to read it.")


def score_metrics(scores: Scores | None) -> None:
    """Draw three figures, if there are labels to score against."""
    if scores:
        st.metric("NMI", f"{scores.nmi:.2f}", help=NMI_HELP)
        st.metric("ARI", f"{scores.ari:.2f}", help=ARI_HELP)
        st.metric("Accuracy", f"{scores.accuracy:.0%}", help=ACCURACY_HELP)


def file_stem(corpus: Corpus) -> str:
    """Return the start of the name of a download."""
    return re.sub(r"[^\w -]+", "_", PurePath(corpus.table.name).name.split(".")[0])[:80] or "texts"


def download_rows(result: Result) -> None:
    """Offer the same file on every page: the rows with every correction."""
    st.download_button(
        f"Download the rows with their {'themes' if result.has_themes else 'clusters'}",
        lambda: csv_bytes(result_frame(result)),
        file_name=download_name(result, "clusters", ".csv", False),
        mime="text/csv",
        on_click="ignore",
    )
