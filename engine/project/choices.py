"""The choices that a person makes about a project. Each returns it with one more step."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from ..attentive.seeds import Keywords, read_seeds
from ..attentive.settings import PRESETS, GuideSettings, Preset, Recipe
from ..coding.codebook import Codebook, guiding_seeds, key
from ..core.arrays import Ints
from ..core.catalog import offer
from ..core.cleaning import USUAL_CLEANING, Cleaning, choose_cleaning
from ..core.clustering import ASIDE
from ..core.errors import TextstrataError
from ..core.wording import counted
from ..corpus.corpus import Corpus, make_corpus
from ..corpus.guess import guess_label_column, guess_text_columns
from ..corpus.samples import SAMPLES, Public, Sample
from ..corpus.schema import check_types
from ..corpus.selection import Selection, parse
from ..corpus.table import Table
from ..embedding.layers import EncoderConfig
from ..ensemble.settings import Settings
from ..pipeline.config import Kind
from ..runtime import limits
from .corrections import bring_back
from .edits import no_rows
from .project import Project
from .result import Result
from .setup import Question, Setup


def sample_project(sample: Sample) -> Project:
    """Start a project on a sample, with its own k and keywords."""
    setup = Setup(sample.corpus(), Settings(k=sample.k), seeds=read_seeds(sample.keywords))
    return Project.start(setup, sample.name)


def table_project(table: Table, known: Public | None = None) -> Project:
    """Start a project on a table: its columns guessed, its rows within this server's limit."""
    filled = (name for name in table.columns if any(map(str.strip, table.column(name))))
    text = known.text if known else guess_text_columns(table) or tuple(islice(filled, 1))
    label = known.label if known else guess_label_column(table, text)
    sample = min(
        filter(None, (known.sample if known else None, limits.max_documents())), default=None
    )
    settings = Settings(k=known.k if known else None)
    corpus = make_corpus(table, text, label, Selection(sample=sample))
    return Project.start(Setup(corpus, settings), requested=False)


def guide_settings(
    keywords: Keywords | None,
    k: int | None,
    vectors: str | Path | None,
    seed: int,
    encoder: EncoderConfig,
    recipe: Preset | Recipe,
) -> GuideSettings:
    """Build settings from what a caller has. The path of the vectors then holds in any folder."""
    if not isinstance(recipe, Recipe):
        if recipe not in PRESETS:
            raise TextstrataError(f"There is no preset '{recipe}'. Use stable or literal.")
        recipe = PRESETS[recipe]
    seeds = () if keywords is None else read_seeds(keywords)
    path = None if vectors is None else str(Path(vectors).expanduser().absolute())
    return GuideSettings(seeds, k, path, seed, encoder, recipe)


def guided_project(
    corpus: Corpus, guide: GuideSettings, cleaning: Cleaning = USUAL_CLEANING
) -> Project:
    """Start a project with the attentive model."""
    setup = Setup(
        corpus,
        Settings(encoder=guide.encoder),
        guide,
        seeds=guide.seeds,
        vectors_revision=guide.contents(),
        cleaning=cleaning,
    )
    return Project.start(setup, requested=False).show(kind="guided")


def untouched_sample(project: Project) -> Sample | None:
    """Return the sample in use, unless other rows or columns of it were chosen."""
    if project.sample not in SAMPLES:
        return None
    sample, corpus = SAMPLES[project.sample], project.setup.corpus
    same = (corpus.texts, corpus.label_column) == (sample.corpus().texts, sample.label)
    return sample if same else None


def is_personal(project: Project) -> bool:
    """Tell whether it holds anything that a link to a sample could not bring back."""
    sample = untouched_sample(project)
    if sample is None or project.setup.cleaning != USUAL_CLEANING or project.n_corrections:
        return True
    return any(
        setup.seeds != project.setups[-1].seeds
        or setup.findings != project.setups[-1].findings
        or setup.corpus.types
        or setup.corpus.table.batch_column
        or setup.adopted
        or setup.coding
        or not offer(setup.ensemble.encoder.model)
        or (setup.guide and setup.guide.vectors)
        for setup in project.setups
    )


def select(project: Project, text: Sequence[str], selection: Selection) -> Project:
    """Choose the question and the rows. The settings stay, and so do the rows that are left out.

    A question that has topics comes back with the choices that made them, unless others are
    waiting for a run.
    """
    now, question = project.setup, tuple(text)
    setup = now if question == now.question else project.latest.get(question)
    if setup is None:
        setup = replace(now, guide=None, left_out=no_rows(), coding=False, adopted=())
        setup = replace(setup, seeds=tuple(replace(code, ids=()) for code in now.seeds))
    other = project.for_question(question)
    if (
        other.setup.question == question != now.question
        and other.has_run()
        and not _is_waiting(project)
    ):
        return project.show(question=question)
    if (question, selection) == (setup.question, setup.corpus.selection):
        corpus = setup.corpus
    else:
        corpus = _corpus(project, setup, question, selection)
    has_run = setup.guide and replace(setup, corpus=corpus).configs["guided"].key in project.runs
    return project.choose(
        "Chose other rows" if question == now.question else f"Chose “{corpus.title}”",
        setup,
        corpus=replace(corpus, label_column=now.corpus.label_column),
        ensemble=now.ensemble,
        cleaning=now.cleaning,
        themes=now.themes,
        seeds=setup.seeds,
    ).show(kind=project.kind if has_run else "ensemble")


