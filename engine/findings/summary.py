"""All the sections of a question, and the few findings that lead them."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from . import impact, repeats, segment_scores, segments, sizes, tone, trends
from .findings import Findings
from .section import Headline, Section

SECTIONS = (sizes, impact, tone, repeats, segment_scores, trends, segments)
"""In the order in which they claim a place on the first page. Add a finding's module here."""
FEWEST, MOST = 3, 5  # findings that a reader keeps in mind
PER_SECTION = 2  # of those; more of one kind read as a table
MAX_FURTHER = 3  # headlines under a section's own heading
GUESS = "By a first coding that no review has checked, "


@dataclass(frozen=True, eq=False)
class Summary:
    headlines: list[Headline]
    sections: list[Section]
    """Each with a few of its headlines that are not among the leading ones."""
    nothing: str
    """Which comparisons showed nothing, if any did."""

    @property
    def sentences(self) -> list[str]:
        return [*(headline.sentence for headline in self.headlines), *filter(None, [self.nothing])]


def summarise(findings: Findings) -> Summary:
    """Make every section that the columns allow. No two headlines quote the same document."""
    sections = [section for module in SECTIONS if (section := module.section(findings))]
    leading, quoted = _leading(sections), list[int]()

    def finished(headline: Headline) -> Headline:
        documents, quote = headline.documents, None
        if findings.quotes:
            documents = documents[~np.isin(findings.quotes.corpus.rows[documents], quoted)]
        for quote in findings.quote(headline.topic, documents, 1, headline.lean)[:1]:
            quoted.append(quote.row)
        sentence = headline.sentence
        if findings.estimate.is_guess and headline.topic is not None:
            sentence = GUESS + sentence
        return replace(headline, sentence=sentence, quote=quote)

    def further(section: Section) -> list[Headline]:
        rest = [h for h in section.headlines if h.is_tested and h not in leading]
        return list(map(finished, rest[:MAX_FURTHER]))

    headlines = list(map(finished, leading))
    quiet = " or ".join(s.compared for s in sections if s.compared and not s.headlines)
    nothing = quiet and f"Nothing stands out {quiet}, beyond what chance would give."
    return Summary(headlines, [replace(s, headlines=further(s)) for s in sections], nothing)


def _leading(sections: list[Section]) -> list[Headline]:
    """Take the largest topic, then the strongest of each section in turn, each on a new topic."""
    largest, chosen = sections[0].headlines, list[Headline]()
    queues = [
        (
            h
            for h in section.headlines
            if h.topic is None or h.topic not in [c.topic for c in chosen]
        )
        for section in sections[1:]
    ]
    for _ in range(PER_SECTION):
        for queue in queues:
            chosen.extend(islice(queue, 1))
    chosen = chosen[: MOST - len(largest[:1])]
    chosen += largest[: max(1, FEWEST - len(chosen))]
    return [
        headline for section in sections for headline in section.headlines if headline in chosen
    ]
