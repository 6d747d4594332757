"""The languages, phrases and names of a corpus. Naming is apart, so that it follows each edit."""

from collections.abc import Mapping, Sequence

from ..core.arrays import Floats, Ints, unit
from ..core.clustering import Clustering
from ..core.progress import Progress, silent
from ..core.units import Texts
from ..embedding.checkpoint import local
from ..embedding.layers import EncoderConfig, embed
from ..naming.candidates import rank_phrases
from ..naming.check import Meaning
from ..naming.namer import Level, Namer, name_tree
from ..naming.phrases import Phrases, find_phrases
from ..naming.profiles import Profile, read_profiles, telling_rows
from ..naming.proposals import MIXED, Proposer
from ..runtime.memo import Cached
from ..text.function_words import stop_words
from ..text.language import Languages, identify_languages
from ..text.terms import Terms, term_counts

ALTERNATIVES = 6  # that fit in a menu
TELLING = 0.7  # texts to show come from this much of a cluster: the very best alone are too alike


def cluster_names(
    texts: Texts,
    labels: Ints,
    k: int,
    progress: Progress = silent,
    *,
    question: str = "",
    encoder: EncoderConfig | None = None,
) -> tuple[str, ...]:
    """Give each of k clusters a different name. `question` is the one that the texts answer."""
    phrases, meaning = count_phrases(texts, progress=progress), _meaning(texts, encoder, progress)
    return Namer(phrases, [Level(labels, k)], 0, question, meaning).names(texts)


def tree_names(
    texts: Texts,
    levels: Sequence[Ints],
    progress: Progress = silent,
    *,
    default: int = 0,
    question: str = "",
    settled: Sequence[Mapping[int, str]] = (),
    encoder: EncoderConfig | None = None,
) -> list[tuple[str, ...]]:
    """Name nested levels of labels, the coarsest first. The default level chooses first.

    `settled` has, for each level, the names of the clusters that have no subject.
    """
    begun = [
        Level(labels, int(labels.max()) + 1, settled[i] if settled else {})
        for i, labels in enumerate(levels)
    ]
    phrases, meaning = count_phrases(texts, progress=progress), _meaning(texts, encoder, progress)
    return name_tree(phrases, texts, begun, default, question, meaning)


def level_names(
    texts: Texts,
    levels: Sequence[Level],
    at: int,
    *,
    question: str = "",
    former: Clustering | None = None,
) -> tuple[str, ...]:
    """Name one level, beside the names that are settled in it and in the others.

    The names of `former`, the level before an edit, compete for the clusters that took their texts.
    """
    before = None
    if former:
        from_texts = (c for c in range(former.k) if former.author(c) in ("keywords", "model"))
        before = Level(former.labels, former.k, {c: former.names[c] for c in from_texts})
    return Namer(count_phrases(texts), levels, at, question, former=before).names(texts)


def other_names(
    texts: Texts, levels: Sequence[Level], at: int, *, question: str = ""
) -> list[tuple[str, ...]]:
    """Return for each cluster of a level the names that are true of it, and that none has."""
    return Namer(count_phrases(texts), levels, at, question).alternatives(ALTERNATIVES)


def true_names(
    texts: Texts,
    clustering: Clustering,
    names: Mapping[int, str],
    encoder: EncoderConfig,
    progress: Progress = silent,
) -> dict[int, str]:
    """Keep those of some names, by cluster, that pass the check against the cluster's texts."""
    if not names:
        return {}
    phrases, meaning = count_phrases(texts, progress=progress), _meaning(texts, encoder, progress)
    proposer = Proposer(phrases, Level(clustering.labels, clustering.k), meaning=meaning)
    is_mixed = [name.startswith(MIXED) for name in clustering.names]
    return {c: name for c, name in names.items() if proposer.passes(c, name, is_mixed[c])}


def cluster_profiles(
    texts: Texts, clustering: Clustering, progress: Progress = silent, *, question: str = ""
) -> list[Profile]:
    """Return the keywords and the description of each cluster in use, the largest first."""
    return read_profiles(count_phrases(texts, progress=progress), texts, clustering, question)


def telling_texts(
    texts: Texts, clustering: Clustering, count: int, *, question: str = ""
) -> list[list[str]]:
    """Return for each cluster up to `count` different texts that show what it is about."""
    phrases, shown = count_phrases(texts), []
    for ranking in rank_phrases(phrases, clustering.labels, clustering.k, question):
        rows = telling_rows(phrases, ranking)
        step = max(1, int(TELLING * len(rows) / count))
        shown.append([texts[i] for i in phrases.documents[rows[::step][:count]].tolist()])
    return shown


def _meaning(texts: Texts, encoder: EncoderConfig | None, progress: Progress) -> Meaning | None:
    """Return the encoder, if it is on this machine and was trained to put like texts together."""
    checkpoint = local(encoder.model) if encoder and encoder.has_model else None
    if not (encoder and checkpoint and checkpoint.is_sentence_encoder):
        return None

    def report(_: str, done: float, total: float) -> None:
        progress("Naming the clusters", done, total)

    def last_layer(strings: Sequence[str]) -> Floats:
        layers = embed(list(strings), encoder, report)
        return unit(layers.layer(layers.n_layers))

    documents = embed(texts, encoder, progress)
    return Meaning(last_layer, lambda rows: unit(documents.layer(documents.n_layers, rows)))


@Cached
def languages(texts: Texts, progress: Progress) -> Languages:
    """Detect the languages of a sample of the distinct texts."""
    progress("Identifying the language", 0, 1)
    return identify_languages(texts)


@Cached
def count_terms(texts: Texts, progress: Progress) -> Terms:
    """Count the terms of a corpus, without the stop words of its languages."""
    return term_counts(texts, stop_words(languages(texts, progress=progress).shares), progress)


@Cached
def count_phrases(texts: Texts, progress: Progress) -> Phrases:
    """Count the phrases that name clusters. The document space knows nothing of them."""
    return find_phrases(texts, list(languages(texts, progress=progress).shares) or ["en"], progress)
