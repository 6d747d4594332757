"""One colour for each cluster, on every page and in every file."""

from collections.abc import Sequence

import numpy as np

# Okabe and Ito's colours, then some of Paul Tol's: both sets were chosen for colour-blind readers.
# Those that vanish on white or on black are left out.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933"),
    *("#AA4499", "#44AA99", "#CC6677", "#7766CC", "#BBAA55", "#888888", "#117733"),
)
GREY = "#B0B4B8"
# It brightens from end to end, as viridis does, but starts light enough for a dark page.
RAMP = ("#6A4FB6", "#3F76B4", "#27939E", "#2FB47C", "#86C84A", "#DCC81E")


def colour(cluster: int) -> str:
    """Documents that are set aside, or have no value, are numbered -1 and are grey."""
    return GREY if cluster < 0 else PALETTE[cluster % len(PALETTE)]


def value_colours(values: Sequence[str], ordered: bool, has_rest: bool) -> list[str]:
    """For the values of a user's column: a ramp if they have an order, and grey for the rest."""
    count = len(values) - has_rest
    if ordered:
        stops = np.array([list(bytes.fromhex(stop[1:])) for stop in RAMP])
        at = np.linspace(0, len(RAMP) - 1, count)
        mixed = np.stack([np.interp(at, range(len(RAMP)), channel) for channel in stops.T], axis=1)
        fills = ["#" + bytes(rgb).hex() for rgb in mixed.round().astype(int).tolist()]
    else:  # from the other end, so that values are not taken for clusters
        fills = [PALETTE[(10 - i) % len(PALETTE)] for i in range(count)]
    return [*fills, GREY] if has_rest else fills
