"""The findings as tables, for the workbook and the library. Shares run from 0 to 1."""

from typing import Any

import numpy as np
import pandas as pd

from ..attentive.seeds import Seed
from ..coding import codebook
from ..findings.statistics import MIN_BASE, directions
from ..project.novelty import compare_batches
from ..project.quotes import QUOTES, examples
from .handover import Handover
from .tables import free_name, result_frame

DIRECTIONS = np.array(["", "higher", "lower"])  # indexed by 0, 1 and -1


def findings_frame(handover: Handover) -> pd.DataFrame:
    """The figures, then the quotes."""
    frame = figures_frame(handover)
    if handover.has_texts:
        quotes = [[quote.text for quote in handover.quotes(c)] for c in frame.index]
        for i in range(max([QUOTES, *map(len, quotes)])):
            frame[f"quote_{i + 1}"] = [own[i] if i < len(own) else "" for own in quotes]
    return frame


def figures_frame(handover: Handover) -> pd.DataFrame:
    """A row for each cluster, the largest first."""
    found, (low, high) = handover.found, handover.found.intervals
    columns: dict[str, Any] = {"name": found.names}
    if handover.parents:
        columns["parent"] = [handover.parents.get(c, "") for c in range(len(found.names))]
    columns |= {"documents": found.counts, "share": found.shares}
    columns |= {"share_low": low, "share_high": high}
    if handover.result.source:
        before = compare_batches(handover.result, found)
        moved = directions(before.marked, found.shares, before.shares)
        columns |= {"earlier_share": before.shares, "against_earlier": DIRECTIONS[moved]}
    if found.score:
        effects = found.score.effects
        columns |= {"scored": effects.count, "mean": effects.mean, "impact": effects.impact}
        columns["mean_against_rest"] = DIRECTIONS[effects.directions]
    if tone := found.tone:
        mark = "estimated_" if tone.is_estimate else ""
        columns |= {mark + name: tone.counts[:, side] for side, name in enumerate(tone.names)}
    return pd.DataFrame(columns).iloc[handover.listed].rename_axis(found.noun)


def crosstab_frame(handover: Handover) -> pd.DataFrame | None:
    """A row for each cluster in each segment, as a pivot table takes them."""
    found = handover.found
    if not (table := found.crosstab):
        return None
    c, j = _cells(found.order, len(table.bases))
    return pd.DataFrame(
        {
            "name": [found.names[i] for i in c],
            "segment": [table.segments.names[i] for i in j],
            "documents": table.counts[c, j],
            "segment_documents": table.bases[j],
            "share_of_segment": table.of_segment[c, j],
            f"share_of_{found.noun}": table.of_cluster[c, j],
            "share_elsewhere": table.elsewhere[c, j],
            "p_value": table.p[c, j],
            "against_elsewhere": DIRECTIONS[table.directions[c, j]],
            "small_base": table.bases[j] < MIN_BASE,
        }
    )


def _cells(clusters: list[int], count: int) -> tuple[np.ndarray, np.ndarray]:
    rows = np.repeat(np.array(clusters, dtype=int), count)
    return rows, np.tile(np.arange(count), len(clusters))


def trend_frame(handover: Handover) -> pd.DataFrame | None:
    """A row for each cluster in each period."""
    found = handover.found
    if not (trend := found.trend):
        return None
    c, t = _cells(found.order, len(trend.bases))
    return pd.DataFrame(
        {
            "name": [found.names[i] for i in c],
            f"{trend.period}_starting": trend.starts[t],
            "documents": trend.counts[c, t],
            "period_documents": trend.bases[t],
            "share": trend.shares[c, t],
            "small_base": trend.bases[t] < MIN_BASE,
        }
    )


def changes_frame(handover: Handover) -> pd.DataFrame | None:
    """The clusters from the most rising to the most falling."""
    found = handover.found
    if not (trend := found.trend):
        return None
    frame = pd.DataFrame(
        {
            "name": found.names,
            "turning_point": trend.starts[trend.cut],
            "share_before": trend.before,
            "share_since": trend.after,
            "share_change": trend.change,
            "p_value": trend.p,
            "marked": np.array(["", "rising", "falling"])[trend.directions],
            "follows_mix": trend.follows_mix,
        }
    )
    return frame.iloc[found.ranked(trend.change)]


def candidates_frame(handover: Handover) -> pd.DataFrame | None:
    """The themes that novel rows suggest."""
    result = handover.result
    if not result.candidates:
        return None
    rows = []
    for one in result.candidates:
        texts = examples(result, one.documents)
        quotes = enumerate(map(handover.safe, texts if handover.has_texts else ()), 1)
        counts = {"name": handover.safe(one.name), "documents": len(one.documents)}
        rows.append(counts | {f"quote_{i}": text for i, text in quotes})
    return pd.DataFrame(rows)


def codebook_frame(handover: Handover) -> pd.DataFrame:
    """In the columns that a codebook is read from."""
    result = handover.result
    source = result.origin
    if source.coded:
        return codebook.codebook_frame(source.coded.coding.codebook).map(handover.safe)
    themes = (
        Seed(handover.found.names[c], own.keywords, handover.parents.get(c, ""), own.description)
        for c, own in handover.profiles.items()
    )
    return codebook.codebook_frame(tuple(themes))


def rows_frame(handover: Handover) -> pd.DataFrame:
    """The rows of `result_frame`, then 0 or 1 for each cluster, blank where a row is not counted.

    Without texts, only the columns that the findings use are kept: any other may hold prose.
    """
    result, found = handover.result, handover.found
    frame, table = result_frame(result).reset_index(drop=True), result.corpus.table
    if not handover.has_texts:
        used = {part.column for part in (found.score, found.crosstab, found.trend) if part}
        frame = frame.drop(columns=[name for name in table.columns if name not in used])
        frame.insert(0, free_name("row", list(frame.columns)), np.arange(1, len(frame) + 1))
    counted, taken, flags = result.corpus.rows[found.base], list(frame.columns), {}
    for c in handover.listed:
        taken.append(free_name(found.names[c], taken))
        ones = found.member[:, [c]].toarray()[found.base, 0]
        flags[taken[-1]] = pd.Series(ones, index=counted, dtype="Int8")
    return frame.join(pd.DataFrame(flags))
