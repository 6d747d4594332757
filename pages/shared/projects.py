"""Turn the workspace to a saved project."""

import io

from engine import TextstrataError
from engine.project.store import MAX_UNPACKED_BYTES, read_project
from engine.runtime import limits

from .edits import turn_to
from .workspace import workspace

UNPACKED_PER_BYTE = 20  # on a shared server, of the largest upload


def open_upload(name: str, data: bytes) -> None:
    """A project that is refused leaves the workspace as it was."""
    most = limits.max_upload_bytes()
    budget = min(MAX_UNPACKED_BYTES, UNPACKED_PER_BYTE * most) if most else MAX_UNPACKED_BYTES
    results = read_project(name, io.BytesIO(data), budget)
    for result in results:
        limits.check_size(len(result.corpus) + len(result.left_out))
        limits.check_model(result.encoder.model)
        if limits.is_shared() and result.guided and result.guided[0].vectors:
            raise TextstrataError(
                f"{name} was made with a file of word vectors, and this shared server reads no "
                "files of its own for visitors. Open the project on your own machine."
            )
    turn_to(results)
    space, corpus = workspace(), results[0].corpus
    space.upload = corpus.table  # so that the Corpus page offers its rows for another run
    space.choices.pop("upload", None)
    space.choices["source"] = "upload"
    space.choices[f"text {corpus.table.digest}"] = list(corpus.text_columns)
    space.choices[f"label {corpus.table.digest}"] = corpus.label_column
