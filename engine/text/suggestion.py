"""Whether a corpus is better read as one group for each text, or as several themes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import sample_rows
from .filler import is_filler
from .passages import WORD, passage_spans
from .words import word_set

SAMPLE, MAX_CHARACTERS = 150, 2000  # enough to judge a share by, and quick to read
MIN_SEVERAL = 1 / 3  # of the texts, with more than one passage
MIN_PERSONAL = 0.25  # of the texts, in the first person
SHORT, LONG = 150, 1000  # the median characters above which texts read like articles
FIRST_PERSON = word_set(
    """i i'm i've me my ich mich mir mein meine je j'ai moi mon yo mi mis io mio eu meu ik mijn
    я мне меня 我 私"""
)


@dataclass(frozen=True)
class Suggestion:
    themes: bool
    reason: str


def suggest(texts: Sequence[str]) -> Suggestion:
    """Suggest several themes for feedback, and one cluster for articles or requests.

    People who give their view go from point to point, in the first person or in brief. An article
    or an abstract has as many passages, and keeps to its subject.
    """
    sample = [texts[i][:MAX_CHARACTERS] for i in sample_rows(len(texts), SAMPLE, 0)]
    points = [sum(not is_filler(text[a:b]) for a, b in passage_spans(text)) for text in sample]
    several = sum(count > 1 for count in points) / max(1, sum(count > 0 for count in points))
    if several < MIN_SEVERAL:
        return Suggestion(False, "most of these make a single point")
    worded = (WORD.findall(text.lower().replace("’", "'")) for text in sample)
    is_personal = np.mean([not FIRST_PERSON.isdisjoint(words) for words in worded]) >= MIN_PERSONAL
    if np.median(list(map(len, sample))) > (LONG if is_personal else SHORT):
        return Suggestion(False, "these read like articles, which keep to one subject")
    share = "nearly all" if several > 0.9 else f"about {round(several, 1):.0%}"
    return Suggestion(True, f"{share} of these make more than one point")
