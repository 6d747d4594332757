"""What a person chooses on the Findings page: the columns, and a few things for some sections."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from engine.core.html import snippet
from engine.core.wording import counted
from engine.corpus.selection import common_values
from engine.findings import impact, segments, sizes, tone, trends
from engine.findings.findings import Findings
from engine.models import local, sentiment
from engine.project.findings import findings_of, in_use, needs_sentiment
from engine.project.findings_choices import group_values, pin, set_findings
from engine.project.project import Project
from engine.project.result import Result
from engine.runtime import limits
from engine.stages import check_language, estimate_polarity
from pages.shared import say
from pages.shared.controls import bound, bound_level
from pages.shared.session import act, widgets
from pages.shared.work import recall, request, withdraw

from .sections import topic_key

TONE = tone.TITLE
AGREED = "sentiment download"  # among the widgets, so that an opened project downloads nothing
BOXES = {
    "score": ("Score", "A rating: stars, 0 to 10, or words such as “Strongly agree”."),
    "by": ("Segment", "Who says it: a region, a product, a batch, or a list such as tags."),
    "date": ("Date", "Dates or years."),
}
ENDS = {"high": "High is best", "low": "Low is best"}
OFFERED_QUOTES, OFFERED_VALUES = 10, 1000  # as many as a person will look through
QUOTE = """<div class="ts-quote" dir="auto">{{ quote.text|shorten(400) }}
<span class="ts-quiet ts-fixed">Row {{ (quote.row + 1)|thousands }}</span></div>"""


def setting(name: str, value: Any) -> dict[str, Any]:
    """Return the arguments of a widget that shows and changes one of the findings' settings."""

    def store(new: Any) -> None:
        act(set_findings, **{name: tuple(new) if isinstance(new, list) else new})

    return bound(f"findings {name}", value, store)


def load_findings(result: Result) -> Findings:
    """Return the findings, without the sentiment model's estimate until that is ready."""
    polarity = None
    with st.container():
        is_agreed = widgets().get(AGREED) or local(sentiment.MODEL)
        if needs_sentiment(result) and limits.may_use(sentiment.MODEL) and is_agreed:
            polarity = request("sentiment", estimate_polarity, result.units.texts)
        else:
            withdraw(["sentiment"])
    return recall("findings", (result, polarity), lambda: findings_of(result, polarity))


def columns(result: Result, findings: Findings) -> None:
    """Show the columns in use, and then the warnings, each with its question if it has one."""
    corpus = result.corpus
    chosen, options = in_use(corpus, result.findings), corpus.schema.options
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for role, (label, help) in BOXES.items():
            titles = {"": "(none)" if options[role] else "The file has none"}
            titles |= {name: corpus.table.title(name) for name in options[role]}
            st.selectbox(
                label,
                titles,
                format_func=titles.__getitem__,
                help=help,
                disabled=not options[role],
                **setting(role, getattr(chosen, role)),
            )
        if len(levels := result.tree.levels) > 1:
            st.selectbox(
                "Level",
                range(len(levels)),
                format_func=lambda level: counted(len(levels[level].in_use), findings.noun),
                help="From a few broad groups to many specific ones.",
                **bound_level(result),
            )
    if findings.estimate.is_guess:
        say.warning(findings.estimate.method)
    say.warnings((*result.notices, *findings.notices))
    if any("best" in notice.options for notice in findings.notices):
        with st.container(horizontal=True):
            for end, label in ENDS.items():
                st.button(label, on_click=act, args=(set_findings,), kwargs={"best": end})


def _quotes(result: Result, findings: Findings) -> None:
    corpus, chosen = result.corpus, in_use(result.corpus, result.findings)
    st.checkbox(
        "Count non-answers, such as “n/a”, in the base",
        **setting("non_answers", chosen.non_answers),
    )
    if not (findings.order and (quotes := findings.quotes)):
        return
    st.subheader("Choose the quotes")
    if numbers := corpus.schema.options["rank_by"]:
        st.selectbox(
            "Rank quotes by",
            ["", *numbers],
            format_func=lambda name: (
                f"Highest {corpus.table.title(name)}" if name else "Most typical"
            ),
            width=220,
            **setting("rank_by", chosen.rank_by),
        )
    st.caption(f"For the {findings.noun} chosen above. A pinned quote comes first everywhere.")
    topic = st.session_state[topic_key(findings, sizes.TITLE)]
    subject, documents = findings.subject(topic), findings.documents(topic)
    with st.container(gap=None):
        for text, document in quotes.candidates(topic, subject, documents, OFFERED_QUOTES):
            with st.container(horizontal=True):
                key = f"pin {document} {hash(text)}"
                st.checkbox("Pin", **bound(key, text in chosen.pinned, partial(act, pin, text)))
                st.html(snippet(QUOTE, quote=quotes.quote(text, document, subject)))


