"""Table 2 of the ensemble paper, on the corpus in use."""

from dataclasses import replace

import streamlit as st

from engine.core.catalog import title
from engine.runtime import limits
from engine.teaching.compare.comparison import SEEDS, as_in_the_paper, run_comparison
from engine.teaching.compare.tables import mean_rank, method_agreement, summary
from pages.charts.compare import methods_chart
from pages.charts.layers import agreement_chart
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import ensemble_settings, kept
from pages.shared.documents import NMI_HELP
from pages.shared.session import project
from pages.shared.work import need

corpus = project().setup.corpus
st.title("Which way of using the layers works best?")
st.write(
    "**AVG** averages the layers, **Concat** joins them end to end, and **ENS** lets them vote. "
    "Each is tried on raw vectors, and on whitened ones, whose main directions have equal weight."
)
with ensemble_settings(method="paper"):
    seeds = st.number_input("Runs of each", 1, 10, width=130, **kept("compare seeds", SEEDS))
    preset = st.toggle(
        "As in the paper",
        help="BERT-base, 512 tokens, float32 and d′ = 100. It downloads 436 MB and is slow.",
        **kept("paper preset", False),
    )
settings = replace(project().setup.ensemble, method="refined", tau=None)
settings = as_in_the_paper(settings) if preset else settings
limits.check_model(settings.encoder.model)
limits.check_size(len(corpus))
comparison = need("compare", run_comparison, corpus.texts, settings, seeds)
table = summary(comparison, corpus.labels)
score = table.columns[0]

meaning = (
    f"A longer bar is closer to the known classes. {NMI_HELP} The best layer is picked with the "
    "labels, so no real run can choose it."
    if score == "NMI"
    else "With no labels to score against, a bar is a method's mean NMI with the others. "
    + NMI_HELP
)
draw(methods_chart(table, score), f"{meaning} Whiskers are the spread over seeds.", "methods")
sampled = "a sample of " if len(comparison.documents) < len(corpus) else ""
say.small(
    f"{title(settings.encoder.model)} on {sampled}{len(comparison.documents):,} documents, with "
    f"k = {comparison.k}{'' if settings.k else ', as refined estimates it'}."
)

if score == "NMI":
    runs = st.session_state.setdefault("comparisons", {})
    runs[corpus.texts.digest, corpus.label_column, comparison.k, settings] = table["NMI"]
    table["mean rank"] = mean_rank(list(runs.values()))
    ranks = (
        f" Mean rank, where 1 is best, is over the comparisons made so far: {len(runs)}. Try "
        "another corpus or model to add one."
    )
else:
    ranks = ""
wide = {"_index": st.column_config.TextColumn("method", width=220)}
st.dataframe(table.round(3), height="content", placeholder="", column_config=wide)
st.caption(f"Seconds leave out the embedding, which all but the bag of words share.{ranks}")
st.download_button(
    "Download the table", table.round(4).to_csv(), "comparison.csv", "text/csv", on_click="ignore"
)

st.subheader("How far do the methods agree?")
matrix = method_agreement(comparison)
draw(
    agreement_chart(matrix.to_numpy(), list(matrix.index), "Method"),
    "A strong cell is two methods that group the texts alike.",
    "method agreement",
)
