"""One colour for each cluster, on every page and in every file."""

import colorsys
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from .clustering import Tree

# Okabe and Ito's colours, then some of Paul Tol's: both sets were chosen for colour-blind readers.
# Those that vanish on white or on black are left out.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933"),
    *("#AA4499", "#44AA99", "#CC6677", "#7766CC", "#BBAA55", "#888888", "#117733"),
)
GREY = "#B0B4B8"
# It brightens from end to end, as viridis does, but starts light enough for a dark page.
RAMP = ("#6A4FB6", "#3F76B4", "#27939E", "#2FB47C", "#86C84A", "#DCC81E")
DARKEST, LIGHT_RANGE, HUE_RANGE, MAX_SATURATION = 0.28, 0.48, 0.05, 0.7  # of shades, in HLS


def colour(cluster: int) -> str:
    """Return a cluster's colour. What is set aside, or has no value, is -1 and grey."""
    return GREY if cluster < 0 else PALETTE[cluster % len(PALETTE)]


def tree_colours(tree: Tree, level: int) -> Callable[[int], str]:
    """Colour each cluster of a level. Children take shades of their parent's."""
    fills = {c: colour(c) for c in range(tree.levels[0].k)}
    for depth in range(1, level + 1):
        above, fills, elders = fills, {}, Counter[int]()
        for c, parent in tree.parents(depth).items():
            fills[c] = _shade(above[parent], elders[parent])
            elders[parent] += 1
    return lambda cluster: fills.get(cluster, GREY)


def _shade(fill: str, rank: int) -> str:
    """Give the first child its parent's colour. The next ones spread evenly around it, however
    many there are, by steps that never repeat."""
    if rank == 0:
        return fill
    hue, light, saturation = colorsys.rgb_to_hls(*(v / 255 for v in bytes.fromhex(fill[1:])))
    light = DARKEST + (light - DARKEST + rank * 0.382 * LIGHT_RANGE) % LIGHT_RANGE
    hue += HUE_RANGE * ((0.5 + rank * 0.245) % 1 - 0.5)
    rgb = colorsys.hls_to_rgb(hue % 1, light, min(saturation, MAX_SATURATION))
    return "#" + bytes(round(255 * v) for v in rgb).hex()


def value_colours(values: Sequence[str], ordered: bool, has_rest: bool) -> list[str]:
    """Colour the values of a column: a ramp if they have an order, and grey for the rest."""
    count = len(values) - has_rest
    if ordered:
        stops = np.array([list(bytes.fromhex(stop[1:])) for stop in RAMP])
        at = np.linspace(0, len(RAMP) - 1, count)
        mixed = np.stack([np.interp(at, range(len(RAMP)), channel) for channel in stops.T], axis=1)
        fills = ["#" + bytes(rgb).hex() for rgb in mixed.round().astype(int).tolist()]
    else:  # from the other end, so that values are not taken for clusters
        fills = [PALETTE[(10 - i) % len(PALETTE)] for i in range(count)]
    return [*fills, GREY] if has_rest else fills
