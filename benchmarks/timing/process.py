"""`textstrata cluster` against BERTopic, from the start of the process to its end."""

import re
from collections import defaultdict
from pathlib import Path

from benchmarks.common import corpus

from . import peers
from .measure import Plan, Row, Run, middle, time_cluster, timed

NEW, VECTORS, SEED = "new corpus", "embeddings kept", "another seed"
CASES = (
    ("`textstrata cluster` on a new corpus, k unknown", NEW),
    ("The same with embeddings alone kept, on both sides", VECTORS),
    ("The same again with another seed", SEED),
)


def rows(plan: Plan) -> list[Row]:
    texts = corpus(plan.folder, "agnews-4000", plan.process).texts
    file = plan.write(texts)
    # Untimed, so that neither side pays for a download, its bytecode or a cold disk.
    load = f"import bertopic, sentence_transformers as s; s.SentenceTransformer({plan.model!r})"
    timed(plan, "-c", load)
    time_cluster(plan, plan.write(texts[:40]), plan.new_folder())
    ours: dict[str, list[Run]] = defaultdict(list)
    theirs: dict[str, list[Run]] = defaultdict(list)

    def bertopic(kept: Path) -> Run:
        files = file, kept / "vectors.npy", kept / "topics.csv"
        return timed(plan, "-P", peers.__file__, plan.model, *files)

    for _ in range(plan.long_repeats):
        ours[NEW].append(time_cluster(plan, file, kept := plan.new_folder()))
        theirs[NEW].append(bertopic(kept))
    for seed in range(1, plan.repeats + 1):
        ours[VECTORS].append(time_cluster(plan, file, kept))
        ours[SEED].append(time_cluster(plan, file, kept, seed))
        theirs[VECTORS].append(bertopic(kept))
    theirs[SEED] = theirs[VECTORS]  # it keeps nothing else
    measured = []
    for what, case in CASES:
        a, b = middle(ours[case]), middle(theirs[case])
        measured.append(
            Row(
                f"{what}, against BERTopic ({len(texts):,} of agnews-4000)",
                f"{b.seconds / a.seconds:.1f}× ({a.seconds:.1f} s against {b.seconds:.1f} s)",
                {f"textstrata, {case}": a, f"BERTopic, {case}": b},
            )
        )
    first = middle(ours[NEW])
    if told := re.search(r"will take (.*) on this machine", first.messages):
        took = f"{told[1]}; it took {first.stages['Reading the texts']:.0f} s"
        measured.append(Row("The wait for the model, as announced on a first run", took))
    return measured
