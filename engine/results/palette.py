"""One colour for each cluster, on every page and in every file."""

# Okabe and Ito's colours, then some of Paul Tol's: both sets were chosen for colour-blind readers.
# Those that vanish on white or on black are left out.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933"),
    *("#AA4499", "#44AA99", "#CC6677", "#7766CC", "#BBAA55", "#888888", "#117733"),
)


def colour(cluster: int) -> str:
    return PALETTE[cluster % len(PALETTE)]
