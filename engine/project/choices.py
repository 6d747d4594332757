"""The choices that a person makes about a project. Each returns it with one more step."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from ..attentive.seeds import Keywords, Seed, read_seeds
from ..attentive.settings import PRESETS, GuideSettings, Preset, Recipe
from ..coding.codebook import guiding_seeds
from ..core.arrays import Ints
from ..core.catalog import offer
from ..core.cleaning import USUAL_CLEANING, Cleaning, choose_cleaning
from ..core.clustering import ASIDE
from ..core.errors import TextstrataError
from ..core.wording import counted
from ..corpus.corpus import Corpus, make_corpus
from ..corpus.guess import guess_label_column, guess_text_columns
from ..corpus.public import Public
from ..corpus.samples import SAMPLES, Sample
from ..corpus.selection import Selection
from ..corpus.table import Table
from ..embedding.layers import EncoderConfig
from ..ensemble.settings import Settings
from ..runtime import limits
from .edits import no_rows
from .grouping import EditedRun
from .project import ALL_ROWS, VIEW, Project
from .setup import Kind, Setup


def sample_project(sample: Sample) -> Project:
    """A sample with its own k and keywords."""
    setup = Setup(sample.corpus(), Settings(k=sample.k), seeds=read_seeds(sample.keywords))
    return Project.start(setup, sample.name)


def table_project(table: Table, known: Public | None = None) -> Project:
    """A table with its columns guessed, and no more rows than this server takes. Nothing is run."""
    filled = (name for name in table.columns if any(map(str.strip, table.column(name))))
    text = known.text if known else guess_text_columns(table) or tuple(islice(filled, 1))
    label = known.label if known else guess_label_column(table, text)
    sample = min(
        filter(None, (known.sample if known else None, limits.max_documents())), default=None
    )
    settings = Settings(k=known.k if known else None)
    return Project.start(
        Setup(make_corpus(table, text, label, Selection(sample=sample)), settings, started=False)
    )


def guide_settings(
    keywords: Keywords | None,
    k: int | None,
    vectors: str | Path | None,
    seed: int,
    encoder: EncoderConfig,
    recipe: Preset | Recipe,
) -> GuideSettings:
    """Settings from what a caller has. The path of the vectors is made to hold in any folder."""
    if not isinstance(recipe, Recipe):
        if recipe not in PRESETS:
            raise TextstrataError(f"There is no preset '{recipe}'. Use stable or literal.")
        recipe = PRESETS[recipe]
    seeds = () if keywords is None else read_seeds(keywords)
    path = None if vectors is None else str(Path(vectors).expanduser().absolute())
    return GuideSettings(seeds, k, path, seed, encoder, recipe)


def guided_setup(
    corpus: Corpus, guide: GuideSettings, cleaning: Cleaning = USUAL_CLEANING
) -> Setup:
    """For a project that begins with the attentive model."""
    return Setup(
        corpus,
        Settings(encoder=guide.encoder),
        guide,
        "guided",
        seeds=guide.seeds,
        vectors_revision=guide.contents(),
        started=False,
        cleaning=cleaning,
    )


def untouched_sample(project: Project) -> Sample | None:
    """The sample in use, unless other rows or columns of it were chosen."""
    if project.sample not in SAMPLES:
        return None
    sample, corpus = SAMPLES[project.sample], project.setup.corpus
    same = (corpus.texts, corpus.label_column) == (sample.corpus().texts, sample.label)
    return sample if same else None


def is_personal(project: Project) -> bool:
    """Whether it holds anything that a link to a sample could not bring back."""
    sample = untouched_sample(project)
    if sample is None or project.setup.cleaning != USUAL_CLEANING or project.corrections:
        return True
    return any(
        setup.seeds != project.setups[-1].seeds
        or setup.findings != project.setups[-1].findings
        or setup.adopted
        or setup.coding
        or not offer(setup.ensemble.encoder.model)
        or (setup.guide and setup.guide.vectors)
        for setup in project.setups
    )


def select(project: Project, text: Sequence[str], selection: Selection) -> Project:
    """Other documents wait for a run of their own, unless they have had one."""
    before = project.setup.corpus
    corpus = make_corpus(project.table, text, before.label_column, selection)
    summary = "Chose other rows" if corpus.title == before.title else f"Chose “{corpus.title}”"
    for setup in project.setups:
        then, asked = setup.corpus, setup.requests.values()
        same = (then.text_columns, then.selection) == (corpus.text_columns, corpus.selection)
        if same and any(request.key in project.runs for request in asked):
            corpus = replace(then, label_column=corpus.label_column)
            return project.choose(summary, "corpus", **_fields(setup) | {"corpus": corpus})
    fresh = {"guide": None, "kind": "ensemble", "level": None, "left_out": no_rows()}
    return project.choose(summary, "corpus", corpus=corpus, started=False, **fresh)


def choose_label(project: Project, label: str | None) -> Project:
    """It needs no new run, since labels only score."""
    corpus = replace(project.setup.corpus, label_column=label)
    return project.choose("Chose another label column", "label", corpus=corpus)


def change_settings(project: Project, start: bool = True, **changes: Any) -> Project:
    """Change the ensemble's settings, and ask for that run or leave it waiting."""
    settings = replace(project.setup.ensemble, **changes)
    return project.choose("Changed the settings", "settings", ensemble=settings, started=start)


def change_cleaning(project: Project, keep: Sequence[str], ignore: Sequence[str]) -> Project:
    """Texts that are read otherwise wait for a run of their own."""
    cleaning = choose_cleaning(True, keep, ignore)
    if cleaning == project.setup.cleaning:
        return project
    fresh = {"guide": None, "kind": "ensemble", "started": False}
    return project.choose("Changed what is left out", "cleaning", cleaning=cleaning, **fresh)


