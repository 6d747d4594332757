"""Review by keyboard alone, and find the reviews after the server was killed."""

import re

from playwright.sync_api import expect

from tests.browser.driver import Server, download, enter, go, press, settle, upload
from tests.support import read_csv, write_csv
from tests.themed import themed_rows, write_themed

MINE = "<b>Mine</b>"


def ticked(page):
    return set(page.locator(".option[aria-checked=true] .name").all_inner_texts())


def row_in_view(page, but=None):
    desk = page.locator(".desk")
    expect(desk).to_have_attribute("data-row", re.compile(rf"^(?!{but}$)\d+$"))
    return int(desk.get_attribute("data-row"))


def find_themes(page, path):
    upload(page, path)
    page.get_by_text("Several themes", exact=True).first.click()
    settle(page)
    enter(page, "Number of themes", 3)
    press(page, "Find the themes")
    go(page, "Review")


def test_keys_scroll_and_undo_a_skip_and_refusals_show_beside_their_control(visit, tmp_path):
    page = visit()
    long_texts = [
        [text.replace(" ", " \n\n\n", 4) + "\n" * 20 + text] for text, _ in themed_rows(30)
    ]
    find_themes(page, write_csv(tmp_path / "long.csv", ["text"], long_texts))
    (book := tmp_path / "book.csv").write_text("name\nPrice\nprice\n")
    upload(page, book)
    expect(page.get_by_role("alert").filter(has_text="repeats the name")).to_be_in_viewport()
    press(page, "Start from the themes found")
    first, keys, text = row_in_view(page), page.keyboard, page.locator(".desk .text")

    tops = []
    for key in ("PageDown", "Home", "Shift+ArrowDown", "ArrowDown", "End", "PageUp"):
        keys.press(key)
        tops.append(text.evaluate("box => box.scrollTop"))
    page_down, home, line, after_plain_arrow, end, page_up = tops
    assert home == 0 < line == after_plain_arrow < page_down <= end
    assert page_up < end

    keys.press("u")
    expect(page.locator(".desk [role=alert]")).to_contain_text("no review or skip to undo")
    expect(page.locator(".desk [role=alert]")).to_be_in_viewport()
    keys.press("Enter")
    second = row_in_view(page, but=first)
    keys.press("s")
    row_in_view(page, but=second)
    keys.press("u")
    expect(page.locator(".desk")).to_have_attribute("data-row", str(second))
    expect(page.get_by_text("1 of 30")).to_be_visible()
    expect(page.locator(".desk [role=alert]")).to_be_hidden()
    keys.press("u")
    expect(page.locator(".desk")).to_have_attribute("data-row", str(first))
    expect(page.get_by_text("0 of 30", exact=True)).to_be_visible()


def test_twenty_reviews_by_keyboard_outlast_the_server(visit, tmp_path):
    with Server(tmp_path) as server:
        page = visit(address=server.address)
        find_themes(page, write_themed(tmp_path / "survey.csv"))
        press(page, "Start from the themes found")

        decided, row, keys = {}, None, page.keyboard
        while len(decided) < 20:
            row, turn = row_in_view(page, but=row), len(decided)
            suggested = ticked(page)
            assert turn or suggested
            assert turn or page.locator(".desk mark").count()
            if turn % 5 == 1:
                keys.press("a")
                keys.type(MINE)
                keys.press("Enter")
                assert ticked(page) == suggested ^ {MINE}
            elif turn % 5 == 2:
                keys.press("3")
                assert len(ticked(page) ^ suggested) == 1
            elif turn == 4:
                keys.press("n")
                assert not ticked(page)
            decided[row] = ticked(page)
            keys.press("Enter")
            if turn == 7:  # undo brings the text back as it was left, to be decided anew
                row_in_view(page, but=row)
                keys.press("u")
                expect(page.locator(".desk")).to_have_attribute("data-row", str(row))
                assert ticked(page) == decided[row]
                keys.press("Space")
                assert ticked(page) != decided[row]
                decided[row] = ticked(page)
                keys.press("Enter")
        expect(page.get_by_text("20 of 90")).to_be_visible()

        server.kill_and_restart(page)
        page.reload()
        settle(page)
        expect(page.get_by_text("20 of 90")).to_be_visible()
        expect(page.get_by_text("On the 70 other texts")).to_be_visible()
        assert row_in_view(page) not in decided
        rows = read_csv(download(page, "Download the rows with their themes", tmp_path))
        assert {row: set(rows[row]["themes"].split("|")) - {""} for row in decided} == decided