def _scale(result: Result, findings: Findings) -> None:
    table, chosen = result.corpus.table, in_use(result.corpus, result.findings)
    assert findings.score
    column, best = chosen.score or "", findings.score.scale.best
    values = recall("score values", (table, column), lambda: common_values(table, column))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "The best end", ENDS, format_func=ENDS.__getitem__, **setting("best", best)
        )
        st.multiselect(
            "Further values that are no score",
            list(dict.fromkeys([*values, *chosen.not_scores])),
            width=260,
            **setting("not_scores", list(chosen.not_scores)),
        )


def _sentiment(result: Result, findings: Findings) -> None:
    if findings.score and findings.score.has_sides:
        return
    is_here = local(sentiment.MODEL) is not None
    if result.findings.sentiment and (is_here or widgets().get(AGREED)):
        off = {"sentiment": False}
        st.button("Leave the estimate out", on_click=act, args=(set_findings,), kwargs=off)
        return
    st.info("This needs a rating whose best end is known, under **Score**, or a model's estimate.")
    if not limits.may_use(sentiment.MODEL):
        st.caption("This shared server does not offer the model.")
        return
    with say.refusals():
        check_language(result.units.texts)
        st.button("Estimate it from the texts", on_click=act, args=(_ask_for_sentiment,))
        download = "" if is_here else f" It is downloaded once ({sentiment.DOWNLOAD_MB} MB)."
        st.caption(f"A small English model reads each text, on this machine.{download}")


def _ask_for_sentiment(project: Project) -> Project:
    widgets()[AGREED] = True
    return set_findings(project, sentiment=True)


def _period(result: Result, findings: Findings) -> None:
    assert findings.dates
    periods = trends.periods_for(findings.dates.when)
    st.selectbox("Period", periods, width=130, **setting("period", findings.dates.period))


def _grouping(result: Result, findings: Findings) -> None:
    corpus, state = result.corpus, st.session_state
    column = in_use(corpus, result.findings).by or ""
    cells, groups = corpus.schema[column].values, result.findings.groups_of(column)
    counts = Counter(value for row in corpus.rows for value in cells[row])
    form = hash((column, *groups.items()))  # so that it empties once it is used

    def group() -> None:
        values = state[f"values {form}"]
        name = state[f"group {form}"].strip() or " + ".join(values)
        act(group_values, column, dict.fromkeys(values, name))

    with st.popover("Group values"):
        with st.form(f"grouping {form}", border=False, width=360):
            st.multiselect(
                "Count these values",
                [value for value, _ in counts.most_common(OFFERED_VALUES)],
                format_func=lambda value: f"{value} ({counts[value]:,})",
                key=f"values {form}",
            )
            st.text_input("Under the name", max_chars=80, key=f"group {form}")
            st.form_submit_button("Group them", type="primary", on_click=group)
        for i, name in enumerate(dict.fromkeys(groups.values())):
            values = [value for value in groups if groups[value] == name]
            with st.container(horizontal=True, vertical_alignment="center", width=360):
                say.small(f"{name}: {', '.join(values)}")
                freed = group_values, column, dict.fromkeys(values, "")
                st.button("Ungroup", key=f"ungroup {i} {form}", on_click=act, args=freed)


BY_SECTION: dict[str, Callable[[Result, Findings], None]] = {
    sizes.TITLE: _quotes,
    impact.TITLE: _scale,
    impact.NEUTRAL_TITLE: _scale,
    tone.TITLE: _sentiment,
    trends.TITLE: _period,
    segments.TITLE: _grouping,
}
