"""A name is true of most members, and is no person, no shared brand and no numbered repeat."""

import re
import zlib
from functools import cache

import numpy as np
import pytest

from engine.core.arrays import unit
from engine.core.clustering import Clustering, make_topics
from engine.naming.check import Meaning, vocabulary
from engine.naming.namer import Namer
from engine.naming.proposals import Level, Proposer
from engine.pipeline.names import count_phrases, level_names, other_names
from tests.engine.naming.test_naming import OTHER, labelled, named, varied

GAMES = ("rugby", "tennis", "golf", "cricket", "hockey", "boxing", "skiing", "cycling")
SPORT = [f"Some {game}{end}" for game in GAMES for end in ("", " again")]


def kinds_of(noun):
    nouns = vocabulary().nouns
    return [nouns[i] for i in vocabulary().broader[:, [nouns.index(noun)]].nonzero()[0]]


FIELDS = {"sports": {*GAMES, *kinds_of("sports")}, "leaders": {"obama", *kinds_of("leaders")}}


def embed(texts):
    """A stand-in encoder: a text is the sum of its words, and a field's words lie together."""

    @cache
    def vector(word):
        field = [name for name, words in FIELDS.items() if word == name or word in words]
        seeds = (zlib.crc32(part.encode()) for part in (word, *field, *field))
        return sum(np.random.default_rng(seed).normal(size=128) for seed in seeds)

    return unit(np.array([sum(map(vector, text.lower().split())) for text in texts], np.float32))


def with_meaning(*groups):
    texts, labels = labelled(*groups)
    meaning = Meaning(embed, lambda rows: embed([texts[i] for i in rows]))
    return texts, count_phrases(texts), Level(labels, len(groups)), meaning


def named_with_meaning(*groups):
    texts, phrases, level, meaning = with_meaning(*groups)
    return Namer(phrases, [level], 0, meaning=meaning).names(texts)


def test_texts_that_never_say_their_topic_get_a_general_name():
    assert named_with_meaning(SPORT, OTHER)[0] == "Sports"
    assert named(SPORT, OTHER)[0].startswith("Mixed: ")


def test_the_vocabulary_is_general_and_knows_what_is_broader():
    general = vocabulary()
    above = general.broader[[general.nouns.index("moths")]].indices
    assert len(general.nouns) > 3000
    assert {"insects", "animals"} <= {general.nouns[i] for i in above}


THINGS = [
    "mouse",
    "cable",
    "badge",
    "chair",
    "lamp",
    "headset",
    "webcam",
    "dock",
    "keyboard",
    "charger",
    "adapter",
    "stylus",
]


def test_a_phrase_of_a_few_members_is_neither_the_name_nor_on_offer():
    tickets = varied("Setup new workstation") + [f"The {thing}" for thing in THINGS * 3]
    texts, labels = labelled(tickets, OTHER)
    assert named(tickets, OTHER)[0].startswith("Mixed: ")
    assert other_names(texts, [Level(labels, 2)], 0)[0] == ()


@pytest.mark.parametrize("person", ["Sarah", "Dr Okonjo", "Dr. Okonjo", "John Kowalczyk", "Grace"])
def test_a_name_is_never_a_person(person):
    praise = varied(f"It was {person} at reception", f"We met {person}", f"I thank {person}")
    assert person.split()[-1] not in named(praise, OTHER)[0]


def test_a_thing_may_be_named_after_a_person():
    papers = varied("On the Fourier transform", "We take a Fourier transform")
    assert named(papers, OTHER)[0] == "Fourier transform"


def test_the_encoder_knows_a_person_whom_no_list_has():
    answers = varied("I like Obama", "It is Obama")
    assert "obama" not in named_with_meaning(answers, OTHER)[0].lower()


def test_a_product_can_be_a_name_but_not_one_that_the_other_texts_share():
    product = varied("It is Zentrix", "I have Zentrix")
    assert named(product, OTHER)[0] == "Zentrix"
    everywhere = [f"{text} at Zentrix" for text in OTHER[1:]]
    assert named(product, [OTHER[0], *everywhere])[0] != "Zentrix"
    assert named(product)[0] != "Zentrix"


def test_a_wish_of_a_few_does_not_name_the_praise_of_many():
    praise = [f"The staff were {word}" for word in ("kind", "lovely", "calm", "quick")] * 4
    assert named([*praise, *varied("We need more staff")], OTHER)[0] == "Staff"


def test_a_modern_word_is_no_proper_noun():
    texts, _ = labelled(varied("The website", "My email", "I like obama"))
    assert count_phrases(texts).proper_nouns == ("obama",)


def test_clusters_that_share_their_only_word_get_no_numbered_repeats():
    groups = ([f"The students{'!' * n}", f"Our students{'!' * n}"] for n in range(5))
    names = named(*groups, OTHER)
    assert len(set(names)) == 6
    assert not [name for name in names if re.search(r"\d", name)]


def test_a_merge_keeps_general_names_with_no_encoder():
    texts, labels = labelled(SPORT, [f"The {thing}" for thing in THINGS], OTHER)
    before = Clustering(
        labels, np.ones(len(labels)), make_topics(["Sports", "Equipment", "Invoice"])
    )
    merged = Level(labels // 2, 2, {1: "Invoice"})
    assert level_names(texts, [merged], 0, former=before)[0] == "Sports and equipment"


def test_a_transcript_is_not_named_by_its_greeting():
    greeting = "Welcome to this recorded interview, and thank you for joining the session. " * 15
    groups = [
        [greeting + f"{text}. " * 60 for text in varied(f"The {topic}")]
        for topic in ("parking", "canteen")
    ]
    assert named(*groups) == ("Parking", "Canteen")


@pytest.mark.parametrize(
    ("name", "passes"),
    [
        ("Sports", True),
        ("Sports stories", True),
        ("Rugby", False),
        ("Invoices", False),
        ("Sports with Obama", False),
        ("!!!", False),
    ],
)
@pytest.mark.parametrize("is_mixed", [False, True])
def test_a_name_from_elsewhere_passes_only_if_most_members_imply_it(name, passes, is_mixed):
    _, phrases, level, meaning = with_meaning([*SPORT, "I saw Obama"], OTHER)
    assert Proposer(phrases, level, meaning=meaning).passes(0, name, is_mixed) == passes
