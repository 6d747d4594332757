"""Topics with no subject: General praise, General complaint, No answer and Other.

Each text has a kind: one of those four, or `SUBJECT`. Its wording alone can give it one of the
first three. It is in Other if its cluster has no common subject.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, one_hot, unit
from ..core.clustering import GENERAL_COMPLAINT, GENERAL_PRAISE, NO_ANSWER, OTHER, Partition
from ..embedding.space import fitted_rows
from ..text.filler import is_non_answer
from ..text.terms import Terms
from ..text.verdicts import can_be_subject, verdict
from .settings import MAX_K

KIND_NAMES = (GENERAL_PRAISE, GENERAL_COMPLAINT, NO_ANSWER, OTHER)
SUBJECT, PRAISE, COMPLAINT, UNANSWERED, MIXED = range(-1, len(KIND_NAMES))

SUBJECT_WORDS = 3  # a subject may go by several words: furniture, decor, decorated
MIN_SUBJECT_F1 = 0.3  # below this, those words are true of few of a cluster's texts
MIN_COVERAGE = 1 / 3  # a word in this share of a cluster's texts is a common subject anyway
LONG_TEXT = 25  # subject words; longer texts can share a subject that no three words pick out
MIN_VERDICT_SHARE = 0.1  # a cluster that draws this many bare verdicts is held together by tone
SPARE_WORDS = 2  # in such a cluster, a verdict with this many other words is still a verdict
EDGE = 0.1  # a text in Other joins a topic if it is nearer than this share of the topic's texts
MIN_SHARE = 0.01  # of all rows; a stray "Thanks" among news articles deserves no topic
MIN_MIXED_SHARE = 0.1  # fewer mixed rows are not worth cutting a given k's clusters again
ROOMY_K = 12  # from here, the four topics take at most a third of a given k
SPLIT = 1.5  # times k: fine enough to free the subjects that a mixed cluster hides


@dataclass(frozen=True, eq=False)
class Wording:
    """What the words of n distinct texts say about their subjects."""

    texts: Sequence[str]
    kinds: Ints  # (n,) by each text alone
    words: Any  # sparse (n, words): 1 where a text has a word that can name a subject
    weights: Ints  # (n,) the rows that have each text, or 0 if it is outside the fitted sample


def kind_of(text: str, spare_words: int = 0) -> int:
    """Return the kind that a text has by its own words."""
    if is_non_answer(text):
        return UNANSWERED
    return {1: PRAISE, -1: COMPLAINT, 0: SUBJECT}[verdict(text, spare_words)]


def read_wording(texts: Sequence[str], terms: Terms) -> Wording:
    """Read the distinct texts of a corpus, whose terms have been counted."""
    words = [term for term in terms.vocabulary if " " not in term and can_be_subject(term)]
    has_word = (terms.counts_of(words) > 0).astype(np.float32)
    weights = np.bincount(terms.text_of) * np.isin(np.arange(len(texts)), fitted_rows(len(texts)))
    return Wording(texts, np.array(list(map(kind_of, texts))), has_word, weights)


def separate_residual(
    labels: Ints, wording: Wording, vectors: Floats, cut: Callable[[int], Ints] | None = None
) -> tuple[Ints, Ints] | None:
    """Return new labels and each text's kind, or None if the labels can stay as they are.

    With `cut`, which gives any number of clusters, the number of clusters stays the same: the
    texts are cut finer, and the parts that have a subject are joined to fill the other places.
    """
    kinds, k = find_kinds(labels, wording), int(labels.max()) + 1
    if cut and np.average(kinds == MIXED, weights=wording.weights) < MIN_MIXED_SHARE:
        kinds[kinds == MIXED] = SUBJECT
    if not (kept := _kinds_kept(kinds, wording.weights, k if cut else None)):
        return None
    subjects = np.where(kinds == SUBJECT, labels, -1)
    if cut:
        most = min(MAX_K, int((wording.kinds == SUBJECT).sum()))
        for finer in _finer_ks(k, most):
            labels = cut(finer)
            kinds = find_kinds(labels, wording)
            kept = _kinds_kept(kinds, wording.weights, k)
            subjects = np.where(kinds == SUBJECT, labels, -1)
            if len(np.unique(subjects[subjects >= 0])) >= k - len(kept):
                break
        else:  # too few texts have a subject to fill k clusters
            return None
        subjects = _join_closest(subjects, vectors, k - len(kept))
    if (subjects >= 0).any():
        nearest, fits = _nearest_subject(subjects, vectors)
        is_mixed = kinds == MIXED
        can_leave = is_mixed & fits & wording.weights[is_mixed & ~fits].any()  # never all of them
        joins = (kinds != SUBJECT) & (~np.isin(kinds, kept) | can_leave)
        subjects[joins], kinds[joins] = nearest[joins], SUBJECT
    return keep_apart(subjects, kinds), kinds


def find_kinds(labels: Ints, wording: Wording) -> Ints:
    """Return each text's kind, by its own words and by its cluster's."""
    kinds, is_fitted = wording.kinds.copy(), wording.weights > 0
    sizes = np.bincount(labels, is_fitted)
    verdicts = np.bincount(labels, is_fitted & np.isin(kinds, (PRAISE, COMPLAINT)))
    is_general = verdicts >= MIN_VERDICT_SHARE * sizes
    for i in np.flatnonzero(is_general[labels] & (kinds == SUBJECT)).tolist():
        kinds[i] = kind_of(wording.texts[i], SPARE_WORDS)
    is_open = kinds == SUBJECT
    is_remnant = np.bincount(labels, is_fitted & is_open) < sizes / 2
    is_mixed = is_remnant | ~has_subject(np.where(is_open, labels, -1), wording.words, len(sizes))
    is_long = wording.words.sum(axis=1) > LONG_TEXT
    is_mixed &= np.bincount(labels, is_long & is_fitted) < sizes / 2
    kinds[is_open & is_mixed[labels]] = MIXED
    return kinds


def keep_apart(labels: Ints, kinds: Ints) -> Ints:
    """Return the labels of another level, with one cluster for each kind that has no subject."""
    labels = np.where(kinds == SUBJECT, labels, labels.max() + 1 + kinds.astype(np.int64))
    return np.unique(labels, return_inverse=True)[1]


def finer_kinds(labels: Ints, kinds: Ints, wording: Wording) -> Ints:
    """Return the kinds at a finer level, where a part of Other may turn out to have a subject."""
    is_freed = has_subject(labels, wording.words, int(labels.max()) + 1)[labels]
    return np.where((kinds == MIXED) & is_freed, SUBJECT, kinds)


def has_subject(labels: Ints, words: Any, k: int) -> np.ndarray:
    """Tell for each cluster whether a few words pick out its texts, or many share one word."""
    if not words.shape[1]:
        return np.ones(k, bool)
    scores, members = subject_scores(labels, words, k), one_hot(labels, k)
    # Sibling clusters may share their subject, so that its word picks out none of them.
    commonest = (members.T @ words).max(axis=1).toarray().ravel()
    is_shared = commonest >= MIN_COVERAGE * members.sum(axis=0)
    # Where words pick out no cluster well, as in a mix of languages, they prove nothing.
    return is_shared | (scores >= min(MIN_SUBJECT_F1, float(np.median(scores)) / 2))


def subject_scores(labels: Ints, words: Any, k: int) -> Floats:
    """Return, for each cluster, the F1 of guessing it wherever one of its best words occurs."""
    members = one_hot(labels, k)
    sizes, frequency = members.sum(axis=0), words.sum(axis=0)
    inside, by_word = (members.T @ words).tocsr(), words.tocsc()
    scores = np.zeros(len(sizes))
    for c in np.flatnonzero(sizes):
        present = inside[[c]]
        f1 = present.data / (sizes[c] + frequency[present.indices])
        best = present.indices[np.argsort(-f1, kind="stable")[:SUBJECT_WORDS]]
        guessed = np.unique(by_word[:, best].indices)
        scores[c] = 2 * (labels[guessed] == c).sum() / (sizes[c] + len(guessed))
    return scores


def renumber(partition: Partition, kinds: Ints | None) -> Partition:
    """Number the clusters from the largest, with those that have no subject last."""
    partition = partition.by_size()
    if kinds is None:
        return partition
    is_residual = np.bincount(partition.labels, kinds != SUBJECT) > 0
    numbers = np.argsort(np.argsort(is_residual, kind="stable"))
    firmness = {int(numbers[c]): share for c, share in partition.firmness.items()}
    return Partition(numbers[partition.labels], partition.confidence, firmness=firmness)


def topic_names(labels: Ints, kinds: Ints) -> dict[int, str]:
    """Return the name of each cluster that has no subject."""
    present, first = np.unique(kinds, return_index=True)
    pairs = zip(present.tolist(), labels[first].tolist(), strict=True)
    return {cluster: KIND_NAMES[kind] for kind, cluster in pairs if kind != SUBJECT}


def _kinds_kept(kinds: Ints, weights: Ints, k: int | None) -> list[int]:
    """Return the kinds that get a topic. A small k has room only for those of a cluster's size."""
    shares = np.bincount(kinds + 1, weights, len(KIND_NAMES) + 1)[1:] / weights.sum()
    largest_first = [int(kind) for kind in np.argsort(-shares, kind="stable") if shares[kind]]
    if k is not None and k < ROOMY_K:
        return [kind for kind in largest_first if shares[kind] >= 0.5 / k][: k - 1]
    return largest_first if shares.sum() >= MIN_SHARE else []


