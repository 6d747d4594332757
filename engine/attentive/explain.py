"""A text with the attention that each cluster paid to its words and sentences."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..project.pipeline.attentive import Read, read_texts
from ..project.result import Result
from ..runtime.files import atomic
from ..runtime.memo import Cached
from .guided import Trained
from .settings import GuideSettings

MARKS = " \t\r\n.,;:!?…。！？\"'”’»)]"  # after a text's last word, which count as read


@dataclass(frozen=True, eq=False)
class Explanation:
    """One text, read once for each of the N clusters."""

    spans: Ints  # (words, 2) where each word lies in the text
    T: Ints  # (sentences,) words in each
    bounds: Ints  # (sentences + 1,) where each begins; the last is where reading stopped
    cos_it: Floats  # (words, N)
    score_it: Floats  # (words, N) what the softmax takes
    alpha_it: Floats  # (words, N)
    alpha_i: Floats  # (sentences, N)
    p: Floats  # (N,)
    confidence: float
    cut: bool

    def sentences(self) -> Iterator[tuple[slice, range]]:
        """The characters of each sentence, and the numbers of its words."""
        ends = np.cumsum(self.T).tolist()
        for i, end in enumerate(ends):
            yield slice(*self.bounds[i : i + 2].tolist()), range(end - self.T[i], end)

    def weights(self, text: str, j: int) -> list[dict[str, Any]]:
        """The sentences and words with their weights for cluster j, as `--explain` writes them."""
        return [
            {
                "text": text[characters].strip(),
                "weight": float(self.alpha_i[i, j]),
                "words": [
                    {"text": text[slice(*self.spans[t])], "weight": float(self.alpha_it[t, j])}
                    for t in words
                ],
            }
            for i, (characters, words) in enumerate(self.sentences())
        ]


def _explanation(text: str, read: Read) -> Explanation:
    doc = read.document
    stop = len(text)
    if doc.cut:
        after = text[doc.spans[-1, 1] :][:10]
        stop = doc.spans[-1, 1] + len(after) - len(after.lstrip(MARKS))
    bounds = np.append(doc.starts, stop)
    values = read.cos_it, read.score_it, read.alpha_it, read.alpha_i, read.p, read.confidence
    return Explanation(doc.spans, doc.T, bounds, *values, bool(doc.cut))


@Cached
def explain(model: Trained, settings: GuideSettings, text: str, progress: Progress) -> Explanation:
    """Read one text, of the corpus or not."""
    if not text.strip():
        raise TextstrataError("The text is blank. Give a few words at least.")
    return _explanation(text, next(read_texts(model, [text], settings, progress)))


def explanations(result: Result, progress: Progress = silent) -> Iterator[dict[str, Any]]:
    """For each document of a guided result, the attention of the cluster that the model gave it."""
    if not result.guided:
        raise TextstrataError("Only a result of `guide` has attention. Run `guide` first.")
    (settings, guided), texts = result.guided, result.corpus.texts
    for read in read_texts(guided.model, texts, settings, progress):
        j, text = int(guided.clustering.labels[read.index]), texts[read.index]
        yield {
            "row": int(result.rows[read.index]),
            "cluster_name": guided.clustering.names[j],
            "truncated": bool(read.document.cut),
            "sentences": _explanation(text, read).weights(text, j),
        }


def write_explanations(result: Result, path: Path, progress: Progress = silent) -> None:
    """A line of JSON for each document."""
    with atomic(path) as file:
        for line in explanations(result, progress):
            file.write(json.dumps(line).encode() + b"\n")
