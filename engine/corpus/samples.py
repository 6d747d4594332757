"""The corpora on offer without an upload: the project's samples, and the server's own files."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from .corpus import Corpus, make_corpus
from .read import SUFFIXES, read_table

FOLDER = Path(__file__).parents[2] / "sample_data"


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
    """The readable files and the subfolders of the folder that TEXTSTRATA_CORPORA names."""
    folder = os.environ.get("TEXTSTRATA_CORPORA")
    paths = sorted(Path(folder).expanduser().glob("[!.]*")) if folder else []
    return {p.name: p for p in paths if p.is_dir() or (p.is_file() and _is_data(p))}


def _is_data(path: Path) -> bool:
    return path.suffix[1:].lower() in SUFFIXES and path.suffix.lower() != ".md"
