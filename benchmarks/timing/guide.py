"""`textstrata guide` against `textstrata cluster`, each on a corpus that is new to it."""

import json
from pathlib import Path

from benchmarks.common import corpus

from .measure import Plan, Row, Run, middle, time_cluster, timed

KEYWORDS = {
    "World": ["war", "government", "election"],
    "Sports": ["game", "team", "coach"],
    "Business": ["company", "market", "profit"],
    "Science": ["software", "internet", "research"],
}


def rows(plan: Plan) -> list[Row]:
    texts = corpus(plan.folder, "agnews-4000", plan.process).texts
    (keywords := plan.new_folder() / "keywords.json").write_text(json.dumps(KEYWORDS))
    file, few = plan.write(texts), plan.write(texts[:40])

    def guide(file: Path, cache: Path) -> Run:
        options = "--keywords", keywords, "--model", plan.model, "--json"
        out = plan.new_folder() / "o.csv"
        command = "-m", "engine", "guide", file, *options, "--out", out
        return timed(plan, *command, cache_folder=cache)

    def used_cache() -> Path:
        """One in which the backend has had its check."""
        time_cluster(plan, few, cache := plan.new_folder())
        return cache

    guide(few, plan.new_folder())  # untimed, for the bytecode and a cold disk
    repeats = range(plan.long_repeats)
    guided = middle([guide(file, used_cache()) for _ in repeats])
    plain = middle([time_cluster(plan, file, used_cache()) for _ in repeats])
    return [
        Row(
            f"`textstrata guide` against `cluster`, new corpus ({len(texts):,} of agnews-4000)",
            f"{guided.seconds / plain.seconds:.1f} times as long "
            f"({guided.seconds:.1f} s against {plain.seconds:.1f} s)",
            {"guide": guided, "cluster": plain},
        )
    ]
