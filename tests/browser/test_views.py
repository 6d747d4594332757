"""What only a browser can tell of Layers and Consensus: clicks, sizes and saved pictures."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.driver import press, settle
from tests.support import read_csv

PIXELS = """(chart, [x, y]) => {
  const {xaxis, yaxis} = chart._fullLayout, box = chart.getBoundingClientRect();
  return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
}"""
SIDES = "chart => [chart._fullLayout.xaxis._length, chart._fullLayout.yaxis._length]"
TITLE_GAP = """chart => {
  const box = part => part.getBoundingClientRect();
  const names = [...chart.querySelectorAll(".xtick text")].map(name => box(name).bottom);
  return box(chart.querySelector(".xtitle")).top - Math.max(...names);
}"""


def plot(page, key):
    return page.locator(f".st-key-figure-{key} .js-plotly-plot")


def click(page, key, x, y):
    """At a place on the chart's own axes. The address then names what was clicked.

    Plotly clicks what its tooltip names, and that lags behind the pointer. So the pointer jumps in
    from outside, and the first tooltip is the right one.
    """
    before, tooltip = page.url, plot(page, key).locator(".hovertext")
    page.mouse.move(0, 0)
    plot(page, key).evaluate("chart => chart.scrollIntoView({block: 'center'})")
    expect(tooltip).to_have_count(0)
    page.mouse.move(*(place := plot(page, key).evaluate(PIXELS, [x, y])))
    expect(tooltip).to_have_count(1)
    page.mouse.click(*place)
    expect(page).not_to_have_url(before)
    settle(page)


def saved(page, button, folder):
    with page.expect_download() as started:
        button.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def listed(page, folder):
    return read_csv(saved(page, page.get_by_role("button", name="Save the list").last, folder))


def test_a_click_anywhere_in_a_block_lists_all_of_it_and_back_undoes_it(visit, tmp_path):
    page = visit("consensus?sample=news&method=paper")
    everything = listed(page, tmp_path)
    first = [row for row in everything if row["Cluster"] == everything[0]["Cluster"]]
    for x, y in ((3, len(first) - 3), (len(first) / 2, len(first) / 2)):
        click(page, "heatmap", x, y)
        assert listed(page, tmp_path) == first
        press(page, "Back")
        expect(page.get_by_text("240 documents. Double-click")).to_be_visible()
    count = plot(page, "confusion").evaluate("chart => chart.calcdata[0][0].z[0][0]")
    click(page, "confusion", 0, 0)
    assert [row["Class"] for row in listed(page, tmp_path)] == ["Business"] * count


def test_the_heatmap_is_square_and_the_matrix_named_at_any_width(visit):
    page = visit("consensus?sample=news&k=30")
    for width, least in ((800, 280), (1440, 540), (1920, 540)):
        page.set_viewport_size({"width": width, "height": 1000})
        page.reload()
        settle(page)
        expect(plot(page, "confusion").locator(".xtick text")).to_have_count(30)
        expect(plot(page, "confusion").locator(".ytick text")).to_have_count(6)
        across, down = plot(page, "heatmap").evaluate(SIDES)
        assert across == pytest.approx(down, abs=2)
        assert across > least
        assert min(plot(page, key).evaluate(TITLE_GAP) for key in ("heatmap", "confusion")) > 0


def test_a_band_lists_its_documents_and_a_chart_is_saved(visit, tmp_path):
    page = visit("layers?sample=news&method=paper")
    click(page, "flow", 0.5, 15)
    assert "band=0-0-0" in page.url
    bands = read_csv(saved(page, page.locator(".st-key-csv-flow button"), tmp_path))
    (band,) = (row for row in bands if list(row.values())[:3] == ["1", "1", "1"])
    assert len(listed(page, tmp_path)) == int(band["documents"])

    page.emulate_media(color_scheme="dark")
    picture = saved(page, page.locator(".st-key-figure-layer-curves [data-svg]"), tmp_path)
    words = {
        "".join(text.itertext()): text.get("style")
        for text in ElementTree.parse(picture).iterfind(".//{*}text")
    }
    assert {"raw", "whitened", "consensus", "Layer"} <= words.keys()
    assert all("fill: rgb(34, 38, 46)" in style for style in words.values())