def _finer_ks(k: int, most: int) -> Iterator[int]:
    """Yield ever larger numbers of clusters, each with room for the kinds that have no subject."""
    while k < most:
        yield (k := min(most, max(round(SPLIT * k), k + len(KIND_NAMES))))


def _join_closest(labels: Ints, vectors: Floats, k: int) -> Ints:
    """Join clusters by average linkage until k are left. A label of -1 stays.

    That joins tight clusters that say the same, and leaves loose ones apart.
    """
    labels = labels.copy()
    while len(clusters := np.unique(labels[labels >= 0])) > k:
        centres = cluster_means(vectors, labels, int(labels.max()) + 1)[clusters]
        cosines = centres @ centres.T  # the mean over all pairs of texts of two clusters
        np.fill_diagonal(cosines, -np.inf)
        a, b = np.unravel_index(cosines.argmax(), cosines.shape)
        labels[labels == clusters[b]] = clusters[a]
    return labels


def _nearest_subject(subjects: Ints, vectors: Floats) -> tuple[Ints, np.ndarray]:
    """Return each text's nearest cluster, and whether it is as near as that cluster's own edge."""
    clusters = np.unique(subjects[subjects >= 0])
    cosines = vectors @ unit(cluster_means(vectors, subjects, clusters[-1] + 1)[clusters]).T
    edges = np.array([np.quantile(cosines[subjects == c, i], EDGE) for i, c in enumerate(clusters)])
    nearest = cosines.argmax(axis=1)
    return clusters[nearest], cosines.max(axis=1) >= edges[nearest]


def voters_by_text(texts: Sequence[str], kinds: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yield groups of new texts, each with the units that may vote on it. Units have `kinds`.

    A bare verdict or non-answer goes to its topic. A text with more words goes to General praise
    or General complaint only if it leans that way.
    """
    present = set(kinds.tolist())
    groups: dict[tuple[int, ...], list[int]] = {}
    for i, text in enumerate(texts):
        kind = kind_of(text)
        is_bare = kind != SUBJECT and kind in present
        allowed: tuple[int, ...] = (
            (kind,) if is_bare else (SUBJECT, MIXED, kind_of(text, SPARE_WORDS))
        )
        groups.setdefault(allowed, []).append(i)
    for allowed, rows in groups.items():
        may_vote = np.isin(kinds, allowed)
        yield np.array(rows), np.flatnonzero(may_vote if may_vote.any() else ~may_vote)


def kinds_by_name(labels: Ints, names: Sequence[str]) -> Ints:
    """Return each unit's kind, from the names that a run gave. It undoes `topic_names`."""
    kinds = [KIND_NAMES.index(name) if name in KIND_NAMES else SUBJECT for name in names]
    return np.array(kinds)[labels]
