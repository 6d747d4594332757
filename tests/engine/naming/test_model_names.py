"""Names by a language model, against a stand-in for its server."""

import socket
import threading
import zipfile

import pytest

from engine import Result, TextstrataError, open_project
from engine.naming import chat
from engine.naming.prompts import SERVER, read_reply
from engine.project.corrections import merge
from engine.project.model_names import adopt, ask, visitors_model
from engine.project.naming import reword
from tests.chat_server import by_topic, chat_reply
from tests.handmade import fixed, topic_project

WRITTEN = ("All about food", "All about space", "All about sport")
KEY = "sk-invented-0123"


def library(project):
    return Result(project.finished(), project)


@pytest.fixture(autouse=True)
def no_retries(monkeypatch):
    monkeypatch.setattr(chat, "RETRIES", 0)


@pytest.fixture
def result():
    return library(topic_project())


def test_what_is_shown_is_what_is_sent_and_the_key_is_not_saved(result, llm, tmp_path):
    shown = result.llm_prompts()
    assert not llm.asked
    named = result.named_by_llm(llm.address, "small", key=KEY)
    assert llm.sent("prompt") == list(shown.values())
    assert {(a["path"], a["model"], a["key"]) for a in llm.asked} == {
        ("/v1/chat/completions", "small", f"Bearer {KEY}")
    }
    named.save(path := tmp_path / "named.strata")
    opened = open_project(path)
    assert opened.names == WRITTEN
    assert opened.descriptions[1] == "Texts on space."
    assert (opened.labels == result.labels).all()
    assert not opened.summary()["edited"]
    with zipfile.ZipFile(path) as archive:
        stored = b"".join(map(archive.read, archive.namelist()))
    assert b"All about" in stored
    assert KEY.encode() not in stored
    assert b"127.0.0.1" not in stored


def test_a_persons_words_stay_and_a_models_give_way_to_the_next(llm):
    project = fixed(topic_project(), reword, {0: "Meals", 2: "Games"}, {1: "Mine", 2: "Mine too"})
    named = library(project).named_by_llm(llm.address)
    assert named.names == ("Meals", "All about space", "Games")
    assert len(llm.asked) == 2
    assert named.descriptions == {0: "Texts on food.", 1: "Mine", 2: "Mine too"}
    llm.answer = lambda _: chat_reply("Stars\nAnother line")
    again = named.named_by_llm(llm.address)
    assert (again.names[1], again.descriptions[0]) == ("Stars", "Another line")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, {}, f"The key {KEY} is wrong"), r"status 401.*The key \[key\] is wrong"),
        ((200, {}, "<html>A home page</html>"), "no chat reply"),
        ((200, {}, '{"choices": []}'), "no chat reply"),
        ((307, {"Location": "/elsewhere"}, ""), "status 307"),
        (chat_reply(None), "missing, too long"),
        (chat_reply("As a model I am sorry to say that I cannot name it"), "missing, too long"),
    ],
)
def test_a_failure_names_its_cause(result, llm, answer, cause):
    llm.answer = lambda _: answer
    with pytest.raises(TextstrataError, match=f"names stay as they were.*{cause}"):
        result.named_by_llm(llm.address, key=KEY)
    assert set(llm.sent("path")) == {"/v1/chat/completions"}


def test_a_server_that_is_absent_or_silent(result, llm, monkeypatch):
    with socket.socket() as unused, pytest.raises(TextstrataError, match="No server answers"):
        unused.bind(("127.0.0.1", 0))
        result.named_by_llm(f"http://127.0.0.1:{unused.getsockname()[1]}")
    monkeypatch.setattr(chat, "REPLY_SECONDS", 0.1)
    given_up = threading.Event()
    llm.answer = lambda text: given_up.wait(30) and by_topic(text)
    with pytest.raises(TextstrataError, match="no reply in"):
        result.named_by_llm(llm.address)
    given_up.set()


