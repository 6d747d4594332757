"""The document space of a corpus, and the place of new texts in it."""

from dataclasses import replace

from ..core.arrays import Floats, SelectedRows, distinct
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..core.texts import Texts
from ..embedding.checkpoint import locate
from ..embedding.layers import EncoderConfig, embed
from ..embedding.space import Space, fit_space, fitted_rows, transform
from ..runtime.memo import Cached
from ..text.language import has_several_languages
from ..text.terms import NO_WORDS, fit_lexicon
from .text import count_terms


@Cached
def document_space(texts: Texts, encoder: EncoderConfig, progress: Progress) -> Space:
    """Fitted on the distinct texts, with a vector for every document."""
    ordered, places = texts.in_order
    if ordered != texts:
        space = document_space(ordered, encoder, progress=progress)
        return replace(space, vectors=space.vectors[places])
    first, inverse = distinct(texts)
    x = SelectedRows(embed(texts, encoder, progress), first)
    terms = count_terms(texts, progress=progress)
    bridges = _bridges_languages(texts, encoder)
    # A person's own vectors are clustered as they are, with no help from the words.
    has_words = encoder.has_model and not bridges
    lexicon = fit_lexicon(terms, fitted_rows(len(first))) if has_words else NO_WORDS
    words = lexicon.vectors(terms.counts_of(lexicon.words))
    space = fit_space(x, words, progress, skipped=x.n_layers // 2 if bridges else 0)
    return replace(space, vectors=space.vectors[inverse], lexicon=lexicon)


def _bridges_languages(texts: Texts, encoder: EncoderConfig) -> bool:
    """Then the words and the lower layers must go, since they tell the languages apart."""
    can = encoder.has_model and locate(encoder.model).is_multilingual
    return can and has_several_languages(texts)


def place(
    space: Space,
    texts: Texts,
    encoder: EncoderConfig,
    progress: Progress = silent,
    keep: bool = True,
) -> Floats:
    """Return the vectors of new texts: (m, d). Each depends on its own text alone.

    Without `keep`, their layers are not added to the cache.
    """
    x = embed(texts, encoder, progress, keep=keep)
    if (x.n_layers, x.width) != space.layer_means.shape:
        raise TextstrataError(
            f"The model '{encoder.model}' is not the one that made these clusters: its layers "
            "have another shape. Use the model that the clusters were made with."
        )
    return transform(space, x, space.lexicon.vectors(space.lexicon.count(texts)), progress)
