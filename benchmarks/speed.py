"""How fast textstrata is, with the time of each stage and peak memory.

    python -m benchmarks.speed FOLDER [--rows GROUP ...] [--against CHECKOUT] [--repeats N] ...

FOLDER holds bbc, agnews-4000, dbpedia-12000 and stackoverflow as `text,label` CSV. The peers need
`pip install bertopic sentence-transformers`, and the app's rows need Chromium. Every timed run has
a cache of its own. Run it on an idle machine.
"""

import argparse
import os
import sys
import tempfile
from collections import defaultdict
from itertools import chain, product
from pathlib import Path

from benchmarks.common import hardware, table
from benchmarks.timing import app, encoder, guide, operators, process, scale
from benchmarks.timing.measure import ROOT, Plan, Row

GROUPS = {
    "encoder": encoder.rows,
    "operators": operators.rows,
    "process": process.rows,
    "guide": guide.rows,
    "app": app.rows,
    "scale": scale.rows,
}


def report(columns: dict[str, list[Row]]) -> str:
    figures: dict[str, list[str]] = defaultdict(list)
    for row in chain(*columns.values()):
        figures[row.what].append(row.measured)
    runs = [
        [f"{title}: {name}", f"{run.seconds:.1f}", f"{run.megabytes:,.0f}", run.long_stages]
        for title, rows in columns.items()
        for row in rows
        for name, run in row.runs.items()
    ]
    return (
        table([["What", *columns], *([what, *cells] for what, cells in figures.items())])
        + "\n"
        + table([["Run", "Seconds", "Peak MB", "Seconds by stage"], *runs])
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path)
    add("--rows", nargs="+", choices=GROUPS, default=list(GROUPS))
    add("--against", type=Path, metavar="CHECKOUT", help="another version, timed in turn")
    add("--model", default=Plan.model)
    add("--repeats", type=int, default=Plan.repeats, help="each figure is the median of so many")
    add("--long-repeats", type=int, help="the same for new and large corpora")
    add("--bbc", type=int, metavar="N", help="a random extract for the encoder, not all")
    add("--agnews", type=int, metavar="N", help="the same for agnews-4000")
    add("--process", type=int, metavar="N", help="an extract of agnews-4000 for whole processes")
    add("--app", type=int, metavar="N", help="an extract of agnews-4000 for the pages")
    add("--large", type=int, metavar="N", default=Plan.large, help="set against a tenth as many")
    options = vars(parser.parse_args())
    groups, other = options.pop("rows"), options.pop("against")
    checkouts = {"Before": other, "After": ROOT} if other else {"Measured": ROOT}
    options["long_repeats"] = options["long_repeats"] or options["repeats"]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    rows: dict[str, list[Row]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as work:
        for group, (title, checkout) in product(groups, checkouts.items()):
            group_rows = GROUPS[group](Plan(work=Path(work), checkout=checkout, **options))
            print(report({title: group_rows}), file=sys.stderr, flush=True)
            rows[title] += group_rows
    repeats = f"{options['repeats']} runs ({options['long_repeats']} for new and large corpora)"
    print(f"{report(rows)}\nMedians of {repeats}, with {options['model']}, on {hardware()}")


if __name__ == "__main__":
    main()
