"""The editable table of seeds, and the settings that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

import pandas as pd
import streamlit as st

from engine import TextstrataError
from engine.attentive.browse import seeds_from
from engine.attentive.library import guide_settings
from engine.attentive.seeds import Seed, make_seeds, parse_seeds, seeds_json
from engine.attentive.settings import MAX_CLUSTERS, MAX_SEED, PRESETS, GuideSettings
from engine.core.digests import fingerprint
from engine.project.pipeline.ensemble import run_ensemble
from engine.runtime.limits import is_shared
from engine.text.terms import count_terms

from . import say
from .controls import kept
from .documents import file_stem
from .edits import renamed
from .work import request, withdraw
from .workspace import workspace

BLANK = (Seed("", ()),) * 3
STARTS = ("The keywords", "k-means++, with no keywords")
METHODS = {"stable": "Stable", "literal": "Literal: the paper as written"}
UPDATES = {
    "gradient": "The gradient (paper)",
    "words": "The most attended words (paper)",
    "documents": "The gradient and the surest documents",
}


@dataclass
class Sheet:
    """The table as the visitor has left it."""

    origin: tuple[Seed, ...]
    """The trained seeds that it began from."""
    seeds: tuple[Seed, ...] = ()
    drawn: tuple[Seed, ...] = ()
    """What the editor was given. Giving it anything else would drop the cell being typed in."""
    key: str = ""
    borrowing: bool = False
    fault: str = ""

    def fill(self, seeds: Sequence[Seed]) -> None:
        self.seeds, self.key = tuple(seeds), f"seed table {uuid4().hex}"
        self.borrowing, self.fault = False, ""


def sheet_for(guide: GuideSettings | None) -> Sheet:
    space = workspace()
    name, origin = f"seeds {space.corpus.table.digest}", guide.seeds if guide else ()
    sheet = space.choices.get(name)
    if sheet is None or (origin and origin != sheet.origin):
        sheet = space.choices[name] = Sheet(origin)
        sheet.fill(origin)
    return sheet


def edit(sheet: Sheet) -> None:
    """Draw the table, and keep what is typed into it."""
    if sheet.key not in st.session_state:
        sheet.drawn = sheet.seeds or BLANK
    rows = [(seed.name, ", ".join(seed.keywords)) for seed in sheet.drawn]
    edited = st.data_editor(
        pd.DataFrame(rows, columns=["Name", "Keywords"]),
        key=sheet.key,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={
            "Name": st.column_config.TextColumn(width="small"),
            "Keywords": st.column_config.TextColumn("Keywords, divided by commas", width="large"),
        },
    )
    # A row with only a name, or only keywords, supplies the one from the other.
    sheet.seeds = tuple(
        Seed(seed.name or seed.keywords[0], seed.keywords or (seed.name,))
        for seed in make_seeds(edited.fillna("").to_numpy().tolist())
        if seed.name or seed.keywords
    )


def borrow(sheet: Sheet) -> None:
    """Fill the table from the ensemble's clusters, once that has run."""
    space = workspace()
    if not sheet.borrowing:
        return
    consensus = request("ensemble", run_ensemble, space.corpus.texts, space.settings)
    if consensus and (terms := request("terms", count_terms, space.corpus.texts)):
        if seeds := seeds_from(terms, renamed(consensus.clustering)):
            sheet.fill(seeds)
        else:
            sheet.borrowing, sheet.fault = False, "The clusters have no distinctive words to offer."


def sources(sheet: Sheet) -> None:
    """Other ways to fill the table, and its download."""
    st.button(
        "Fill from the ensemble",
        help="Replace the table with the distinctive words of the ensemble's clusters.",
        on_click=lambda: setattr(sheet, "borrowing", True),
    )
    with st.popover("Import"):
        key = f"upload {sheet.key}"
        st.file_uploader("A keywords file", "json", key=key, on_change=_import, args=(sheet, key))
        st.code('{"Sport": ["match", "coach"],\n "Health": ["patients", "doctor"]}', "json")
    st.download_button(
        "Export",
        seeds_json(sheet.seeds),
        file_name=f"{file_stem(workspace().corpus)}.keywords.json",
        mime="application/json",
        on_click="ignore",
        disabled=not sheet.seeds,
    )


def _import(sheet: Sheet, key: str) -> None:
    if file := st.session_state[key]:
        try:
            sheet.fill(parse_seeds(file.getvalue(), file.name))
        except TextstrataError as error:
            sheet.fault = str(error)


def wanted_settings(sheet: Sheet, guide: GuideSettings | None) -> GuideSettings:
    """The table with the rarer settings, which wait behind a button and begin as those in use."""
    space, now = workspace(), guide or GuideSettings()
    mark = fingerprint(replace(now, seeds=()))
    used = next((n for n, r in PRESETS.items() if r.balanced == now.recipe.balanced), "stable")
    with st.popover("More settings"):
        start = st.selectbox("Start from", STARTS, **kept(f"start {mark}", STARTS[bool(now.k)]))
        k = None
        if start != STARTS[0]:
            first = kept(f"guided k {mark}", now.k or min(max(2, len(sheet.seeds)), MAX_CLUSTERS))
            k = st.number_input("Number of clusters", 2, MAX_CLUSTERS, **first)
        preset = st.selectbox(
            "Method",
            list(PRESETS),
            format_func=METHODS.__getitem__,
            help="Built as written, the model collapses into one cluster. Try it and see.",
            **kept(f"preset {mark}", used),
        )
        update = st.selectbox(
            "Centroids follow",
            list(UPDATES),
            format_func=UPDATES.__getitem__,
            **kept(f"update {mark}", now.recipe.update),
        )
        seed = st.number_input("Random seed", 0, MAX_SEED, **kept(f"seed {mark}", now.seed))
        vectors = ""
        if not is_shared():
            vectors = st.text_input(
                "Path of a GloVe file",
                placeholder="None: use the model's word vectors",
                **kept(f"vectors {mark}", now.vectors or ""),
            ).strip()
    recipe = replace(now.recipe if preset == used else PRESETS[preset], update=update)  # type: ignore[arg-type]
    encoder = guide.encoder if guide else space.settings.encoder
    settings = guide_settings(None, k, vectors or None, seed, encoder, recipe)
    return settings if k else replace(settings, seeds=sheet.seeds)


def start_training(sheet: Sheet, wanted: GuideSettings) -> None:
    """Put the settings to use, or say why not and leave the last result in view."""
    space = workspace()
    try:
        if not (wanted.seeds or wanted.k):
            raise TextstrataError("The table is empty. Name two or more groups in it.")
        wanted.check(space.corpus.texts.n_distinct)
    except TextstrataError as error:
        say.error(str(error))
        return
    if (job := space.jobs.get("guided")) and job.state == "failed":
        withdraw(["guided"])
    space.guide, space.showing, sheet.fault = wanted, "guided", ""
    space.stopped.clear()
    st.rerun()
