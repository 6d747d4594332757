"""A project of themes in one go, as the command and the library make it."""

from dataclasses import replace

from ...coding.codebook import Source, read_codebook
from ...core.progress import Progress
from ..project import Project
from ..running import make_run
from ..setup import Setup
from . import choices
from .coded import CodedRun


def start_themes(setup: Setup, codebook: Source | None, coded: str | None) -> Project:
    """Bad input is refused here, before any long work. A blank column is one with no codes yet."""
    project = Project.start(replace(setup, themes=True))
    if codebook is not None:
        project = choices.use_codebook(project, read_codebook(codebook), "a file")
    if coded is not None:
        review = choices.coded_rows(setup.corpus, coded)
        if any(review.codes) or codebook is not None:
            return choices.use_coded_column(project, coded)
        if review.codes:  # every one was “-”, so the themes can only be those that are found
            return project.review(review)
    return project


def run_themes(project: Project, progress: Progress) -> Project:
    run = make_run(project.setup.requests["ensemble"], progress)
    project = project.with_run(run.with_space(progress))
    if project.coding.reviews:
        project = choices.with_codebook(project)
    if isinstance(result := project.finished(), CodedRun):
        result.learn(progress)
    return project
