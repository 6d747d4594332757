"""What a guided run says of each document beyond its cluster: its attention, and its fit."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..core.wording import free_name
from ..pipeline.attentive import explain_all
from ..project.result import Result
from ..runtime.files import atomic
from .tables import result_frame


def explanations(result: Result, progress: Progress = silent) -> Iterator[dict[str, Any]]:
    """Yield, for each document, the attention of the cluster that the model gave it."""
    if result.source or (run := result.run).kind != "guided":
        raise TextstrataError("Only a result of `guide` has attention. Run `guide` first.")
    texts, clustering = run.units.texts, run.tree.levels[run.tree.default]
    for i, read in enumerate(explain_all(run.guided.model, run.guide, texts, progress)):
        j = int(clustering.labels[i])
        yield {
            "row": int(result.rows[i]),
            "cluster_name": clustering.names[j],
            "fits_seed": read.fits_seed,
            "truncated": read.cut,
            "sentences": read.weights(texts[i], j),
        }


def fits_seed(result: Result) -> np.ndarray | None:
    """Tell whether each document fits any seed. Return None unless keywords made the run."""
    return None if result.source else result.run.fits_seed


def frame_with_fit(result: Result) -> pd.DataFrame:
    """Return the exported rows, and then fits_seed where that is known."""
    frame = result_frame(result)
    if (fits := fits_seed(result)) is not None:
        column = pd.Series(fits, index=result.rows, dtype="boolean")
        frame[free_name("fits_seed", list(frame.columns))] = column
    return frame


def write_explanations(result: Result, path: Path, progress: Progress = silent) -> None:
    """Write a line of JSON for each document."""
    with atomic(path) as file:
        for line in explanations(result, progress):
            file.write(json.dumps(line).encode() + b"\n")
