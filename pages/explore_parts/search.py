"""Search and filters."""

import numpy as np
import streamlit as st

from engine.project.result import Result
from engine.runtime import limits
from engine.stages import by_meaning
from engine.views.search import by_words, filtered, searchable
from pages.shared.controls import kept
from pages.shared.work import recall, request

from . import listing
from .html import describer, level_key
from .overview import choices

WAYS = ("By words", "By meaning")
CLOSEST = 50  # every text is somewhat near, so a search by meaning needs an end


def only(result: Result, cluster: int) -> dict[str, object]:
    """Return the choices that list one cluster whole."""
    filters = {"clusters": [cluster], "confidence": (0.0, 1.0), "column": None}
    return {"query": ""} | {level_key(result, name): value for name, value in filters.items()}


def show(result: Result) -> None:
    corpus, clustering, options = result.unit_corpus, result.clustering, choices(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        query = st.text_input(
            "Search for",
            placeholder='Words, a "whole phrase", or -word to leave out',
            icon=":material/search:",
            label_visibility="collapsed",
            **kept("query", ""),
        ).strip()
        way = st.segmented_control(
            "Search by", WAYS, required=True, label_visibility="collapsed", **kept("way", WAYS[0])
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        clusters = st.multiselect(
            "In clusters",
            options,
            format_func=describer(result),
            placeholder="All",
            **kept(level_key(result, "clusters"), [], options),
        )
        columns = [name for name in corpus.category_columns if name not in corpus.text_columns]
        column, values = None, []
        if columns:
            by = kept(level_key(result, "column"), None, [None, *columns])
            column = st.selectbox(
                "Where",
                columns,
                index=None,
                format_func=corpus.table.title,
                placeholder="Any column",
                width=150,
                **by,
            )
        if column is not None:
            present = recall(
                "values", (corpus, column), lambda: sorted(set(corpus.categories(column)))
            )
            chosen = kept(level_key(result, "values"), [], present)
            values = st.multiselect(
                "Is",
                present,
                format_func=lambda v: v or "(blank)",
                placeholder="Anything",
                **chosen,
            )
        sure = kept(level_key(result, "confidence"), (0.0, 1.0))
        confidence = st.slider("Confidence", 0.0, 1.0, step=0.05, width=170, **sure)

    documents = filtered(
        corpus, clustering, clusters, confidence, column, values, result.unit_themes()
    )
    if query and way == WAYS[0]:
        plain = recall("searchable", corpus, lambda: [searchable(text) for text in corpus.texts])
        documents = by_words(plain, query, documents)
    elif query:
        limits.check_model(result.run.encoder.model)
        matches = request("meaning", by_meaning, result.run.space, query, result.run.encoder)
        if matches is None:
            return
        documents = documents[np.argsort(-matches.cosines[documents], kind="stable")[:CLOSEST]]
        st.caption(f"The {len(documents)} closest in meaning, the closest first.")
    if len(documents):
        listing.show(result, documents, "found")
    else:
        other = "search by meaning, " if query and way == WAYS[0] else ""
        st.info(f"No {result.unit_noun} matches. Use fewer words, {other}or clear a filter.")
