"""How favourable English words are: the tone of a text, and the order of worded answers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ..core.arrays import Floats

MAX_CHARACTERS = 400  # a text's opening shows its tone, and VADER is quadratic in length
NO_ANSWER = re.compile(
    r"don.?t know|do not know|can.?t (say|remember)|not (sure|applicable|rated|used|answered|asked)"
    r"|unsure|no (opinion|answer|response|rating)|prefer not|does ?n.?t apply|refused|skipped"
    r"|missing|unknown|\b(n/?a|dk)\b|wei(ß|ss) nicht|keine angabe|ne sai[st] pas|no s(é|abe)",
    re.IGNORECASE,
)


def _table(**entries: float) -> dict[str, float]:
    return {words.replace("_", " "): value for words, value in entries.items()}


# How far each qualifier goes: toward one of two poles ("slightly agree" is still agreement), and
# along a scale with one pole, whose middle is 0 ("slightly useful" is little use).
DEGREES: dict[str, tuple[float, float]] = {
    qualifier: strengths
    for qualifiers, strengths in {
        "not at all|none at all": (-3, -2),
        "not": (-2, -1),
        "not very|not so|not too|not really|not much|very little|hardly": (-1, -1),
        "slightly|a little|a little bit|a bit|to a small extent": (0.5, -1),
        "somewhat|fairly|rather|tend to|partly|to some extent": (1, 0),
        "moderately|a moderate amount|to a moderate extent": (1.5, 0),
        "quite|quite a bit|mostly": (1.5, 1),
        "": (2, 1),
        "very|much|very much|a lot|strongly|highly|to a great extent|to a large extent": (3, 1),
        "extremely|completely|totally|definitely|a great deal": (4, 2),
    }.items()
    for qualifier in qualifiers.split("|")
}
VERDICTS = _table(excellent=4, outstanding=4, great=3, above_average=1, below_average=-1)
VERDICTS |= _table(terrible=-4, awful=-4, best=4, worst=-4)
MIDDLES = _table(neutral=0, undecided=0, average=0, fair=0, ok=0, okay=0, sometimes=0)
MIDDLES |= _table(about_the_same=0, no_change=0)
FREQUENCIES = _table(always=3, usually=2, often=2, frequently=2, rarely=-2, seldom=-2, never=-3)
# These give an order but no verdict: to agree that "the staff were rude" is no praise.
NEUTRAL_POLES = _table(agree=1, disagree=-1, likely=1, unlikely=-1, important=1, unimportant=-1)
# Other poles count only where some answer qualifies them, or "Not resolved" would be a score.
POLES = _table(satisfied=1, dissatisfied=-1, unsatisfied=-1, good=1, well=1, poor=-1, bad=-1)
POLES |= _table(positive=1, negative=-1, easy=1, difficult=-1, hard=-1, happy=1, unhappy=-1)
POLES |= _table(helpful=1, unhelpful=-1, useful=1, useless=-1, confident=1)
POLES |= NEUTRAL_POLES
PAIRED_POLES = ("agree", "disagree", "satisfied", "dissatisfied", "good", "poor", "likely")
NEGATIONS = ("un", "dis", "in", "im")


@cache
def _analyzer() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


def word_tone(texts: Sequence[str]) -> Floats:
    """Return each text's tone from -1 to 1, by VADER's word list. It is fit only for averages."""
    score = _analyzer().polarity_scores
    return np.array([score(text[:MAX_CHARACTERS])["compound"] for text in texts], dtype=float)


@dataclass(frozen=True)
class Answers:
    strengths: dict[str, float]
    """For each answer that was understood: its place, with 0 in the middle of the scale."""
    direction: int
    """1 if the higher answers are the favourable ones, -1 if the lower, 0 if they don't say."""


def order_answers(answers: Iterable[str]) -> Answers:
    """Place answers such as "Strongly agree", "Very poor" or "Not at all useful" on their scale."""
    phrases = {answer: " ".join(answer[:80].casefold().strip(" .").split()) for answer in answers}
    whole = VERDICTS | MIDDLES | FREQUENCIES
    strengths = {
        answer: whole.get(phrase, 0)
        for answer, phrase in phrases.items()
        if phrase in whole or phrase.startswith("neither")
    }
    parts = {a: _split_degree(phrase) for a, phrase in phrases.items() if a not in strengths}
    qualified = {p for degree, p in parts.values() if degree not in ("", "not") and " " not in p}
    qualified |= {prefix + pole for pole in qualified for prefix in NEGATIONS}
    parts = {a: part for a, part in parts.items() if part[1] in qualified or part[1] in POLES}
    poles, degrees = {pole for _, pole in parts.values()}, {degree for degree, _ in parts.values()}
    signs = {pole: _polarity(pole, poles) for pole in poles}
    # "Agree" and "strongly agree" may be the only half of a scale that people chose.
    is_half = not poles.isdisjoint(PAIRED_POLES) and len(degrees) <= 3
    is_half &= not any(degree.startswith("not") for degree in degrees)
    if len(poles - {""}) <= 1 and not strengths and not is_half:
        pole = max(poles, key=len, default="")
        ladder = sorted({DEGREES[degree][::-1] for degree in degrees})
        for answer, (degree, _) in parts.items():
            # Two answers on one step, such as "quite" and "very", are kept apart.
            step = [rung for rung in ladder if rung[0] == DEGREES[degree][1]]
            strengths[answer] = step[0][0] + step.index(DEGREES[degree][::-1]) / 10
        return Answers(strengths, 0 if pole in NEUTRAL_POLES else signs.get(pole, 0))
    has_verdict = any(signs[pole] for pole in poles - set(NEUTRAL_POLES))
    has_verdict |= not VERDICTS.keys().isdisjoint(phrases.values())
    strengths |= {a: signs[p] * DEGREES[degree][0] for a, (degree, p) in parts.items() if signs[p]}
    return Answers(strengths, int(has_verdict))


def _split_degree(phrase: str) -> tuple[str, str]:
    """Split "very good" or "agree strongly" into its qualifier and its pole."""
    first, _, rest = phrase.partition(" ")
    others, _, last = phrase.rpartition(" ")
    splits = (phrase, ""), (others, last), (rest, first)
    return next((split for split in splits if split[0] in DEGREES), ("", phrase))


def _polarity(pole: str, poles: set[str]) -> int:
    if pole in POLES:
        return int(POLES[pole])
    if (opposite := re.sub(f"^({'|'.join(NEGATIONS)})", "", pole)) != pole and opposite in poles:
        return -(_polarity(opposite, set()) or 1)
    return int(np.sign(word_tone([pole])[0])) or int(f"un{pole}" in poles)
