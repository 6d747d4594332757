"""The type of each column, as guessed and as overruled."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine import TextstrataError, load
from engine.corpus.scales import COMPLAINT, PRAISE

CASES = Path(__file__).parents[2] / "cases"
KIND, HARSH = "The staff were lovely and kind to us", "It was a terrible, rude and awful visit"


def schema_of(types=None, text=(KIND, HARSH), **columns):
    columns = {"text": text} | {
        n: c.split("|") if isinstance(c, str) else c for n, c in columns.items()
    }
    frame = pd.DataFrame({name: np.resize(np.array(c, object), 60) for name, c in columns.items()})
    return load(frame, text="text", types=types).schema


def score_of(case):
    """The guessed score's cells and scale."""
    schema = load(CASES / case, text="comment").schema
    return pd.Series(schema[schema.score].cells), schema.scale(schema.score)


def test_a_net_promoter_score_needs_no_zero():
    cells, scale = score_of("nps-no-zero.csv")
    assert "0" not in set(cells)
    assert (scale.sides == PRAISE).tolist() == (cells.astype(int) >= 9).tolist()
    assert (scale.sides == COMPLAINT).tolist() == (cells.astype(int) <= 6).tolist()


def test_the_header_s_code_for_dont_know_is_no_score():
    cells, scale = score_of("dont-know.csv")
    assert np.nanmean(scale.values) == pytest.approx(cells[cells != "6"].astype(int).mean())
    assert set(cells[scale.sides == PRAISE]) == {"4", "5"}


def test_a_scale_with_one_pole_has_two_complaints_and_two_praises():
    cells, scale = score_of("one-pole.csv")
    assert set(cells[scale.sides == PRAISE]) == {"Very useful", "Extremely useful"}
    assert set(cells[scale.sides == COMPLAINT]) == {"Not at all useful", "Slightly useful"}


@pytest.mark.parametrize(
    "name", ["day", "month", "period", "review_date", "excel_date", "created_utc"]
)
def test_dates_are_read_as_people_save_them(name):
    schema = load(CASES / "dates.csv", text="comment").schema
    days = pd.to_datetime(schema["day"].cells, format="%d-%b-%y").to_numpy()
    unit = "datetime64[M]" if name in ("month", "period") else "datetime64[D]"
    assert schema[name].role == "date"
    assert (schema[name].dates == days.astype(unit)).all()


def test_a_value_with_a_comma_is_one_segment():
    schema = load(CASES / "comma-segments.csv", text="comment").schema
    assert set(schema[schema.segment].counts) == set(schema["categories"].cells)


def test_versions_and_salaries_are_dates_only_if_chosen():
    assert load(CASES / "cells.csv", text="comment").schema.date == ""
    schema = schema_of(salary="45000|52000", customer_id="1711929600|1711929700")
    assert [schema[name].role for name in ("salary", "customer_id")] == ["number", "id"]
    assert "salary" in schema.options["date"]


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["Web, App", "App", "Web", "app, Shop"], {"Web", "App", "Shop"}),
        (["Lee, A.; Roy, B.", "roy, b.", ""], {"Lee, A.", "Roy, B."}),
        (["['a', 'b, c']", "['a']", "[]"], {"a", "b, c"}),
        (
            ["Home, Garden, Toys", "Toys", "Home, Garden", "Toys, Art"],
            {"Home, Garden", "Toys", "Art"},
        ),
        (["Leeds, UK", "York, UK", "UK", "Lyon, France"], None),
        (["Smith, Jo", "Smith, Al", "Roy, Jo", "Roy, Al"], None),
        (["Sales | North", "Sales | South", "Care | North"], None),
        (["1,5", "5,1", "1"], None),
    ],
)
def test_only_a_real_multiple_choice_is_split(cells, options):
    assert set(schema_of(Q1=cells)["Q1"].counts) == (options or set(cells))


