"""Some documents: a table, the corrections that move them, and a reader."""

from collections import defaultdict
from html import escape

import streamlit as st

from engine.core.arrays import Ints
from engine.core.digests import fingerprint
from engine.core.wording import counted
from engine.export.drawing import short
from engine.export.greyed import greyed
from engine.project import corrections
from engine.project.result import Result
from engine.views.search import Vote, neighbours, votes
from pages.attention_parts.finding import turn_to
from pages.shared.documents import COLUMNS, MAX_LISTED, document_table
from pages.shared.runs import correct

from .html import describer, named, quote, section, side_by_side
from .passages import lit_document

MAX_CELLS = 12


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
    facts = " · ".join(f"{short(name, 40)}: {short(cell, 80)}" for name, cell in others[:MAX_CELLS])
    sure = f" · confidence {clustering.confidence[document]:.2f}" if cluster >= 0 else ""
    if (fits_seed := result.run.fits_seed) is not None and not fits_seed[document]:
        sure += " · fits no seed"
    if result.has_themes:
        themes = result.membership()[[result.units.documents[document]]].indices
        listed = " ".join(named(result, c) for c in sorted(themes)) or "none"
        whole, facts = lit_document(result, document), f"Its themes: {listed}<br>{facts}"
    else:
        whole = greyed(corpus.texts[document], result.units.cleaner)
    st.html(
        f'<div class="ts-quote"><b>Row {row + 1:,}</b> · {named(result, cluster)}{sure}'
        f'<div class="ts-whole" dir="auto" tabindex="0">{whole}</div>'
        f'<div class="ts-quiet">{facts}</div></div>'
    )
    near = (
        quote(result, i, f" · cosine {cosine:.2f} · {named(result, clustering.labels[i])}", 170)
        for i, cosine in neighbours(corpus.texts, result.vectors, document, 4).items()
    )
    side_by_side(
        section("Its nearest neighbours", "A cosine of 1 would be the same meaning.", near),
        _votes(result, document),
    )
    if result.run.kind == "guided" and st.button("See which words the attentive model weighed"):
        turn_to(result, row=int(row) + 1)


def _votes(result: Result, document: int) -> str:
    if result.run.kind == "guided" or result.run.batches or result.coded:
        return ""
    cast, sides = (
        votes(result.run.consensus.members, result.clustering, document),
        defaultdict(list),
    )
    for vote in cast:
        sides[vote.cluster].append(vote)

    def side(cluster: int | None, voters: list[Vote]) -> str:
        members = " · ".join(vote.member for vote in voters)
        name = "Alone" if cluster is None else named(result, cluster)
        return (
            f'<div class="ts-quote"><div class="ts-row"><span class="ts-line">{name}</span>'
            f'<b class="ts-fixed">{len(voters)} of {len(cast)}</b></div>'
            f'<div class="ts-quiet">{escape(members)}</div></div>'
        )

    return section(
        "How the layers voted",
        f"Each member grouped it with {result.unit_noun}s mostly from:",
        (side(*pair) for pair in sorted(sides.items(), key=lambda pair: -len(pair[1]))),
    )
