"""What is shown beside a cluster's name: its keywords, and a sentence that describes it."""

import re
from collections.abc import Sequence

import numpy as np

from ..text.words import shortened
from .candidates import Ranking
from .phrases import Phrases, opening

TEXTS_READ = 12  # of each cluster, for its description
MAX_LENGTH = 140
MIN_WORDS = 3  # that could name a topic; a sentence with fewer only repeats the name
SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3}[.!?])\s+|(?<=[。！？])|\s*\n\s*")
LATER = 0.7  # a sentence after the first often leans on it: "Her team won"
NO_PROSE = 0.5  # what is left of a sentence's score for each identifier in it


def keywords(ranking: Ranking, count: int) -> tuple[str, ...]:
    """The best words and phrases, with no stem twice."""
    chosen: list[str] = []
    used: set[int] = set()
    for candidate in ranking.candidates:
        if len(chosen) < count and not candidate.stems & used:
            chosen.append(candidate.wording)
            used |= candidate.stems
    return tuple(chosen)


def telling_rows(phrases: Phrases, ranking: Ranking, count: int) -> list[int]:
    """The distinct texts of a cluster that have most of its words, and least else."""
    holds = phrases.has_sense.matrix[ranking.rows]
    merit = np.zeros(holds.shape[1])
    merit[list(ranking.merits)] = np.sqrt(list(ranking.merits.values()))
    scores = holds @ merit / np.sqrt(np.maximum(holds.sum(axis=1), MIN_WORDS))
    return ranking.rows[np.lexsort((-ranking.weights, -scores.round(9)))[:count]].tolist()


def descriptions(phrases: Phrases, rankings: Sequence[Ranking], texts: Sequence[str]) -> list[str]:
    """For each cluster, the line of its texts that has most of its words, and least else."""
    found = [
        (c, place, line)
        for c, ranking in enumerate(rankings)
        for row in telling_rows(phrases, ranking, TEXTS_READ)
        for place, line in enumerate(_lines(texts[phrases.documents[row]]))
    ]
    anywhere = dict(sorted(pair for ranking in rankings for pair in ranking.merits.items()))
    best, read = [(-np.inf, "")] * len(rankings), phrases.read([line for *_, line in found])
    for (c, place, line), (senses, tags) in zip(found, read, strict=True):
        merits = rankings[c].merits
        score = sum(merits.get(sense, 0) ** 0.5 for sense in sorted(senses))
        foreign = sum(anywhere.get(s, 0) ** 0.5 for s in sorted(senses) if not merits.get(s))
        score *= score / (score + foreign + 1e-9) * (LATER if place else 1)
        score *= min(1, len(senses) / MIN_WORDS) / max(len(tags), 10) ** 0.5
        score *= NO_PROSE ** (tags.count("_") + line.endswith("…"))
        if score > best[c][0]:
            best[c] = score, line
    return [line for _, line in best]


def _lines(text: str) -> list[str]:
    """A text that fits on a line is one. A longer text gives its first sentences."""
    parts = [text] if len(text) <= MAX_LENGTH else SENTENCE_END.split(opening(text))
    return [shortened(part, MAX_LENGTH) for part in parts if part.strip()]
