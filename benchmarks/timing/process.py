"""`textstrata cluster` against BERTopic, from the start of the process to its end."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.common import corpus

from . import peers
from .measure import ROOT, Plan, Row, Run, middle, time_cluster, timed

NEW, KEPT = "new corpus", "embeddings kept"


def rows(plan: Plan) -> list[Row]:
    texts = corpus(plan.folder, "agnews-4000", plan.process).texts
    file = plan.write(texts)
    time_cluster(plan, plan.write(texts[:40]), plan.new_folder())  # untimed, as BERTopic's import
    folders = [plan.new_folder() for _ in range(plan.long_repeats)]
    ours = {
        NEW: middle([time_cluster(plan, file, folder) for folder in folders]),
        KEPT: middle([time_cluster(plan, file, folders[0]) for _ in range(plan.repeats)]),
    }
    measured = [
        Row(
            f"`textstrata cluster`, {case}, against BERTopic ({len(texts):,} of agnews-4000)",
            f"{run.seconds / ours[case].seconds:.1f}× "
            f"({ours[case].seconds:.1f} s against {run.seconds:.1f} s)",
            {f"textstrata, {case}": ours[case], f"BERTopic, {case}": run},
        )
        for case, run in _bertopic(replace(plan, checkout=ROOT)).items()
    ]
    if told := re.search(r"will take (.*) on this machine", ours[NEW].messages):
        took = f"{told[1]}; it took {ours[NEW].stages['Reading the texts']:.0f} s"
        measured.append(Row("The wait for the model, as announced on a first run", took))
    return measured


@cache
def _bertopic(plan: Plan) -> dict[str, Run]:
    """Time it once for all checkouts."""
    file = plan.write(corpus(plan.folder, "agnews-4000", plan.process).texts)
    # Untimed, so that it pays for no download, bytecode or cold disk.
    load = f"import bertopic, sentence_transformers as s; s.SentenceTransformer({plan.model!r})"
    timed(plan, "-c", load)

    def run(kept: Path) -> Run:
        files = file, kept / "vectors.npy", kept / "topics.csv"
        return timed(plan, "-P", peers.__file__, plan.model, *files)

    folders = [plan.new_folder() for _ in range(plan.long_repeats)]
    return {
        NEW: middle([run(folder) for folder in folders]),
        KEPT: middle([run(folders[0]) for _ in range(plan.repeats)]),
    }
