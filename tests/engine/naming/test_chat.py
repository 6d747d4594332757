"""The client of a language model's server, against a stand-in on loopback."""

import json
import time

import pytest

from engine import TextstrataError
from engine.core.progress import silent
from engine.naming.chat import language_model
from engine.naming.prompts import read_reply
from tests.chat_server import ChatServer, chat_reply

GOOD = "Name: Late parcels\nDescription: They came late."


def replies(address, *prompts, key=""):
    return language_model(address, "small", key).replies(prompts or ["a"], silent)


def test_nothing_is_sent_that_a_reasoning_model_rejects(llm):
    list(replies(llm.address))
    assert not {"max_tokens", "temperature"} & set(llm.asked[0])


@pytest.mark.parametrize(
    "answer",
    [
        chat_reply("Name: Late par", "length"),
        chat_reply("Name: Late", "content_filter"),
        chat_reply("Not possible", refusal="That is against the policy."),
        chat_reply("I'm sorry, I can't help with that."),
        chat_reply("Sorry, cannot assist"),
        chat_reply("Das kann ich leider nicht."),
        chat_reply("Some parcels\nor perhaps not\n</think>"),
        chat_reply("<think>Some parcels"),
    ],
)
def test_a_cut_off_reply_a_refusal_or_a_thought_is_no_name(llm, answer):
    llm.answer = lambda _: answer
    assert [read_reply(reply) for reply in replies(llm.address)] == [("", "")]


def test_thoughts_that_lack_their_opening_tag_are_skipped():
    assert read_reply(f"Name: perhaps this\n</think>\n{GOOD}") == read_reply(GOOD)


def test_a_busy_server_is_asked_again_after_the_wait_that_it_names(llm):
    times = []

    def answer(_):
        times.append(time.monotonic())
        return chat_reply(GOOD) if times[1:] else (429, {"Retry-After": "1"}, "Slow down")

    llm.answer = answer
    assert list(replies(llm.address)) == [GOOD]
    assert times[1] - times[0] >= 1  # a retry that ignores the header waits half as long


def test_one_filtered_prompt_does_not_stop_the_rest(llm):
    filtered = 400, {}, json.dumps({"error": {"code": "content_filter"}})
    llm.answer = lambda prompt: filtered if prompt == "rude" else chat_reply(GOOD)
    received = []
    with pytest.raises(TextstrataError, match="content_filter"):
        received.extend(replies(llm.address, "a", "rude", "b"))
    assert received == [GOOD, "", GOOD]


@pytest.mark.parametrize(
    ("suffix", "path"),
    [
        ("/", "/v1/chat/completions"),
        ("?v=1", "/v1/chat/completions?v=1"),
        ("/chat/completions", "/chat/completions"),
        ("/ai/m/?api-version=2024-06-01", "/ai/m/chat/completions?api-version=2024-06-01"),
        ("/ai/chat/completions?a=1&b=2", "/ai/chat/completions?a=1&b=2"),
    ],
)
def test_an_address_keeps_its_path_and_its_query(llm, suffix, path):
    list(replies(llm.address + suffix))
    assert llm.sent("path") == [path]


@pytest.mark.parametrize("key", ["", "mine"])
def test_the_variables_of_the_openai_package_have_no_effect(llm, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: Bearer ambient")
    with ChatServer() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.address)
        list(replies(llm.address, key=key))
    assert not other.asked
    assert "ambient" not in json.dumps(llm.asked)
    assert llm.sent("key") == [f"Bearer {key}" if key else None]
