"""What is said most: each topic's share of the base."""

import numpy as np

from ..core.wording import percent
from .findings import Findings
from .section import Bars, Headline, Section, counts, topic_rows

TITLE = "Said most"
PLACES = ("comes up most", "comes second", "comes third")


def section(findings: Findings) -> Section:
    estimate, order, noun = findings.estimate, findings.order, findings.noun
    base, share = findings.texts(findings.total), "Guessed share" if estimate.is_guess else "Share"
    figures = {
        f"{findings.text_noun.capitalize()}s": counts(findings.counts[order]),
        share: [percent(findings.shares[c]) for c in order],
    }
    caption = f"Each {noun}'s share of the {base}."
    if noun == "theme":
        caption += " One may have several themes, or none."
    if findings.is_corrected:
        caption += " Shares are corrected by the reviewed texts, and counts are not."
    if not estimate.is_guess:
        ends = zip(estimate.low[order], estimate.high[order], strict=True)
        figures["95% interval"] = [f"{percent(low)} to {percent(high)}" for low, high in ends]
    chart = Bars(
        title=f"{share} of the {base}",
        caption=caption,
        values=findings.shares[order, None],
        figures=figures,
        is_marked=findings.is_residual[order],  # they come last, and may be large
        **topic_rows(findings, order),
    )
    columns = {"documents": findings.counts, "share": findings.shares}
    columns |= {"share_low": estimate.low, "share_high": estimate.high}
    columns["base"] = np.full(len(findings.names), findings.total)
    if estimate.is_guess:
        columns["share_is"] = np.full(len(findings.names), "an unchecked guess")
    return Section(
        title=TITLE,
        question="What is said most?",
        headlines=_headlines(findings),
        charts=[chart],
        method=estimate.method,
        columns=columns,
    )


def _headlines(findings: Findings) -> list[Headline]:
    subjects = [c for c in findings.order if not findings.is_residual[c]]
    headlines, shares = [], findings.shares[subjects]
    for place, (c, rank) in enumerate(zip(subjects, PLACES, strict=False)):
        if findings.shares[findings.is_residual].max(initial=0) > shares[place]:
            rank += " among the clear subjects"  # a mixed or residual topic is larger
        if (is_tie := np.isclose(shares, shares[place]).sum() > 1) and len(subjects) > 1:
            rank = "is among the most common"
        if np.ptp(shares) == 0:
            against = f", like every other {findings.noun}" if is_tie else ""
        elif place == 0 and not is_tie:
            against = (
                f", against {percent(shares[1])} for the next, “{findings.names[subjects[1]]}”"
            )
        else:
            against = f", against {percent(shares.mean())} for the average {findings.noun}"
        sentence = f"“{findings.names[c]}” {rank}, in {findings.share_of_base(c)}{against}."
        headlines.append(Headline(TITLE, sentence, c, findings.documents(c), is_tested=False))
    return headlines
