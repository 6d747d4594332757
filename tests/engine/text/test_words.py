"""Stop words, terms and languages."""

import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from engine.text.function_words import ENGLISH_TOPICAL, stop_words
from engine.text.language import Languages
from engine.text.terms import find_terms


def test_english_stop_words_are_scikit_learns_without_those_that_name_topics():
    assert ENGLISH_STOP_WORDS - stop_words(["en"]) == ENGLISH_TOPICAL


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("en", "The bill's amount isn't right", ["bill", "amount", "bill amount", "right"]),
        ("es", "El dinero de la cuenta y mi trabajo", ["dinero", "cuenta", "trabajo"]),
        ("pt", "O trabalho e o tempo", ["trabalho", "tempo"]),
        ("ru", "Деньги и работа", ["деньги", "работа"]),
    ],
)
def test_words_that_name_topics_are_terms_in_every_language(language, text, terms):
    assert list(find_terms([text], stop_words([language]))) == [terms]


def test_an_even_mixture_has_no_main_language():
    assert Languages({"de": 0.6, "en": 0.4}).main == "de"
    assert Languages(dict.fromkeys(["de", "en", "fr", "es"], 0.25)).main == ""
