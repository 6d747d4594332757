"""The findings follow a project's corrections and choices."""

import numpy as np
import pytest

from engine import Result, TextstrataError
from engine.core.clustering import OTHER
from engine.findings.summary import summarise
from engine.project import corrections
from engine.project.findings import findings_of
from engine.project.findings_choices import group_values, pin, set_findings
from engine.storage.files import open_file, save_file
from tests.handmade import fixed, topic_project, topic_result


def cycle(*cells):
    return np.resize(np.array(cells, dtype=object), 62).tolist()


def test_findings_follow_corrections_and_choices_and_are_saved(tmp_path):
    project = topic_project(stars=cycle("1", "5", "4", "3"), town=cycle("Ayr", "Bath", "Cork"))
    project = fixed(project, corrections.merge, 0, [1])
    project = fixed(project, corrections.set_aside, project.result().clustering.members(2)[:5])
    project = set_findings(set_findings(project, by="town"), not_scores=("3",))
    project = group_values(project, "town", {"Ayr": "UK", "Bath": "UK"})
    save_file(project, tmp_path / "p.strata")
    result = open_file(tmp_path / "p.strata").result()
    table, frame = Result(result).findings(), project.table.frame.assign(c=result.labels)
    frame, segments = frame.query("c >= 0"), findings_of(result).segments
    assert table.share.tolist() == frame.c.value_counts(normalize=True).tolist()
    means = frame.query("stars != '3'").astype({"stars": int}).groupby("c").stars.mean()
    assert table["mean"][[0, 2]].tolist() == pytest.approx(means.tolist())
    assert segments.names == ("UK", "Cork")
    assert segments.flags[:, 0].sum() == (frame.town != "Cork").sum()
    assert len(findings_of(project.undo().result()).segments.names) == 3
    assert set_findings(project, score="").setup.findings.not_scores == ()


def test_quotes_are_pinned_first_then_ranked():
    project = set_findings(topic_project(votes=list(range(62))), rank_by="votes")
    members = project.result().clustering.members(1)[:15]
    text = project.setup.corpus.texts[members[3]]
    quotes = findings_of(pin(project, text, True).result()).quote(1, members, 3)
    assert [quote.row for quote in quotes[:2]] == [members[3], members[-1]]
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


def badly_rated_food(column):
    return topic_result(**{column: np.where(topic_result().labels == 0, 1, 4) + np.arange(62) % 2})


def test_a_residual_topic_comes_last_and_leads_nothing_however_large_and_badly_rated():
    result = badly_rated_food("stars")
    assert summarise(findings_of(result)).headlines[1].topic == 0
    result = fixed(result, corrections.rename, 0, OTHER)
    summary = summarise(findings_of(result))
    further = [headline for section in summary.sections for headline in section.headlines]
    assert {headline.topic for headline in [*summary.headlines, *further]} - {None} == {1, 2}
    charts = [chart for section in summary.sections for chart in section.charts if chart.topics]
    assert {chart.topics[-1] for chart in charts} == {0}
    assert Result(result).findings().name.tolist()[-1] == OTHER


def test_an_unsettled_scale_is_higher_or_lower_until_the_person_says():
    result = Result(badly_rated_food("Q7"))
    unsettled = " ".join(result.headlines(score="Q7"))
    assert "goes with a lower “Q7”" in unsettled
    assert not any(word in unsettled for word in ("worse", "best", "praise", "complain"))
    assert "praise" not in result.findings(score="Q7")
    assert result.findings(score="Q7", best="low").praise[0] == 22


def test_a_rating_decides_praise_and_complaint_and_no_model_is_run(monkeypatch):
    monkeypatch.delattr("engine.project.findings.estimate_polarity")
    table = Result(badly_rated_food("stars")).findings(sentiment=True)
    assert table.complaint.tolist() == [22, 0, 0]


def test_the_range_of_dates_is_that_of_the_rows():
    days = np.datetime64("2024-01-17") + 3 * np.arange(62)
    scope = findings_of(topic_result(day=days.astype(str))).scope
    assert "from 17 Jan 2024 to 18 Jul 2024" in scope[0]
