"""The findings in plain sentences. A comparison is stated only if it is marked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from ..core.arrays import Ints
from ..core.wording import counted
from .findings import Findings
from .scores import COMPLAINT, PRAISE

FEWEST, MOST = 3, 5
MAX_TITLE = 120


@dataclass(frozen=True, eq=False)
class Headline:
    topic: str
    sentence: str
    """It holds users' text."""
    cluster: int
    documents: Ints
    marked: bool = False
    """Whether it rests on a test, and is not a plain count."""


def percent(share: float) -> str:
    """With a decimal where rounding would hide most of it."""
    if np.isnan(share):
        return "–"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def decimals(overall: float, impacts: np.ndarray) -> int:
    """How many a score needs, for the largest impact to show."""
    size = np.nanmax(np.r_[abs(impacts), 0]) or abs(overall) or 1
    return int(np.clip(-np.floor(np.log10(size)), 2 if abs(overall) < 100 else 0, 6))


def headlines(found: Findings) -> list[Headline]:
    """The largest cluster, the strongest finding of each kind, and then the next strongest."""
    costs, segments, changes = (
        [one for one in kind(found) if found.is_topic(one.cluster)]
        for kind in (_costs, _segments, _changes)
    )
    told = costs[0].cluster if costs else None
    complaints = (one for one in _sides(found, COMPLAINT) if one.cluster != told)
    kinds = [costs, complaints, segments, changes, _sides(found, PRAISE)]
    marked = [one for row in zip_longest(*kinds) for one in row if one]
    sizes = _sizes(found)
    chosen = [*sizes[: max(1, FEWEST - len(marked))], *marked[: MOST - 1]]
    topics = list(dict.fromkeys(one.topic for one in chosen))
    return sorted(chosen, key=lambda one: topics.index(one.topic))


def nothing_found(found: Findings) -> str | None:
    """Which comparisons showed nothing, if any did."""
    quiet = []
    if found.score and not found.score.effects.marked.any():
        quiet.append(f"in {title(found, found.score.column)}")
    if found.crosstab and not found.crosstab.marked.any():
        quiet.append(f"by {title(found, found.crosstab.column)}")
    if found.trend and not found.trend.marked.any():
        quiet.append("over time")
    if not quiet:
        return None
    return (
        f"Nothing stands out {' or '.join(quiet)}: the differences between {found.noun}s are no "
        "larger than chance would give with this many documents."
    )


def title(found: Findings, column: str) -> str:
    words = found.titles[column]
    return f"“{words if len(words) <= MAX_TITLE else words[: MAX_TITLE - 1] + '…'}”"


def _sizes(found: Findings) -> list[Headline]:
    said, order = [], list(filter(found.is_topic, found.order)) or found.order
    for place, c in enumerate(order[:FEWEST]):
        count = found.counts[c]
        size = f"{count:,} of {counted(found.total, 'document')} ({percent(found.shares[c])})"
        if place and count == found.counts[order[place - 1]]:
            rank = "comes up as often"
        else:
            rank = ("comes up most", "comes next", "comes after that")[place]
        sentence = f"“{found.names[c]}” {rank}, in {size}."
        if not place and c != found.order[0]:
            sentence += f" Only “{found.names[found.order[0]]}”, which is no one subject, has more."
        said.append(Headline("Said most", sentence, c, found.documents(c)))
    return said


def _costs(found: Findings) -> Iterator[Headline]:
    if not (score := found.score):
        return
    effects, column = score.effects, title(found, score.column)
    number = f"{{:,.{decimals(effects.overall, effects.impact)}f}}".format
    best = ", where low is best" if score.best == "low" else ""
    for c in found.ranked(score.harm):
        if effects.marked[c] and score.harm[c] > 0:
            sentence = (
                f"“{found.names[c]}” goes with a mean {column} of {number(effects.mean[c])}{best}. "
                f"Without its {counted(effects.count[c], 'scored document')}, the overall mean "
                f"would go from {number(effects.overall)} to "
                f"{number(effects.overall + effects.impact[c])}."
            )
            yield Headline("What it costs", sentence, c, found.documents(c), True)


def _sides(found: Findings, side: int) -> Iterator[Headline]:
    if not (tone := found.tone):
        return
    topic, verb = ("Praise", "praise") if side == PRAISE else ("Complaint", "complaints")
    how = "read as" if tone.is_estimate else "are rated as"
    estimate = " This is a model's estimate." if tone.is_estimate else ""
    for c in found.leaning(side):
        if tone.marked[c, side]:
            sentence = (
                f"“{found.names[c]}” draws {verb}: {tone.counts[c, side]:,} of its documents "
                f"({percent(tone.shares[c, side])}) {how} {verb}, against "
                f"{percent(tone.overall[side] / tone.overall.sum())} overall.{estimate}"
            )
            yield Headline(topic, sentence, c, tone.documents(c, side), True)


def _segments(found: Findings) -> Iterator[Headline]:
    if not (table := found.crosstab):
        return
    here, elsewhere, told = table.of_segment, table.elsewhere, set()
    for c, j in sorted(np.argwhere(table.marked).tolist(), key=lambda cell: table.p[tuple(cell)]):
        if c not in told:
            told.add(c)
            sentence = (
                f"“{found.names[c]}” comes up in {percent(here[c, j])} of the documents where "
                f"{title(found, table.column)} is “{table.segments.names[j]}”, against "
                f"{percent(elsewhere[c, j])} elsewhere."
            )
            documents = found.documents(c)
            if here[c, j] > elsewhere[c, j]:
                documents = table.segments.among(documents, j)
            yield Headline("Who says it", sentence, c, documents, True)


def _changes(found: Findings) -> Iterator[Headline]:
    """Changes that the mix of segments does not explain come first."""
    if not (trend := found.trend):
        return
    for c in sorted(found.ranked(abs(trend.change)), key=lambda c: trend.follows_mix[c]):
        if trend.marked[c]:
            rose, documents = trend.change[c] > 0, found.documents(c)
            sentence = (
                f"“{found.names[c]}” {'rose' if rose else 'fell'} from {percent(trend.before[c])} "
                f"of the documents before {trend.labels[trend.cut[c]]} to "
                f"{percent(trend.after[c])} since."
            )
            if trend.follows_mix[c] and found.crosstab:
                by = title(found, found.crosstab.column)
                sentence += f" A change in the mix of {by} could explain it."
            if rose:
                documents = documents[trend.index[documents] >= trend.cut[c]]
            yield Headline("What is changing", sentence, c, documents, True)
