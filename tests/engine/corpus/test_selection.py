import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pytest

from engine import TextstrataError, load

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "text": [f"The parcel number {n} came late" for n in range(60)],
        "rating": RNG.integers(1, 11, 60),
        "Area >= 5": RNG.choice(["North", "South and East", "West"], 60),
        "day": pd.date_range("2023-12-01 13:00", periods=60, freq="3D"),
    }
)
AREA = FRAME["Area >= 5"]
TYPED = FRAME.assign(day=FRAME.day.dt.strftime("%d/%m/%Y %H:%M"))


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("rating<=3", FRAME.rating <= 3),
        ("Rating > 9", FRAME.rating > 9),
        ("rating == 2.0", FRAME.rating == 2),
        ("rating != 1|10", ~FRAME.rating.isin([1, 10])),
        ("Area >= 5 = south and east", AREA == "South and East"),
        ("`Area >= 5` != 'North'", AREA != "North"),
        ("text ~ NUMBER 1", FRAME.text.str.contains("number 1")),
        ("day <= 2024-01-03", FRAME.day < "2024-01-04"),
        ("day = 2024-02", FRAME.day.dt.month == 2),
        ("day < 2024", FRAME.day.dt.year < 2024),
        ("rating >= 3 and rating < 6", FRAME.rating.between(3, 5)),
        (["rating >= 3", "Area >= 5=West"], (FRAME.rating >= 3) & (AREA == "West")),
    ],
)
def test_a_condition_keeps_the_rows_that_pandas_does(where, expected):
    assert load(TYPED, where=where).rows.tolist() == np.flatnonzero(expected).tolist()


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("stars <= 3", "The columns are: text, rating"),
        ("rating", "no condition"),
        ("rating <= low", "numbers or dates"),
        ("text > 3", "numbers or dates"),
        ("rating > 10", "No row"),
    ],
)
def test_a_wrong_condition_names_its_cause(where, cause):
    with pytest.raises(TextstrataError, match=cause):
        load(TYPED, where=where)


def test_only_rows_that_are_repeated_whole_are_repeats():
    same_answer = FRAME.assign(text="ok")
    assert load(same_answer, text="text").n_repeats == 0
    doubled = pd.concat([same_answer, same_answer.iloc[:7]])
    assert load(doubled, text="text").n_repeats == 7
    assert load(doubled, text="text", once=True).rows.tolist() == list(range(60))
    assert len(load(doubled, text="text", once=True, sample=30)) == 30


@pytest.mark.parametrize(
    "make", [pa.Table.from_pandas, lambda f: f.to_dict("list"), lambda f: f.to_dict("records")]
)
def test_other_tables_read_as_a_data_frame_does(make):
    assert load(make(FRAME)).table.frame.equals(load(FRAME).table.frame)


def test_a_polars_table_and_column_are_read():
    table = polars.from_pandas(FRAME)
    assert load(table).table.frame.equals(load(FRAME).table.frame)
    assert load(table["text"]).texts == load(pa.chunked_array([FRAME.text])).texts


@pytest.mark.parametrize(
    "source", [np.ones((9, 4)), np.arange(9), [[0.1, 0.2]] * 9, np.ones((2, 9, 4)), FRAME.rating]
)
def test_numbers_are_refused_as_texts(source):
    with pytest.raises(TextstrataError, match="These are numbers"):
        load(source)


def test_columns_of_unequal_length_are_refused():
    with pytest.raises(TextstrataError, match="no table"):
        load({"text": ["a", "b"], "n": [1]})


def test_a_condition_reads_dates_and_scores_as_their_column_does():
    frame = pd.DataFrame({"text": list("abc"), "day": ["1/2/2024", "2/3/2024", "1/4/2024"]})
    assert load(frame, where="day < 1/3/2024", types={"day": "month first"}).rows.tolist() == [0]
    frame["day"] = ["45292", "45383", "45384"]
    assert load(frame, where="day >= 2024-04").rows.tolist() == [1, 2]
    frame["stars"] = ["1 star", "4 stars", "2 stars"]
    assert load(frame, where="stars <= 2").rows.tolist() == [0, 2]