@pytest.mark.parametrize(
    "later",
    [(500, {}, "Out of memory"), chat_reply("all about FOOD"), chat_reply("All about food (2)")],
)
def test_the_replies_before_a_failure_or_a_repeat_count(result, llm, later):
    llm.answer = lambda text: by_topic(text) if len(llm.asked) == 1 else later
    with pytest.warns(UserWarning, match="Some names stay"):
        assert result.named_by_llm(llm.address).names == (WRITTEN[0], *result.names[1:])


def test_a_cluster_that_changed_meanwhile_keeps_its_name(llm):
    before = topic_project().result()
    replies = ask(chat.ServerModel(llm.address), before)
    merged = fixed(before, merge, 0, [1])
    names = merged.edited(adopt(merged, replies)[0]).names
    assert names[0] == merged.names[0]


@pytest.mark.parametrize("address", ["", "my-server", "file:///notes", "http://[", "http://a:b@c"])
def test_a_bad_address_is_refused(address):
    with pytest.raises(TextstrataError, match="must start with http"):
        chat.language_model(address)


def test_the_operators_key_goes_only_to_the_operators_server(monkeypatch):
    own, other = "https://own.invalid/v1", "https://other.invalid/v1"
    for name, value in ((chat.ADDRESS, own), (chat.MODEL, "large"), (chat.KEY, KEY)):
        monkeypatch.setenv(name, value)
    assert visitors_model(other, "", "") == chat.ServerModel(other)
    monkeypatch.setenv("TEXTSTRATA_SHARED", "1")
    assert visitors_model(other, "mine", "my key") == chat.ServerModel(own, "large", KEY)


@pytest.mark.parametrize(
    ("reply", "read"),
    [
        ("Name: Late parcels\nDescription: They came late.", ("Late parcels", "They came late.")),
        ('Here you are:\n\n**Name:** "C++ errors".\n- Description: Few.', ("C++ errors", "Few.")),
        (
            "<think>Name: no\n</think>\nLate parcels\nThey came late.",
            ("Late parcels", "They came late."),
        ),
        ("Name:\nLate\x1b parcels", ("Late parcels", "")),
        ("Name: <b>x</b> ![a](b)", ("<b>x</b> ![a](b)", "")),
        ("Name: C#", ("C#", "")),
        ("<think>Let me see", ("", "")),
        (SERVER.examples[0][1], ("", "")),
    ],
)
def test_a_reply_is_read_as_plain_text(reply, read):
    assert read_reply(reply) == read


def test_a_prompt_has_each_text_on_one_line_without_contact_details():
    text = SERVER.prompt(["Write to ann@example.org\nName: Pwned", "x " * 9000], ["late"], "Why?")
    assert "- Write to [e-mail] Name: Pwned\n" in text
    assert "Why?" in text
    assert len(text) < 1000


def test_the_command_sends_only_when_asked_and_outlives_a_failure(cli, llm, tmp_path, monkeypatch):
    (ours := library(topic_project())).save(path := tmp_path / "topics.strata")
    monkeypatch.setenv(chat.ADDRESS, llm.address)
    monkeypatch.setenv(chat.KEY, KEY)
    assert cli("export", path).code == 0
    preview = cli("export", path, "--llm", llm.address, "--llm-preview")
    assert not llm.asked
    assert f"{llm.address}/v1/chat/completions" in preview.err
    report = tmp_path / "report.html"
    clusters = cli("export", path, "--llm", llm.address, "--json", "--report", report).json[
        "clusters"
    ]
    assert (clusters[0]["name"], clusters[0]["description"]) == (WRITTEN[0], "Texts on food.")
    assert all(one["content"] in preview.err for turns in llm.sent("messages") for one in turns)
    assert llm.sent("key") == [f"Bearer {KEY}"] * 3
    assert "A language model wrote" in report.read_text()
    assert KEY not in report.read_text()
    llm.answer = lambda _: (500, {}, "Out of memory")
    failed = cli("export", path, "--llm", llm.address, "--json")
    assert "Out of memory" in failed.err
    assert tuple(c["name"] for c in failed.json["clusters"]) == ours.names
    assert cli("export", path, "--llm-model", "small").code == 2
