"""What is repeated: texts that many send in nearly the same words, as requests to a help desk."""

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints, sample_rows
from ..core.units import Texts
from ..core.wording import percent
from .findings import Findings
from .quotes import stems
from .section import Bars, Headline, Section, counts

TITLE = "Most repeated"
ALIKE = 0.8  # the cosine at which two tickets, read side by side, ask for the same thing
MAX_SHOWN = 10
OPENING = 300  # characters, in which a request says what it wants
MIN_REPEATS = 5
MIN_COVERED = 0.05  # of the documents; below it, repeats are accidents and save nobody work
MAX_CENTRES = 2000  # a sample of this size misses no group of half a percent


def section(findings: Findings) -> Section | None:
    quotes = findings.quotes
    if quotes is None or findings.noun == "theme" or (findings.score and findings.score.has_sides):
        return None  # in feedback, a repeated text is a short verdict and no request
    subjects = np.flatnonzero(~findings.is_residual)
    documents = np.flatnonzero(findings.member[:, subjects].sum(axis=1))
    alike = _groups(quotes.vectors[documents], quotes.units.texts.at(documents))
    groups = [(documents[i], documents[rows]) for i, rows in alike]
    sizes = np.array([len(rows) for _, rows in groups], dtype=int)
    if not groups or sizes.sum() < MIN_COVERED * findings.total:
        return None
    examples = [quotes.quote(quotes.written(i), i).text for i, _ in groups]
    topics = [int(np.bincount(quotes.clustering.labels[rows]).argmax()) for _, rows in groups]
    shares, base = sizes / findings.total, findings.texts(findings.total)
    sentence = (
        f"One message comes {sizes[0]:,} times in nearly the same words ({percent(shares[0])} of "
        f"the {base})."
    )
    if len(groups) > 1:
        sentence += (
            f" The next comes {sizes[1]:,} times, and the {len(groups)} most repeated make up "
            f"{percent(shares.sum())}."
        )
    chart = Bars(
        title=f"Share of the {base}",
        caption="Each row is one message, with all that say nearly the same. Such requests are "
        "the easiest to automate.",
        row_title="Message",
        labels=examples,
        colours=[findings.colours[c] for c in topics],
        values=shares[:, None],
        figures={"Times": counts(sizes), "Share": list(map(percent, shares))},
    )
    table = {"text": examples, "documents": sizes, "share": shares}
    table[findings.noun] = [findings.names[c] for c in topics]
    return Section(
        title=TITLE,
        question="What is repeated most?",
        headlines=[Headline(TITLE, sentence, topics[0], groups[0][1])],
        charts=[chart],
        method=f"A text repeats another if their vectors have a cosine of {ALIKE} or more.",
        sheets={"Repeated": pd.DataFrame(table)},
    )


def _groups(vectors: Floats, texts: Texts) -> list[tuple[int, Ints]]:
    """Take the row with most near it, and those rows, again and again. No row is taken twice.

    A row must share words with it too: to a model, all texts of a foreign script look alike.
    """
    centres, groups = sample_rows(len(vectors), MAX_CENTRES, 0), list[tuple[int, Ints]]()
    near = vectors[centres] @ vectors[centres].T >= ALIKE
    is_free = np.ones(len(vectors), dtype=bool)
    for _ in range(MAX_SHOWN if len(vectors) else 0):
        free = is_free[centres]
        centre = centres[(near[:, free].sum(axis=1) * free).argmax()]
        rows = np.flatnonzero(is_free & (vectors @ vectors[centre] >= ALIKE))
        is_free[rows], words = False, stems(texts[centre][:OPENING])
        rows = rows[[len(words & stems(texts[i][:OPENING])) >= min(2, len(words)) for i in rows]]
        if len(rows) >= MIN_REPEATS:
            groups.append((int(centre), rows))
    return sorted(groups, key=lambda group: -len(group[1]))
