"""What is learned from a corpus: boilerplate, bare names and near copies."""

from itertools import cycle
from random import Random

import pandas as pd
import pytest

from engine.core.cleaning import Cleaning, choose_cleaning
from engine.text.cleaning.cleaner import as_read
from engine.text.cleaning.copies import template
from engine.text.cleaning.learning import clean_corpus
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


@pytest.mark.parametrize(
    "form",
    [
        "{} Staff were friendly.",
        "Staff were friendly. {}",
        "{}\nStaff were friendly.",
        "{} I would recommend this shop to all of my friends and family.",
        "{}\nDelivery",
    ],
)
def test_a_frequent_real_answer_is_read(form):
    texts = wrapped(form, 4)
    assert read(texts) == texts


def test_a_sentence_that_is_often_a_whole_answer_is_read():
    answer = "Das Personal war bei jedem Besuch freundlich und hilfsbereit."
    texts = [*wrapped("{} " + answer, 10), *[answer] * 20]
    assert read(texts) == texts


def test_an_alert_that_is_the_whole_ticket_is_read():
    texts = [*COMMENTS, *(f"{alert}. Check the log of the scheduler at once." for alert in ALERTS)]
    assert read(texts, keep="copies") == texts


def test_near_copies_are_read_as_one_and_different_codes_are_not():
    codes = [
        "The page shows error 404 today",
        "The page shows error 500 today",
        "5 stars",
        "1 star",
    ]
    found = read([*ALERTS, "It was late!", "it was late", *codes, *COMMENTS])
    assert len(set(found[:28])) == 1 and found[0] in ALERTS
    assert found[28] == found[29] and found[30:] == [*codes, *COMMENTS]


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
    alert = "Backup job_99 failed on server12 at 23:59 on 30 June"
    assert as_read(alert, found.cleaner) == found.read[-1]
    counts = {one.kind: one.count for one in found.found}
    assert counts == {"boilerplate": 99, "copies": 27}
