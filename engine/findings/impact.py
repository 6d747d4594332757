"""What it costs: each topic's mean score, and how far it moves the overall mean."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..corpus.scales import COMPLAINT
from .findings import Findings, Score
from .section import DIRECTIONS, Bars, Headline, Section, counts, marked_figures, topic_rows
from .statistics import Effects, effects

TITLE, NEUTRAL_TITLE = "What it costs", "Scores"  # the second where no end is known to be best
CITED = 3  # headlines, which is as many as a report can show


def section(findings: Findings) -> Section | None:
    if not (score := findings.score):
        return None
    means, noun = effects(findings.member, score.values), findings.noun
    harm = -score.worse * means.impact if score.worse else abs(means.impact)
    order, number = (
        findings.ranked(np.where(means.count, np.nan_to_num(harm), np.nan)),
        formatter(means),
    )
    told = [c for c in order if means.marked[c] and harm[c] > 0 and not findings.is_residual[c]]
    impacts = [formatter(means, more=1, sign="+")(value) for value in means.impact[order]]
    chart = means_chart(
        score,
        means,
        order,
        told[:CITED],
        {"Impact": impacts},
        f" The impact is how far that mean would move without the {noun}.",
        **topic_rows(findings, order),
    )

    def headline(c: int) -> Headline:
        side = "higher" if means.mean[c] > means.overall else "lower"
        sentence = (
            f"“{findings.names[c]}” goes with a {'worse' if score.worse else side} "
            f"“{score.title}”{score.reading}: {number(means.mean[c])} on average in its "
            f"{findings.texts(means.count[c])} with a score. Without them, the overall mean "
            f"would go from {number(means.overall)} to {number(means.rest[c])}."
        )
        # Where nobody complains, the quote is from those who score worse than the rest.
        sign = 1 if side == "higher" else -1
        documents = findings.documents(c, score.sides == COMPLAINT)
        if not len(documents):
            documents = findings.documents(c, sign * (score.values - means.overall) > 0)
        label = TITLE if score.worse else f"{side.capitalize()} scores"
        return Headline(label, sentence, c, documents, -1 if score.has_sides else 0)

    return Section(
        title=TITLE if score.worse else NEUTRAL_TITLE,
        question=f"Which {noun}s go with {'worse' if score.worse else 'higher or lower'} scores?",
        headlines=[headline(c) for c in told[:CITED]],
        charts=[chart],
        method=f"Each mean of “{score.title}” is compared with that of all other texts by the more "
        "cautious of Student's and Welch's t-tests. An impact is an association, not a cause.",
        compared=f"in “{score.title}” between {noun}s",
        columns={
            "scored": means.count,
            "mean": means.mean,
            "impact": means.impact,
            "mean_against_rest": DIRECTIONS[means.directions],
        },
    )


def formatter(means: Effects, more: int = 0, sign: str = "") -> Callable[[float], str]:
    """Return a format with enough decimals for the largest impact to show, and no signed zero."""
    size = np.nanmax(np.r_[abs(means.impact), 0]) or abs(means.overall) or 1
    digits = more + int(np.clip(-np.floor(np.log10(size)), 2 if abs(means.overall) < 100 else 0, 5))

    def number(value: float) -> str:
        if np.isnan(value):
            return "–"
        return f"{value:{sign},.{digits}f}" if round(value, digits) else f"{0:.{digits}f}"

    return number


def means_chart(
    score: Score,
    means: Effects,
    order: list[int],
    told: list[int],
    figures: dict[str, list[str]],
    caption: str,
    **rows: Any,
) -> Bars:
    """Draw each group's mean from the overall mean. Headlines cite the groups in `told`."""
    number = formatter(means)
    shown = marked_figures(map(number, means.mean[order]), means.directions[order])
    return Bars(
        title=f"Mean “{score.title}”{score.reading}",
        caption=f"Each bar runs from the overall mean “{score.title}”{score.reading}, which is "
        f"{number(means.overall)}.{caption} ▲ and ▼ mark a difference beyond chance.",
        values=means.mean[order, None],
        is_share=False,
        origin=means.overall,
        cited=tuple(means.rest[told]),
        figures={"Scored": counts(means.count[order]), "Mean": shown, **figures},
        is_marked=means.marked[order],
        **rows,
    )
