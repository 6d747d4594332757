"""Save and open .strata projects."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

import pandas as pd

from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..core.texts import Texts
from ..corpus.corpus import Corpus
from ..corpus.table import Table
from ..runtime import codec
from ..runtime.files import atomic
from . import archive
from .edits import apply
from .result import Result

if TYPE_CHECKING:
    from .layout import Manifest

FORMAT, VERSION = "textstrata project", 1
MANIFEST, CELLS, TEXTS = "project.json", "cells.json", "texts.json"
MAX_UNPACKED_BYTES = 4_000_000_000


def open_project(path: str | Path) -> Result:
    """The result that a .strata file holds, with its corrections. No model is loaded."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            return read_project(path.name, file)[0]
    except OSError as error:
        raise TextstrataError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def save_project(results: Sequence[Result], path: Path, progress: Progress = silent) -> None:
    """Write the file whole, or leave what was there."""
    data = project_bytes(results, progress)
    with atomic(path) as file:
        file.write(data)


def project_bytes(results: Sequence[Result], progress: Progress = silent) -> bytes:
    """A project of one corpus, with the result of one method or of both."""
    from .layout import EnsembleRun, GuidedRun, Manifest, StoredCorpus, StoredResult

    stored = []
    for result in results:
        if not (result.ensemble or result.guided):
            raise TextstrataError("Assigned rows are no project of their own. Export them instead.")
        space = result.with_space(progress).space
        assert space is not None
        guided = GuidedRun(*result.guided) if result.guided else None
        ensemble = EnsembleRun(*result.ensemble) if result.ensemble and not guided else None
        rest = result.warnings, result.edits, result.points
        stored.append(StoredResult(space, result.details, ensemble, guided, *rest))
    corpus, table = results[0].corpus, results[0].corpus.table
    about = StoredCorpus(
        name=table.name,
        columns=tuple(table.columns),
        text_columns=corpus.text_columns,
        label_column=corpus.label_column,
        rows=corpus.rows,
        left_out=results[0].left_out,
        notes=table.notes,
        warnings=table.warnings,
        flags=table.flags,
        questions=table.questions,
    )
    data, arrays = codec.encode(Manifest(about, tuple(stored)))
    documents = {
        MANIFEST: {"format": FORMAT, "version": VERSION, **data},
        CELLS: [table.column(name) for name in table.columns],
        TEXTS: corpus.texts,
    }
    archive.write(file := io.BytesIO(), documents, arrays)
    return file.getvalue()


def read_project(name: str, file: IO[bytes], budget: int = MAX_UNPACKED_BYTES) -> list[Result]:
    """The results of a project, the one that was in view first. `budget` is bytes of memory."""
    from .checks import Damaged, check
    from .layout import Manifest

    again = "Get another copy, or cluster the original file again."
    stranger = f"{name} is not a textstrata project, or only part of one. Choose a .strata file."
    try:
        zipped = archive.Archive(file, budget)
    except Exception as error:
        raise TextstrataError(stranger) from error
    try:
        data = zipped.json(MANIFEST) if MANIFEST in zipped else None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise _Refusal(stranger)
        if type(version := data["version"]) is int and version > VERSION:
            raise _Refusal(
                f"{name} was saved by a newer textstrata: its format is version {version}, and "
                f"this one reads up to {VERSION}. Upgrade textstrata to open it."
            )
        if version != VERSION:
            raise Damaged("its format has no known version")
        manifest = codec.decode(data, Manifest, zipped.array)
        cells, texts = zipped.json(CELLS), zipped.json(TEXTS)
        check(manifest, cells, texts)
        return _results(manifest, cells, texts)
    except _Refusal:
        raise
    except Exception as error:  # zip, JSON and arrays can each be damaged in many ways
        if _ran_over(error):
            raise TextstrataError(
                f"{name} is too large: it would unpack to more than {budget / 1e6:,.0f} MB. "
                "Cluster a sample of the rows, or a file with fewer columns."
            ) from error
        cause = error if isinstance(error, Damaged) else "part of it cannot be read"
        raise TextstrataError(f"{name} is damaged: {cause}. {again}") from error


class _Refusal(TextstrataError):
    """Its message is final."""


def _ran_over(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup):  # the codec gathers the faults of all fields
        return any(map(_ran_over, error.exceptions))
    return isinstance(error, archive.TooLarge | MemoryError)


def _results(manifest: "Manifest", cells: list[list[str]], texts: list[str]) -> list[Result]:
    about = manifest.corpus
    frame = pd.DataFrame(dict(zip(about.columns, cells, strict=True)), dtype=str)
    table = Table(
        about.name, frame, about.notes, about.warnings, questions=about.questions, flags=about.flags
    )
    corpus = Corpus(table, about.text_columns, about.label_column, about.rows, Texts(texts))
    results = []
    for stored in manifest.results:
        ensemble, guided = stored.ensemble, stored.guided
        run = ensemble or guided
        assert run
        result = Result(
            corpus=corpus,
            clustering=apply(run.found.clustering, stored.edits),
            details=stored.details,
            warnings=stored.warnings,
            ensemble=(ensemble.settings, ensemble.found) if ensemble else None,
            guided=(guided.settings, guided.found) if guided else None,
            edits=stored.edits,
            left_out=about.left_out,
            space=stored.space,
            points=stored.map,
        )
        results.append(result)
    return results
