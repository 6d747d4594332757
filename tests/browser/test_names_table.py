"""The table of names, whose cells only a browser can reach."""

from playwright.sync_api import expect

from tests.browser.driver import cards, press, settle, tab

HEADER, ROW = 35, 65
NAME, OTHERS = 100, 212  # pixels from the table's left edge


def click(page, x, row):
    """The table is a canvas, which must have seen the pointer come."""
    box = page.get_by_test_id("stDataFrame").bounding_box()
    place = box["x"] + x, box["y"] + HEADER + ROW * (row + 0.5)
    page.mouse.move(*place, steps=3)
    settle(page)
    page.mouse.click(*place, delay=100)
    settle(page)


def write(page, row, text):
    click(page, NAME, row)
    if not page.locator(".gdg-input").count():  # a click opens a cell that is already selected
        page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(text)
    settle(page)
    page.keyboard.press("Enter")
    settle(page)


def test_names_are_typed_picked_refused_and_undone(visit):
    page = visit("explore")
    tab(page, "Names")
    before = set(cards(page))
    write(page, 0, "<b>First</b>")
    write(page, 1, "Second")
    assert set(cards(page)) - before == {"<b>First</b>", "Second"}
    write(page, 2, "Second")
    expect(page.get_by_role("alert").filter(has_text="Another cluster is named")).to_be_visible()

    click(page, OTHERS, 0)
    offered = page.get_by_role("menuitem").last
    picked = offered.inner_text().strip()
    offered.click()
    settle(page)
    assert set(cards(page)) - before == {picked, "Second"}
    press(page, "Undo")
    write(page, 1, "")
    assert set(cards(page)) - before == {"<b>First</b>"}