def _corpus(project: Project, setup: Setup, question: Question, selection: Selection) -> Corpus:
    """Find the rows that were selected so before: a sample with batches cannot be drawn again."""
    for then in project.setups:
        chosen = then.question, then.corpus.selection, then.corpus.table
        is_same = chosen == (question, selection, project.table)
        is_same &= not selection.where or then.corpus.types == project.setup.corpus.types
        if is_same and np.array_equal(then.left_out, setup.left_out):
            return then.corpus
    return _select(project, setup, question, selection)


def _select(project: Project, setup: Setup, question: Question, selection: Selection) -> Corpus:
    corpus = make_corpus(project.table, question, None, selection, project.setup.corpus.types)
    if not len(kept := np.flatnonzero(~np.isin(corpus.rows, setup.left_out))):
        raise TextstrataError(
            "You have set aside every one of these rows. Choose others, or run with all rows again."
        )
    return corpus.at(kept)


def _is_waiting(project: Project) -> bool:
    """Tell whether the settings or the rows were changed since turning to this question, unrun."""
    now = project.setup
    *_, first = now, *takewhile(lambda setup: setup.question == now.question, project.setups)
    choices = [(s.ensemble, s.cleaning, s.themes, s.corpus.selection) for s in (first, now)]
    return not project.has_run() and choices[0] != choices[1]


def choose_label(project: Project, label: str | None) -> Project:
    """Choose the known classes. It needs no new run, since labels only score."""
    corpus = replace(project.setup.corpus, label_column=label)
    return project.choose("Chose another label column", corpus=corpus)


def set_column_type(project: Project, column: str, kind: str | None) -> Project:
    """Overrule a column's type, or with None go back to the guess. A filter on it holds anew."""
    corpus, findings = project.setup.corpus, project.setup.findings
    types = {name: given for name, given in corpus.types.items() if name != column}
    if kind:
        check_types(corpus.table, {column: kind})
        types[column] = kind
    if column == (findings.score or corpus.schema.score):  # the type says all this anew
        findings = replace(findings, best=None, not_scores=())
    project = project.choose(f"Chose the type of “{column}”", types=types, findings=findings)
    parts = (
        part for condition in corpus.selection.where for part in parse(corpus.table, condition)
    )
    if all(name != column for name, _, _ in parts):
        return project
    rows = _select(project, project.setup, corpus.text_columns, corpus.selection)
    return project.choose("", corpus=replace(rows, label_column=corpus.label_column))


def change_settings(project: Project, start: bool = True, **changes: Any) -> Project:
    """Change the ensemble's settings, and ask for that run or leave it waiting."""
    settings = replace(project.setup.ensemble, **changes)
    project = project.choose("Changed the settings", ensemble=settings)
    return project.request() if start else project


def change_cleaning(project: Project, keep: Sequence[str], ignore: Sequence[str]) -> Project:
    """Change what is left out. Texts that are read otherwise wait for a run of their own."""
    changed = project.choose(
        "Changed what is left out", cleaning=choose_cleaning(True, keep, ignore)
    )
    return changed if changed.has_run() else changed.show(kind="ensemble")


def start(project: Project, turn: bool = True) -> Project:
    """Ask for the ensemble's run, and turn to it."""
    if not project.setup.themes:  # how many passages there are is known only in the run
        project.setup.ensemble.check(project.setup.corpus.texts.n_distinct)
    return project.request().show(kind="ensemble") if turn else project.request()


def follow_link(
    project: Project,
    settings: Settings | GuideSettings,
    level: int | None = None,
    themes: bool = False,
) -> Project:
    """Turn to the view that a link to this project's sample names."""
    summary = "Followed a link"
    if isinstance(settings, Settings):
        project = project.choose(summary, ensemble=settings, themes=themes).show(kind="ensemble")
    else:
        ensemble = replace(project.setup.ensemble, encoder=settings.encoder)
        project = project.choose(summary, ensemble=ensemble, guide=settings).show(kind="guided")
    return project.request().show_level(level)


def fill_seeds(project: Project, seeds: Codebook, source: str) -> Project:
    summary = f"Filled the table of seeds from {source}"
    return project.choose(summary, seeds=merge_codebooks(project, seeds))


