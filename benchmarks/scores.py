"""How often a sample settles which end of a score is best: python -m benchmarks.scores FOLDER

In nhs-fft 1 is best, and 6 and 7 are no scores. Nothing in its header says so.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import table
from engine import load
from engine.corpus.scales import Scale

SIZES, N_SAMPLES = (100, 300), 100
# The same answers spread over seven points, on which 6 and 7 are real.
SEVEN_POINTS = {1: (1, 1, 2), 2: (2, 3), 3: (4,), 4: (5, 5, 6), 5: (6, 7, 7)}


def outcomes(frame: pd.DataFrame, size: int) -> list[str | int]:
    ends, n_eligible, n_left_out = Counter[str | None](), 0, 0
    for seed in range(N_SAMPLES):
        sample = frame.sample(size, random_state=seed)
        scale: Scale = load(sample, text="text").schema.scale("rating")
        ends[scale.best] += 1
        if (is_past_five := sample.rating.to_numpy() > 5).any():
            n_eligible += 1
            n_left_out += int(np.isnan(scale.values[is_past_five]).all())
    return [size, ends["low"], ends[None], ends["high"], f"{n_left_out} of {n_eligible}"]


def main(folder: Path) -> None:
    rated = pd.read_csv(folder / "nhs-fft.csv.gz", keep_default_na=False)[["text", "rating"]]
    spread, rng = rated[rated.rating <= 5], np.random.default_rng(0)
    spread = spread.assign(rating=[rng.choice(SEVEN_POINTS[point]) for point in spread.rating])
    scales = {"1 to 5, with codes 6 and 7": rated, "Spread over 1 to 7": spread}
    header = ["Scale", "Rows", "Right", "No claim", "Backwards", "6 and 7 left out"]
    rows = [[name, *outcomes(frame, size)] for name, frame in scales.items() for size in SIZES]
    print(table([header, *rows]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
