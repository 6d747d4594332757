"""Praise or complaint, estimated from the texts."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, distinct
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..core.units import Texts
from ..embedding import sentiment
from ..embedding.checkpoint import locate
from ..runtime.memo import Cached
from ..text.language import detect_language
from .names import languages

MIN_ENGLISH = 0.75  # short English texts are now and then taken for another language
MIN_IDENTIFIED = 60  # characters that one text needs for its own language to be told


@dataclass(frozen=True, eq=False)
class Polarity:
    praise: Floats  # (n,) the probability that each text is praise


def check_language(texts: Texts, progress: Progress = silent) -> None:
    shares = languages(texts, progress=progress).shares
    if shares and shares.get("en", 0) < MIN_ENGLISH:
        codes = ", ".join(code for code in shares if code != "en") or "several"
        raise TextstrataError(
            f"The sentiment model reads only English, and these texts are in other languages too "
            f"({codes}). Use a column of ratings, or filter the rows to the English ones."
        )


@Cached
def estimate_polarity(texts: Texts, progress: Progress) -> Polarity:
    """Run the model, after any download. A stray text in another language is left unsure."""
    check_language(texts, progress)
    first, inverse = distinct(texts)
    unique = texts.at(first)
    praise = sentiment.predict_praise(locate(sentiment.MODEL, progress), unique, progress)
    return Polarity(np.where([_is_foreign(text) for text in unique], 0.5, praise)[inverse])


def _is_foreign(text: str) -> bool:
    if not any(letter.isascii() and letter.isalpha() for letter in text):
        return True
    return len(text) >= MIN_IDENTIFIED and detect_language(text[:400]) != "en"
