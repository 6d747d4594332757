import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.cleaning import USUAL_CLEANING, Cleaner
from engine.text.cleaning.cleaner import left_out
from engine.text.passages import MAX_WORDS, WORD, passage_spans, read_passages
from engine.text.suggestion import suggest

CLEANER = Cleaner(USUAL_CLEANING)


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            "Great sound, but it keeps dropping the Wi-Fi",
            ["Great sound", "but it keeps dropping the Wi-Fi"],
        ),
        ("taxes// the war// health care", ["taxes", "the war", "health care"]),
        ("- slow lifts\n- cold soup", ["slow lifts", "cold soup"]),
        ("It cost 1,200 pounds. Dr. Lee was kind.", ["It cost 1,200 pounds.", "Dr. Lee was kind."]),
        ("The staff were friendly and helpful", ["The staff were friendly and helpful"]),
        ("音质很好。电池太差", ["音质很好", "电池太差"]),
    ],
)
def test_a_text_is_cut_where_it_changes_subject(text, expected):
    assert [text[a:b] for a, b in passage_spans(text)] == expected


@given(
    st.lists(st.sampled_from([*"ab.,;-\n /é😀", " but ", " and ", "soup ", "A\u2003."])).map(
        "".join
    )
)
def test_passages_are_in_order_and_lose_no_word(text):
    spans = passage_spans(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(a < b <= len(text) for a, b in spans)
    kept = [word for a, b in spans for word in WORD.findall(text[a:b]) if word != "and"]
    assert kept == [word for word in WORD.findall(text) if word != "and"]


def test_a_run_with_no_mark_is_bounded():
    text = "soup " * 500
    assert max(len(text[a:b].split()) for a, b in passage_spans(text)) <= MAX_WORDS


def test_clutter_is_not_read_and_places_are_those_of_the_original():
    text = (
        "<p>The <b>fish</b> &amp; chips were cold</p><p>See https://example.com/x for the menu</p>"
    )
    found = list(read_passages(text, left_out(text, CLEANER), CLEANER))
    assert [read for *_, read in found] == ["The fish & chips were cold", "See for the menu"]
    assert text[slice(*found[0][:2])] == "The <b>fish</b> &amp; chips were cold"


def test_themes_are_suggested_for_feedback_and_not_for_articles_or_requests():
    article = (
        "The council met on Monday to discuss the plan for the new bridge over the river. " * 4
    )
    assert suggest(["I love the sound, but the battery dies"] * 20).themes
    assert not suggest([article] * 20).themes
    assert not suggest(["reset my password"] * 20).themes
