"""`textstrata cluster` against BERTopic, from the start of the process to its end."""

import re
from collections import defaultdict

from benchmarks.common import corpus

from . import peers
from .measure import Plan, Row, Run, middle, time_cluster, timed

CASES = (
    ("`textstrata cluster` on a new corpus, k unknown", "new corpus"),
    ("The same with embeddings kept on both sides", "embeddings kept"),
)


def rows(plan: Plan) -> list[Row]:
    texts = corpus(plan.folder, "agnews-4000", plan.process).texts
    file = plan.write(texts)
    # Untimed, so that neither side pays for a download, its bytecode or a cold disk.
    timed(
        "-c", f"import bertopic, sentence_transformers as s; s.SentenceTransformer({plan.model!r})"
    )
    time_cluster(plan, plan.write(texts[:40]), plan.new_folder())
    ours: dict[str, list[Run]] = defaultdict(list)
    theirs: dict[str, list[Run]] = defaultdict(list)
    for (_, case), repeats in zip(CASES, (plan.long_repeats, plan.repeats), strict=True):
        for _ in range(repeats):
            if case == "new corpus":
                kept = plan.new_folder()
            ours[case].append(time_cluster(plan, file, kept))
            files = file, kept / "vectors.npy", kept / "topics.csv"
            theirs[case].append(timed("-P", peers.__file__, plan.model, *files))
    found = []
    for what, case in CASES:
        a, b = middle(ours[case]), middle(theirs[case])
        found.append(
            Row(
                f"{what}, against BERTopic ({len(texts):,} of agnews-4000)",
                f"{b.seconds / a.seconds:.1f}× ({a.seconds:.1f} s against {b.seconds:.1f} s)",
                {f"textstrata, {case}": a, f"BERTopic, {case}": b},
            )
        )
    first = middle(ours["new corpus"])
    if told := re.search(r"will take (.*) on this machine", first.messages):
        took = f"{told[1]}; it took {first.stages['Reading the texts']:.0f} s"
        found.append(Row("The wait for the model, as announced on a first run", took))
    return found
