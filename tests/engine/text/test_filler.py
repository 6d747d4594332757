import pytest

from engine.text.filler import is_filler, is_non_answer

NON_ANSWERS = (
    "Thanks!|n/a|N.A.|No comment|...|-|Nothing|Nothing at all, thank you.|None|No.|Not sure"
    "|I don’t know|Can't think of anything|Not that I can think of|Did not answer|Same as above"
    "|Nothing to add|Nichts, danke"
)
ANSWERS = (
    "Parking|Too slow|No parking|Nothing worked|Not good|Too much|They never answer|👍|Yes|IT"
    "|Broke in May|They all know you|No one came|Not for me|Never again|Not again|All of it|More"
    "|Ordered two, got one|They did nothing|Still nothing|No one knows|Test results|Same day|10"
    "|No thanks to you|Not at all|Booked for Monday, came Friday|They don't do what they say"
)


@pytest.mark.parametrize("text", NON_ANSWERS.split("|"))
def test_a_non_answer_is_filler(text):
    assert is_non_answer(text)
    assert is_filler(text)


@pytest.mark.parametrize("text", ANSWERS.split("|"))
def test_a_short_answer_is_no_filler(text):
    assert not is_filler(text)
    assert not is_non_answer(text)


@pytest.mark.parametrize("text", ["Bought it in May", "We stayed for two nights with my family."])
def test_a_circumstance_has_no_theme_but_its_writer_answered(text):
    assert is_filler(text)
    assert not is_non_answer(text)