def merge_codebooks(project: Project, new: Codebook) -> Codebook:
    """Lay a codebook over the one in the table. What it leaves blank stays as it was.

    A code that it lacks stays if the person has given it to a text or described it.
    """
    old = {key(code.name): code for code in project.setup.seeds}
    merged = {}
    for code in new:
        if was := old.get(key(code.name)):
            code = replace(
                was,
                name=code.name,
                keywords=code.keywords or was.keywords,
                parent=code.parent or was.parent,
                description=code.description or was.description,
                ids=tuple(dict.fromkeys((*was.ids, *code.ids))),
            )
        merged[key(code.name)] = code
    used = {*map(key, project.coding.used), *(key(code.parent) for code in merged.values())}
    kept = [c for name, c in old.items() if name not in merged and (name in used or c.description)]
    taken = {id for code in kept for id in code.ids}  # a renamed code keeps its cluster
    fresh = (replace(c, ids=tuple(i for i in c.ids if i not in taken)) for c in merged.values())
    return (*fresh, *kept)


def train(project: Project, guide: GuideSettings) -> Project:
    """Ask for the attentive model's run, and turn to it."""
    if not (guide.seeds or guide.k):
        raise TextstrataError("The table is empty. Name two or more groups in it.")
    guide.check(project.setup.corpus.texts.n_distinct)
    summary = "Trained the attentive model"
    return project.choose(summary, guide=guide, vectors_revision=guide.contents()).show(
        kind="guided"
    )


def seeds_when_trained(project: Project) -> Codebook:
    """Return the table of seeds as it stood when the settings in use were asked for."""
    now = project.setup
    setups = (setup for setup in project.setups if setup.question == now.question)
    return list(takewhile(lambda setup: setup.guide == now.guide, setups))[-1].seeds


def with_sample_guide(project: Project) -> Project:
    """Train a sample that has not been trained on its own keywords, unasked."""
    if project.setup.guide or not (sample := untouched_sample(project)):
        return project
    guide = GuideSettings(read_seeds(sample.keywords), encoder=project.setup.ensemble.encoder)
    return project.show(kind="ensemble").choose("", guide=guide)


def go_back(project: Project, setup: Setup, kind: Kind) -> Project:
    """Turn to one of `Project.earlier`. The table of seeds stays, unless that run had its own."""
    now, seeds = project.setup, project.setup.seeds
    trained = setup.guide.seeds if setup.guide and kind == "guided" else ()
    if trained and not project.is_coding and trained != guiding_seeds(seeds):
        seeds = merge_codebooks(project, trained)
    summary = "Went back to an earlier run"
    return project.choose(summary, setup, adopted=now.adopted, seeds=seeds).show(kind=kind)


def run_without_aside(project: Project, result: Result) -> Project:
    """Leave the documents that are set aside out of the corpus. A fixed k becomes what is left."""
    setup, gone = project.setup, result.aside_documents
    corpus = setup.corpus.at(np.delete(np.arange(len(setup.corpus)), gone))
    left_out = np.union1d(setup.left_out, setup.corpus.rows[gone])
    most = corpus.texts.n_distinct
    k = min(len(result.tree.levels[result.tree.default].in_use), most)
    ensemble, guide = setup.ensemble, setup.guide
    if result.run.kind == "ensemble":
        ensemble = replace(ensemble, k=ensemble.k and k, tau=None)
    elif guide and guide.k:
        guide = replace(guide, k=min(max(2, k), most))
    summary = f"Ran again without {counted(len(left_out), 'row')}"
    changes: dict[str, Any] = {"left_out": left_out, "ensemble": ensemble, "guide": guide}
    return project.choose(summary, corpus=corpus, **changes).request()


def run_with_all_rows(project: Project) -> Project:
    """Bring back the rows that were left out, and the k that went with them."""
    setup = project.setup
    corpus = with_rows(setup.corpus, setup.selected_left_out)
    then = next((s for s in project.setups if s.corpus.texts == corpus.texts), setup)
    ensemble = replace(setup.ensemble, k=then.ensemble.k, k_range=then.ensemble.k_range)
    summary = "Ran with all rows again"
    project = project.choose(summary, corpus=corpus, left_out=no_rows(), ensemble=ensemble)
    for result in filter(None, map(project.clusters, setup.configs)):
        if (result.labels == ASIDE).any():
            project = project.correct(result, replace(bring_back(result), summary=""))
    return project.request()


def with_rows(corpus: Corpus, rows: Ints) -> Corpus:
    """Return the corpus with these rows of its table back in it."""
    whole = make_corpus(corpus.table, corpus.text_columns, corpus.label_column)
    wanted = np.flatnonzero(np.isin(whole.rows, np.union1d(corpus.rows, rows)))
    return replace(whole.at(wanted), selection=corpus.selection)
