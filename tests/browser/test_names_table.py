"""The tables of names and of seeds, whose cells only a browser can reach."""

from playwright.sync_api import expect

from tests.browser.driver import cards, go, press, settle, tab, upload

HEADER, ROW = 35, 65
TYPED = ["One", "Two", "Three", "Four"]
NAME, OTHERS = 100, 235  # pixels from the table's left edge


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


def write_in_turn(page, texts, row_height):
    """Double-click each cell of the first column, without waiting for the page to answer."""
    box = page.get_by_test_id("stDataFrame").first.bounding_box()
    for row, text in enumerate(texts):
        place = box["x"] + NAME, box["y"] + HEADER + row_height * (row + 0.5)
        page.mouse.move(*place, steps=3)
        page.wait_for_timeout(100)
        page.mouse.dblclick(*place, delay=60)
        expect(page.locator(".gdg-input")).to_be_visible()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(text, delay=40)
        expect(page.locator(".gdg-input")).to_have_value(text, timeout=10_000)
        page.keyboard.press("Enter")
        expect(page.locator(".gdg-input")).to_have_count(0)
    settle(page)


def test_names_typed_in_turn_are_all_kept(visit):
    page = visit("explore")
    tab(page, "Names")
    write_in_turn(page, TYPED, ROW)
    assert list(cards(page))[:4] == TYPED


def test_seeds_typed_in_turn_are_all_kept(visit, topics_csv):
    page = visit()
    upload(page, topics_csv)
    go(page, "Seeds")
    expect(page.get_by_role("button", name="Train")).to_be_visible()
    settle(page)
    write_in_turn(page, TYPED[:3], HEADER)
    page.reload()
    settle(page)
    names = page.locator("[data-testid^=glide-cell-]").all_text_contents()[::4]
    assert names[:3] == TYPED[:3]


def test_names_are_typed_picked_refused_and_undone(visit):
    page = visit("explore")
    tab(page, "Names")
    before = set(cards(page))
    write(page, 0, "<b>First</b>")
    write(page, 1, "Second")
    assert set(cards(page)) - before == {"<b>First</b>", "Second"}
    write(page, 2, "Second")
    refusal = page.get_by_role("alert").filter(has_text="Another cluster is named")
    expect(refusal).to_be_in_viewport(ratio=1)
    cell_top = page.get_by_test_id("stDataFrame").bounding_box()["y"] + HEADER + 2 * ROW
    assert 0 < refusal.bounding_box()["y"] - cell_top < 2 * ROW

    click(page, OTHERS, 0)
    offered = page.get_by_role("menuitem").last
    picked = offered.inner_text().strip()
    offered.click()
    settle(page)
    assert set(cards(page)) - before == {picked, "Second"}
    press(page, "Undo")
    write(page, 1, "")
    assert set(cards(page)) - before == {"<b>First</b>"}
