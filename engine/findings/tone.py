"""Praise or complaint: by the rating where there is one, or else by a sentiment model."""

from itertools import zip_longest
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.wording import percent
from ..corpus.scales import COMPLAINT, NEITHER, PRAISE
from ..embedding.sentiment import MODEL
from .findings import Findings, Score, Sentiment
from .section import Bars, Headline, Section, counts, marked_figures, topic_rows
from .statistics import MIN_BASE, fisher, holm, ratio

TITLE = "Praise or complaint"
UNSURE = (0.2, 0.8)  # the model has no neutral class, so these probabilities of praise stand in
COLOURS = {COMPLAINT: "#D55E00", NEITHER: "#B0B4B8", PRAISE: "#0072B2"}  # from left to right


def section(findings: Findings) -> Section | None:
    score, noun = findings.score, findings.noun
    if is_rated := bool(score and score.has_sides):
        assert score
        (sides, overall), source = _rated(findings.member, score), _rule(score)
        method = "A rating is of a whole text, so someone who rates well may still complain."
    elif findings.sentiment:
        sides, overall = estimated_sides(findings.member, findings.sentiment)
        source = "A model's estimate, which takes a side on plain statements too."
        method = f"Praise and complaint are estimated with {MODEL}."
    else:
        return None
    names = {PRAISE: "praise", NEITHER: "neutral" if is_rated else "unsure", COMPLAINT: "complaint"}
    tallies = np.stack([side.sum(axis=0) for side in sides], axis=1)  # (k, 3)
    sizes, total = tallies.sum(axis=1, keepdims=True), overall.sum()
    shares, p = ratio(tallies, sizes), np.full(tallies.shape, np.nan)
    tested = np.ix_((sizes[:, 0] > 0) & (total - sizes[:, 0] >= MIN_BASE), [PRAISE, COMPLAINT])
    p[tested] = fisher(tallies[tested], sizes[tested[0], 0], overall[tested[1]], total)
    marked = holm(p) & (shares > ratio(overall, total))

    def headline(c: int, side: int) -> Headline:
        verb = "praise" if side == PRAISE else "complaints"
        rating = "a good rating" if side == PRAISE else "a poor rating"
        how = f"with a score give {rating}" if is_rated else f"read as {verb} to a model"
        sentence = (
            f"“{findings.names[c]}” draws {verb}: {percent(shares[c, side])} of its "
            f"{findings.texts(sizes[c, 0])} {how}, against {percent(overall[side] / total)} of all."
        )
        documents, lean = sides[side][:, [c]].nonzero()[0], 1 if side == PRAISE else -1
        return Headline(names[side].capitalize(), sentence, c, documents, lean)

    # With a rating, the section on cost leads with the worst topic, so this one leads with praise.
    leads = [
        [
            headline(c, side)
            for c in findings.ranked(tallies[:, side] - sizes[:, 0] * overall[side] / max(1, total))
            if marked[c, side] and not findings.is_residual[c]
        ]
        for side in ((PRAISE, COMPLAINT) if is_rated else (COMPLAINT, PRAISE))
    ]
    order = findings.ranked(shares[:, COMPLAINT])
    figures = {"Rated" if is_rated else "Read": counts(sizes[order, 0])}
    for side in (COMPLAINT, PRAISE):
        column = marked_figures(map(percent, shares[order, side]), 1 * marked[order, side])
        figures[names[side].capitalize()] = column
    chart = Bars(
        title=f"Share of each {noun}'s {'rated ' * is_rated}{findings.text_noun}s",
        caption=f"{source} ▲ marks a share that is higher than in the other texts, beyond chance.",
        values=shares[order][:, list(COLOURS)],
        columns=[names[side].capitalize() for side in COLOURS],
        legend={names[side].capitalize(): colour for side, colour in COLOURS.items()},
        figures=figures,
        is_marked=marked[order].any(axis=1),
        **topic_rows(findings, order),
    )
    prefix = "" if is_rated else "estimated_"
    return Section(
        title=TITLE,
        question="Praise or complaint?",
        headlines=[lead for pair in zip_longest(*leads) for lead in pair if lead],
        charts=[chart],
        method=f"{method} Shares of praise and complaint are compared by Fisher's exact test.",
        columns={prefix + name: tallies[:, side] for side, name in names.items()},
        subsets={"Complaints": sides[COMPLAINT], "Praise": sides[PRAISE]},
    )


def _rated(member: Any, score: Score) -> tuple[list[Any], Ints]:
    """Return a sparse (n, k) for each side, and how many documents take each."""
    flags = [score.sides == side for side in range(3)]
    return [(member.multiply(flag[:, None]) > 0).tocsc() for flag in flags], np.sum(flags, axis=1)


def estimated_sides(member: Any, sentiment: Sentiment) -> tuple[list[Any], Ints]:
    """Return what `_rated` does. A document may praise one theme and complain of another."""
    from scipy.sparse import csc_array

    documents, labels, praise = sentiment.documents, sentiment.labels, sentiment.praise
    n, kept = member.shape[0], labels >= 0
    whole = ratio(np.bincount(documents, praise, n), np.bincount(documents, minlength=n))
    rows, topics = member.nonzero()

    def summed(weights: Floats) -> Floats:
        places = documents[kept], labels[kept]
        return csc_array((weights[kept], places), shape=member.shape)[rows, topics]

    units = summed(np.ones(len(praise)))
    mean = np.where(units > 0, ratio(summed(praise), units), whole[rows])
    taken = np.select([mean > UNSURE[1], mean < UNSURE[0]], [PRAISE, COMPLAINT], NEITHER)
    sides = [csc_array((taken == s, (rows, topics)), shape=member.shape) > 0 for s in range(3)]
    return sides, np.bincount(taken, minlength=3)


def _rule(score: Score) -> str:
    """Say which answers count as praise, and which as complaint."""

    def answers(side: int) -> str:
        if not len(values := np.unique(score.values[score.sides == side])):
            return "an answer that nobody gave"
        if words := score.scale.words:
            return " or ".join(f"“{words.get(value, f'{value:g}')}”" for value in values)
        return f"{values[0]:g}" + (f" to {values[-1]:g}" if len(values) > 1 else "")

    return (
        f"By “{score.title}”: praise is {answers(PRAISE)}, and complaint is {answers(COMPLAINT)}."
    )