def test_the_guess_passes_over_volumes_identifiers_birthdays_and_our_own_columns():
    schema = schema_of(
        id=[f"r{i}" for i in range(60)],
        volume="1|2|3",
        birth_date="1980-01-02|1990-03-04",
        cluster_name="Food|Space|Sport",
        level_1_name="Food|Space|Sport",
        themes_2="Food|Space|Sport",
        Q7="Agree|Disagree",
        year="2019|2021",
        town="Ayr|Bath",
    )
    assert (schema.score, schema.segment, schema.date) == ("Q7", "town", "year")
    assert schema["id"].role == "id"
    assert schema_of(volume="1|2|3", priority="1 - Billing|2 - Delivery").score == ""


@pytest.mark.parametrize(
    "other", ["updated_at", "Last Modified Date", "ClosedDate", "user_created"]
)
@pytest.mark.parametrize("made", ["created_at", "Date"])
def test_the_date_is_when_the_row_was_made(made, other):
    assert (
        schema_of(**{other: "2024-05-01|2024-06-01", made: "2024-01-01|2024-02-01|"}).date == made
    )


def test_the_texts_settle_the_best_end_unless_they_are_in_another_language():
    assert schema_of(rating="1|5").scale("rating").best == "low"
    assert schema_of(Q1="Disagree|Agree").scale("Q1").best == "low"
    german = "Alles bestens, vielen Dank dafür", "Die Lieferung war zu spät und die Ware war kaputt"
    assert schema_of(text=german, rating="1|5").scale("rating").best is None


def test_numbered_answers_are_a_score_and_a_rate_is_not():
    assert schema_of(tax_rate="1|2|5", Q1="1 Strongly disagree|4 Agree").score == "Q1"


def test_a_plain_number_is_read_as_a_score_once_it_is_chosen():
    schema = schema_of(n="5|1|4|2|5|99")
    assert schema["n"].scale.values.max() == 99
    assert (schema.scale("n").ends, schema.scale("n").codes) == ((1, 5), ("99",))


def test_a_value_that_is_no_score_is_no_end_of_the_scale_either():
    scale = schema_of(rating="1|2|5|6|6").scale("rating", "low", ("6",))
    assert (scale.ends, scale.best, scale.codes) == ((1, 5), "low", ("6",))


@pytest.mark.parametrize(
    ("cells", "kind", "description"),
    [
        ("5|1|7", "5 to 1", "Score from 1 to 5, low is best (by choice); 7 is no score"),
        (
            "Ja|Nein|?",
            "Nein < Teils < Ja",
            "Score from 1 “Nein” to 3 “Ja”, high is best (by choice)",
        ),
        ("1,2|1,3", "multiple choice", "Multiple choice with 3 values"),
        ("a, b|b", "segment", "Segment with 2 values"),
        ("1/2/2024|3/4/2024", "month first", "Dates from 2024-01-02 to 2024-03-04"),
        ("45292|45293", "date", "Dates from 2024-01-01 to 2024-01-02"),
        ("1999|2005", "number", "Number"),
        ("4 stars|1 star", "id", "Identifier"),
    ],
)
def test_a_person_overrules_the_guess(cells, kind, description):
    assert schema_of({"x": kind}, x=cells)["x"].description == description


@pytest.mark.parametrize(
    ("types", "cause"),
    [
        ({"nope": "date"}, "no column 'nope'"),
        ({"town": "colour"}, "no column type 'colour'"),
        ({"town": "3 to 3"}, "no column type"),
        ({"town": "date"}, "it holds Ayr, Bath"),
        ({"town": "1 to 5"}, "it holds Ayr, Bath"),
        ({"town": "No < Yes"}, "it holds Ayr, Bath"),
    ],
)
def test_a_wrong_type_is_refused_with_its_cause(types, cause):
    with pytest.raises(TextstrataError, match=cause):
        schema_of(types, town="Ayr|Bath")
