"""Clicks that come before the page has answered the last one."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import cards, press, run, settle


def test_a_double_click_on_set_aside_takes_one_cluster(visit, topics_csv):
    page = visit()
    run(page, topics_csv, 3)
    before = cards(page)
    for pause in (0, 60, 150, 400):  # milliseconds between the two clicks
        press(page, "Read cluster 2")
        button = page.get_by_role("button", name="Set aside", exact=True)
        button.hover()
        for wait in (pause, 0):
            page.mouse.down()
            page.mouse.up()
            page.wait_for_timeout(wait)
        expect(page.get_by_text("Set aside: ")).to_be_visible()
        settle(page)
        page.keyboard.press("Escape")  # a late second click can open the menu that has moved there
        assert list(cards(page).items())[:2] == list(before.items())[:2]
        assert len(cards(page)) == 3
        expect(page.get_by_role("alert")).to_have_count(0)
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_text("Set aside: ")).to_have_count(0)
        settle(page)
        assert cards(page) == before


@pytest.mark.parametrize("pause", [0, 30, 80])
def test_a_click_just_after_an_upload_still_gives_the_corpus(visit, topics_csv, pause):
    page = visit()
    # The browser times the click, since a round trip from the test can take longer than the pause.
    page.get_by_text("Cache", exact=True).evaluate(
        """(panel, pause) => document.addEventListener(
            "change", () => setTimeout(() => panel.click(), pause), {once: true, capture: true}
        )""",
        pause,
    )
    page.locator("input[type=file]").set_input_files(topics_csv)
    crash = page.get_by_test_id("stException")
    expect(page.get_by_text("60 rows").or_(crash)).to_be_visible()
    settle(page)
    expect(page.get_by_test_id("stSidebarUserContent")).to_contain_text("topics.csv")
