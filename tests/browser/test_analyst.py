"""An analyst's job from start to end, and users' text on every page."""

import re
from collections import Counter

from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browser.driver import (
    CSV,
    Server,
    cards,
    choose,
    download,
    enter,
    go,
    open_form,
    press,
    rename,
    run,
    settle,
    tab,
    upload,
)
from tests.support import ROOT, read_csv, topic_rows, write_csv

COMMENTS = ROOT / "sample_data" / "comments.csv"


def lasso_everything(page):
    area = page.locator(".js-plotly-plot .nsewdrag").first
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    left, top = box["x"] + 3, box["y"] + 3
    right, bottom = left + box["width"] - 6, top + box["height"] - 6
    page.mouse.move(left, bottom)
    page.mouse.down()
    for corner in ((right, bottom), (right, top), (left, top), (left, bottom - 5)):
        page.mouse.move(*corner, steps=4)
    page.mouse.up()
    settle(page)


def test_an_analysts_job(visit, tmp_path):
    comments, page = read_csv(COMMENTS), visit()
    run(page, COMMENTS, 7)
    assert sum(cards(page).values()) == len(comments)
    lasso_everything(page)
    expect(page.get_by_text(f"{len(comments)} documents. Click one")).to_be_visible()

    tab(page, "Search")
    enter(page, "Search for", "refund")
    refunds = [row for row in comments if re.search(r"\brefund", row["comment"], re.IGNORECASE)]
    expect(page.get_by_text(f"{len(refunds)} documents. Click one")).to_be_visible()
    expect(page.locator(".ts-whole")).to_have_text(refunds[0]["comment"])

    press(page, "Read cluster 0")
    expect(page.get_by_text("Borderline", exact=True)).to_be_visible()
    rename(page, "First theme")
    before = cards(page)
    other = list(before)[2]
    open_form(page, "Merge")
    choose(page, "Merge with", other)
    press(page, "Merge them")
    merged = cards(page)
    assert len(merged) == 6
    assert merged["First theme"] == before["First theme"] + before[other]
    open_form(page, "Split")
    press(page, "Split it")
    assert len(cards(page)) == 7
    assert cards(page)["First theme"] < merged["First theme"]
    page.get_by_role("button", name="Undo").click()
    settle(page)
    assert cards(page) == merged

    tab(page, "Export and save")
    rows = read_csv(download(page, CSV, tmp_path))
    assert [row["date"] for row in rows] == [row["date"] for row in comments]
    assert Counter(row["cluster_name"] for row in rows) == merged
    project = download(page, "Save the project", tmp_path)

    with Server(tmp_path / "elsewhere") as elsewhere:
        page = visit("", elsewhere.address)
        upload(page, project)
        expect(page.locator(".ts-card")).to_have_count(6)
        assert cards(page) == merged
        expect(page.get_by_text("History (3)")).to_be_visible()
        tab(page, "New rows")
        first = next(row for row in rows if row["cluster_name"] == "First theme")["comment"]
        new = [[row["comment"]] for row in rows] + [[f"{first} Thanks."]]
        upload(page, write_csv(tmp_path / "new.csv", ["comment"], new))
        tab(page, "Export and save")
        names = [row["cluster_name"] for row in read_csv(download(page, CSV, tmp_path))]
        assert names == [*(row["cluster_name"] for row in rows * 2), "First theme"]


def test_markup_and_formulas_stay_text_on_every_page_and_in_every_file(visit, server, tmp_path):
    # The addresses lead to the app under test, and nowhere else.
    markup = "<img src=/bait> ![x](/bait) <b>x</b>"
    name, kind, classes = f"=1+1 {markup}", f"=A1 {markup}", f"@label {markup}"
    rows = [
        (f"=2+2 {markup} {text}", f"{markup}{topic}", f"{i % 2}{markup}")
        for i, (text, topic) in enumerate(topic_rows())
    ]
    path = write_csv(
        tmp_path / "<img src=bait>![x](bait).csv", [f"text {markup}", classes, kind], rows
    )
    page, asked = visit(), []
    page.on("request", lambda request: asked.append(request.url))

    def inert():
        assert not page.locator("img[src*=bait], a[href*=bait]").count()
        assert not page.locator("b, tspan").filter(has_text=re.compile("^x$")).count()

    upload(page, path)
    choose(page, "Label column", "@label")
    enter(page, "Number of clusters", 3)
    inert()
    press(page, "Find the groups")
    press(page, "Read cluster 0")
    rename(page, name)
    assert name in cards(page)
    expect(page.locator(".ts-quote").first).to_contain_text(markup)
    open_form(page, "History")
    expect(page.get_by_test_id("stText").filter(has_text=name)).to_be_visible()
    page.keyboard.press("Escape")
    tab(page, "Map")
    expect(page.locator(".annotation-text").filter(has_text="=1+1 <img src=/bait>")).to_be_visible()
    choose(page, "Colour by", "=A1")
    page.locator(".scatterlayer .point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("<img src=/bait>")
    inert()
    for view in ("Search", "Export and save"):
        tab(page, view)
        inert()
    table = read_csv(download(page, CSV, tmp_path))
    assert f"'{name}" in {row["cluster_name"] for row in table}
    assert f"'{kind}" in table[0]
    cells = [c for row in load_workbook(download(page, "Excel", tmp_path)).active for c in row]
    assert {c.data_type for c in cells if c.value in (name, kind, rows[0][0])} == {"s"}
    report = download(page, "Download the report", tmp_path)

    for title in page.get_by_test_id("stSidebarNav").get_by_role("link").all_inner_texts():
        go(page, title)
        inert()
        if title == "Consensus":
            expect(page.locator("text").filter(has_text="=1+1 <img").first).to_be_attached()

    page.goto(report.as_uri())
    for text in (name, classes, f"text {markup}", "=2+2"):  # a quote is cleaned of markup
        expect(page.locator("body")).to_contain_text(text)
    inert()
    pages = [url for url in asked if not url.startswith(("data:", "blob:"))]
    assert not [url for url in pages if url.endswith("/bait")]
    assert all(url.startswith(server.address) or url == report.as_uri() for url in pages)
