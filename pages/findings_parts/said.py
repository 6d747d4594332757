"""What is said most?"""

from functools import partial

import pandas as pd
import streamlit as st

from engine.export.drawing import short
from engine.export.method import share_reading
from engine.findings.findings import Findings
from engine.findings.headlines import percent
from engine.project.findings import columns_of, in_use
from engine.project.findings_choices import pin
from engine.project.quotes import QUOTES, Quotes
from engine.project.result import Result
from pages.shared import say
from pages.shared.controls import bound
from pages.shared.session import act
from pages.shared.work import recall

from .parts import pick, read_button, setting

OFFERED = 10
ROW_HEIGHT = 84


def show(result: Result, found: Findings) -> None:
    quotes = recall("quotes", result, lambda: Quotes(result))
    table = recall("said most", found, lambda: _table(found, quotes))
    config = st.column_config
    st.dataframe(
        table,
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=min(38 + ROW_HEIGHT * len(table), 610),
        column_config={
            "Name": config.TextColumn(width=150),
            "Documents": config.NumberColumn(format="localized", width=85),
            "Share": config.ProgressColumn(
                format="%.1f%%", max_value=float(table["Share"].max()), width=105
            ),
            "95% interval": config.TextColumn(width=100),
            **{f"Quote {i + 1}": config.TextColumn(width=225) for i in range(QUOTES)},
        },
    )
    say.small(
        f"{share_reading(found)} Click a heading to sort, or double-click a quote to read it."
    )
    st.checkbox(
        "Count non-answers, such as “n/a” and “nothing”",
        **setting("non_answers", result.findings.non_answers),
    )
    st.subheader("Choose the quotes")
    _choose(result, found, quotes)


def _table(found: Findings, quotes: Quotes) -> pd.DataFrame:
    (low, high), rows = found.intervals, []
    for c in found.order:
        texts = [quote.text[:1000] for quote in quotes.of(c, found.documents(c))] + [""] * QUOTES
        rows.append(
            {
                "Name": found.names[c],
                "Documents": found.counts[c],
                "Share": 100 * found.shares[c],
                "95% interval": f"{percent(low[c])} to {percent(high[c])}",
                **{f"Quote {i + 1}": texts[i] for i in range(QUOTES)},
            }
        )
    return pd.DataFrame(rows)


def _choose(result: Result, found: Findings, quotes: Quotes) -> None:
    corpus = result.corpus
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cluster = pick(found, "quotes", found.order)
        if numbers := columns_of(corpus).options["rank_by"]:
            st.selectbox(
                "Rank quotes by",
                ["", *numbers],
                format_func=lambda n: f"Highest {corpus.table.title(n)}" if n else "Most typical",
                width=220,
                **setting("rank_by", in_use(corpus, result.findings).rank_by),
            )
        documents = found.documents(cluster)
        read_button(result, found, found.names[cluster], documents, "said")
    st.caption("A pinned quote comes first in the table, the workbook and the report.")
    with st.container(gap=None):
        for i, quote in enumerate(quotes.of(cluster, documents, OFFERED)):
            with st.container(horizontal=True):
                store = partial(act, pin, quote.original)
                st.checkbox("Pin", **bound(f"pin {quote.row} {i}", quote.pinned, store))
                st.html(
                    f'<div class="ts-quote" dir="auto">{short(quote.text, 400)} '
                    f'<span class="ts-quiet ts-fixed">Row {quote.row + 1:,}</span></div>'
                )
