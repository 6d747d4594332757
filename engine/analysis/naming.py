"""Names made of a cluster's best phrases: one that says enough, or two or three joined."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from ..core.arrays import Ints
from ..core.clustering import ASIDE_NAME
from ..text.function_words import LISTS
from ..text.phrases import STATEMENT, Phrases
from ..text.words import shortened
from .candidates import Candidate, Ranking, rank_phrases

ENOUGH = 0.5  # a phrase whose words are in this share of the texts needs no second
ENOUGH_ALONE = 0.7  # the same for a single word
BROAD = 0.6  # a parent's name speaks for this share of its children
WORTH_JOINING = 0.4  # of the first phrase's score, and less while few texts are covered
MAX_PARTS, MAX_LENGTH = 3, 45


@dataclass(frozen=True)
class Name:
    text: str
    key: frozenset[int]
    """Its senses. "Reset password" and "Password reset" are one name."""


def name_levels(
    phrases: Phrases, texts: Sequence[str], levels: Sequence[Ints], question: str = ""
) -> list[tuple[str, ...]]:
    """Names for nested levels of labels, the coarsest first.

    No name comes twice in the tree, except that an only child has its parent's.
    """
    named: list[tuple[str, ...]] = []
    for i, labels in enumerate(levels):
        finer = levels[i + 1] if i + 1 < len(levels) else None
        rankings = rank_phrases(phrases, labels, int(labels.max()) + 1, finer, question)
        keep = {}
        if named:
            children, parents = np.unique([labels, levels[i - 1]], axis=1).tolist()
            count = Counter(parents)
            pairs = zip(children, parents, strict=True)
            keep = {c: named[-1][parent] for c, parent in pairs if count[parent] == 1 and c >= 0}
        taken = [name for names in named for name in names]
        named.append(choose_names(phrases, rankings, texts, keep, taken))
    return named


def choose_names(
    phrases: Phrases,
    rankings: Sequence[Ranking],
    texts: Sequence[str],
    keep: Mapping[int, str],
    taken: Collection[str] = (),
) -> tuple[str, ...]:
    """A different name for each cluster. Of two that want one name, it fits the first better."""
    names = dict(keep)
    used = {name.casefold() for name in (*taken, *keep.values(), ASIDE_NAME)}
    keys: set[frozenset[int]] = set()
    waiting = [c for c in range(len(rankings)) if c not in keep]
    for c in sorted(waiting, key=lambda c: _claim(rankings[c])):
        free = (n for n in proposals(phrases, rankings[c]) if n.key not in keys)
        if name := next((n for n in free if n.text.casefold() not in used), None):
            keys.add(name.key)
        text = name.text if name else _commonest(phrases, rankings[c], texts) or f"Cluster {c}"
        while text.casefold() in used:
            text = f"{text} ({c})"
        names[c] = text
        used.add(text.casefold())
    return tuple(names[c] for c in range(len(rankings)))


def alternatives(
    phrases: Phrases, ranking: Ranking, taken: Collection[str], count: int = 5
) -> tuple[str, ...]:
    """Other names for a cluster, the best first."""
    used = {name.casefold() for name in taken}
    free = (name.text for name in proposals(phrases, ranking) if name.text.casefold() not in used)
    return tuple(islice(free, count))


def proposals(phrases: Phrases, ranking: Ranking) -> Iterator[Name]:
    """Names for a cluster, the best first, each led by another phrase."""
    candidates, share = ranking.candidates, ranking.weights / max(ranking.weights.sum(), 1)
    telling = [max(sorted(c.senses), key=lambda s: ranking.merits.get(s, 0)) for c in candidates]
    holds = phrases.has_sense.matrix[ranking.rows][:, telling].astype(bool).toarray().T
    seen = set()
    for i, first in enumerate(candidates):
        parts, covered = [first], holds[i]
        while _needs_more(parts, share @ covered):
            new = (holds & ~covered) @ share / (holds @ share)
            gains = {
                j: other.score * (1 + new[j]) / 2
                for j, other in enumerate(candidates)
                if _can_join(phrases, parts, other)
            }
            j = max(gains, key=gains.__getitem__, default=None)
            reach = min(share @ covered / ENOUGH, sum(part.breadth for part in parts))
            if j is None or gains[j] < WORTH_JOINING * first.score * min(1, reach) ** 2:
                break
            parts, covered = [*parts, candidates[j]], covered | holds[j]
        key = frozenset().union(*(part.senses for part in parts))
        if key not in seen:
            seen.add(key)
            yield Name(_joined([part.wording for part in parts], phrases.languages[0]), key)


def _needs_more(parts: list[Candidate], covered: float) -> bool:
    """`covered` is the share of the texts that have the most telling word of some part."""
    words = sum(len(part.senses) for part in parts)
    if len(parts) == MAX_PARTS or words > 3:
        return False
    if sum(part.breadth for part in parts) < BROAD:
        return True
    return parts[0].kind != STATEMENT and covered < (ENOUGH_ALONE if words == 1 else ENOUGH)


def _can_join(phrases: Phrases, parts: list[Candidate], other: Candidate) -> bool:
    """Like is joined to like, and no stem comes twice, not even inside a longer one."""
    whole = ", ".join(part.wording for part in (*parts, other))
    if other.kind != parts[0].kind or len(whole) + len(" and") > MAX_LENGTH or " and " in whole:
        return False
    pairs = product((stem for part in parts for stem in part.stems), other.stems)
    stems = (sorted((phrases.stems[a], phrases.stems[b]), key=len) for a, b in pairs)
    return not any(a == b or (len(a) >= 4 and b.startswith(a)) for a, b in stems)


def _joined(wordings: list[str], language: str) -> str:
    """With a capital first, unless the word has its own: iPhone, pH."""
    conjunction = LISTS.get(language, {}).get("c", "").split()[:1]
    text = ", ".join(wordings)
    if conjunction and len(wordings) > 1:
        text = f"{', '.join(wordings[:-1])} {conjunction[0]} {wordings[-1]}"
    if not text.split()[0].islower():
        return text
    return ("İ" if text[0] == "i" and language == "tr" else text[0].upper()) + text[1:]


def _claim(ranking: Ranking) -> tuple[float, list[int]]:
    best = ranking.candidates[0].score if ranking.candidates else 0
    return -round(best, 9), ranking.rows[:1].tolist()


def _commonest(phrases: Phrases, ranking: Ranking, texts: Sequence[str]) -> str:
    """For a cluster whose texts share no phrase: the commonest, or else the shortest."""
    own = (texts[i] for i in phrases.documents[ranking.rows].tolist())
    weighted = zip(ranking.weights.tolist(), own, strict=True)
    best = min(weighted, key=lambda pair: (-pair[0], len(pair[1])), default=(0, ""))
    return shortened(best[1], MAX_LENGTH)
