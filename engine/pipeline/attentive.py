"""Train the attentive model on a corpus, and read texts with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ..attentive.guided import Epoch, Guided, Trained, check_guided, has_collapsed, typical_cosines
from ..attentive.inputs import (
    Document,
    Language,
    Projection,
    document_means,
    fit_projection,
    make_document,
)
from ..attentive.notices import cluster_notices, fit_notices, keyword_notices, no_keyword_known
from ..attentive.reading import Explanation, Read, WordTally, explanation, read_with
from ..attentive.relevance import fit_relevance
from ..attentive.settings import GuideSettings
from ..attentive.start import (
    KeywordVectors,
    Start,
    common_words,
    from_keywords,
    from_kmeans,
    keyword_vectors,
    occurrences,
    words_of,
)
from ..core.arrays import Floats
from ..core.clustering import Partition
from ..core.errors import TextstrataError
from ..core.notices import Notice
from ..core.parallel import one_blas_thread
from ..core.progress import Progress, counting, silent
from ..core.units import Texts
from ..embedding.backends import EXACT
from ..embedding.glove import Glove
from ..embedding.layers import resolved
from ..embedding.word_vectors import Contextual
from ..runtime.memo import Cached, CachedInMemory
from ..text.function_words import stop_words
from .names import languages

__all__ = ["Guided", "check_guided", "classify", "explain", "explain_all", "run_guided"]

Source = Contextual | Glove
MAX_TRAINED = 5000  # documents; a larger corpus trains on a sample and reads the rest
MAX_TRAINED_WORDS = 600_000  # their vectors are all in memory: 230 MB at the default d_model
READING = "Reading with the trained model"
_training: dict[str, list[Epoch]] = {}


@Cached
@one_blas_thread()  # its products are many and small, and the encoder is using the cores
def run_guided(texts: Texts, settings: GuideSettings, progress: Progress) -> Guided:
    """Cluster the texts. Cluster j is seed j."""
    settings.check(texts.n_distinct)
    backend = EXACT if settings.vectors else resolved(settings.encoder, progress).backend or EXACT
    source, recipe, N = source_of(settings, backend), settings.recipe, settings.n_clusters
    revision, (most, unit) = settings.contents(), source.limit(progress)

    # Each distinct text is read once, in an order that owes nothing to that of the rows. The
    # first of them are the sample that trains.
    unique, n_trained = _sample_first(sorted(set(texts)), most, settings.seed)
    sample, rest = unique[:n_trained], unique[n_trained:]
    place = {text: i for i, text in enumerate(unique)}
    inverse = np.array([place[text] for text in texts])

    # Texts to sentences of word vectors
    keywords = _keywords(settings, source, progress)
    directions = keywords.directions if keywords and source.has_origin() else None
    projection = fit_projection(source.vectors(sample, progress), recipe, directions)
    language = _language(Texts(unique), progress)
    made = _documents(sample, source, projection, language, progress)
    documents = list(counting(made, n_trained, "Finding the sentences", progress))

    # The first centroids, then self-training
    x = document_means(documents)
    keyword_warnings: list[Notice] = []
    relevance = None
    if keywords:
        words = [words_of(text, doc.spans) for text, doc in zip(sample, documents, strict=True)]
        contains = occurrences(settings.keywords, words)
        start = from_keywords(
            x, projection.place(keywords.vectors), keywords.owner, contains, recipe
        )
        keyword_warnings += keyword_notices(settings.keywords, keywords.known, contains)
        common = source.vectors(common_words(words, language.stop), progress)
        relevance = fit_relevance(documents, keywords, common, directions)
    else:
        start = from_kmeans(x, N, recipe, settings.seed)
    weights, history, p = _train(documents, start, texts, settings, progress)
    typical = typical_cosines(x, p.argmax(axis=1), start.cc)
    model = Trained(weights, projection, language, start.cc, typical, revision, backend, relevance)

    # Every text through the trained model
    all_documents = chain(documents, _documents(rest, source, projection, language, progress))
    tally, outcomes = WordTally(N, language.stop), []
    reads = counting(read_with(model, recipe, all_documents), len(unique), READING, progress)
    for text, read in zip(unique, reads, strict=True):
        tally.add(text, read.document.spans, read.cluster, read.attention, read.cos_it)
        doc = read.document
        outcomes.append((read.cluster, read.confidence, read.fits_seed, doc.cut, not doc.emb.any()))
    labels, confidence, fits, cut, blank = map(np.array, zip(*outcomes, strict=True))
    sizes = np.bincount(labels, minlength=N)
    return Guided(
        partition=Partition(labels[inverse], confidence[inverse]),
        model=model,
        history=history,
        drifted=tally.nearest(),
        attended=tally.attended(),
        collapsed=has_collapsed(sizes),
        n_trained=n_trained,
        n_cut=int(cut[inverse].sum()),
        limit=f"{most:,} {unit}",
        notices=(
            *cluster_notices(sizes, int(blank[inverse].sum()), settings),
            *fit_notices(labels[inverse], fits[inverse], settings),
            *keyword_warnings,
        ),
        misfits=np.flatnonzero(~fits[inverse]),
    )


def training_so_far(texts: Texts, settings: GuideSettings) -> tuple[Epoch, ...]:
    """Return the epochs of this run while it trains, and otherwise none."""
    return tuple(_training.get(run_guided.key(texts, settings), ()))


def classify(
    guided: Guided, texts: Sequence[str], settings: GuideSettings, progress: Progress = silent
) -> Partition:
    """Put any texts into the clusters of a trained model."""
    labels, confidence = np.empty(len(texts), dtype=np.int64), np.empty(len(texts))
    for i, read in enumerate(read_texts(guided.model, settings, texts, progress)):
        labels[i], confidence[i] = read.cluster, read.confidence
    return Partition(labels, confidence)


@Cached
def explain(model: Trained, settings: GuideSettings, text: str, progress: Progress) -> Explanation:
    """Return the attention on one text, of the corpus or not. Its vectors are not stored."""
    if not text.strip():
        raise TextstrataError("The text is blank. Give a few words at least.")
    return explanation(text, next(read_texts(model, settings, [text], progress, keep=False)))


explain_pasted = CachedInMemory(explain.function)
"""As `explain`, and nothing at all reaches the disk."""


def explain_all(
    model: Trained, settings: GuideSettings, texts: Sequence[str], progress: Progress = silent
) -> Iterator[Explanation]:
    """Yield the attention on each text, in order."""
    return map(explanation, texts, read_texts(model, settings, texts, progress))


def read_texts(
    model: Trained,
    settings: GuideSettings,
    texts: Sequence[str],
    progress: Progress = silent,
    keep: bool = True,
) -> Iterator[Read]:
    """Yield what a trained model makes of each text, in order."""
    if settings.contents() != model.vectors_revision:
        raise TextstrataError(
            f"The vectors file {settings.vectors} is gone, or has changed since training. "
            "Put it back, or train again."
        )
    source = source_of(settings, model.backend, keep)
    documents = _documents(texts, source, model.projection, model.language, progress)
    return counting(read_with(model, settings.recipe, documents), len(texts), READING, progress)


def source_of(settings: GuideSettings, backend: str | None = None, keep: bool = True) -> Source:
    """Return the source of the word vectors."""
    if settings.vectors is not None:
        return Glove(settings.vectors, settings.encoder.word_windows)
    return Contextual(replace(settings.encoder, backend=backend or settings.encoder.backend), keep)


def _sample_first(texts: Sequence[str], most_words: int, seed: int) -> tuple[list[str], int]:
    """Shuffle the texts, and count how many of the first make a sample of bounded size."""
    order = np.random.default_rng(seed).permutation(len(texts))
    words = np.cumsum(
        [min(len(texts[i]) // 6 + 1, most_words) for i in order[:MAX_TRAINED].tolist()]
    )
    count = int((words <= MAX_TRAINED_WORDS).sum())
    return [texts[i] for i in order.tolist()], count


def _keywords(settings: GuideSettings, source: Source, progress: Progress) -> KeywordVectors | None:
    if not settings.seeds:
        return None
    keywords = keyword_vectors(settings.seeds, source.vectors(settings.keywords, progress))
    if not keywords.known.any():
        raise no_keyword_known(settings.keywords)
    return keywords


def _language(texts: Texts, progress: Progress) -> Language:
    """Return the corpus's main language, with the stop words of all its languages."""
    shares = languages(texts, progress=progress).shares
    return Language(next(iter(shares), "en"), tuple(sorted(stop_words(shares))))


def _documents(
    texts: Sequence[str],
    source: Source,
    projection: Projection,
    language: Language,
    progress: Progress,
) -> Iterator[Document]:
    if not texts:
        return
    most = source.limit(progress)[0]
    for text, vectors in zip(texts, source.vectors(texts, progress), strict=True):
        yield make_document(text, vectors, most, projection, language, source.windows)


def _train(
    documents: Sequence[Document],
    start: Start,
    texts: Texts,
    settings: GuideSettings,
    progress: Progress,
) -> tuple[dict[str, Floats], tuple[Epoch, ...], Floats]:
    """Return the weights, epochs and last p_kj. `training_so_far` sees each epoch as it ends."""
    from ..attentive.model import new_model, weights_of
    from ..attentive.train import train

    rng, key = np.random.default_rng(settings.seed), run_guided.key(texts, settings)
    network = new_model(start.cc, start.in_use, settings.recipe, rng)
    history = _training[key] = []
    try:
        for epoch, p_kj in train(network, documents, start.votes, rng, progress):
            history.append(epoch)
            last = p_kj
    finally:
        _training.pop(key, None)
    return weights_of(network), tuple(history), last
