"""First clusters from a random sample, to read and correct while a long run goes on.

A preview is an ordinary run on fewer rows. It joins the project only when it is corrected, and the
full run then inherits those corrections as it does any earlier run's.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..core.arrays import sample_rows
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..embedding.estimate import estimate_seconds
from ..pipeline.run import Run
from ..pipeline.running import make_run, run_units
from ..pipeline.units import cleaned
from .edits import Edit
from .project import Project
from .result import Result
from .setup import Setup
from .steps import Choice

LONG_SECONDS = 4  # a run that embeds for less than this needs no preview
LARGE = 10_000  # nor one of fewer documents, if they are embedded already
SECONDS = 2  # of embedding for the preview; the full run reuses those vectors
MIN_SIZE, MAX_SIZE = 60, 1000  # documents: enough to show groups, and clustered in a second
MAX_SHARE = 1 / 3  # a larger preview would hardly come sooner than the result
PER_CLUSTER = 8  # documents, the fewest that can be named


def preview_then_run(setup: Setup, progress: Progress) -> Iterator[Run]:
    """Yield the ensemble's run, and before it a preview if that run will take long."""
    with suppress(TextstrataError):  # if it is not the sample's fault, the full run reports it
        if size := preview_size(setup, progress):
            yield make_run(_sampled(setup, size).configs["ensemble"], progress).with_space(progress)
    yield make_run(setup.configs["ensemble"], progress)


def preview_size(setup: Setup, progress: Progress) -> int | None:
    """Say how many documents this machine clusters at once, or None if it needs no preview."""
    if setup.coding:  # the result will show the codebook's themes, and not the clusters
        return None
    config = setup.configs["ensemble"]
    is_large = config.texts.n_distinct > LARGE
    # The cache knows the texts as they are read, but a preview does not wait for their cleaning.
    is_at_hand = not is_large and cleaned.peek(config.texts, config.cleaning)
    texts = run_units(config, progress).texts if is_at_hand else config.texts
    seconds = estimate_seconds(texts, setup.ensemble.encoder_in_use)
    if seconds is not None and seconds < LONG_SECONDS and not is_large:
        return None
    size = MIN_SIZE if seconds is None else len(config.texts) * SECONDS / max(seconds, 1)
    size = int(np.clip(size, MIN_SIZE, MAX_SIZE))
    return size if size <= MAX_SHARE * config.texts.n_distinct else None


def is_preview(project: Project, run: Run) -> bool:
    """Tell whether a run is that of the ensemble in view, on a sample of its rows."""
    size = len(run.config.texts)
    is_smaller = size < len(project.setup.corpus)
    return is_smaller and _sampled(project.setup, size).configs["ensemble"].key == run.key


def preview_result(project: Project, run: Run | None = None) -> Result | None:
    """Return the preview that the person has corrected, or else this one if it is a preview."""
    previews = (result for _, result in project.earlier if is_preview(project, result.run))
    if corrected := next(previews, None):
        return corrected
    return preview_result(_keeping(project, run)) if run and is_preview(project, run) else None


def correct_preview(project: Project, preview: Result, edit: Edit) -> Project:
    """Correct a preview. If the full run has just arrived, it inherits this too."""
    project = _keeping(project, preview.run).correct(preview, edit)
    full = project.clusters("ensemble")
    return project.with_run(full.run) if full else project


def _keeping(project: Project, run: Run) -> Project:
    """Record the preview as an earlier run, by turning to its rows and back."""
    if any(result.run.key == run.key for _, result in project.earlier):
        return project
    detour = Choice("", _sampled(project.setup, len(run.config.texts))), Choice("", project.setup)
    return replace(project, steps=project.steps + detour, runs=project.runs | {run.key: run})


def _sampled(setup: Setup, size: int) -> Setup:
    """Return the setup of so many random rows, with no more clusters than they can show."""
    settings, corpus = setup.ensemble, setup.corpus
    selection = replace(corpus.selection, sample=size, seed=settings.seed)
    sample = replace(corpus.at(sample_rows(len(corpus), size, settings.seed)), selection=selection)
    k = settings.k and max(1, min(settings.k, size // PER_CLUSTER))
    small = replace(settings, method="refined", k=k, k_range=None, dimensions=None, tau=None)
    return replace(setup, corpus=sample, ensemble=small)
