"""The attention on each document of a guided run, as `--explain` writes it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..project.grouping import EditedRun, Grouping
from ..project.pipeline.attentive import explain_all
from ..project.runs import GuidedRun
from ..runtime.files import atomic


def explanations(result: Grouping, progress: Progress = silent) -> Iterator[dict[str, Any]]:
    """For each document, the attention of the cluster that the model gave it."""
    if not (isinstance(result, EditedRun) and isinstance(run := result.run, GuidedRun)):
        raise TextstrataError("Only a result of `guide` has attention. Run `guide` first.")
    texts, found = run.units.texts, run.tree.levels[run.tree.default]
    for i, read in enumerate(explain_all(run.guided.model, run.settings, texts, progress)):
        j = int(found.labels[i])
        yield {
            "row": int(result.rows[i]),
            "cluster_name": found.names[j],
            "truncated": read.cut,
            "sentences": read.weights(texts[i], j),
        }


def write_explanations(result: Grouping, path: Path, progress: Progress = silent) -> None:
    """A line of JSON for each document."""
    with atomic(path) as file:
        for line in explanations(result, progress):
            file.write(json.dumps(line).encode() + b"\n")
