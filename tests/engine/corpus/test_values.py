from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.corpus.values import assumption, dates, numbers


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
    assert "could mean" not in (assumption(cells) or "")


@pytest.mark.parametrize(
    "cells",
    [
        [],
        ["", "NA"],
        ["1", "two"],
        ["1.5", "2,5"],
        ["1.2.3"],
        ["May"],
        ["May 5"],
        ["2024-25"],
        ["10.0.0.1"],
        ["13/01/2024", "01/13/2024"],
    ],
)
def test_other_columns_are_neither(cells):
    assert numbers(cells) is None and dates(cells) is None


@given(
    st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2060, 1, 1)), max_size=5),
    st.sampled_from(
        [
            *("%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M:%S", "%m/%d/%y %I:%M:%S %p"),
            *("%d.%m.%Y, %H:%M:%S", "%d-%b-%Y %H:%M:%S", "%A, %B %d, %Y %H:%M:%S"),
        ]
    ),
)
def test_dates_come_back_as_written(moments, form):
    moments = [m.replace(microsecond=0) for m in [*moments, datetime(2024, 1, 31)]]
    assert dates([*(m.strftime(form) for m in moments), " "]).tolist() == [*moments, None]


@pytest.mark.parametrize(
    "cell", ["2024年2月1日", "2024/2/1", "1. 2. 2024", "01.02.24", "1st Feb 2024", "February 2024"]
)
def test_other_spellings_of_a_day(cell):
    assert dates([cell]).tolist() == [datetime(2024, 2, 1)]


def test_what_is_ambiguous_is_said():
    assert "could mean 1.234" in assumption(["1,234", "5"])
    assert "read as 01 February 2024" in assumption(["01/02/2024"])
    assert dates(["01/02/2024"], day_first=False)[0] == np.datetime64("2024-01-02")
    assert assumption(["01/02/2024", "01/13/2024"]) is None
