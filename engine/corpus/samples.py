"""The corpora on offer without an upload: our samples, the server's files, and public data sets."""

import json
import os
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import pandas as pd

from ..core.errors import TextstrataError
from .corpus import Corpus, make_corpus
from .read import SUFFIXES, read_table
from .table import Table

FOLDER = Path(__file__).parents[2] / "sample_data"
PREFIX = "hub:"
ZHANG = "Zhang, Zhao and LeCun 2015"


@dataclass(frozen=True)
class Sample:
    """A model-written corpus, for demonstration."""

    name: str
    title: str
    text: str
    label: str | None
    k: int

    @property
    def keywords(self) -> Path:
        return FOLDER / f"{self.name}.keywords.json"

    @lru_cache(maxsize=8)  # noqa: B019  (the samples live as long as the process)
    def corpus(self) -> Corpus:
        return make_corpus(read_table(FOLDER / f"{self.name}.csv"), self.text, self.label)


SAMPLES = {
    sample.name: sample
    for sample in (
        Sample("news", "News articles, in six known topics", "text", "topic", k=6),
        Sample("comments", "Customer comments, with ratings and dates", "comment", None, k=7),
    )
}


def local_files() -> dict[str, Path]:
    """List the readable files and the subfolders of the folder that TEXTSTRATA_CORPORA names."""
    folder = os.environ.get("TEXTSTRATA_CORPORA")
    paths = sorted(Path(folder).expanduser().glob("[!.]*")) if folder else []
    return {p.name: p for p in paths if p.is_dir() or (p.is_file() and _is_data(p))}


def _is_data(path: Path) -> bool:
    return path.suffix[1:].lower() in SUFFIXES and path.suffix.lower() != ".md"


@dataclass(frozen=True)
class Public:
    """Where a corpus is, whose it is, and how it is used."""

    name: str
    title: str
    repository: str
    files: tuple[str, ...]
    text: tuple[str, ...]
    label: str
    k: int
    credit: str
    terms: str
    sample: int | None = 2000
    """The rows drawn when no sample size is given."""

    @property
    def notice(self) -> str:
        return f"{self.title}: {self.credit}. {self.terms}. From {self.repository} on Hugging Face."

    def is_fetched(self) -> bool:
        """Tell whether it is on this machine, without using the network."""
        return all(self._cached(file) for file in self.files)

    @lru_cache(maxsize=2)  # noqa: B019  (the corpora live as long as the process)
    def table(self) -> Table:
        """Return its texts and named classes. The files are downloaded once."""
        wanted = [*self.text, self.label]
        frames = []
        for path in map(self._fetch, self.files):
            part = read_table(path)
            if missing := [name for name in wanted if name not in part.columns]:
                raise TextstrataError(
                    f"{self.repository} has changed: {path.name} lacks {', '.join(missing)}. "
                    f"Open {path} as an ordinary file and choose its columns."
                )
            frames.append(part.frame[wanted].replace({self.label: _class_names(path, self.label)}))
        frame = pd.concat(frames)
        if self.name == "squad":  # it has a row for each question about a paragraph
            frame = frame.drop_duplicates()
        return replace(
            part, name=self.title, frame=frame.reset_index(drop=True), notes=(self.notice,)
        )

    def _cached(self, file: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        path = try_to_load_from_cache(self.repository, file, repo_type="dataset")
        return Path(path) if isinstance(path, str) else None

    def _fetch(self, file: str) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            return self._cached(file) or Path(
                hf_hub_download(self.repository, file, repo_type="dataset")
            )
        except Exception as error:  # the hub's client raises many kinds for a failed connection
            raise TextstrataError(
                f"{self.title} is not on this machine and could not be downloaded "
                f"({type(error).__name__}). Connect to the internet and try again, or fetch {file} "
                f"from https://huggingface.co/datasets/{self.repository} on another machine and "
                "open it as an ordinary file. The samples need no download."
            ) from error


def _class_names(path: Path, label: str) -> dict[str, str]:
    """Read the names of the numbered classes from the Parquet file's metadata."""
    from pyarrow import parquet

    try:
        about = json.loads(parquet.read_schema(path).metadata[b"huggingface"])
        return {str(n): str(c) for n, c in enumerate(about["info"]["features"][label]["names"])}
    except (ValueError, OSError, KeyError, TypeError):
        return {}


PUBLIC = {
    corpus.name: corpus
    for corpus in (
        Public(
            *("bbc", "BBC News", "SetFit/bbc-news", ("train.jsonl", "test.jsonl")),
            text=("text",),
            label="label_text",
            k=5,
            credit="collected and labelled by Greene and Cunningham 2006",
            terms="The BBC owns the articles; do not redistribute them",
            sample=None,
        ),
        Public(
            *("agnews", "AG News", "fancyzhx/ag_news", ("data/test-00000-of-00001.parquet",)),
            text=("text",),
            label="label",
            k=4,
            credit=f"collected by Gulli, with the classes of {ZHANG}",
            terms="For non-commercial use only",
        ),
        Public(
            *("dbpedia", "DBpedia", "fancyzhx/dbpedia_14"),
            files=("dbpedia_14/test-00000-of-00001.parquet",),
            text=("title", "content"),
            label="label",
            k=14,
            credit=f"abstracts by Wikipedia's authors, with the classes of {ZHANG}",
            terms="Licensed CC BY-SA",
        ),
        Public(
            *("squad", "SQuAD paragraphs", "rajpurkar/squad"),
            files=("plain_text/validation-00000-of-00001.parquet",),
            text=("context",),
            label="title",
            k=48,
            credit="Wikipedia paragraphs chosen by Rajpurkar et al. 2016, labelled by article",
            terms="Licensed CC BY-SA 4.0",
            sample=None,
        ),
        Public(
            *("yahoo", "Yahoo! Answers", "community-datasets/yahoo_answers_topics"),
            files=("yahoo_answers_topics/test-00000-of-00001.parquet",),
            text=("question_title", "question_content", "best_answer"),
            label="topic",
            k=10,
            credit=f"questions and answers by Yahoo's users, with the classes of {ZHANG}",
            terms="Yahoo's terms ask for a signed agreement; check that you may use it",
        ),
    )
}


def public(source: object) -> Public | None:
    """Return the corpus that a source such as hub:bbc names, or None for any other source."""
    if not isinstance(source, str | Path) or not str(source).startswith(PREFIX):
        return None
    name = str(source).removeprefix(PREFIX)
    for corpus in PUBLIC.values():
        if name.lower() in (corpus.name, corpus.repository.lower()):
            return corpus
    choices = ", ".join(PREFIX + name for name in PUBLIC)
    raise TextstrataError(f"There is no public corpus '{name}'. Choose from: {choices}.")
