"""Every page fits a small laptop's screen, and its small print can be read in both themes."""

import pytest

from tests.browser.driver import go, open_tab, tab

PAGES = (
    "Corpus", "Explore", "Review", "Findings", "Layers", "Consensus", "Compare",
    "The paper's corpora", "Seeds", "Attention", "How it works",
)  # fmt: skip
CUT_OFF = """() => {
  const parts = "button, input:not([type=range]), label, h1, h3, p, [role=tab], " +
    ".stPlotlyChart, .stDataFrame, [data-testid=stMetricValue]";
  const isCut = part => {
    const box = part.getBoundingClientRect();
    if (box.width < 2 || !part.checkVisibility({opacityProperty: true})) return false;
    if (part.closest("[class*=st-key-figure-], .ts-line")) return false;  // these scroll or elide
    if (getComputedStyle(part).textOverflow === "ellipsis" && part.matches(":not(input)"))
      if (part.scrollWidth > part.clientWidth + 1) return true;
    for (let outer = part.parentElement; outer; outer = outer.parentElement)
      if (getComputedStyle(outer).overflowX !== "visible" && outer.clientWidth > 1)
        if (box.right > outer.getBoundingClientRect().right + 1) return true;
    return false;
  };
  return [...document.querySelectorAll(`.stApp :is(${parts})`)].filter(isCut)
    .map(part => part.innerText || part.ariaLabel || part.className);
}"""
# WCAG's ratio, for each caption's colour as its opacity blends it into the page.
CONTRASTS = """() => {
  const rgba = colour => [...colour.match(/[\\d.]+/g).map(Number), 1];
  const luminance = rgb => [.2126, .7152, .0722].reduce((sum, weight, i) => {
    const c = rgb[i] / 255;
    return sum + weight * (c <= .04045 ? c / 12.92 : ((c + .055) / 1.055) ** 2.4);
  }, .05);
  const captions = "[data-testid=stCaptionContainer] p, .ts-small, .ts-quiet";
  return [...document.querySelectorAll(captions)].map(caption => {
    const paper = rgba(getComputedStyle(caption.closest(".stSidebar, .stApp")).backgroundColor);
    const ink = rgba(getComputedStyle(caption).color);
    let alpha = ink[3];
    for (let at = caption; at; at = at.parentElement) alpha *= getComputedStyle(at).opacity;
    const blended = ink.map((c, i) => alpha * c + (1 - alpha) * paper[i]);
    const ratio = luminance(blended) / luminance(paper);
    return Math.max(ratio, 1 / ratio);
  });
}"""


def open_narrow(browser, server, path, theme):
    context = browser.new_context(viewport={"width": 1280, "height": 720}, color_scheme=theme)
    return context, open_tab(context, f"{server.address}/{path}")


def test_nothing_is_cut_off_at_1280_pixels(browser, server):
    context, page = open_narrow(browser, server, "", "light")
    with context:
        cut_off = {}
        for name in PAGES:
            go(page, name)
            cut_off[name] = page.evaluate(CUT_OFF)
            for view in page.get_by_role("tab").all_inner_texts() if name == "Explore" else ():
                tab(page, view)
                cut_off[view] = page.evaluate(CUT_OFF)
        go(page, "Explore")
        tab(page, "Names")
        assert page.locator(".dvn-scroller").evaluate("t => t.scrollWidth - t.clientWidth") <= 1
        assert {name: parts for name, parts in cut_off.items() if parts} == {}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_captions_have_a_contrast_of_4_5(browser, server, theme):
    context, page = open_narrow(browser, server, "explore", theme)
    with context:
        assert min(page.evaluate(CONTRASTS)) >= 4.5
