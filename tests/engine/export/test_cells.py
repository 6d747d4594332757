"""Cells show in a spreadsheet as they went in."""

from datetime import datetime
from pathlib import Path

import pytest

from engine import load
from engine.corpus.values import read_dates
from engine.export.cells import CUT, fit_cell, typed


def written(cells):
    dates = read_dates(cells)
    return typed(cells, dates and dates.values)[0]


@pytest.mark.parametrize(
    "cell",
    [
        *("1.10", "1,2", "1.2.10", "10-11-12"),
        *("007", "+44", "1e5", "4.0"),
        *("1,234", "$5", "5%", " 5"),
        *("123456789012", "１２", "Mar-24"),
    ],
)
def test_a_cell_that_a_number_or_a_date_would_alter_stays_text(cell):
    assert written([cell]) == [cell]


def test_versions_and_choices_come_back_whole():
    schema = load(Path(__file__).parents[2] / "cases/cells.csv", text="comment").schema
    for column in map(schema.__getitem__, schema.options["by"]):
        assert typed(column.cells, column.dates) == (column.cells, None)


def test_plain_numbers_and_dates_are_typed():
    assert written(["1", "-2.5", "n/a"]) == [1, -2.5, "n/a"]
    assert written(["31/05/2022", ""]) == [datetime(2022, 5, 31), ""]
    assert written(["2024-03-15", "1970-01-01"]) == [datetime(2024, 3, 15), "1970-01-01"]


@pytest.mark.parametrize("start", ["", "a"])
def test_a_cell_is_cut_by_utf_16_units_and_no_emoji_is_halved(start):
    assert fit_cell("a" + "😀" * 16_383) == "a" + "😀" * 16_383
    cut = fit_cell(start + "😀" * 16_384)
    assert 2 * 32_766 <= len(cut.encode("utf-16-le")) <= 2 * 32_767
    assert cut.endswith("😀" + CUT)
