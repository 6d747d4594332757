"""Reading scores and lists, guessing the columns, and following the person's choices."""

import numpy as np
import pytest

from engine import TextstrataError
from engine.findings import scores
from engine.findings.segments import separator, values_of
from engine.project import corrections
from engine.project.findings import columns_of, findings_of, in_use
from engine.project.findings_choices import group_values, pin, set_findings
from engine.project.quotes import Quotes
from engine.storage.files import open_file, save_file
from engine.text.masking import masked
from tests.handmade import fixed, topic_project

NAN = np.nan


def cycle(*cells):
    return np.resize(np.array(cells, dtype=object), 62).tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("4 stars|1 star|4.5 out of 5|3/5|★★☆☆☆|5 - Very good|", [4, 1, 4.5, 3, 2, 5, NAN]),
        ("1|5|4|99|2|unknown", [1, 5, 4, NAN, 2, NAN]),
        ("40|99|77", [40, 99, 77]),
        ("Agree|Strongly disagree|Neither agree nor disagree|strongly agree", [4, 1, 3, 5]),
        ("Very good|Good|Neither good nor poor|Poor|Very poor|Don't know", [5, 4, 3, 2, 1, NAN]),
        ("Poor|Fair|Good|Very good|Excellent", [1, 2, 3, 4, 5]),
        ("Never|Rarely|Sometimes|Often|Always", [1, 2, 3, 4, 5]),
        ("Not at all likely|Slightly likely|Very likely|Extremely likely", [1, 2, 3, 4]),
    ],
)
def test_scores_keep_their_order(cells, values):
    np.testing.assert_array_equal(scores.read_scale(cells.split("|")).values, values)


@pytest.mark.parametrize(
    "cells", ["north|south", "2024-01-03|2024-02-01", "3 May 2020", "Good", ""]
)
def test_other_columns_are_no_scores(cells):
    assert scores.read_scale(cells.split("|")) is None


@pytest.mark.parametrize(
    ("points", "best", "sides"),
    [
        (range(1, 6), "high", "CCNPP"),
        (range(1, 6), "low", "PPNCC"),
        (range(11), "high", "CCCCCCCNNPP"),
        (range(3, 6), "high", "NPP"),
    ],
)
def test_a_rating_divides_into_praise_and_complaint(points, best, sides):
    found = scores.tones(scores.Scale(np.array(points, float)), best)
    assert "".join("PNC"[int(side)] for side in found) == sides


def test_a_reversed_scale_and_a_code_for_dont_know_are_noticed():
    said = {1: "Great, thanks", 2: "Good", 3: "It came", 4: "Poor", 5: "Rude and awful", 7: "Kind"}
    values = np.repeat(list(said), [200, 80, 40, 30, 40, 30]).astype(float)
    kind = scores.kindness([said[v] if i % 4 else "So so" for i, v in enumerate(values)])
    assert scores.guess_best(values, kind) == "low" and scores.guess_best(-values, kind) == "high"
    assert scores.off_the_scale(values, kind) == [7]
    assert scores.off_the_scale(values[values < 7], kind[values < 7]) == []


def test_lists_are_split_and_places_are_not():
    authors = ["Lee, A.; Roy, B.", "roy, b.", ""]
    assert values_of(authors, separator("authors", authors)) == [
        ("Lee, A.", "Roy, B."),
        ("Roy, B.",),
        (),
    ]
    tags = ["['a', 'b']", "['b']"]
    assert values_of(tags, separator("tags", tags)) == [("a", "b"), ("b",)]
    assert separator("town", ["Leeds, UK", "York, UK", "Lyon, France"]) is None


def test_the_guess_passes_over_volumes_identifiers_and_birthdays():
    project = topic_project(
        id=[f"r{i}" for i in range(62)],
        volume=cycle("1", "2", "3"),
        birth_date=cycle("1980-01-02", "1990-03-04"),
        Q7=cycle("Agree", "Disagree"),
        year=cycle("2019", "2021"),
        journal=cycle("Cell", "Mind"),
    )
    chosen = in_use(project.setup.corpus, project.setup.findings)
    assert (chosen.score, chosen.by, chosen.date) == ("Q7", "journal", "year")
    assert findings_of(project.result()).trend.labels == ["2019", "2021"]
    bare = topic_project(volume=cycle("1", "2", "3"))
    assert findings_of(bare.result()).score is None


