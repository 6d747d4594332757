"""Table 2 of the ensemble paper, on the corpus in use."""

from dataclasses import replace

import streamlit as st

from engine.core.catalog import title
from engine.core.wording import counted
from engine.export.downloads import download_name
from engine.export.tables import csv_bytes
from engine.runtime import limits
from engine.teaching.compare import (
    SEEDS,
    as_in_the_paper,
    labelled,
    mean_rank,
    method_agreement,
    run_comparison,
    summary,
)
from engine.teaching.controls import MAX_RUNS
from pages.charts.layers import agreement_chart, agreement_numbers, methods_chart
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import ensemble_settings
from pages.shared.documents import NMI_HELP
from pages.shared.linked import hold_for, linked
from pages.shared.runs import need_ensemble
from pages.shared.session import project
from pages.shared.work import need

st.title("Which way of using the layers works best?")
hold_for(project().setup.corpus.texts.digest, "runs", "paper")
with ensemble_settings(method="paper"):
    seeds = st.number_input("Runs of each", 1, MAX_RUNS, width=130, **linked("runs", SEEDS))
    preset = st.toggle(
        "As in the paper",
        help="BERT-base, 512 tokens, float32 and d′ = 100. It downloads 436 MB and is slow.",
        **linked("paper", False),
    )
result = need_ensemble()
corpus, texts = result.corpus, result.units.texts
settings = replace(result.run.settings, method="refined", tau=None)
settings = as_in_the_paper(settings) if preset else settings
limits.check_model(settings.encoder.model)
limits.check_size(len(corpus))
comparison = need("compare", run_comparison, texts, settings, seeds)
table = summary(comparison, None if result.has_themes else corpus.labels)
score, model = table.columns[0], title(settings.encoder.model)
about = {"corpus": corpus.table.name, "model": model, "k": comparison.k, "runs": seeds}

if score == "NMI":
    leader = mean_rank([table["NMI"]]).idxmin()
    lead = f"**{leader}** comes closest to the known classes, with an NMI of"
    meaning = (
        f"A longer bar is closer to the known classes. {NMI_HELP} The best layer is picked with "
        "the labels, so no real run can choose it."
    )
else:
    leader = table.index[0]
    lead = f"There are no labels to score against. **{leader}** agrees most with the others, at"
    meaning = f"A bar is a method's mean NMI with the others. {NMI_HELP}"
st.write(
    f"{lead} {table.loc[leader, score]:.2f}. **AVG** averages the layers, **Concat** joins them "
    "end to end, and **ENS** lets them vote. Each is tried on raw vectors, and on whitened ones, "
    "whose main directions have equal weight. **refined** is the default method."
)
chart = st.container()

sampled = "a sample of " if len(comparison.documents) < len(texts) else ""
st.subheader("The table")
st.text(
    f"{corpus.table.name}, {sampled}{counted(len(comparison.documents), result.unit_noun)} · "
    f"{model} · k = {comparison.k}{'' if settings.k else ', as refined estimates it'} · "
    f"{counted(seeds, 'run')} of each"
)
ranks = ""
if score == "NMI":
    runs = st.session_state.setdefault("comparisons", {})
    name = f"{corpus.table.name} against “{corpus.label_title}”, {model}, k = {comparison.k}"
    name += f", d′ = {settings.dimensions}" if settings.dimensions else ""
    name += f", seed {settings.seed}" if settings.seed else ""
    runs[texts.digest, corpus.label_column, comparison.k, settings] = table["NMI"].rename(name)
    table["mean rank"] = mean_rank(list(runs.values()))
    about["mean rank covers"] = covered = "; ".join(run.name for run in runs.values())
    ranks = f"Mean rank, where 1 is best, covers {counted(len(runs), 'comparison')}: {covered}."
wide = {"_index": st.column_config.TextColumn("method", width=220)}
digits = {"clusters": "%.1f", "seconds": "%.2f", "mean rank": "%.1f"}
wide |= {name: st.column_config.NumberColumn(format=digits.get(name, "%.3f")) for name in table}
st.dataframe(table, height="content", placeholder="", column_config=wide)
say.small(f"Seconds leave out the embedding, which all but the bag of words share. {ranks}")
numbers = labelled(table, about)
with st.container(horizontal=True):
    st.download_button(
        "Download the table",
        csv_bytes(numbers),
        download_name(corpus, "comparison", ".csv", numbers.to_csv()),
        "text/csv",
        on_click="ignore",
    )
    if score == "NMI" and len(runs) > 1:
        st.button("Rank this comparison alone", on_click=runs.clear)
with chart:
    caption = f"{meaning} Whiskers are the spread over seeds."
    draw(methods_chart(table, score), caption, "methods", numbers=numbers)

st.subheader("How far do the methods agree?")
matrix = method_agreement(comparison)
draw(
    agreement_chart(matrix.to_numpy(), list(matrix.index), "Method"),
    "A strong cell is two methods that group the texts alike.",
    "method agreement",
    numbers=agreement_numbers(matrix.to_numpy(), list(matrix.index), "Method"),
)