def start(project: Project, turn: bool = True) -> Project:
    """Ask for the ensemble's run, and turn to it."""
    if not project.setup.themes:  # how many passages there are is known only in the run
        project.setup.ensemble.check(project.setup.corpus.texts.n_distinct)
    project = project.choose("", VIEW, started=True)
    return show(project, "ensemble") if turn else project


def follow_link(
    project: Project,
    settings: Settings | GuideSettings,
    level: int | None = None,
    themes: bool = False,
) -> Project:
    """Turn to the view that a link to this project's sample names."""
    if isinstance(settings, Settings):
        view = {"ensemble": settings, "kind": "ensemble", "started": True, "themes": themes}
    else:
        ensemble = replace(project.setup.ensemble, encoder=settings.encoder)
        view = {"ensemble": ensemble, "guide": settings, "kind": "guided"}
    return project.choose("Followed a link", "settings", level=level, **view)


def show(project: Project, kind: Kind) -> Project:
    return project.choose("", VIEW, kind=kind, level=None)


def show_level(project: Project, level: int) -> Project:
    """Turn every page and export to another level of the tree. Nothing is computed."""
    is_default = level == project.finished().tree.default
    return project.choose("", VIEW, level=None if is_default else level)


def type_seeds(project: Project, seeds: Sequence[Seed]) -> Project:
    return project.choose("Typed keywords", "seeds", seeds=tuple(seeds))


def fill_seeds(project: Project, seeds: Sequence[Seed], source: str) -> Project:
    return project.choose(f"Filled the table of seeds from {source}", seeds=tuple(seeds))


def train(project: Project, guide: GuideSettings) -> Project:
    """Ask for the attentive model's run, and turn to it."""
    if not (guide.seeds or guide.k):
        raise TextstrataError("The table is empty. Name two or more groups in it.")
    guide.check(project.setup.corpus.texts.n_distinct)
    if (guide, guide.contents()) == (project.setup.guide, project.setup.vectors_revision):
        return show(project, "guided")
    return project.choose(
        "Trained the attentive model",
        guide=guide,
        vectors_revision=guide.contents(),
        kind="guided",
        level=None,
    )


def seeds_when_trained(project: Project) -> tuple[Seed, ...]:
    """The table of seeds as it stood when the settings in use were asked for."""
    since = takewhile(lambda setup: setup.guide == project.setup.guide, project.setups)
    return list(since)[-1].seeds


def with_sample_guide(project: Project) -> Project:
    """On a sample that has not been trained, its own keywords are, unasked."""
    if project.setup.guide or not (sample := untouched_sample(project)):
        return project
    guide = GuideSettings(read_seeds(sample.keywords), encoder=project.setup.ensemble.encoder)
    return project.choose("", VIEW, guide=guide)


def go_back(project: Project, setup: Setup) -> Project:
    """To one of `Project.earlier`. The table of seeds stays, unless that run was trained on one."""
    seeds = setup.guide.seeds if setup.guide and setup.kind == "guided" else ()
    seeds = () if project.is_coding or seeds == guiding_seeds(project.setup.seeds) else seeds
    now = project.setup
    setup = replace(setup, findings=now.findings, adopted=now.adopted, seeds=seeds or now.seeds)
    return project.choose("Went back to an earlier run", **_fields(setup))


def _fields(setup: Setup) -> dict[str, Any]:
    return {name: getattr(setup, name) for name in setup.__dataclass_fields__}


def run_without_aside(project: Project, result: EditedRun) -> Project:
    """A fixed k becomes the number of clusters that are left."""
    setup = project.setup
    documents, aside = result.units.documents, result.labels == ASIDE
    gone = np.setdiff1d(documents[aside], documents[~aside])
    kept = np.delete(np.arange(len(setup.corpus)), gone)
    corpus = setup.corpus.at(kept)
    left_out = np.union1d(setup.left_out, np.delete(setup.corpus.rows, kept))
    most = corpus.texts.n_distinct
    k = min(len(result.tree.levels[result.tree.default].in_use), most)
    ensemble, guide = setup.ensemble, setup.guide
    if result.run.kind == "ensemble":
        ensemble = replace(ensemble, k=ensemble.k and k, tau=None)
    elif guide and guide.k:
        guide = replace(guide, k=min(max(2, k), most))
    summary = f"Ran again without {counted(len(left_out), 'row')}"
    return project.choose(summary, corpus=corpus, left_out=left_out, ensemble=ensemble, guide=guide)


def run_with_all_rows(project: Project) -> Project:
    """With the rows that were left out, and the k that went with them."""
    setup = project.setup
    corpus = with_rows(setup.corpus, setup.left_out)
    then = next((s for s in project.setups if s.corpus.texts == corpus.texts), setup)
    ensemble = replace(setup.ensemble, k=then.ensemble.k, k_range=then.ensemble.k_range)
    return project.choose(
        "Ran with all rows again", ALL_ROWS, corpus=corpus, left_out=no_rows(), ensemble=ensemble
    )


def with_rows(corpus: Corpus, rows: Ints) -> Corpus:
    """The corpus with these rows of its table back in it."""
    whole = make_corpus(corpus.table, corpus.text_columns, corpus.label_column)
    wanted = np.flatnonzero(np.isin(whole.rows, np.union1d(corpus.rows, rows)))
    return replace(whole.at(wanted), selection=corpus.selection)
