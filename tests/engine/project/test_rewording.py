"""Many names and descriptions in one edit."""

import pandas as pd
import pytest

from engine import TextstrataError, load
from engine.project.naming import alternatives, profiles, reword
from engine.project.setup import Setup
from tests.handmade import fixed, topic_result


def test_names_can_be_swapped_and_a_blank_gives_back_the_texts_own():
    result = topic_result()
    first, second, third = result.names
    swapped = fixed(result, reword, {0: second, 1: first}, {2: " Who  won\n"})
    assert swapped.names == (second, first, third)
    assert swapped.clustering.author(0) == "person"
    assert {p.cluster: p.description for p in profiles(swapped)}[2] == "Who won"
    back = fixed(swapped, reword, {0: "", 1: " "}, {2: ""})
    assert profiles(back) == profiles(result)
    assert not back.clustering.authors


@pytest.mark.parametrize(
    ("names", "lines", "cause"),
    [({0: "One", 1: " One"}, {}, "Two clusters"), ({}, {0: "x" * 301}, "301 characters")],
)
def test_refusals(names, lines, cause):
    with pytest.raises(TextstrataError, match=cause):
        reword(topic_result(), names, lines)


def test_every_alternative_can_be_picked():
    result = topic_result()
    for cluster, others in enumerate(alternatives(result)):
        assert len(set(others)) >= 3
        assert not set(others) & set(result.names)
        for name in others:
            assert fixed(result, reword, {cluster: name}, {}).names[cluster] == name


@pytest.mark.parametrize(("header", "is_asked"), [("Why the course?", True), ("course", False)])
def test_a_run_knows_the_question_in_a_header(header, is_asked):
    corpus = load(pd.DataFrame({header: ["The course was long", "The course was short"]}))
    assert Setup(corpus).configs["ensemble"].question == (header if is_asked else "")
