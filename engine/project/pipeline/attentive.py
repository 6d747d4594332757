"""Train the attentive model on a corpus, and read texts with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from ...analysis.keywords import name_clusters
from ...attentive.guided import Guided, Trained, check_guided
from ...attentive.history import recording
from ...attentive.inputs import Document, fit_space, language_of, read_documents, source_of
from ...attentive.lexicon import Lexicon
from ...attentive.settings import GuideSettings, sample_settings
from ...attentive.start import Start, document_means, from_keywords, from_kmeans, seed_directions
from ...core.arrays import Floats, Ints, distinct
from ...core.clustering import Clustering
from ...core.errors import TextstrataError
from ...core.progress import Progress, silent, steps
from ...core.texts import Texts
from ...runtime.limits import check_size
from ...runtime.memo import Cached

if TYPE_CHECKING:
    from ...attentive.model import AttentiveModel

__all__ = ["Guided", "check_guided", "classify", "run_guided", "sample_settings"]

MAX_TRAINED = 5000  # documents; a larger corpus trains on a sample and reads the rest
MAX_TRAINED_WORDS = 600_000
BLOCK = 500  # documents that are in memory at once, beside those trained on
COLLAPSED_SHARE = 0.97
TYPICAL_QUANTILE = 0.75  # high, so that it holds where much of a cluster suits no seed
MIN_TYPICAL = 0.05


@dataclass(frozen=True, eq=False)
class Read:
    """What the model made of one text."""

    index: int
    document: Document
    p: Floats  # (N,)
    confidence: float
    cos_it: Floats  # (words, N)
    score_it: Floats  # (words, N)
    alpha_it: Floats  # (words, N)
    alpha_i: Floats  # (sentences, N)

    @property
    def cluster(self) -> int:
        return int(self.p.argmax())

    @property
    def attention(self) -> Floats:
        """α_i · α_it, each word's share of the whole document: (words, N)."""
        return self.alpha_it * np.repeat(self.alpha_i, self.document.T, axis=0)


@Cached
def run_guided(texts: Texts, settings: GuideSettings, progress: Progress) -> Guided:
    """Cluster the texts. Cluster j is seed j."""
    settings.check(texts.n_distinct)
    check_size(len(texts))
    source, N = source_of(settings), settings.n_clusters
    most, unit = source.limit(progress)
    first, inverse = distinct(texts)
    order, n_trained = _training_first(texts.at(first), most, settings.seed)
    unique = texts.at(first[order])
    sample, rest = unique[:n_trained], unique[n_trained:]

    directions = seed_directions(settings.seeds, source, progress)
    space = fit_space(source.vectors(sample, progress), settings.recipe, directions)
    language = language_of(texts, progress)
    reader = read_documents(sample, source, space, language, progress)
    documents = [next(reader) for _ in steps(sample, "Finding the sentences", progress)]
    if settings.seeds:
        start = from_keywords(
            settings.seeds, sample, documents, source, space, settings.recipe, progress
        )
    else:
        start = from_kmeans(documents, N, settings.recipe, settings.seed)

    from ...attentive.model import new_model, weights_of
    from ...attentive.train import train

    rng = np.random.default_rng(settings.seed)
    network = new_model(start.cc, start.in_use, settings.recipe, rng)
    with recording(run_guided.key(texts, settings)) as history:
        for epoch, p in train(network, documents, start.votes, rng, progress):
            history.append(epoch)
            found = p.argmax(axis=1)
    typical = _typical(documents, found, start)
    model = Trained(weights_of(network), space, language, start.cc, typical, settings.revision())

    labels, confidence = np.empty(len(unique), dtype=np.int64), np.empty(len(unique))
    cut, blank = np.zeros((2, len(unique)), dtype=bool)
    lexicon = Lexicon(N, frozenset(language.stop_words))
    others = read_documents(rest, source, space, language, progress) if rest else ()
    for done, read in enumerate(_read(network, model, chain(documents, others))):
        if done % 50 == 0:
            progress("Reading with the trained model", done, len(unique))
        at, document = order[read.index], read.document
        labels[at], confidence[at] = read.cluster, read.confidence
        cut[at], blank[at] = document.cut, not document.emb.any()
        lexicon.add(unique[read.index], document.spans, read.cluster, read.attention, read.cos_it)

    sizes = np.bincount(labels, minlength=N)
    collapsed = bool(len(unique) > 1 and sizes.max() >= COLLAPSED_SHARE * len(unique))
    collapsed |= not settings.recipe.balanced and not sizes.all()  # a cluster was crowded out
    names = _names(texts, labels[inverse], settings, progress)
    notes = (*_notes(sizes, names, collapsed, int(blank[inverse].sum()), settings), *start.notes)
    return Guided(
        Clustering(labels[inverse], confidence[inverse], names, notes),
        model,
        tuple(history),
        lexicon.nearest(),
        lexicon.attended(),
        collapsed,
        n_trained,
        int(cut[inverse].sum()),
        f"{most:,} {unit}",
    )


