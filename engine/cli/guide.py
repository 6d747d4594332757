"""`textstrata guide`"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from .. import api
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..export.explanations import frame_with_fit, write_explanations
from ..export.tables import write_frame
from ..settings import PRESETS, Preset, Update
from . import options
from .file_options import FileOptions
from .options import CleaningOptions, ModelOptions
from .output import progress_bar
from .output_options import OutputOptions


def guide(
    source: FileOptions,
    model_options: ModelOptions,
    cleaning: CleaningOptions,
    output: OutputOptions,
    keywords: Annotated[
        Path | None, Option(metavar="FILE", help="JSON: each cluster's name and its keywords.")
    ] = None,
    k: options.K = None,
    vectors: Annotated[
        Path | None, Option(metavar="GLOVE_FILE", help="Word vectors, in place of the model's.")
    ] = None,
    explain: Annotated[
        Path | None,
        Option(metavar="FILE.jsonl", help="Write the attention on each sentence and word."),
    ] = None,
    fit: Annotated[
        bool, Option("--fit", help="Add fits_seed to --out: false for a text that fits no seed.")
    ] = False,
    preset: Annotated[Preset, Option(help="literal is the paper as written.")] = "stable",
    update: Annotated[Update | None, Option(help="What moves the centroids.")] = None,
    change: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Change one setting, such as epochs=8."),
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """Cluster the texts into the groups that keywords describe."""
    if model_options.scheduler is not None:
        raise TextstrataError("guide reads the words on this machine. Leave out --scheduler.")
    if fit and keywords is None:
        raise TextstrataError("Only keywords make seeds that a text can fit.", "keywords")
    output.check([*source.files, keywords, vectors], explain)
    recipe = replace(PRESETS[preset], update=update or PRESETS[preset].update).changed(change or ())
    corpus = source.corpus(seed)
    output.check_corpus(corpus)
    with progress_bar() as progress:
        project = api.guide(
            corpus,
            keywords,
            k=k,
            vectors=vectors,
            seed=seed,
            recipe=recipe,
            progress=progress,
            **model_options.keywords | cleaning.keywords,
        ).project
    result = project.finished()

    def rows(path: Path, progress: Progress) -> None:
        write_frame(frame_with_fit(result), path, output.exact_cells)

    more = (output.out if fit else None, rows), (explain, partial(write_explanations, result))
    replace(output, out=None if fit else output.out).finish_project(project, *more)
