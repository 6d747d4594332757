"""The command and the settings that make a result again."""

import json
import shlex
from dataclasses import asdict
from typing import Any

from ..attentive.settings import GuideSettings, Recipe
from ..project.choices import sample_size
from ..project.grouping import EditedRun

KEYWORDS_FILE = "keywords.json"


def settings_of(result: EditedRun) -> dict[str, Any]:
    """Every setting of the run that has a value, in one flat table."""
    flat: dict[str, Any] = {}
    for name, value in asdict(result.run.request.settings).items():
        flat |= value if isinstance(value, dict) else {name: value}
    return {name: value for name, value in flat.items() if value is not None and name != "seeds"}


def keywords_file(result: EditedRun) -> str | None:
    """The contents of the file that the command names."""
    settings = result.run.request.settings
    if not (isinstance(settings, GuideSettings) and settings.seeds):
        return None
    listed = {seed.name: seed.keywords for seed in settings.seeds}
    return json.dumps(listed, ensure_ascii=False, indent=1)


def command(result: EditedRun) -> str:
    """For a POSIX shell. It gives the clusters before any correction."""
    corpus, settings = result.corpus, result.run.request.settings
    file = f"./{corpus.table.name}" if corpus.table.name.startswith("-") else corpus.table.name
    options: list[tuple[str, Any]] = [("text", column) for column in corpus.text_columns]
    options += [("label", corpus.label_column or "")]
    options += [("sample", sample_size(corpus, result.left_out))]
    if isinstance(settings, GuideSettings):
        verb, usual = "guide", asdict(Recipe())
        options += [("keywords", KEYWORDS_FILE) if settings.seeds else ("k", settings.k)]
        options += [("vectors", settings.vectors)]
        changed = (f"{n}={v}" for n, v in asdict(settings.recipe).items() if v != usual[n])
        options += [("set", assignment) for assignment in changed]
    else:
        verb = "cluster"
        options += [("method", settings.method), ("k", settings.k), ("k-range", settings.k_range)]
        options += [("dimensions", settings.dimensions), ("tau", settings.tau)]
    encoder = settings.encoder
    options += [("seed", settings.seed), ("model", encoder.model)]
    options += [("max-tokens", encoder.max_tokens)]
    options += [(flag, ()) for flag in ("whole", "exact") if getattr(encoder, flag)]

    words = ["textstrata", verb, file, *corpus.table.flags]
    for option, value in options:
        if value is not None:
            words += [f"--{option}", *map(str, value if isinstance(value, tuple) else [value])]
    return shlex.join(words)


def caveats(result: EditedRun) -> list[str]:
    """Where the command falls short of this result."""
    found = []
    if len(result.left_out):
        found.append(
            f"{len(result.left_out):,} rows were set aside before this run. Remove them from the "
            "file first: an export marks them with cluster -1."
        )
    if sample_size(result.corpus, result.left_out):
        found.append("The command draws its sample by --seed, and the app always by seed 0.")
    if result.edits:
        found.append(
            "The command gives the clusters before the corrections. A project keeps those."
        )
    return found
