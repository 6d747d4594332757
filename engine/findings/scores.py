"""A column as a score: its numbers, its ends, and which end is the good one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..core.arrays import Floats, sample_rows
from . import likert
from .values import MAX_OTHER, MISSING, numbers

PRAISE, NEITHER, COMPLAINT = range(3)
TOP_RATING = 10
MISSING_CODES = (-99, -9, 77, 88, 97, 98, 99, 999)  # as surveys write "no answer" among ratings
WORDED = re.compile(
    r"(\d\d?(?:[.,]\d)?)\s*(?:stars?|★|/\s*\d+|(?:out )?of \d+.*|[-–=:.(]\s*[^\W\d].*)|(★+|⭐+)☆*",
    re.IGNORECASE,
)
KIND = re.compile(
    r"\b(?:excellent|great|love[dly]*|friendly|helpful|thanks?|amazing|perfect|brilliant|"
    r"wonderful|fantastic|pleased|best|good|kind|happy)\b"
)
HARSH = re.compile(
    r"\b(?:terrible|awful|rude|poor|worst|bad|disappoint\w+|useless|horrible|never|broken?|"
    r"wasted?|not|late|wrong)\b|n['’]t\b"
)
MAX_READ, MAX_CHARACTERS = 4000, 400
SURE = 3  # standard errors
MIN_AT_A_VALUE = 20


@dataclass(frozen=True, eq=False)
class Scale:
    values: Floats  # (rows,) NaN for no score
    words: dict[float, str] = field(default_factory=dict)
    """For Likert answers, what each number stands for, the lowest first."""
    signs: Floats | None = None  # (rows,) of Likert answers: 1 favourable, 0 neutral, -1 not
    codes: tuple[float, ...] = ()
    """Numbers that were read as "no answer"."""

    @property
    def is_rating(self) -> bool:
        """Whether it has a good end and a bad one, as a price or a count has not."""
        return bool(np.nanmin(self.values) >= -5 and np.nanmax(self.values) <= TOP_RATING)

    @property
    def ends(self) -> tuple[float, float]:
        """Of a rating. A point at an end that nobody chose is still on the scale."""
        low, high = min(float(np.nanmin(self.values)), 1), float(np.nanmax(self.values))
        return low, TOP_RATING if high > 7 else high


def read_scale(cells: Sequence[str]) -> Scale | None:
    """Numbers, stars such as "4 out of 5", or Likert words. None if the column is none of these."""
    plain = {cell: _plain_number(cell) for cell in set(cells)}
    if (values := numbers([plain[cell] for cell in cells])) is None:
        return _likert_scale(cells)
    coded = np.isin(values, MISSING_CODES)
    rest = values[~coded & ~np.isnan(values)]
    if len(rest) > coded.sum() and rest.min() >= 0 and rest.max() <= TOP_RATING:
        return Scale(np.where(coded, np.nan, values), codes=tuple(np.unique(values[coded])))
    return Scale(values)


def _plain_number(cell: str) -> str:
    match = WORDED.fullmatch(cell.strip().replace("\ufe0f", ""))
    return cell if match is None else match[1] or str(len(match[2]))


def _likert_scale(cells: Sequence[str]) -> Scale | None:
    counts = Counter(cells)
    given = {cell: one for cell in counts if (one := likert.strength(cell[:80])) is not None}
    plain = {cell: cell.strip().casefold() for cell in counts}
    blank = [c for c in counts if plain[c] in MISSING or likert.NO_ANSWER.match(plain[c])]
    answers = len(cells) - sum(counts[cell] for cell in blank)
    if len(set(given.values())) < 2 or sum(counts[c] for c in given) < (1 - MAX_OTHER) * answers:
        return None
    number = likert.rungs(given.values())
    words = {float(number[given[c]]): c.strip() for c in sorted(given, key=given.__getitem__)}
    strengths = np.array([given.get(cell, np.nan) for cell in cells])
    values = np.array([number.get(one, np.nan) for one in strengths.tolist()], dtype=float)
    return Scale(values, words, np.sign(strengths))


def tones(scale: Scale, best: str) -> Floats:
    """PRAISE, NEITHER or COMPLAINT for each row of a rating, or NaN.

    From 0 to 10 these are the promoters, passives and detractors of a net promoter score.
    On any other scale, the middle fifth is neither.
    """
    low, high = scale.ends
    place = (scale.values - low) / ((high - low) or 1)  # from 0 to 1
    if scale.signs is not None:
        place = (scale.signs + 1) / 2
    place = (place if best == "high" else 1 - place).round(6)
    under, over = (0.65, 0.85) if (low, high) == (0, TOP_RATING) else (0.4, 0.6)
    found = np.select([place > over, place < under], [PRAISE, COMPLAINT], NEITHER)
    return np.where(np.isnan(place), np.nan, found)


def kindness(texts: Sequence[str]) -> Floats:
    """1, 0 or -1 by a few English words, NaN where unread. It is fit only for averages."""
    found = np.full(len(texts), np.nan)
    for i in sample_rows(len(texts), MAX_READ, 0):
        text = texts[i][:MAX_CHARACTERS].lower()
        found[i] = np.sign(len(KIND.findall(text)) - len(HARSH.findall(text)))
    return found


def guess_best(values: Floats, kind: Floats) -> str:
    """The high end, unless the low scores clearly come with the kinder texts."""
    known = ~np.isnan(values + kind)
    x, y = values[known], kind[known]
    if len(x) < MIN_AT_A_VALUE or not (np.ptp(x) and np.ptp(y)):
        return "high"
    return "low" if np.corrcoef(x, y)[0, 1] * np.sqrt(len(x)) < -SURE else "high"


def off_the_scale(values: Floats, kind: Floats) -> list[float]:
    """Top values whose texts break the trend of the others, as a code for "don't know" does."""
    known = ~np.isnan(values + kind)
    x, y = values[known], kind[known] * (1 if guess_best(values, kind) == "high" else -1)
    points, counts = np.unique(x, return_counts=True)
    if len(common := points[counts >= MIN_AT_A_VALUE]) < 3:
        return []
    peak = max(common, key=lambda point: y[x == point].mean())
    at, beyond = y[x == peak], y[x > peak]
    if len(beyond) < MIN_AT_A_VALUE or len(beyond) > len(x) / 4:
        return []
    error = np.sqrt(at.var() / len(at) + beyond.var() / len(beyond))
    return points[points > peak].tolist() if at.mean() - beyond.mean() > SURE * error else []
