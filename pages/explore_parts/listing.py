"""Some documents: a table, the corrections that move them, and a reader."""

from collections import defaultdict

import streamlit as st
from markupsafe import Markup

from engine.core.arrays import Ints
from engine.core.digests import fingerprint
from engine.core.wording import counted
from engine.project import corrections
from engine.project.result import Result
from engine.views.search import neighbours, votes
from pages.attention_parts.finding import turn_to
from pages.shared.documents import COLUMNS, MAX_LISTED, document_table
from pages.shared.runs import correct
from pages.shared.unread import greyed

from .html import cards, describer, highlighted, quote, side_by_side, topic

MAX_CELLS = 12  # of a row, under its text: two or three lines


def show(result: Result, documents: Ints, place: str) -> None:
    this = f"{place} {fingerprint((documents, result.clustering))}"
    chosen = st.dataframe(
        document_table(result.unit_corpus, result.clustering, documents),
        hide_index=True,
        height=min(283, 38 + 35 * len(documents)),
        column_config=COLUMNS,
        on_select="rerun",
        selection_mode=["multi-row", "single-cell"],
        key=f"table {this}",
    ).selection
    ticked = documents[list(chosen.rows)]
    with st.container(horizontal=True, vertical_alignment="center"):
        more = f", the first {MAX_LISTED} listed" if len(documents) > MAX_LISTED else ""
        st.caption(
            f"{counted(len(documents), result.unit_noun)}{more}. Click one to read "
            "it, or tick some to move only those."
        )
        whom = f"the {len(ticked):,} ticked" if len(ticked) else f"all {len(documents):,}"
        with st.container(horizontal=True, width="content"):
            _actions(result, ticked if len(ticked) else documents, whom, this)
    _reader(result, documents[chosen.cells[0][0] if chosen.cells else [0, *chosen.rows][-1]])


def _actions(result: Result, documents: Ints, whom: str, this: str) -> None:
    def move() -> None:
        name, to = st.session_state[f"new {this}"].strip(), st.session_state[f"to {this}"]
        correct(result, corrections.move, documents, name or to)

    with st.popover(f"Move {whom}", key=f"move {this}"), st.form(f"moving {this}", border=False):
        options, describe = result.clustering.in_use, describer(result)
        st.selectbox("To the cluster", options, format_func=describe, key=f"to {this}", width=320)
        st.text_input("Or to a new cluster named", key=f"new {this}", width=320)
        st.form_submit_button("Move them", type="primary", on_click=move)
    # Behind a button, so that a double click cannot also take the next list.
    stays = len(documents) == len(result.labels) or bool((result.labels[documents] < 0).all())
    with st.popover(f"Set aside {whom}", key=f"aside {this}", disabled=stays):
        st.caption("They leave the clusters, and stay in the exports, marked.")
        st.button(
            "Set them aside",
            key=f"set aside {this}",
            type="primary",
            on_click=correct,
            args=(result, corrections.set_aside, documents),
        )


def _reader(result: Result, document: int) -> None:
    corpus, clustering, row = result.unit_corpus, result.clustering, result.rows[document]
    cluster, cells = clustering.labels[document], corpus.table.frame.iloc[row]
    others = [
        (corpus.table.title(name), cell)
        for name, cell in cells.items()
        if cell and name not in corpus.text_columns
    ]
    heading, themes = [topic(result, cluster)], None
    if cluster >= 0:
        heading.append(Markup(f"confidence {clustering.confidence[document]:.2f}"))
    if (fits_seed := result.run.fits_seed) is not None and not fits_seed[document]:
        heading.append(Markup("fits no seed"))
    if result.has_themes:
        clusters = result.membership()[[result.units.documents[document]]].indices
        text, themes = highlighted(result, document), [topic(result, c) for c in sorted(clusters)]
    else:
        text = greyed(corpus.texts[document], result.units.cleaner)
    st.html(cards.reader(row + 1, heading, text, themes, others[:MAX_CELLS]))
    nearest = [
        quote(result, i, f"cosine {cosine:.2f}", topic(result, clustering.labels[i]), length=170)
        for i, cosine in neighbours(corpus.texts, result.vectors, document, 4).items()
    ]
    side_by_side(
        cards.section(
            "Its nearest neighbours", "A cosine of 1 would be the same meaning.", nearest
        ),
        _votes(result, document),
    )
    if result.run.kind == "guided" and st.button("See which words the attentive model weighed"):
        turn_to(result, row=int(row) + 1)


def _votes(result: Result, document: int) -> Markup:
    if result.run.kind == "guided" or result.run.batches or result.coded:
        return Markup()
    cast = votes(result.run.consensus.members, result.clustering, document)
    sides = defaultdict(list)
    for vote in cast:
        sides[vote.cluster].append(vote.member)
    return cards.section(
        "How the layers voted",
        f"Each member grouped it with {result.unit_noun}s mostly from:",
        [
            cards.votes("Alone" if c is None else topic(result, c), members, len(cast))
            for c, members in sorted(sides.items(), key=lambda side: -len(side[1]))
        ],
    )
