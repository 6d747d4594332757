"""What size costs the ensemble: python -m benchmarks.scale FOLDER"""

import time
import tracemalloc
from pathlib import Path
from unittest.mock import patch

import numpy as np
import typer

from engine.core.catalog import DEFAULT_MODEL
from engine.core.metrics import nmi
from engine.embedding import space
from engine.embedding.layers import EncoderConfig
from engine.ensemble import paper
from engine.ensemble.association import CoAssociation, null_mean
from engine.ensemble.louvain import louvain
from engine.ensemble.settings import Settings
from engine.pipeline.ensemble import run_ensemble
from engine.pipeline.paper import paper_members
from engine.runtime import memo

from .common import corpus, hardware, table


def main(folder: Path, name: str = "dbpedia-12000", model: str = DEFAULT_MODEL) -> None:
    """Print the cost of Louvain on 12 partitions, and of fitting on a sample."""
    data, encoder = corpus(folder, name), EncoderConfig(model)
    k, classes = len(data.class_sizes), data.labels or ()
    members = [
        member.labels
        for seed in (0, 1)
        for member in paper_members(
            data.texts, Settings("paper", k, seed=seed, encoder=encoder), True
        )[0]
    ]
    partitions = np.stack(members[:12])
    H = CoAssociation(partitions).thresholded(null_mean(partitions))
    start = time.process_time()
    louvain(H, 0)
    seconds = time.process_time() - start
    tracemalloc.start()
    louvain(H, 0)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"{hardware()}\nConsensus of {len(partitions)} partitions of {len(data):,} documents "
        f"({np.unique(partitions, axis=1).shape[1]:,} signatures): {seconds:.1f} s of processor "
        f"time, {megabytes:.0f} MB allocated at the peak\n"
    )

    rows: list[list] = [["Fitted on", "refined, NMI", "paper, NMI"]]
    for fitted in (len(data), space.MAX_FITTED, len(data) // 5):
        # The limits are not part of a result's key, so these runs get keys of their own.
        with (
            patch.object(space, "MAX_FITTED", fitted),
            patch.object(paper, "MAX_FITTED", fitted),
            patch.object(memo, "code_version", return_value=f"{memo.code_version()} {fitted}"),
        ):
            ours = run_ensemble(data.texts, Settings("refined", k, encoder=encoder))
            theirs = run_ensemble(data.texts, Settings("paper", k, encoder=encoder))
        rows.append([f"{fitted:,}", *(nmi(classes, c.partition.labels) for c in (ours, theirs))])
    print(table(rows))


if __name__ == "__main__":
    typer.run(main)
