"""Who scores how: the mean score of each segment."""

import numpy as np
import pandas as pd

from ..core.palette import PALETTE
from ..corpus.scales import COMPLAINT
from .findings import Findings
from .impact import formatter, means_chart
from .section import DIRECTIONS, Headline, Section
from .statistics import effects

TITLE = "Scores by segment"


def section(findings: Findings) -> Section | None:
    score, segments = findings.score, findings.segments
    if not (score and segments) or score.title == segments.title:
        return None
    means = effects(segments.flags, score.values)
    gap = score.worse * (means.mean - means.overall) if score.worse else abs(means.impact)
    order = [j for j in np.argsort(-gap, kind="stable").tolist() if means.count[j]]
    told, number = [j for j in order if means.marked[j] and gap[j] > 0][:1], formatter(means)

    def headline(j: int) -> Headline:
        sign = 1 if means.mean[j] > means.overall else -1
        side = "worse" if score.worse else DIRECTIONS[sign]
        sentence = (
            f"Where “{segments.title}” is “{segments.names[j]}”, “{score.title}” is {side}"
            f"{score.reading}: {number(means.mean[j])} on average in "
            f"{findings.texts(means.count[j])}, against {number(means.rest[j])} elsewhere."
        )
        shows = segments.flags[:, j] & (score.sides == COMPLAINT)
        if not shows.any():
            shows = segments.flags[:, j] & (sign * (score.values - means.overall) > 0)
        return Headline(TITLE, sentence, None, np.flatnonzero(shows), -1 if score.has_sides else 0)

    labels = [segments.names[j] for j in order]
    rows = {"row_title": segments.title, "labels": labels, "colours": [PALETTE[0]] * len(order)}
    table = {"segment": segments.names, "scored": means.count, "mean": means.mean}
    table |= {"p_value": means.p, "mean_against_rest": DIRECTIONS[means.directions]}
    return Section(
        title=TITLE,
        question=f"How does each “{segments.title}” score?",
        headlines=list(map(headline, told)),
        charts=[means_chart(score, means, order, told, {}, "", **rows)],
        method="Segments' means are compared in the same way.",
        compared=f"in “{score.title}” by “{segments.title}”",
        sheets={"Segment scores": pd.DataFrame(table).iloc[order]},
    )
