"""The command and the settings that make a result again."""

import json
import shlex
from dataclasses import asdict
from typing import Any

from ..corpus.corpus import make_corpus
from ..project.result import Result

KEYWORDS_FILE = "keywords.json"


def settings_of(result: Result) -> dict[str, Any]:
    """Every setting of the run that has a value, in one flat table."""
    run = result.guided or result.ensemble
    flat: dict[str, Any] = {}
    for name, value in asdict(run[0]).items() if run else ():
        flat |= value if isinstance(value, dict) else {name: value}
    return {name: value for name, value in flat.items() if value is not None and name != "seeds"}


def keywords_file(result: Result) -> str | None:
    """The contents of the file that the command names."""
    seeds = result.guided[0].seeds if result.guided else ()
    listed = {seed.name: seed.keywords for seed in seeds}
    return json.dumps(listed, ensure_ascii=False, indent=1) if seeds else None


def command(result: Result) -> str:
    """For a POSIX shell. It gives the clusters before any correction."""
    corpus, encoder = result.corpus, result.encoder
    name = corpus.table.name
    words = [
        "textstrata",
        "guide" if result.guided else "cluster",
        "./" * name.startswith("-") + name,
    ]
    words += corpus.table.flags
    for column in corpus.text_columns:
        words += ["--text", column]
    options: dict[str, Any] = {"label": corpus.label_column or "", "sample": sample_size(result)}
    if result.guided:
        guide = result.guided[0]
        options |= {"keywords": KEYWORDS_FILE} if guide.seeds else {"k": guide.k}
        options |= {"vectors": guide.vectors, "seed": guide.seed}
    elif result.ensemble:
        settings = result.ensemble[0]
        options |= {"method": settings.method, "k": settings.k, "k-range": settings.k_range}
        options |= {"dimensions": settings.dimensions, "tau": settings.tau, "seed": settings.seed}
    options |= {"model": encoder.model, "max-tokens": encoder.max_tokens}
    for option, value in options.items():
        if value is not None:
            words += [f"--{option}", *map(str, value if isinstance(value, tuple) else [value])]
    if result.guided:
        usual = asdict(type(recipe := result.guided[0].recipe)())
        for setting, value in asdict(recipe).items():
            words += ["--set", f"{setting}={value}"] * (value != usual[setting])
    return shlex.join(words + ["--whole"] * encoder.whole + ["--exact"] * encoder.exact)


def sample_size(result: Result) -> int | None:
    """How many rows were drawn, if not all with text were used."""
    corpus, used = result.corpus, len(result.corpus) + len(result.left_out)
    if used == len(corpus.table):
        return None
    return used if used < len(make_corpus(corpus.table, corpus.text_columns)) else None


def caveats(result: Result) -> list[str]:
    """Where the command falls short of this result."""
    found = []
    if len(result.left_out):
        found.append(
            f"{len(result.left_out):,} rows were set aside before this run. Remove them from the "
            "file first: an export marks them with cluster -1."
        )
    if sample_size(result):
        found.append("The command draws its sample by --seed, and the app always by seed 0.")
    if result.edits:
        found.append(
            "The command gives the clusters before the corrections. A project keeps those."
        )
    return found