def test_findings_follow_corrections_and_choices_and_are_saved(tmp_path):
    project = topic_project(stars=cycle("1", "5", "4", "6"), town=cycle("Ayr", "Bath", "Cork"))
    project = fixed(project, corrections.merge, 0, [1])
    project = fixed(project, corrections.set_aside, project.result().clustering.members(2)[:5])
    project = set_findings(set_findings(project, by="town"), not_scores=("6",))
    project = group_values(project, "town", {"Ayr": "UK", "Bath": "UK"})
    save_file(project, tmp_path / "p.strata")
    result = open_file(tmp_path / "p.strata").result()
    found, frame = findings_of(result), project.table.frame.assign(c=result.labels).query("c >= 0")
    assert found.shares[found.order].tolist() == frame.c.value_counts(normalize=True).tolist()
    means = frame.query("stars != '6'").astype({"stars": int}).groupby("c").stars.mean()
    assert found.score.effects.mean[[0, 2]] == pytest.approx(means.tolist())
    assert found.crosstab.segments.names == ("UK", "Cork")
    assert found.crosstab.bases[0] == (frame.town != "Cork").sum()
    assert len(findings_of(project.undo().result()).crosstab.bases) == 3
    assert set_findings(project, score="").setup.findings.not_scores == ()


def test_quotes_are_pinned_first_then_ranked():
    project = set_findings(topic_project(votes=list(range(62))), rank_by="votes")
    members = project.result().clustering.members(1)[:15]
    text = project.setup.corpus.texts[members[3]]
    quotes = Quotes(pin(project, text, True).result()).of(1, members)
    assert [(q.row, q.pinned) for q in quotes[:2]] == [(members[3], True), (members[-1], False)]
    assert len(quotes) == 3


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"score": "label"}, "does not hold numbers"),
        ({"date": "label"}, "does not hold dates"),
        ({"by": "text"}, "is the text itself"),
        ({"by": "nope"}, "no column 'nope'"),
        ({"period": "moon"}, "no period 'moon'"),
    ],
)
def test_a_wrong_column_is_refused_with_its_cause(choice, cause):
    with pytest.raises(TextstrataError, match=cause):
        set_findings(topic_project(), **choice)


def test_masking_hides_contacts_and_spares_dates_and_prices():
    for secret in (
        "jo.o'neil+x@mail.example.co.uk",
        "+44 (0)20 7946 0958",
        "(555) 010-4477",
        "07700900123",
        "01.99.00.12.34",
    ):
        assert masked(f"Try {secret}, please") in ("Try [e-mail], please", "Try [number], please")
    plain = "On 2024-03-01 10:30, or 01/03/2024, in 2019-2020, I paid £1,250.50 for 3 @home."
    assert masked(plain) == plain


def test_dates_in_two_orders_are_each_read_like_their_kind():
    written = ["31/05/2022", "01/02/2022"] * 29 + ["5/31/2022", "1/2/2022", "12/25/2021", "never"]
    result = topic_project(date=written).result()
    days = columns_of(result.corpus).by_name["date"].when[-6:].astype("datetime64[D]").astype(str)
    assert " ".join(days) == "2022-05-31 2022-02-01 2022-05-31 2022-01-02 2021-12-25 NaT"
    assert "day first and some the month" in findings_of(result).notices[0].message


def test_99_is_no_answer_among_ratings_and_the_most_among_votes():
    project = topic_project(n=cycle("1", "2", "3", "4", "5", "99", "2"))
    result = set_findings(project, score="n", rank_by="n").result()
    found = findings_of(result)
    assert found.score.effects.overall < 5 and "99 is read as “no answer”" in str(found.notices)
    assert Quotes(result).of(1, found.documents(1))[0].row % 7 == 5
