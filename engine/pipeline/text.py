"""The languages, the terms and the phrases of a corpus."""

from ..core.progress import Progress
from ..core.texts import Texts
from ..naming.phrases import Phrases, find_phrases
from ..runtime.memo import Cached
from ..text.function_words import stop_words
from ..text.language import Languages, identify_languages
from ..text.terms import Terms, term_counts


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
