"""Attention's shading, against the colours that each theme really has."""

import re

import numpy as np
import pytest

from engine.core.palette import PALETTE
from pages.charts.attention import legend
from tests.browser.driver import open_tab


def luminance(rgb):
    """As WCAG 2 defines it, with its 0.05 for flare."""
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722) + 0.05


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_darkest_shade_of_every_cluster_leaves_words_legible(browser, server, theme):
    with browser.new_context(color_scheme=theme) as context:
        app = open_tab(context, server.address).get_by_test_id("stApp")
        styles = app.evaluate("e => ['color', 'backgroundColor'].map(p => getComputedStyle(e)[p])")
    ink, paper = (np.array(re.findall(r"\d+", style), float) / 255 for style in styles)
    assert (luminance(ink) > luminance(paper)) == (theme == "dark")
    for j in range(len(PALETTE)):
        darkest = re.findall("background:#([0-9A-Fa-f]{8})", legend(j))[-1]
        *tint, alpha = np.array(list(bytes.fromhex(darkest))) / 255
        pair = luminance(ink), luminance(alpha * np.array(tint) + (1 - alpha) * paper)
        assert alpha > 0.4, PALETTE[j]
        assert max(pair) / min(pair) >= 4.5, PALETTE[j]
