"""What cleaning gains and costs: python -m benchmarks.cleaning --help"""

import re
import time
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

import engine
from engine.core.catalog import DEFAULT_MODEL, MULTILINGUAL_MODEL, title
from engine.core.cleaning import Cleaning
from engine.core.metrics import nmi
from engine.core.units import Texts
from engine.embedding.layers import EncoderConfig, embed
from engine.ensemble.settings import Settings
from engine.pipeline.ensemble import run_ensemble
from engine.text.cleaning.cleaner import clean_corpus

from .common import corpus, hardware, table
from .quality import SEVEN
from .wrapping import KINDS, cluttered

app = typer.Typer()
HOSTILE = ["<div>", "<b a=1><p>x", "<!-- > ", "[a](", "**a", "From: a\n", "On 1 2025 wrote:"]
HOSTILE += ["a@b.", "http://", "Thanks,\n", "Aa\n", "Ã¤", "1 ", " ", "> a\n", "a", "\n", " \n"]


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def scored(texts: list[str], classes: tuple[str, ...], seed: int = 0) -> float:
    """NMI of the default method on the texts as they are given, with k known."""
    outcome = run_ensemble(Texts(texts), Settings(k=len(set(classes)), seed=seed))
    return nmi(classes, outcome.partition.labels)


@app.command()
def clutter(
    folder: Path,
    kinds: str = ",".join(KINDS),
    uncleaned: Annotated[bool, typer.Option(help="Also cluster with cleaning off.")] = True,
) -> None:
    """Add each kind to 80% of banking77. A name has clutter if banking77 lacks a word of it."""
    data = corpus(folder, "banking77")
    texts, classes = list(data.texts), data.labels or ()
    vocabulary, k = set(words(" ".join(texts))), len(set(classes))
    plain = engine.cluster(texts, k=k)
    base, read = nmi(classes, plain.labels), clean_corpus(texts, Cleaning()).read
    rows: list[list] = [["Clutter", "NMI", "Of the clean run", "Texts restored"]]
    rows[0] += ["Names with clutter", "NMI with --no-clean"]
    rows.append(["none", base, "", "", "", ""])
    for kind in kinds.split(","):
        wrapped = cluttered(texts, kind)
        result, after = engine.cluster(wrapped, k=k), clean_corpus(wrapped, Cleaning()).read
        score = nmi(classes, result.labels)
        same = np.mean([words(a) == words(b) for a, b in zip(after, read, strict=True)])
        soiled = [name for name in result.names if not vocabulary.issuperset(words(name))]
        raw = scored(wrapped, classes) if uncleaned else ""
        rows.append(
            [kind, score, f"{score / base:.1%}", f"{same:.1%}", "; ".join(soiled) or 0, raw]
        )
        print(rows[-1], flush=True)
    print(table(rows))


@app.command()
def costs(folder: Path, corpora: str = SEVEN, seeds: int = 1) -> None:
    """NMI of clean corpora with cleaning and without."""
    outcome = {}
    for name in corpora.split(","):
        data = corpus(folder, name)
        both = list(data.texts), list(clean_corpus(data.texts, Cleaning()).read)
        runs = [[scored(texts, data.labels or (), seed) for texts in both] for seed in range(seeds)]
        outcome[name] = np.mean(runs, axis=0).tolist()
        print(name, outcome[name], flush=True)
    outcome["Mean"] = np.mean(list(outcome.values()), axis=0).tolist()
    print(table([["", "As it is", "Cleaned"], *([name, *pair] for name, pair in outcome.items())]))


@app.command()
def languages(folder: Path, models: str = f"{DEFAULT_MODEL},{MULTILINGUAL_MODEL}") -> None:
    """How far the clusters of mixed-hotels follow topic, and how far language."""
    frame = pd.read_csv(folder / "mixed-hotels.csv.gz", keep_default_na=False)
    is_scored = (frame.labels != "") & ~frame.labels.str.contains("|", regex=False)  # one code
    topics, spoken = tuple(frame.labels[is_scored]), tuple(frame.language)
    rows: list[list] = [["Model", "k", "NMI with topic", "NMI with language", "Marked"]]
    for model in models.split(","):
        for k in (None, len(set(topics))):
            result = engine.cluster(list(frame.text), k=k, model=model)
            marked = [one for one in result.summary()["clusters"] if "language" in one]
            size = f"{len(result.names)}{'' if k else ', estimated'}"
            follows = nmi(topics, result.labels[is_scored]), nmi(spoken, result.labels)
            rows.append([title(model), size, *follows, len(marked)])
    print(table(rows))


def seconds(work: partial) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@app.command("time")
def timing(folder: Path, corpora: str = "banking77,nhs-fft,it-tickets,agnews-4000") -> None:
    """Beside the time to embed, and on hostile texts. Give it an empty TEXTSTRATA_CACHE."""
    warm = cluttered(["Libraries and the model load once."] * 50, "mixed")
    embed(clean_corpus(warm, Cleaning()).texts, EncoderConfig())
    rows: list[list] = [["", "Cleaning, s", "Embedding, s", "Share"]]
    for name in filter(None, corpora.split(",")):
        texts = corpus(folder, name, label="").texts
        cleaning = seconds(partial(clean_corpus, texts, Cleaning()))
        embedding = seconds(partial(embed, texts, EncoderConfig()))
        rows.append([name, cleaning, embedding, f"{cleaning / embedding:.1%}"])
    print(f"{hardware()}\n\n{table(rows)}")
    rows = [["Repeated to", "50,000 characters, s", "400,000, s"]]
    for bit in HOSTILE:
        both = ([f"<p>x</p>{bit * (n // len(bit))}x"] for n in (50_000, 400_000))
        rows.append([repr(bit), *(seconds(partial(clean_corpus, one, Cleaning())) for one in both)])
    print(table(rows))


if __name__ == "__main__":
    app()
