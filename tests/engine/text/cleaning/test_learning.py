"""What is learned from a corpus: boilerplate, bare names and near copies."""

from itertools import cycle
from random import Random

import pandas as pd
import pytest

from engine.core.cleaning import Cleaner, Cleaning, choose_cleaning
from engine.text.cleaning.cleaner import as_read, clean_corpus
from engine.text.cleaning.copies import template
from tests.support import ROOT

COMMENTS = list(pd.read_csv(ROOT / "tests" / "cases" / "control.csv").text)
NAMES = ["Amara Okafor", "Bertil Quigley", "Chen Nakamura", "Farida Rahman", "Ivo Petrov"]
ALERTS = [f"Backup job_{i} failed on server{i % 7} at 03:{i:02} on {i} May" for i in range(1, 29)]


def read(texts, **choices):
    return list(clean_corpus(texts, choose_cleaning(**choices)).read)


def wrapped(form, every=2):
    return [
        form.format(text, name=name, i=1000 + i) if i % every == 0 else text
        for (i, text), name in zip(enumerate(COMMENTS), cycle(NAMES))
    ]


def test_a_clean_corpus_is_read_as_it_is():
    assert read(COMMENTS) == COMMENTS


@pytest.mark.parametrize("every", [2, 12])
@pytest.mark.parametrize(
    "form",
    [
        "{} Views expressed here belong to the sender and do not bind the firm. Calls are taped.",
        "Please tell us about your order: {}",
        "What could we do better?\n{}\nSubmitted through the web portal",
        "In your own words, why are you getting in touch today {}",
        "New message from {name}\n\n{}\n\n[Translated by Lingo]",
        "Account: {i}\nMessage: {}",
        "*** OUTSIDE SENDER *** {}",
        "Customer ({name}) wrote via chat: {}",
        "{}\nDiese Nachricht wurde automatisch auf Viren und andere Schadprogramme geprüft.",
        "{}\n{name}",
        "{} - {name}, Senior Surveyor",
    ],
)
def test_what_recurs_across_unrelated_texts_is_left_out(form, every):
    assert read(wrapped(form, every)) == COMMENTS


@pytest.mark.parametrize("every", [2, 4, 12])
@pytest.mark.parametrize("form", ["{{}} {}", "{} {{}}", "{{}}\n{}", "{}\n{{}}"])
@pytest.mark.parametrize(
    "sentence",
    [
        "Staff were friendly.",
        "I would recommend this shop to all of my friends and family.",
        "Delivery",
        "More parking please",
        "Please bring back the old layout of the menu.",
        "The app crashes every time the camera is opened.",
        "The waiting time at the pharmacy was far too long for everyone there.",
        "The confirmation email never arrived.",
        "Prices keep going up. Nobody answers the phone.",
        "Parking: awful",
        "Das Personal war bei jedem Besuch freundlich und hilfsbereit.",
    ],
)
def test_a_sentence_that_many_people_wrote_is_read(sentence, form, every):
    texts = wrapped(form.format(sentence), every)
    assert read(texts) == texts


def test_a_question_that_many_people_ask_is_read():
    texts = wrapped("When will the lift be repaired? {}")
    assert read(texts) == texts


def test_a_sentence_that_is_often_a_whole_answer_is_read():
    answer = "Das Personal war bei jedem Besuch freundlich und hilfsbereit."
    texts = [*wrapped("{} " + answer, 10), *[answer] * 20]
    assert read(texts) == texts


def test_an_alert_that_is_the_whole_ticket_is_read():
    texts = [*COMMENTS, *(f"{alert}. Check the log of the scheduler at once." for alert in ALERTS)]
    assert read(texts, keep="copies") == texts


def test_texts_that_differ_in_case_or_a_last_full_stop_are_read_as_one():
    assert (
        read(["It was late!", "it was  late", "it was late", "it was late"]) == ["it was late"] * 4
    )


@pytest.mark.parametrize(
    "texts",
    [
        [f"I waited {hours} hours for a bed" for hours in range(2, 12)],
        ["They charged me 1500 for it", "They charged me 9500 for it"],
        ["No, problems with the staff", "No problems with the staff"],
        ["The status is not_paid again", "The status is is_paid again"],
        ["The new menu :)", "The new menu :("],
        ALERTS,
    ],
)
def test_texts_that_differ_in_a_number_or_a_negation_are_no_copies(texts):
    assert read(texts) == texts


def test_a_template_is_most_of_a_cluster_or_none():
    wording = "backup # failed on # at # on # #"
    assert template([*ALERTS, *COMMENTS[:20]]) == (wording, 28)
    assert template([*ALERTS, *COMMENTS[:30]]) is None
    assert template(["ok"] * 40) is None


MESSY = [
    *wrapped("Your message: {}\nScanned by MailWarden before delivery to this inbox\n{name}"),
    *ALERTS,
]


def test_the_order_of_the_rows_changes_nothing():
    shuffled = Random(0).sample(MESSY, len(MESSY))
    first, second = (clean_corpus(texts, Cleaning()) for texts in (MESSY, shuffled))
    assert first.cleaner == second.cleaner
    assert dict(zip(MESSY, first.read, strict=True)) == dict(
        zip(shuffled, second.read, strict=True)
    )


def test_a_new_text_is_read_as_those_of_the_corpus_were():
    found = clean_corpus(MESSY, Cleaning())
    assert [as_read(text, found.cleaner) for text in MESSY] == list(found.read)
    new = "Your message: The lid is cracked.\nScanned by MailWarden before delivery to this inbox"
    assert as_read(new + "\nGustav Silva", found.cleaner) == "The lid is cracked."
    counts = {kind.kind: kind.count for kind in found.clutter}
    assert counts == {"signatures": 99, "boilerplate": 99}


def test_what_a_stored_project_learned_still_cleans_new_rows():
    """The keys are as the first release with cleaning wrote them."""
    keys = ("^why are you getting in touch", "new message from someone", "calls are taped")
    stand_ins = {"*backup # failed on # at # on # #": ALERTS[0], "=it was late": "It was late"}
    stand_ins["=error 404 on order # today"] = "Error 404 on order 1234 today"
    cleaner = Cleaner(Cleaning(), keys, stand_ins, signed=True)
    for text, expected in {
        "Why are you getting in touch It leaks": "It leaks",
        "New message from Ivo Petrov\nIt leaks Calls are taped.": "It leaks",
        "It leaks.\nGustav Silva": "It leaks.",
        "Backup job_99 failed on server12 at 23:59 on 30 June": ALERTS[0],
        "it was, late!": "It was late",
        "Error 404 on order 9876 today": "Error 404 on order 1234 today",
        "Error 500 on order 9876 today": "Error 500 on order 9876 today",
    }.items():
        assert as_read(text, cleaner) == expected
