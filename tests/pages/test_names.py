"""The language model on Explore. The table is driven in Chromium."""

import pytest

from engine.naming import chat
from pages.explore_parts.html import VIEW
from tests.handmade import topic_project
from tests.pages.conftest import Visit

TOGGLE = "Have a language model"


@pytest.fixture
def names_tab(entry):
    def opened():
        visit = Visit(entry, topic_project())
        visit.widgets[VIEW] = "Names"
        return visit.go("explore")

    return opened


def test_nothing_is_sent_until_asked_and_a_failure_keeps_the_names(names_tab, llm):
    visit = names_tab()
    ours, works = visit.result.names, llm.answer
    visit.set("toggle", TOGGLE, True)
    assert visit.widget("button", "Send").disabled
    visit.set("text_input", "Address", llm.address)
    assert f"{llm.address}/v1/chat/completions" in visit.text
    assert not llm.asked
    llm.answer = lambda _: (404, {}, "No such model")
    visit.press("Send")
    assert "No such model" in visit.text
    assert visit.result.names == ours
    llm.answer = works
    visit.press("Send")
    assert visit.result.names[1] == "All about space"
    assert len(llm.asked) == 4
    assert all(text in visit.app.code[0].value for text in llm.sent("prompt"))
    assert visit.project.undo().result().names == ours


def test_one_click_names_with_a_local_model(names_tab, parrot, monkeypatch):
    monkeypatch.setenv(chat.ADDRESS, chat.LOCAL)
    monkeypatch.setenv(chat.MODEL, parrot)
    visit = names_tab()
    assert "nothing is downloaded" in visit.text
    assert visit.press("Write names").result.names[0] == "Bread or soup"


def test_on_a_shared_server_only_the_operator_sets_the_address(names_tab, llm, monkeypatch):
    monkeypatch.setenv("TEXTSTRATA_SHARED", "1")
    assert not [toggle for toggle in names_tab().app.toggle if TOGGLE in toggle.label]
    assert not [button for button in names_tab().app.button if "Write names" in button.label]
    monkeypatch.setenv(chat.ADDRESS, llm.address)
    visit = names_tab().set("toggle", TOGGLE, True)
    assert not {"Address", "Model"} & {box.label for box in visit.app.text_input}
    assert visit.press("Send").result.names[0] == "All about food"
