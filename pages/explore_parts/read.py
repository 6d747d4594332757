"""One cluster: its words, its telling documents, and what can be done to it."""

import streamlit as st
from markupsafe import Markup

from engine.core.clustering import ASIDE
from engine.core.outline import find
from engine.core.wording import counted, percent
from engine.project import corrections
from engine.project.result import Result
from engine.stages import Profile, examples
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.runs import correct
from pages.shared.session import project

from . import listing, search, together
from .html import cards, describer, go, level_key, quote, side_by_side, topic
from .overview import choices, profiles_of, shares_of


def show(result: Result) -> None:
    clustering, options = result.clustering, choices(result)
    cluster = st.selectbox(
        "Cluster",
        options,
        format_func=describer(result),
        label_visibility="collapsed",
        **kept(level_key(result, "cluster"), options[0], options),
    )
    if cluster == ASIDE:
        st.caption("These are in no cluster, keyword or score. Move them to bring them back.")
        listing.show(result, clustering.members(ASIDE), "aside")
        return
    _actions(result, cluster)
    profile = next(p for p in profiles_of(result) if p.cluster == cluster)
    keywords = cards.keywords(profile.keywords, result.colour(cluster))
    passages = (
        f", in {counted(int(result.unit_themes()[:, [cluster]].sum()), 'passage')}"
        if result.has_themes
        else ""
    )
    share = percent(shares_of(result)[cluster])
    title = f"{share} of those who answered{passages} · {_firmness(profile)}"
    st.html(cards.section(title, profile.description, [keywords]))
    if mark := result.marks.get(cluster):
        say.note(mark.sentence)
    _family(result, cluster)
    shown = examples(result.unit_corpus.texts, result.vectors, clustering, cluster)
    typical = [quote(result, i) for i in shown.typical]
    borderline = [
        quote(
            result, i, f"confidence {clustering.confidence[i]:.2f}", "near " + topic(result, rival)
        )
        for i, rival in zip(shown.borderline, shown.rivals, strict=True)
    ]
    side_by_side(
        cards.section("Typical", "Nearest the cluster's centre.", typical),
        cards.section("Borderline", "Placed here with the least confidence.", borderline),
    )


def _firmness(profile: Profile) -> str:
    if profile.comes_back is None:
        return f"mean confidence {profile.confidence:.2f}"
    return f"{profile.firmness}: it came back in {profile.comes_back:.0%} of the resamples"


def _family(result: Result, cluster: int) -> None:
    sentences, branch = [], find(result.branches, result.level, cluster)
    if result.level:
        parent = result.tree.parents(result.level)[cluster]
        sentences.append("Under " + topic(result.at_level(result.level - 1), parent) + ".")
    if parts := branch and branch.parts():
        below = result.at_level(parts[0].level)
        children = (topic(below, part.cluster) + f" ({part.size:,})" for part in parts)
        sentences.append("It divides into " + Markup(", ").join(children) + ".")
    if result.has_themes and (partners := together.pairs_in(result).partners(cluster)[:3]):
        others = Markup(", ").join(topic(result, c) for c in partners)
        sentences.append("It often comes with " + others + ".")
    if sentences:
        st.html(cards.line(sentences))


def _actions(result: Result, cluster: int) -> None:
    clustering, state = result.clustering, st.session_state
    this = f"{cluster} {result.digest}"  # so that each form closes and empties once it is used

    def submit(label: str, change: object, field: str) -> None:
        def run() -> None:
            correct(result, change, cluster, state[f"{field} {this}"])  # type: ignore[arg-type]

        st.form_submit_button(label, type="primary", on_click=run)

    def set_aside() -> None:
        """Set them aside and show them, so that a second click finds no other cluster."""
        members, latest = clustering.members(cluster), project().result(result.run.kind)
        same_run = latest and latest.run.key == result.run.key
        if not (latest and same_run and (latest.labels[members] == ASIDE).all()):
            correct(result, corrections.set_aside, members)
        if (project().finished().labels == ASIDE).any():
            go("Read", {level_key(result, "cluster"): ASIDE})

    with st.container(horizontal=True, key=f"actions {this}"):
        with st.popover("Rename", key=f"rename {this}"), st.form(f"renaming {this}", border=False):
            st.text_input("New name", clustering.names[cluster], key=f"name {this}", width=320)
            submit("Save the name", corrections.rename, "name")
        others = [c for c in clustering.in_use if c != cluster]
        merge = st.popover("Merge", key=f"merge {this}", disabled=not others)
        with merge, st.form(f"merging {this}", border=False):
            st.selectbox(
                "Merge with",
                others,
                format_func=describer(result),
                key=f"other {this}",
                width=320,
            )
            submit("Merge them", lambda r, c, other: corrections.merge(r, c, [other]), "other")
        with st.popover("Split", key=f"split {this}"), st.form(f"splitting {this}", border=False):
            st.number_input("Parts", 2, 20, key=f"parts {this}", width=200)
            submit("Split it", corrections.split, "parts")
        if result.level:
            above, parent = result.tree.levels[result.level - 1], result.tree.parents(result.level)
            parents = [c for c in above.in_use if c != parent[cluster]]
            under = st.popover("Move under", key=f"under {this}", disabled=not parents)
            with under, st.form(f"moving under {this}", border=False):
                describe = describer(result.at_level(result.level - 1))
                st.selectbox(
                    "New parent", parents, format_func=describe, key=f"parent {this}", width=320
                )
                submit("Move it", corrections.move_under, "parent")
        group = st.popover("Group", key=f"group {this}", disabled=not others)
        with group, st.form(f"grouping {this}", border=False):
            describe = describer(result)
            st.multiselect(
                "Group with", others, format_func=describe, key=f"with {this}", width=320
            )
            st.text_input(
                "Name of their new parent",
                placeholder="From their texts",
                key=f"group name {this}",
                width=320,
            )
            st.caption("They stay as they are, under one parent.")
            submit(
                "Group them",
                lambda r, c, more: corrections.group(r, [c, *more], state[f"group name {this}"]),
                "with",
            )
        st.button(
            "Set aside",
            help="The theme then keeps only the texts that you gave it."
            if result.coded
            else "For answers such as “n/a”. They stay in the exports, marked.",
            disabled=not others,
            key=f"aside {this}",
            on_click=set_aside,
        )
        st.button(
            f"List its {result.unit_noun}s",
            type="tertiary",
            icon=":material/list:",
            on_click=go,
            args=("Search", search.only(result, cluster)),
        )
