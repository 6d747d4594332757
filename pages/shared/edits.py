"""The result in view with the user's corrections, and the drafts that keep them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine import TextstrataError
from engine.analysis.maps import document_map
from engine.attentive.library import guided_result
from engine.core.clustering import Clustering
from engine.core.digests import digest, fingerprint
from engine.core.texts import Texts
from engine.embedding.space import document_space
from engine.ensemble.library import ensemble_result
from engine.ensemble.settings import Settings
from engine.project import corrections
from engine.project.edits import INHERIT, with_typed_names
from engine.project.pipeline.attentive import run_guided
from engine.project.pipeline.ensemble import run_ensemble
from engine.project.result import Result
from engine.text.terms import count_terms

from .ensemble import need_consensus
from .work import need, ready, recall, withdraw
from .workspace import Draft, workspace

REFUSAL = "correction refusal"


def _key(texts: Texts, found: Clustering) -> str:
    """Corrections belong to one clustering of one list of texts."""
    return digest(texts.digest, found.digest)


def draft_key(result: Result) -> str:
    return _key(result.corpus.texts, result.found)


def renamed(clustering: Clustering) -> Clustering:
    """A method's own clusters, under the names that the user gave them."""
    space = workspace()
    draft = space.drafts.get(_key(space.corpus.texts, clustering))
    return with_typed_names(clustering, draft.result.edits) if draft else clustering


def need_result() -> Result:
    """The result in view, with its vectors and corrections. The page waits here for it."""
    space = workspace()
    texts, guide = space.corpus.texts, space.guide if space.showing == "guided" else None
    run = need("guided", run_guided, texts, guide) if guide else need_consensus()
    vectors = need("space", document_space, texts, (guide or space.settings).encoder)
    need("terms", count_terms, texts)
    result = _joined(bool(guide), run, vectors)
    if space.parent in space.drafts and draft_key(result) not in space.drafts:
        _keep(corrections.inherit_names(result, space.drafts[space.parent].result))
        return _joined(bool(guide), run, vectors)
    return result


def is_at_hand() -> bool:
    """Whether the run in view has ended well."""
    space = workspace()
    if space.guide and space.showing == "guided":
        return ready(run_guided, space.corpus.texts, space.guide) is not None
    return ready(run_ensemble, space.corpus.texts, space.settings) is not None


def other_result(shown: Result) -> Result | None:
    """The other method's result for this corpus, if it is at hand."""
    space = workspace()
    texts, settings = space.corpus.texts, space.settings if shown.guided else space.guide
    if settings is None:
        return None
    run = (
        ready(run_ensemble, texts, settings) if shown.guided else ready(run_guided, texts, settings)
    )
    vectors = run and ready(document_space, texts, settings.encoder)
    return _joined(not shown.guided, run, vectors) if vectors else None


def _joined(guided: bool, run: Any, vectors: Any) -> Result:
    space = workspace()
    settings: Any = space.guide if guided else space.settings

    def join() -> Result:
        result = (guided_result if guided else ensemble_result)(space.corpus, settings, run)
        return corrections.leaving_out(replace(result, space=vectors), space.left_out)

    found = recall(f"found {guided}", (space.corpus, settings, run, vectors), join)
    draft = space.drafts.get(draft_key(found))
    edits = draft.result.edits if draft else ()
    return recall(f"corrected {guided}", (found, edits), lambda: found.with_edits(edits))


def _keep(result: Result) -> None:
    space = workspace()
    if result.edits or len(result.left_out):
        space.drafts[draft_key(result)] = Draft(result, space.sample, space.parent)
    else:
        space.drafts.pop(draft_key(result), None)


def _latest(result: Result) -> Result:
    draft = workspace().drafts.get(draft_key(result))
    return result.with_edits(draft.result.edits if draft else ())


def correct(result: Result, change: Callable[..., Result], *arguments: Any) -> None:
    """A button's callback. A refusal waits in the session for the page to show it."""
    try:
        if _latest(result).edits != result.edits:
            raise TextstrataError("The clusters had just changed, so nothing was done. Try again.")
        _keep(change(result, *arguments))
    except TextstrataError as error:
        st.session_state[REFUSAL] = str(error)


