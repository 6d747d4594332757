"""Who says it: topics by the values of a column, read both ways."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..core.wording import percent
from ..corpus.scales import in_order
from .findings import Findings, Segments
from .quotes import stems
from .section import DIRECTIONS, Grid, Headline, Section, long_table, topic_rows
from .statistics import MIN_BASE, directions, fisher, holm, ratio, tally

TITLE = "Who says it"
MAX_SEGMENTS = 15  # as many columns as a page can show


def largest_segments(
    title: str, values: Sequence[tuple[str, ...]], groups: Mapping[str, str]
) -> Segments:
    """Return the commonest values, the largest first unless they have an order of their own."""
    grouped = [dict.fromkeys(groups.get(value, value) for value in cell) for cell in values]
    sizes = Counter(value for cell in grouped for value in cell)
    names = tuple(in_order([value for value, _ in sizes.most_common(MAX_SEGMENTS)]))
    flags = np.array([[name in cell for name in names] for cell in grouped], dtype=bool)
    return Segments(title, names, flags, np.array(list(map(bool, grouped))), len(sizes))


def section(findings: Findings) -> Section | None:
    if not (segments := findings.segments):
        return None
    noun, order, texts = findings.noun, findings.order, f"{findings.text_noun}s"
    counts, bases = tally(findings.member, segments.flags), segments.flags.sum(axis=0)
    sizes, total = tally(findings.member, segments.has_value[:, None]), segments.has_value.sum()
    tested, p = np.minimum(bases, total - bases) >= MIN_BASE, np.full(counts.shape, np.nan)
    p[:, tested] = fisher(counts[:, tested], sizes, bases[tested], total)
    p[sizes[:, 0] == 0] = np.nan
    here, elsewhere = ratio(counts, bases), ratio(sizes - counts, total - bases)
    of_topic, marks = ratio(counts, sizes), directions(holm(p), here, elsewhere)

    headlines: dict[int, tuple[int, Headline]] = {}
    turns = Counter[int]()
    excess = np.nan_to_num(counts - bases * elsewhere)  # documents beyond the usual share
    for c, j in sorted(np.argwhere(marks > 0).tolist(), key=lambda cell: -excess[tuple(cell)]):
        name = segments.names[j]
        if c not in headlines and not findings.is_residual[c] and not _restates(findings, c, name):
            sentence = (
                f"“{findings.names[c]}” comes up in {percent(here[c, j])} of the "
                f"{findings.texts(bases[j])} where “{segments.title}” is “{name}”, against "
                f"{percent(elsewhere[c, j])} elsewhere."
            )
            documents = findings.documents(c, segments.flags[:, j])
            headlines[c], turns[j] = (
                (turns[j], Headline(TITLE, sentence, c, documents)),
                turns[j] + 1,
            )

    remark = f" ▲ and ▼ mark a difference beyond chance. A share of under {MIN_BASE} is grey."
    if segments.n_values > len(segments.names):
        covered = percent(segments.flags.any(axis=1).sum() / total)
        remark += f" These are the largest of {segments.n_values:,} values, and hold {covered}."
    columns = [f"{name} (n={base:,})" for name, base in zip(segments.names, bases, strict=True)]
    shared: dict[str, Any] = topic_rows(findings, order)
    shared["is_marked"] = marks[order].any(axis=1)
    down = Grid(
        title=f"Share of each “{segments.title}”",
        caption=f"Read down: the share of a segment's {texts} that have each {noun}.{remark}",
        columns=[f"All (n={total:,})", *columns],
        values=np.c_[sizes / total, here][order],
        is_small=np.tile(np.r_[total, bases] < MIN_BASE, (len(order), 1)),
        directions=np.pad(marks[order], ((0, 0), (1, 0))),
        sheet="Crosstab",
        **shared,
    )
    shared["labels"] = [f"{findings.names[c]} (n={sizes[c, 0]:,})" for c in order]
    across = Grid(
        title=f"Share of each {noun}",
        caption=f"Read across: the share of a {noun}'s {texts} that each “{segments.title}” gave. "
        "The header has each one's share of all.",
        columns=[f"{n} ({percent(b / total)})" for n, b in zip(segments.names, bases, strict=True)],
        values=of_topic[order],
        is_small=np.tile(sizes[order] < MIN_BASE, (1, len(bases))),
        directions=marks[order],
        sheet=f"Crosstab by {noun}",
        **shared,
    )
    table = long_table(
        findings,
        segment=np.array(segments.names, dtype=object),
        documents=counts,
        segment_documents=bases,
        share_of_segment=here,
        **{f"share_of_{noun}": of_topic},
        share_elsewhere=elsewhere,
        p_value=p,
        against_elsewhere=DIRECTIONS[marks],
        small_base=bases < MIN_BASE,
    )
    # Each segment is heard once before any is heard again.
    leads = sorted(headlines.values(), key=lambda pair: pair[0])
    return Section(
        title=TITLE,
        question="Who says it?",
        headlines=[headline for _, headline in leads],
        charts=[down, across],
        method=f"Each value of “{segments.title}” is set against the rest by Fisher's exact test.",
        compared="" if marks.any() else f"in the shares by “{segments.title}”",
        sheets={"Segments": table},
        subsets=dict(zip(segments.names, segments.flags.T, strict=True)),
    )


def _restates(findings: Findings, topic: int, segment: str) -> bool:
    """Tell whether a topic is about the segment itself: that owners of X mention X is no news."""
    words = findings.subject(topic)
    return (
        bool(stems(segment) & stems(words)) or f" {segment.casefold()} " in f" {words.casefold()} "
    )
