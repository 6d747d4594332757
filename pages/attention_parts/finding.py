"""Find the document to read: by its row, by its words, or by browsing."""

from typing import Any

import numpy as np
import streamlit as st

from engine.core.arrays import Ints
from engine.project.result import Result
from engine.views.search import (
    DISAGREEING,
    MISFITS,
    MOST_SURE,
    ORDERS,
    by_words,
    ordered,
    searchable,
)
from pages.shared import linked, say
from pages.shared.controls import bound
from pages.shared.session import widgets
from pages.shared.work import recall

ALL = -1
QUERY, PASTED = "attention query", "pasted"
FILTERS = (QUERY, "order", "within")


def turn_to(result: Result, **controls: Any) -> None:
    """Open the Attention page with these controls alone, such as a `row`, which counts from 1."""
    hold(result)
    _forget(*FILTERS, PASTED, "row", "read_as")
    widgets().update(controls)
    st.switch_page("pages/attention.py")


def hold(result: Result) -> None:
    """Tie a chosen row to its corpus, and a chosen cluster to its run."""
    linked.hold_for(result.corpus.texts.digest, "row", QUERY)
    linked.hold_for(result.run.key, "within", "read_as", "beside")


def choose_document(result: Result, disabled: bool) -> int | None:
    """Draw a row of controls, and return the document, or None if none passes them."""
    numbers, row = result.rows + 1, linked.value("row", None)
    if row is not None and row not in numbers:
        say.note(f"Row {row:,} is not among the documents: it is blank, or was left out.")
        _forget("row")
        row = None
    orders = [order for order in ORDERS if result.corpus.labels or order != DISAGREEING]
    orders = [order for order in orders if result.run.guided.model.relevance or order != MISFITS]
    query, order, within, documents = _listed(result, orders)
    if row is not None and row not in numbers[documents]:
        _forget(*FILTERS)
        query, order, within, documents = _listed(result, orders)
    place = 0 if row is None else int(np.flatnonzero(numbers[documents] == row)[0])
    shown = int(numbers[documents[place]]) if len(documents) else None
    if query:  # which no link holds
        linked.store("row", shown)

    def narrowing(name: str, value: Any) -> dict[str, Any]:
        def narrow(new: Any) -> None:
            _forget("row", *(FILTERS if name == QUERY else ()))  # a search begins with every text
            widgets()[name] = new

        return bound(name, value, narrow) | quiet

    def step(new: int) -> None:
        linked.store("row", int(numbers[documents[new - 1]]))

    names, quiet = result.unedited.names, dict[str, Any](disabled=disabled)
    hint = 'Words, or a "phrase"'
    st.text_input("Search for", placeholder=hint, width=190, **narrowing(QUERY, query))
    st.selectbox("Browse", orders, width=190, **narrowing("order", order))
    st.selectbox(
        "In",
        range(ALL, len(names)),
        format_func=lambda j: "All clusters" if j == ALL else names[j],
        width=180,
        **narrowing("within", within),
    )
    if shown is None:
        return None
    label, at = f"Document, of {len(documents):,}", bound("place", place + 1, step)
    st.number_input(label, 1, len(documents), width=150, **at, **quiet)
    at = bound("row", shown, lambda new: linked.store("row", new))
    st.number_input("Row", 1, len(result.corpus.table), width=130, **at, **quiet)
    return int(documents[place])


def _listed(result: Result, orders: list[str]) -> tuple[str, str, int, Ints]:
    """Return the filters, and the documents that pass. A search reads the texts as written."""
    corpus, run = result.corpus, result.run
    query, order = widgets().get(QUERY, "").strip(), linked.value("order", MOST_SURE, orders)
    within = linked.value("within", ALL, range(result.unedited.k))

    def documents() -> Ints:
        cluster = None if within == ALL else within
        listed = ordered(result.unedited, corpus.labels, order, cluster, run.guided.misfits)
        if not query:
            return listed
        plain = recall("searchable", corpus, lambda: [searchable(text) for text in corpus.texts])
        return by_words(plain, query, listed)

    asked = corpus, run.key, query, order, within
    return query, order, within, recall("browsed", asked, documents)


def _forget(*names: str) -> None:
    for name in names:
        widgets().pop(name, None)