def undo(result: Result) -> None:
    """Take back the last correction or, with none left, the run without the rows set aside."""
    space, result = workspace(), _latest(result)
    if result.edits and not (result.edits[-1].action == INHERIT and space.parent in space.drafts):
        _keep(corrections.undo(result))
    elif space.parent in space.drafts:
        space.drafts.pop(draft_key(result), None)
        resume(space.parent)


def run_again(result: Result) -> None:
    """Without the documents set aside. A fixed k becomes the number of clusters that are left."""
    space = workspace()
    corpus, left_out = corrections.without_aside(result)
    k = min(len(result.clustering.in_use), corpus.texts.n_distinct)
    settings, guide, showing = space.settings, space.guide, space.showing
    if result.ensemble:
        settings = replace(settings, k=settings.k and k, tau=None)
    elif guide and guide.k:
        guide = replace(guide, k=min(max(2, k), corpus.texts.n_distinct))
    withdraw(list(space.jobs))
    space.use(corpus, settings)
    space.guide, space.showing = guide, showing
    space.left_out, space.parent = left_out, draft_key(result)


def bring_back() -> None:
    """Run with the rows that were left out."""
    space = workspace()
    guide, showing = space.guide, space.showing
    withdraw(list(space.jobs))
    space.use(corrections.with_rows(space.corpus, space.left_out), space.settings)
    space.guide, space.showing = guide, showing


def turn_to(results: list[Result], sample: str | None = None, parent: str | None = None) -> None:
    """Show finished results of one corpus, so that no page computes them again."""
    space, first = workspace(), results[0]
    texts, same = first.corpus.texts, first.corpus is space.corpus
    settings, guide = (
        (space.settings, space.guide) if same else (Settings(encoder=first.encoder), None)
    )
    pinned = dict(space.pinned) if same else {}
    withdraw(list(space.jobs))
    space.use(first.corpus, settings, sample)
    space.guide, space.showing = guide, "guided" if first.guided else "ensemble"
    space.left_out, space.parent, space.pinned = first.left_out, parent, pinned
    for result in results:
        if result.guided:
            space.guide = result.guided[0]
            pinned[run_guided.key(texts, space.guide)] = result.guided[1]
        elif result.ensemble:
            space.settings = result.ensemble[0]
            pinned[run_ensemble.key(texts, space.settings)] = result.ensemble[1]
        assert result.space
        pinned[document_space.key(texts, result.encoder)] = result.space
        if result.points:
            pinned[document_map.key(result.space.vectors)] = result.points
        _make_room(result)
        _keep(result)


def _make_room(result: Result) -> None:
    """File away other corrections of the same clustering, which this result would overwrite."""
    drafts, key = workspace().drafts, draft_key(result)
    if key in drafts and (own := drafts[key].result.edits):
        mark = fingerprint(own)
        if mark != fingerprint(result.edits[: len(own)]):
            drafts[digest(key, mark)] = drafts.pop(key)


def resume(key: str) -> None:
    if draft := workspace().drafts.pop(key, None):
        turn_to([draft.result], draft.sample, draft.parent)


def discard(key: str) -> None:
    workspace().drafts.pop(key, None)


def earlier_drafts(in_view: list[Result]) -> dict[str, Draft]:
    """The corrections that neither the page nor Undo leads to. Drafts with none are dropped."""
    space = workspace()
    own = {key for key, draft in space.drafts.items() if _has_work(draft)}
    reached, needed = _lineage({space.parent, *map(draft_key, in_view)}), _lineage(set(own))
    for key in space.drafts.keys() - reached - needed:
        del space.drafts[key]
    return {key: draft for key, draft in space.drafts.items() if key in own - reached}


def _has_work(draft: Draft) -> bool:
    opened = len(draft.result.left_out) > 0 and draft.parent is None
    return opened or any(edit.action != INHERIT for edit in draft.result.edits)


def _lineage(keys: set[str | None]) -> set[str | None]:
    drafts = workspace().drafts
    while more := {draft.parent for key, draft in drafts.items() if key in keys} - keys:
        keys |= more
    return keys