def classify(
    guided: Guided, texts: Sequence[str], settings: GuideSettings, progress: Progress = silent
) -> Clustering:
    """Put any texts into the clusters of a trained model."""
    labels, confidence = np.empty(len(texts), dtype=np.int64), np.empty(len(texts))
    for read in read_texts(guided.model, texts, settings, progress):
        labels[read.index], confidence[read.index] = read.cluster, read.confidence
    return Clustering(labels, confidence, guided.clustering.names)


def read_texts(
    model: Trained, texts: Sequence[str], settings: GuideSettings, progress: Progress = silent
) -> Iterator[Read]:
    """What a trained model makes of each text, in order."""
    documents = documents_for(model, texts, settings, progress)

    from ...attentive.model import model_from

    for read in _read(model_from(model.weights, settings.recipe), model, documents):
        if read.index % 50 == 0:
            progress("Reading with the trained model", read.index, len(texts))
        yield read


def documents_for(
    model: Trained, texts: Sequence[str], settings: GuideSettings, progress: Progress = silent
) -> Iterator[Document]:
    """Texts as a trained model takes them. `model_from` gives the network itself."""
    source = source_of(settings)
    if settings.revision() != model.vectors_revision:
        raise TextstrataError(
            f"The vectors file {settings.vectors} is gone, or has changed since training. "
            "Put it back, or train again."
        )
    return read_documents(texts, source, model.space, model.language, progress)


def _read(
    network: "AttentiveModel", model: Trained, documents: Iterator[Document]
) -> Iterator[Read]:
    from ...attentive.train import traces

    offset = 0
    while block := list(islice(documents, BLOCK)):
        reads = {}
        for batch, trace in traces(network, block):
            these, p = [block[k] for k in batch], trace.p_kj.numpy()
            words = np.cumsum([len(document.emb) for document in these])[:-1]
            sentences = np.cumsum([len(document.T) for document in these])[:-1]
            for k, *values in zip(
                batch.tolist(),
                p,
                model.confidence(these, p).tolist(),
                np.split(trace.cos_it.numpy(), words),
                np.split(trace.score_it.numpy(), words),
                np.split(trace.alpha_it.numpy(), words),
                np.split(trace.alpha_i.numpy(), sentences),
                strict=True,
            ):
                reads[k] = Read(offset + k, block[k], *values)
        yield from (reads[k] for k in range(len(block)))
        offset += len(block)


def _training_first(texts: Sequence[str], most_words: int, seed: int) -> tuple[Ints, int]:
    """An order of the texts, and how many of the first make a random sample of bounded size."""
    order = np.random.default_rng(seed).permutation(len(texts))
    words = np.cumsum(
        [min(len(texts[i]) // 6 + 1, most_words) for i in order[:MAX_TRAINED].tolist()]
    )
    count = int((words <= MAX_TRAINED_WORDS).sum())
    return np.concatenate([np.sort(order[:count]), np.sort(order[count:])]), count


def _typical(documents: Sequence[Document], labels: Ints, start: Start) -> Floats:
    cosines = (document_means(documents) * start.cc[labels]).sum(axis=1)
    typical = np.ones(len(start.cc), dtype=np.float32)
    for j in np.unique(labels):
        typical[j] = max(MIN_TYPICAL, np.quantile(cosines[labels == j], TYPICAL_QUANTILE))
    return typical


def _names(
    texts: Texts, labels: Ints, settings: GuideSettings, progress: Progress
) -> tuple[str, ...]:
    if settings.seeds:
        return tuple(seed.name for seed in settings.seeds)
    names = name_clusters(texts, labels, progress)
    return (*names, *(f"Cluster {j}" for j in range(len(names), settings.n_clusters)))


def _notes(
    sizes: Ints, names: Sequence[str], collapsed: bool, n_blank: int, settings: GuideSettings
) -> Iterator[str]:
    if collapsed:
        advice = (
            "Either the texts are all of that kind, or the other keywords do not describe them."
            if settings.recipe.balanced and settings.recipe.identity_start
            else "The literal method does this. Use the stable preset for a result."
        )
        yield (
            f"The clustering collapsed: {sizes.max() / sizes.sum():.0%} of the texts are in "
            f"'{names[int(sizes.argmax())]}'. {advice}"
        )
    if empty := [f"'{names[j]}'" for j in np.flatnonzero(sizes == 0).tolist()]:
        remedy = " Try other keywords, or remove the seed." if settings.seeds else " Lower k."
        remedy *= not collapsed
        stays = "stays" if len(empty) == 1 else "stay"
        yield f"{', '.join(empty)} attracted no text and {stays} empty.{remedy}"
    if n_blank:
        yield f"{n_blank:,} texts have no word that the vectors know. Their confidence is 0."
