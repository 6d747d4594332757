"""The share of each topic, as every page and file states it."""

from typing import Any

from ..findings.statistics import Marks, Shares, ratio, wilson
from .result import Result


def topic_shares(result: Result, member: Any, base: Marks) -> Shares:
    """Return each topic's fraction of the documents in `base`, with its 95% interval.

    `member` is sparse, (documents, topics in view), and empty outside `base`, (documents,).
    """
    counts, total = member.sum(axis=0), int(base.sum())
    return Shares(ratio(counts, total), *wilson(counts, total))
