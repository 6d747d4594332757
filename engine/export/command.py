"""The command and the settings that make a result again."""

import json
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from ..attentive.settings import GuideSettings, Recipe
from ..coding.cells import parse_coded_cells
from ..coding.codebook import codebook_frame, with_names
from ..core.catalog import own_vectors
from ..core.cleaning import KINDS, Cleaning
from ..core.errors import TextstrataError
from ..ensemble.settings import Settings
from ..project.findings import in_use
from ..project.result import Result
from .downloads import download_name

KEYWORDS_FILE, CODEBOOK_FILE, REPORT_FILE = "keywords.json", "codebook.csv", "report.html"
NO_FILE = re.compile(r"The data|[\d,]+ files")  # the names of a frame, and of several files

Options = list[tuple[str, Any]]
"""A flag and its value. None and False leave it out, and True gives it alone."""


def keywords_file(result: Result) -> str | None:
    """Return the contents of the file that the command names."""
    settings = result.run.config.settings
    if not (isinstance(settings, GuideSettings) and settings.seeds):
        return None
    listed = {seed.name: seed.keywords for seed in settings.seeds}
    return json.dumps(listed, ensure_ascii=False, indent=1)


def _coded_column(result: Result) -> str | None:
    """Return the column that holds all the person's reviews, if one does."""
    if not (result.coded and len((coding := result.coded.coding).reviews) == 1):
        return None
    for column in result.corpus.table.columns:
        with suppress(TextstrataError):
            if parse_coded_cells(result.corpus.table.column(column)) == coding.decided:
                return column
    return None


def _codebook_file(result: Result) -> str | None:
    """Return its contents, unless a coded column says as much."""
    if not result.coded:
        return None
    frame, used = codebook_frame(result.coded.coding.codebook), result.coded.coding.used
    if frame.equals(codebook_frame(with_names((), used))) and _coded_column(result):
        return None
    return frame.to_csv(index=False, lineterminator="\n")


def command(result: Result) -> str:
    """Return the POSIX command that writes the report from the user's file, uncorrected."""
    corpus, settings = result.corpus, result.run.config.settings
    file = f"./{corpus.table.name}" if corpus.table.name.startswith("-") else corpus.table.name
    file = "FILE" if NO_FILE.fullmatch(file) else file
    options: Options = [("text", column) for column in corpus.text_columns]
    options += [("label", corpus.label_column or "")]
    options += [("type", f"{column} = {kind}") for column, kind in corpus.types.items()]
    if isinstance(settings, GuideSettings):
        verb, usual = "guide", asdict(Recipe())
        options += [("keywords", KEYWORDS_FILE) if settings.seeds else ("k", settings.k)]
        options += [("vectors", settings.vectors)]
        changed = (f"{n}={v}" for n, v in asdict(settings.recipe).items() if v != usual[n])
        options += [("set", assignment) for assignment in changed]
    elif result.has_themes:
        verb, codebook = "themes", _codebook_file(result) and CODEBOOK_FILE
        options += [("k", settings.k), ("codebook", codebook), ("coded", _coded_column(result))]
    else:
        verb = "cluster"
        options += [("method", settings.method), ("k", settings.k), ("k-range", settings.k_range)]
        options += [("dimensions", settings.dimensions), ("tau", settings.tau)]
    encoder = settings.encoder
    vectors = own_vectors(encoder.model)
    options += [
        ("seed", settings.seed),
        ("embeddings", vectors.source) if vectors else ("model", encoder.model),
    ]
    options += (
        [] if vectors else _cleaning_options(result.run.config.cleaning, result.findings.texts)
    )
    options += [("max-tokens", encoder.max_tokens or (512 if encoder.max_windows == 1 else None))]
    options += [("whole", encoder.whole), ("exact", encoder.exact)]
    rows = *corpus.table.flags, *corpus.selection.flags(settings.seed)
    words = _words([*options, *_findings_options(result), ("report", REPORT_FILE)])
    return shlex.join(["textstrata", verb, file, *rows, *words])


def _cleaning_options(cleaning: Cleaning, has_texts: bool) -> Options:
    """Return the options of the cleaning. An ignored phrase is a piece of the texts."""
    kept: Options = [("keep", kind) for kind in KINDS if kind not in cleaning.kinds]
    ignored = (("ignore", phrase if has_texts else "PHRASE") for phrase in cleaning.ignored)
    return [*(kept if cleaning.kinds else [("no-clean", True)]), *ignored]


def _findings_options(result: Result) -> Options:
    """Name the guessed columns too, since another release may guess otherwise."""
    chosen = in_use(result.corpus, result.findings)
    options: Options = [("level", result.level + 1)] if result.level != result.tree.default else []
    if len(result.corpus.table.columns) > len(result.corpus.text_columns):
        options += [("score", chosen.score), ("by", chosen.by), ("date", chosen.date)]
    options += [("best", chosen.best), *(("not-score", cell) for cell in chosen.not_scores)]
    options += [("period", chosen.period), ("rank-by", chosen.rank_by or None)]
    switches = {"sentiment": chosen.sentiment, "mask": chosen.mask, "no-texts": not chosen.texts}
    return [*options, ("count-non-answers", chosen.non_answers), *switches.items()]


def _words(options: Options) -> list[str]:
    words = []
    for option, value in options:
        if value is True:
            words.append(f"--{option}")
        elif value is not None and value is not False:
            words += [f"--{option}", *map(str, value if isinstance(value, tuple) else [value])]
    return words


def needs_project(result: Result) -> bool:
    """Tell whether the person has done something that no option of a command can say."""
    chosen, settings = result.findings, result.run.config.settings
    if result.coded and result.coded.coding.reviews and not _coded_column(result):
        return True
    if result.has_themes and settings != Settings(
        k=settings.k, seed=settings.seed, encoder=settings.encoder
    ):
        return True
    if result.corpus.table.batch_column:
        return True
    return bool(result.actions or len(result.left_out) or chosen.groups or chosen.pinned)


def steps(result: Result, mask: Callable[[str], str] = str) -> list[tuple[str, str]]:
    """Say how to make the report again: a sentence, then what it introduces.

    `mask` hides private words in the keywords and the codebook.
    """
    is_named = not NO_FILE.fullmatch(result.corpus.table.name)
    source = "the file" if is_named else "the same data, given in place of FILE"
    source = "the first file alone" if result.corpus.table.batch_column else source
    commands = [(f"This command makes the report again from {source}:", command(result))]
    if needs_project(result):
        project = download_name(result, "project", ".strata", result.findings)
        commands = [
            (
                "The analyst's corrections and further choices are in the saved project. With "
                "that file, this command makes the report again:",
                shlex.join(["textstrata", "export", project, "--report", REPORT_FILE]),
            ),
            (f"This one leaves them out, and starts from {source}:", command(result)),
        ]
    files = {KEYWORDS_FILE: keywords_file(result), CODEBOOK_FILE: _codebook_file(result)}
    shown = files if result.findings.texts else {}  # a description may be a sentence of the texts
    return commands + [(f"It reads {name}:", mask(text)) for name, text in shown.items() if text]
