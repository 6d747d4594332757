"""A column as a score: its numbers, its ends, the codes that are no score, and its best end."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..core.arrays import Floats
from .tone import NO_ANSWER, order_answers, word_tone
from .values import MAX_UNREADABLE, is_missing, numbers

PRAISE, NEITHER, COMPLAINT = range(3)
Best = Literal["high", "low"]
Ends = tuple[float, float]
Tone = Callable[[], Floats]  # gives (rows,), NaN where unknown; it is called only if needed

MISSING_CODES = (66, 77, 88, 96, 97, 98, 99, 777, 888, 997, 998, 999, 9999)  # as in SPSS files
MAX_CODED = 0.25  # a value that more people chose is a point of the scale
MAX_STRAY = 0.03  # so few far values, such as 55 among ratings, are slips and not the scale
MIN_AT_TOP = 10  # with this many at 4, somebody would have chosen a 5 if there were one
MIN_Z = 2.33  # texts that are unrelated to the score give each direction once in a hundred
MIN_CORRELATION = 0.1  # in a large file, even the habits of a word list are significant
MIN_LOG_ODDS = 1  # 3 to 1: where few answers pass a usual end, a longer scale is still likelier
# The middle one of three neighbouring points gets about a quarter of their answers, even on a
# polarised scale. A number between the end of a scale and a code gets hardly any.
POINT_SHARE, GAP_SHARE = 0.25, 0.03

SCORE_NAME = re.compile(
    r"(?<![a-z])(rating|(?:^|you |please )rate\b|stars?\b|score|nps|csat|satisf|recommend"
    r"|overall|grade|(schul)?note\b|bewertung|sterne|zufrieden|valoraci|puntuaci|voto|nota\b)"
)
_STARS = re.compile(r"(?<![a-z])(stars?|sterne?|étoiles?|estrellas?|stelle)\b|[★⭐]", re.IGNORECASE)
_RANGE = re.compile(r"(?<![\w.])(-\d|[01])\s*(?:-|–|to|bis|à|a|\.\.+)\s*\+?(\d{1,3})(?![\w.]\d|\w)")
_OUT_OF = re.compile(r"(?:(?<![\d/])/|\bout of|\bsur|\bvon)\s*(5|10|20|100)\b")
_ANCHOR = re.compile(
    r"(?<![\w.])(-?\d{1,3})\s*(?:[=:(]|[-–] |\b(?:is|being|means|meaning)\b)\s*(?:the )?[\"“']?"
    r"([^\W\d][^\d,;()\"”]*?)(?=\s*(?:[,;()\"”?]|\.(?:\s|$)|(?:and |to |[-–/.]+ ?)?-?\d|$))"
)
_BETTER = re.compile(r"\b(low|high)(?:er|est)?\s*(?:is|=)\s*(?:better|best|good)")
_LABELLED = re.compile(
    r"(?:rated )?(?P<number>-?\d{1,3}(?:[.,]\d)?)"
    r"(?: ?(?:/|out of|of|von|sur) ?(?P<top>\d{1,3})\b\D*|[-–=:.)( ]+(?P<label>[^\W\d]\D*?)\)?)"
    r"|(?P<prefix>[^\W\d]\D*?) ?\((?P<suffix>\d\d?)\)|(?P<stars>★+|⭐+)☆*|(?P<count>\d) ?[★⭐]",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Scale:
    values: Floats  # (rows,) NaN for no score
    ends: Ends | None = None
    """The lowest and the highest point, whether chosen or not. None for a price or a count."""
    best: Best | None = None
    """None where the evidence does not settle it."""
    reason: str = ""
    """What settled the best end."""
    words: dict[float, str] = field(default_factory=dict)
    """The label of each point that has one, the lowest first."""
    codes: tuple[str, ...] = ()
    """The cells that are no score, such as a code for "don't know"."""
    signs: Floats | None = None  # (rows,) of worded answers: above, at or below the middle
    is_declared: bool = False
    """Whether the header or the cells say that this is a score."""

    @property
    def is_rating(self) -> bool:
        return self.ends is not None

    @property
    def is_nps(self) -> bool:
        return self.ends == (0, 10) and self.best == "high"

    @cached_property
    def sides(self) -> Floats:
        """PRAISE, NEITHER or COMPLAINT for each row, or NaN where nothing can be claimed.

        The middle fifth of a scale is neither. From 0 to 10, the sides are the promoters, passives
        and detractors of a net promoter score.
        """
        if not (self.ends and self.best):
            return np.full(len(self.values), np.nan)
        low, high = self.ends
        place = (self.values - low) / (high - low) if self.signs is None else (self.signs + 1) / 2
        place = (place if self.best == "high" else 1 - place).round(6)
        under, over = (0.65, 0.85) if self.is_nps else (0.4, 0.6)
        sides = np.select([place > over, place < under], [PRAISE, COMPLAINT], NEITHER)
        return np.where(np.isnan(self.values), np.nan, sides)


def read_scale(cells: Sequence[str], header: str, tone: Tone) -> Scale | None:
    """Read numbers, stars or worded answers as a score. Return None for any other column.

    The best end is settled by the first of these that speaks: the labels of the points, a
    convention that the header names, the tone of the texts, and the sense of the question.
    """
    header = header.casefold()
    scale = _numeric_scale(cells, header, tone) or _worded_scale(cells)
    if scale is None or scale.best or not scale.ends:
        return scale
    if direction := _tone_direction(scale.values, tone()):
        return _settled(scale, direction, "the tone of the texts")
    # Words, and numbers from 0 or up to 10, give an amount of what the question names, such as
    # pain. 1 to 5 may as well be a ranking.
    is_amount = scale.signs is not None or scale.ends[0] <= 0 or scale.ends[1] >= 10
    return _settled(scale, word_tone([header])[0] if is_amount else 0, "the question")


def _settled(scale: Scale, direction: float, reason: str) -> Scale:
    if scale.best or not direction:
        return scale
    return replace(scale, best="high" if direction > 0 else "low", reason=reason)


def given_scale(cells: Sequence[str], worst: float, best: float) -> Scale | None:
    """Read numbers on a scale that a person gave. Those beyond its ends are no scores."""
    if (values := _labelled_numbers(cells)[0]) is None:
        return None
    low, high = sorted((worst, best))
    scale = Scale(values, (low, high), is_declared=True)
    return _settled(without(scale, cells, (values < low) | (values > high)), best - worst, "choice")


def ordered_scale(cells: Sequence[str], order: Sequence[str]) -> Scale:
    """Number the answers from 1, in an order that a person gave from the worst to the best."""
    points = {answer.casefold(): float(point) for point, answer in enumerate(order, 1)}
    values = np.array([points.get(cell.strip().casefold(), np.nan) for cell in cells])
    words = {float(point): answer for point, answer in enumerate(order, 1)}
    return Scale(values, (1, len(order)), "high", "choice", words, is_declared=True)


def without(scale: Scale, cells: Sequence[str], is_code: np.ndarray) -> Scale:
    """Return the scale with these rows left out as codes."""
    codes = sorted({*scale.codes, *(cells[i].strip() for i in np.flatnonzero(is_code).tolist())})
    return replace(scale, values=np.where(is_code, np.nan, scale.values), codes=tuple(codes))


def in_order(names: Sequence[str]) -> list[str]:
    """Sort values that are numbers or worded answers. Others keep their order."""
    places = places_of(names)
    return list(names) if places is None else [names[i] for i in places.argsort(kind="stable")]


def places_of(names: Sequence[str]) -> Floats | None:
    """Return a number to sort each value by, if they are numbers or worded answers."""
    if (values := _labelled_numbers(names)[0]) is not None:
        return values
    return scale.values if (scale := _worded_scale(names)) else None


def _is_no_answer(cell: str) -> bool:
    return is_missing(cell) or bool(NO_ANSWER.match(cell.strip()))


def _worded_scale(cells: Sequence[str]) -> Scale | None:
    counts = Counter(cell for cell in cells if cell)
    if len(counts) > 50:  # more than any scale has, in all its spellings
        return None
    answered = [cell for cell in counts if not _is_no_answer(cell)]
    answers = order_answers(answered)
    strengths, given = answers.strengths, set(answers.strengths.values())
    understood = sum(counts[cell] for cell in strengths)
    if len(given) < 2 or understood < (1 - MAX_UNREADABLE) * sum(counts[c] for c in answered):
        return None
    # Scales are symmetric, so an answer that nobody gave keeps its place.
    mirrored = given | {-strength for strength in given}
    ladder = sorted(mirrored if len(mirrored) <= max(5, len(given) + 1) else given)
    points = {
        c: ladder.index(strengths[c]) + 1.0 for c in sorted(strengths, key=strengths.__getitem__)
    }
    scale = Scale(
        values=np.array([points.get(cell, np.nan) for cell in cells]),
        ends=(1, len(ladder)),
        words={point: cell.strip() for cell, point in points.items()},
        signs=np.sign(np.round([strengths.get(cell, np.nan) * 2 for cell in cells])),
        is_declared=True,
    )
    return _settled(scale, answers.direction, "its labels")


def _labelled_numbers(cells: Sequence[str]) -> tuple[Floats | None, dict[float, str], float]:
    """Read cells such as "4", "4/5", "★★★★" or "4 - Good". Return the numbers, the labels of the
    points, and the top of the scale if the cells give it, or else 0."""
    plain, labels, top = {}, dict[float, str](), 0.0
    for cell in set(cells):
        match = _LABELLED.fullmatch(cell[:100].strip().replace("\ufe0f", ""))
        if not match:
            plain[cell] = "" if NO_ANSWER.match(cell.strip()) else cell
            continue
        number = match["number"] or match["suffix"] or match["count"] or str(len(match["stars"]))
        plain[cell], top = number.replace(",", "."), max(top, float(match["top"] or 0))
        if label := match["label"] or match["prefix"]:
            point = float(plain[cell])
            if labels.setdefault(point, label).casefold() != label.casefold():
                return None, {}, 0  # such as "3 May" and "3 June"
    return numbers([plain[cell] for cell in cells]), labels, top


def _numeric_scale(cells: Sequence[str], header: str, tone: Tone) -> Scale | None:
    values, cell_labels, top = _labelled_numbers(cells)
    if values is None:
        return None
    unread = {cells[i] for i in np.flatnonzero(np.isnan(values)).tolist()}
    if order_answers(cell for cell in unread if not _is_no_answer(cell)).strengths:
        return None  # its ends are words, and without them the mean would be wrong
    anchors = {float(number): label.strip(" '") for number, label in _ANCHOR.findall(header)}
    coded = [point for point, label in (anchors | cell_labels).items() if NO_ANSWER.search(label)]
    labels = {p: label for p, label in sorted((anchors | cell_labels).items()) if p not in coded}
    scale = without(Scale(values), cells, np.isin(values, coded))
    if np.isnan(scale.values).all():
        return None

    has_stars = bool(_STARS.search(" ".join([header, *set(cells[:100])])))
    direction = _label_direction(labels)
    ends = _stated_ends(header, top, [p for p in anchors if p not in coded], scale.values)
    is_worded = len(order_answers(labels.values()).strengths) > 1
    is_declared = bool(ends or direction or is_worded or has_stars or SCORE_NAME.search(header))
    if ends:
        is_code = (values < ends[0]) | (values > ends[1])
    else:
        is_code = _find_codes(scale.values, tone, labelled=list(labels))
        ends = _usual_ends(scale.values[~is_code & ~np.isnan(scale.values)], is_declared)
    if not ends:
        return replace(scale, is_declared=is_declared)
    words = {} if has_stars else labels
    scale = replace(without(scale, cells, is_code), ends=ends, words=words, is_declared=is_declared)
    if better := _BETTER.search(header):
        scale = _settled(scale, 1 if better[1] == "high" else -1, "its header")
    scale = _settled(scale, direction, "its labels")
    if has_stars or (ends[1] == 10 and re.search(r"\bnps(?![a-z])|promoter|recommend", header)):
        return _settled(scale, 1, "convention")
    return _settled(scale, -("schulnote" in header), "convention")


def _label_direction(labels: dict[float, str]) -> float:
    """Return a positive number if the labels get more favourable as the points rise."""
    answers = order_answers(labels.values())
    known = [answers.strengths[label] for label in labels.values() if label in answers.strengths]
    if len(known) > 1:
        return (known[-1] - known[0]) * answers.direction
    if len(labels) == 1 and known:  # "1 = best"
        return known[0] * answers.direction * (1 if min(labels) > 1 else -1)
    return 0


def _stated_ends(header: str, top: float, anchors: list[float], values: Floats) -> Ends | None:
    """Return the ends that the header or the cells give, if most of the values lie within them."""
    lowest, highest = np.nanmin(values), np.nanmax(values[values < MISSING_CODES[0]], initial=0)
    ends: Ends
    if match := _RANGE.search(header):
        ends = float(match[1]), float(match[2])
    elif len(anchors) > 1:
        ends = min(anchors), max(anchors)
    elif top := top or float(match[1] if (match := _OUT_OF.search(header)) else 0):
        ends = (0 if lowest < 1 or top > 10 else 1), top
    elif re.search(r"\bnps(?![a-z])|promoter", header) or ("recommend" in header and highest > 7):
        ends = (0, 10) if np.nanmedian(values) <= 10 else (0, 100)
    elif "schulnote" in header:
        ends = 1, 6
    else:
        return None
    inside = ((values >= ends[0]) & (values <= ends[1])).sum()
    return ends if ends[0] < ends[1] and inside > (~np.isnan(values)).sum() / 2 else None


def _usual_ends(values: Floats, is_declared: bool) -> Ends | None:
    """Return the shortest usual scale that holds these values. Nobody need have chosen its ends."""
    lowest, highest = values.min(), values.max()
    if lowest < 0:
        reach = float(np.ceil(max(-lowest, highest)))
        return (-reach, reach) if reach <= 5 else None
    if highest > 10:
        return (0, 100) if is_declared and 50 < highest <= 100 else None
    if highest <= 1:
        return 0, 1
    is_well_used = highest % 1 == 0 and (values == highest).sum() >= MIN_AT_TOP
    top = next(end for end in (5, 6, 7, 10) if end >= highest)
    return (0 if lowest < 1 else 1), (float(highest) if highest < 5 and is_well_used else top)


def _find_codes(values: Floats, tone: Tone, labelled: list[float]) -> np.ndarray:
    """Mark the values that stand for "don't know" though nothing says so.

    Some are plain: 99 or a lone 55 among ratings, or -1 on a scale with no negative half. One just
    past a usual end, such as 6 after 1 to 5, is a code if the evidence favours that.
    """
    known = ~np.isnan(values)
    is_large, is_far = values > 12, values > 2 * np.nanmedian(values) + 10
    is_code = is_large & (is_large.sum() <= MAX_STRAY * known.sum()) & is_far[is_large].all()
    rest = values[known & (values >= 0) & ~np.isin(values, MISSING_CODES) & ~is_code]
    if len(rest) <= known.sum() / 2 or rest.max() > 100:
        return is_code
    lowest, highest = np.nanmin(values), rest.max()
    is_bipolar = lowest >= -5 and (highest <= 1 - lowest or (highest <= 3 and 0 in rest))
    is_code |= np.isin(values, MISSING_CODES) & ((highest <= 12) | (values > 100))
    is_code |= (values < 0) & (not is_bipolar) & (len(np.unique(values[values < 0])) <= 5)
    if (rest % 1).any() or highest > 12:
        return is_code
    points = np.where(is_code | (values < 0), np.nan, values)
    for end, step in ((5, 1), (7, 1), (10, 1), (1, -1)):
        beyond = (points - end) * step > 0
        codes = set(points[beyond].tolist())
        could_be = 0 < len(codes) <= 3 and 10 not in codes and codes.isdisjoint(labelled)
        could_be &= beyond.sum() <= MAX_CODED * len(rest) and (step > 0 or np.nanmax(points) <= 5)
        if could_be and _log_odds_of_codes(points, end, step, tone) > MIN_LOG_ODDS:
            is_code |= beyond
            points[beyond] = np.nan
    return is_code


def _log_odds_of_codes(values: Floats, end: int, step: int, tone: Tone) -> float:
    """Weigh "the values past `end` are codes" against "they are further points of the scale".

    A code is often set apart by a gap. And people who don't know write like anyone, whereas those
    on a further point write at least as warmly, or as harshly, as those at `end`.
    """
    distance = (values - end) * step
    inside, beyond = distance <= 0, distance > 0
    if distance[beyond].min() > 2 or (end == 10 and 0 in values):
        return np.inf  # 9 after 1 to 5, or 11 after 0 to 10
    at_end, adjacent, further = (distance == 0).sum(), (distance == 1).sum(), (distance > 1).sum()
    odds = 0.0
    if further or at_end == np.unique(values[inside], return_counts=True)[1].max():
        odds = adjacent * np.log(GAP_SHARE / POINT_SHARE)
        odds = max(0, odds + (at_end + further) * np.log((1 - GAP_SHARE) / (1 - POINT_SHARE)))
    tones = tone()
    inside, beyond = inside & ~np.isnan(tones), beyond & ~np.isnan(tones)
    if len(np.unique(values[inside])) > 1 and (variance := tones[inside].var()):
        expected = np.polyval(np.polyfit(values[inside], tones[inside], 1), end)
        errors = (tones[beyond] - expected) ** 2 - (tones[beyond] - tones[inside].mean()) ** 2
        odds += errors.sum() / (2 * variance)
    return odds


def _tone_direction(values: Floats, tones: Floats) -> float:
    """Return the correlation of scores and tones if it is clear, or else 0."""
    known = ~np.isnan(values + tones)
    values, tones = values[known], tones[known]
    if not (len(values) and np.ptp(values) and np.ptp(tones)):
        return 0
    correlation = np.corrcoef(values, tones)[0, 1]
    is_clear = abs(correlation) >= max(MIN_CORRELATION, MIN_Z / np.sqrt(len(values) - 1))
    return correlation if is_clear else 0
