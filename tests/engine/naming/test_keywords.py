from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from engine.text.language import ENGLISH_TOPICAL, stop_words


def test_english_stop_words_are_scikit_learns_without_those_that_name_topics():
    assert ENGLISH_STOP_WORDS - stop_words(["en"]) == set(ENGLISH_TOPICAL.split())
