import pytest

from engine.text.verdicts import verdict

PRAISE = (
    "Great, thanks|Excellent!|Love it|Highly recommended|Everything was fine|Not bad|No complaints"
    "|Couldn’t be better|I was not disappointed|Nothing, it was all good|Five stars|Great product"
)
COMPLAINTS = (
    "Awful|Not good|Very disappointed|Never again!|I would not recommend it|Could be better"
)
NEITHER = (
    "Great parking|Too slow|Rude|Delicious|The poor|Good but awful|Nothing worked|Problems|n/a|Yes"
    "|Better|I don't think it was good|Love it, but the battery died"
)


@pytest.mark.parametrize(("texts", "sign"), [(PRAISE, 1), (COMPLAINTS, -1), (NEITHER, 0)])
def test_only_a_judgement_with_no_subject_is_a_verdict(texts, sign):
    assert {text: verdict(text) for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), sign
    )


def test_spare_words_are_overlooked_up_to_their_number():
    assert [verdict("My son loves it", spare) for spare in (0, 1)] == [0, 1]
    assert verdict("My son loves the bright red handle", 2) == 0


@pytest.mark.parametrize("text", ["I don’t think it could be better", "You can’t improve perfect"])
def test_a_negation_among_spare_words_is_not_guessed_at(text):
    assert verdict(text, 2) == 0
