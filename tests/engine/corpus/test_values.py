"""Numbers and dates, as people and programs write them."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.corpus.values import decimal_doubt, numbers, read_dates


def days(cells, day_first=None):
    return read_dates(cells, day_first).values.astype("datetime64[D]").astype(str).tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", "", "-2", "NA", "1e3"], [1.5, np.nan, -2, np.nan, 1000]),
        (["1,5", "2", "1.234,5"], [1.5, 2, 1234.5]),
        (["1,234.5", "$12", "-€3", "40%"], [1234.5, 12, -3, 40]),
        (["1\xa0234,5 €", "0,125"], [1234.5, 0.125]),
        (["1,234", "0,125"], [1.234, 0.125]),
    ],
)
def test_numbers_follow_the_column_s_convention(cells, expected):
    np.testing.assert_array_equal(numbers(cells), expected)
    assert decimal_doubt(cells) == ""


def test_a_few_other_cells_do_not_spoil_a_column():
    cells = [*"1234512345", "unknown", "tbc", "", "n/a"]
    np.testing.assert_array_equal(numbers(cells), pd.to_numeric(cells, errors="coerce"))
    assert days([*(f"01/{day}/2024" for day in range(4, 14)), "tbc"])[0] == "2024-01-04"
    assert numbers([*"1234", "low", "high"]) is None


@pytest.mark.parametrize(
    "cells",
    [
        [],
        ["", "NA"],
        ["1", "two"],
        ["1.5", "2,5"],
        ["1.2.3"],
        ["10.0.0.1"],
        ["2024-25"],
        ["May"],
        ["May 5"],
        ["24-Mar"],
        ["Ward-12"],
        ["13/13/2024"],
        ["1970-01-01"],
    ],
)
def test_other_columns_are_neither(cells):
    assert numbers(cells) is None
    assert read_dates(cells) is None


@given(
    st.lists(st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)), max_size=5),
    st.sampled_from(
        [
            *("%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M:%S", "%m/%d/%y %I:%M:%S %p"),
            *("%d.%m.%Y, %H:%M:%S", "%d-%b-%Y %H:%M:%S", "%A, %B %d, %Y %H:%M:%S"),
            *("%d-%b-%y %H:%M:%S", "%Y%m%d%H%M%S", "%a %b %d %H:%M:%S +0000 %Y"),
            *("%Y/%m/%d %I:%M:%S %p GMT+1", "%d/%b/%y %I:%M:%S %p", "%d%b%Y %H:%M:%S"),
        ]
    ),
)
def test_dates_come_back_as_written(moments, form):
    moments = [m.replace(microsecond=0) for m in [*moments, datetime(2024, 1, 31)]]
    cells = [*(moment.strftime(form) for moment in moments), " "]
    assert read_dates(cells).values.tolist() == [*moments, None]


@pytest.mark.parametrize(
    "cell",
    [
        *("2024年4月1日", "2024年4月", "2024/4/1", "1. 4. 2024"),
        *("01.04.24", "1st Apr 2024", "April 2024", "01-Apr-24"),
        *("Apr-24", "Apr '24", "04/2024", "4-2024"),
        *("04.2024", "2024-04", "2024/04", "202404"),
        *("20240401", "45383", "45383.0", "45383,5"),
        *("1711929600", "1711929600.0", "1711929600000", "2024-Q2"),
        *("Q2 2024", "2024-W14", "April 1, 2024 at 3:04 PM"),
    ],
)
def test_other_spellings_of_a_day(cell):
    assert days([cell]) == ["2024-04-01"]


def test_a_year_is_its_first_day():
    assert days(["1970", "2024", "", *["2020"] * 4, "in press"])[::2][:2] == ["1970-01-01", "NaT"]
    assert read_dates(["1200", "2024", "3100"]) is None


@pytest.mark.parametrize(
    "placeholder",
    [
        *("1970-01-01", "1969-12-31 19:00", "1900-01-01", "1899-12-30"),
        *("0001-01-01", "1753-01-01", "9999-12-31", "0000-00-00"),
        *("00/01/1900", "01/01/1970"),
    ],
)
def test_a_placeholder_is_no_date(placeholder):
    assert days(["2024-03-15", placeholder, placeholder]) == ["2024-03-15", "NaT", "NaT"]


def test_zero_is_no_timestamp_and_1970_is_a_day_among_its_neighbours():
    assert days(["1711929600", "0", "0"]) == ["2024-04-01", "NaT", "NaT"]
    assert days(["1970-01-01", "1970-02-01"])[0] == "1970-01-01"


def test_what_is_ambiguous_is_said_and_can_be_settled():
    assert "could mean 1.234" in decimal_doubt(["1,234", "5"])
    assert "01/02/2024 is read with the day first" in read_dates(["01/02/2024"]).doubt
    assert days(["01/02/2024"], day_first=False) == ["2024-01-02"]
    assert read_dates(["01/02/2024", "01/13/2024"]).doubt == ""


@pytest.mark.parametrize("form", ["{d}/{m}/2024", "{m}/{d}/2024"])
def test_without_a_day_past_the_twelfth_the_constant_part_decides(form):
    assert days([form.format(d=1, m=m) for m in (3, 4)]) == ["2024-03-01", "2024-04-01"]
    assert days([form.format(d=d, m=5) for d in (3, 4)]) == ["2024-05-03", "2024-05-04"]


def test_dates_in_two_orders_are_each_read_like_their_style():
    cells = ["31/05/2022", "01/02/2022"] * 9 + ["5/31/2022", "1/2/2022", "12/25/2021", "never"]
    assert (
        " ".join(days(cells)[-6:]) == "2022-05-31 2022-02-01 2022-05-31 2022-01-02 2021-12-25 NaT"
    )
    assert "day first and some the month" in read_dates(cells).doubt
