"""What a user is told about a training."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from ..core.arrays import Ints
from ..core.errors import TextstrataError
from ..core.notices import Notice, note, warning
from ..core.wording import counted, listed
from .guided import has_collapsed
from .settings import GuideSettings

MIN_JUDGED = 5  # documents; a share of fewer says nothing about a cluster
FEW_FIT, MOST_FIT = 0.5, 0.75  # below these shares, a cluster and the corpus get a warning


def cluster_notices(sizes: Ints, n_blank: int, settings: GuideSettings) -> Iterator[Notice]:
    """Warn of a collapse or of empty clusters, given each one's number of distinct texts."""
    names, empty = [seed.name for seed in settings.seeds], sizes == 0
    if has_collapsed(sizes):
        yield _collapse(sizes, names, settings)
    elif empty.any() and names:
        yield warning(
            f"{_quoted(compress(names, empty))} attracted no text. Try other keywords, or keep "
            "such a seed for new rows that clearly fit it."
        )
    elif empty.any():
        yield warning(
            f"{counted(int(empty.sum()), 'cluster')} attracted no text. Ask for fewer.", "k"
        )
    if n_blank:
        yield warning(
            f"The vectors know no word of {counted(n_blank, 'text')}, whose confidence is 0."
        )


def fit_notices(labels: Ints, fits: np.ndarray, settings: GuideSettings) -> Iterator[Notice]:
    """Report the documents that fit no seed, and the clusters that consist of them."""
    if fits.all():
        return
    for j in np.unique(labels):
        fitting = fits[labels == j]
        if len(fitting) >= MIN_JUDGED and fitting.mean() < FEW_FIT:
            yield warning(
                f"Most documents in '{settings.seeds[j].name}' have nothing to do with its seed "
                f"({(~fitting).sum():,} of {len(fitting):,}). "
                "They are there for want of a better place. "
                "Add a seed for them, or change its keywords."
            )
    count = counted(int((~fits).sum()), "document fits", "documents fit")
    yield (warning if fits.mean() < MOST_FIT else note)(
        f"{count} no seed ({1 - fits.mean():.0%}). Each has its nearest cluster even so, with a "
        "low confidence.",
        "fit",
    )


def keyword_notices(
    keywords: Sequence[str], known: np.ndarray, contains: np.ndarray
) -> Iterator[Notice]:
    """Report keywords that the vectors do not know, and those that no document contains."""
    if unknown := _quoted(compress(keywords, ~known)):
        yield warning(f"The word vectors do not know, and so ignore: {unknown}.")
    if absent := _quoted(compress(keywords, known & ~contains.any(axis=0))):
        yield note(
            "These keywords occur in no text that training read, and count only through words "
            f"like them. Check their spelling: {absent}."
        )


def no_keyword_known(keywords: Sequence[str]) -> TextstrataError:
    return TextstrataError(
        f"The word vectors know none of the keywords ({_quoted(keywords)}). Check their "
        "spelling, and that the vectors suit their language."
    )


def _collapse(sizes: Ints, names: Sequence[str], settings: GuideSettings) -> Notice:
    where = f"'{names[int(sizes.argmax())]}'" if names else "one cluster"
    fact = f"The clustering collapsed: {sizes.max() / sizes.sum():.0%} of the texts are in {where}."
    if not (settings.recipe.balanced and settings.recipe.identity_start):
        advice = "The literal method does this. Use the stable preset for a result."
        return warning(f"{fact} {advice}", "preset stable")
    if not names:
        return warning(f"{fact} The texts may all be of one kind.")
    advice = "Either the texts are all of that kind, or the other keywords do not describe them."
    return warning(f"{fact} {advice}")


def _quoted(words: Iterable[str]) -> str:
    return listed((f"'{word}'" for word in dict.fromkeys(words)), 20)
