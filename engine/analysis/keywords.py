"""The words and phrases that set each cluster apart, and names made of them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats, Ints
from ..text.terms import Terms, shown

WORDS_IN_A_NAME = 3
PHRASE_BONUS = 1.5  # a phrase is never commoner than its words, yet says more


def distinctive_terms(
    terms: Terms, labels: Ints, count: int = 10, k: int = 0
) -> list[tuple[str, ...]]:
    """For each cluster, the terms with the highest p · log(p / q), best first.

    p is the share of the cluster's distinct texts that have the term, and q that of the others.
    A document with a negative label counts on neither side. `k` adds empty clusters at the end.
    """
    from scipy.sparse import csr_array

    k, kept = max(k, int(labels.max()) + 1), labels >= 0
    pairs = np.unique(np.stack([labels[kept], terms.text_of[kept]]), axis=1)
    member = csr_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(k, terms.counts.shape[0]))
    inside = (member @ (terms.counts > 0).astype(np.float64)).tocsr()
    sizes, overall = member.sum(axis=1), inside.sum(axis=0)
    found = []
    for c in range(k):
        span = slice(inside.indptr[c], inside.indptr[c + 1])
        ids, here = inside.indices[span], inside.data[span]
        p = here / sizes[c]
        q = (overall[ids] - here + 0.5) / (sizes.sum() - sizes[c] + 1)
        merit = p if sizes[c] == sizes.sum() else p * np.log(p / q)
        merit = merit * np.where(terms.is_phrase[ids] & (here > 1), PHRASE_BONUS, 1)
        found.append(_varied(terms, ids, merit, count))
    return found


def _varied(terms: Terms, ids: Ints, merit: Floats, count: int) -> tuple[str, ...]:
    """The best terms, passing over one that repeats an earlier word or another form of it."""
    chosen: list[str] = []
    used: list[str] = []
    for i in np.lexsort((ids, -merit))[: 10 * count]:
        words = terms.vocabulary[ids[i]].split(" ")
        if merit[i] > 0 and not any(_same_word(word, other) for word in words for other in used):
            chosen.append(shown(terms.vocabulary[ids[i]]))
            used += words
        if len(chosen) == count:
            break
    return tuple(chosen)


def _same_word(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    return a == b or (len(short) >= 4 and len(long) - len(short) <= 3 and long.startswith(short))


def name_clusters(terms: Terms, texts: Sequence[str], labels: Ints, k: int = 0) -> tuple[str, ...]:
    """A different name for each cluster: its best terms or, with none, its commonest text."""
    names: dict[str, None] = {}
    for c, best in enumerate(distinctive_terms(terms, labels, WORDS_IN_A_NAME, k)):
        own = (
            Counter(texts[i] for i in np.flatnonzero(labels == c).tolist())
            if not best
            else Counter()
        )
        commonest = " ".join(own.most_common(1)[0][0][:200].split())[:30] if own else ""
        name = ", ".join(best) or commonest or f"Cluster {c}"
        while name in names:
            name = f"{name} ({c})"
        names[name] = None
    return tuple(names)
