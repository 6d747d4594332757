"""The workbook, the report, and the command that the report gives."""

import re
import shlex
from dataclasses import replace
from datetime import datetime
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from engine import Result, cluster, load
from engine.corpus.selection import Selection
from engine.export.downloads import download_name
from engine.project import corrections
from engine.project.findings_choices import pin
from engine.views import maps
from tests.handmade import fixed, topic_project, topic_result
from tests.support import topic_rows


@pytest.fixture(autouse=True)
def quick_map(monkeypatch):
    monkeypatch.setattr(maps, "layout", lambda x, _: np.pad(x, ((0, 0), (0, 1)))[:, :2])


@pytest.fixture
def survey(tmp_path, monkeypatch):
    """Sport is rated low. Every text holds an address and a telephone number."""
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(topic_rows(40), columns=["text", "topic"])
    frame["text"] += [f" jo{i}@example.org 020 7946 0{i:03} and so on" for i in frame.index]
    frame["stars"] = np.where(frame.topic == "sport", 1, 4) + frame.index % 2
    frame["town"] = np.resize(["Ayr", "Bath", "Bath"], 120)
    frame["day"] = pd.date_range("2024-01-01", periods=120).strftime("%d/%m/%Y")
    frame["other answer"] = frame.text.str.upper()
    frame.to_csv("my survey.csv", index=False)
    return frame


def cells(path):
    book = load_workbook(path)
    return " ".join(str(c) for sheet in book for row in sheet.values for c in row if c)


def test_the_workbook_agrees_with_the_rows_that_out_writes(cli, survey, tiny):
    options = "--text text --k 3 --score stars --by town --date day --findings f.xlsx --out o.csv"
    run = cli("cluster", "my survey.csv", "--model", tiny, *options.split())
    assert run.code == 0, run.err
    assert "overall mean would go from" in run.out
    book, out = pd.read_excel("f.xlsx", sheet_name=None, engine="openpyxl"), pd.read_csv("o.csv")
    assert list(out) == [*survey, "cluster", "cluster_name", "confidence"]
    assert len(book["Findings"]) == 3
    assert set(book["Codebook"].name) == set(out.cluster_name)
    for row in book["Findings"].to_dict("records"):
        own = out.cluster_name == row["name"]
        assert (row["documents"], row["share"]) == pytest.approx((own.sum(), own.mean()))
        impact = out.stars[~own].mean() - out.stars.mean()
        assert (row["mean"], row["impact"]) == pytest.approx((out.stars[own].mean(), impact))
        assert book["Rows"][row["name"]].tolist() == own.astype(int).tolist()
    counts = book["Segments"].pivot(index="name", columns="segment", values="documents")
    assert (counts == pd.crosstab(out.cluster_name, out.town)).all(axis=None)
    grid = book["Crosstab"].set_index("Share of each “town”")
    assert np.allclose(grid["Ayr (n=40)"][counts.index], counts.Ayr / 40)
    months = pd.to_datetime(out.day, dayfirst=True).dt.month
    trend = book["Trend"].pivot(index="name", columns="month_starting", values="documents")
    assert (trend.to_numpy() == pd.crosstab(out.cluster_name, months)).all(axis=None)


def test_cells_are_typed_and_nothing_is_a_formula(tmp_path):
    given = {
        "code": ("007", "12"),
        "n": ("3", "-4.5"),
        "=f": ("=1+1", "<r>x</r>"),
        "day": ("31/01/2024", "unknown"),
        "both": ("31/01/2024", "1/30/2024"),
        "rate": ("5%", "50%"),
        "phone": ("02079460958", "442079460959"),
        "long": ("x" * 40_000, "y"),
    }
    result = topic_result(**{name: list(pair) * 31 for name, pair in given.items()})
    Result(fixed(result, corrections.rename, 0, "=A1")).workbook(
        path := tmp_path / "f.xlsx", by="=f"
    )
    book = load_workbook(path)
    written = {
        column[0].value: tuple(c.value for c in column[1:3]) for column in book["Rows"].columns
    }
    assert written.pop("long")[0].endswith("holds no more]")
    del given["long"]
    typed = {"n": (3, -4.5), "day": (datetime(2024, 1, 31), "unknown")}
    assert {name: written[name] for name in given} == given | typed
    for sheet in book:
        assert sheet.freeze_panes.endswith("2")
        assert not [c for row in sheet for c in row if c.data_type == "f"]
    assert book["Rows"].column_dimensions["A"].width > 50


def test_texts_can_be_masked_or_left_out_of_both_files(survey, tiny):
    result = cluster(load("my survey.csv", text="text"), k=3, model=tiny)

    def written(**choices):
        result.report("r.html", **choices)
        result.workbook("f.xlsx", **choices)
        return unescape(Path("r.html").read_text()).lower(), cells("f.xlsx").lower()

    starts = survey.text.str[:40].str.lower()
    for held in written(mask=True):
        assert any(start in held for start in starts)
        assert "[e-mail]" in held
        assert "@example" not in held
        assert "7946 0" not in held
    for held in written(texts=False):
        assert not any(start in held for start in starts)
        assert "@example" not in held
        assert all(name.lower() in held for name in result.names)


def commands(path):
    page = Path(path).read_text()
    return [
        shlex.split(unescape(text))[1:] for text in re.findall("<pre>(textstrata .*?)</pre>", page)
    ]


def test_the_reports_command_writes_the_same_report(cli, survey, tiny):
    corpus = load("my survey.csv", text="text", where=["day >= 2024-01-10"], once=True, sample=90)
    result = cluster(corpus, k=3, model=tiny, seed=5)
    result.report("first.html", by="topic", best="low", not_scores=("5",), period="week", mask=True)
    (words,) = commands("first.html")
    assert cli(*words).code == 0
    assert Path("report.html").read_text() == Path("first.html").read_text()


def test_a_corrected_result_is_made_again_from_its_project(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = fixed(topic_project(), corrections.merge, 0, [1])
    project = pin(project, project.setup.corpus.texts[9], True)
    result = Result(project.result(), project)
    result.report("first.html")
    words = commands("first.html")[0]
    result.save(words[1])
    assert words[0] == "export"
    assert cli(*words).code == 0
    assert Path("report.html").read_text() == Path("first.html").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--score town", "does not hold numbers"),
        ("--by nope", "no column"),
        ("--findings f.csv", ".xlsx"),
    ],
)
def test_a_wrong_option_is_refused_before_any_model_is_loaded(cli, survey, options, cause):
    run = cli("cluster", "my survey.csv", "--model", "./no-such-model", *options.split())
    assert run.code == 2
    assert cause in run.err


def test_downloads_of_different_things_have_different_names():
    result = topic_result()
    corpus = replace(result.corpus, table=replace(result.corpus.table, name="wave 2.1.csv.gz"))
    assert re.fullmatch(r"wave-2-1_text_rows_\w{5}\.csv", download_name(corpus, "rows", ".csv"))
    questions = (replace(corpus, text_columns=("Why? " * 20 + end,)) for end in "?!")
    sources = [
        result,
        fixed(result, corrections.rename, 0, "Food"),
        corpus,
        corpus.at(np.arange(9)),
        *questions,
    ]
    assert len({download_name(source, "rows", ".csv") for source in sources}) == len(sources)


def test_a_surveys_question_is_given_in_words_wherever_its_column_is_named(tmp_path):
    result = topic_result(Q2=[1, 5] * 31, Q3=["a", "b"] * 31, Q4=["2020", "2021"] * 31)
    asked = {name: f"What of {name.upper()}?" for name in result.corpus.table.columns}
    table = replace(result.corpus.table, questions=asked)
    corpus = replace(result.corpus, table=table, selection=Selection(("Q2 > 0",)))
    survey, chosen = Result(replace(result, corpus=corpus)), {"score": "Q2", "by": "Q3"}
    survey.report(tmp_path / "r.html", **chosen)
    survey.workbook(tmp_path / "f.xlsx", **chosen)
    for held in (unescape((tmp_path / "r.html").read_text()), cells(tmp_path / "f.xlsx")):
        prose = re.sub(r"textstrata cluster .*report.html", "", held)
        assert all(f"{name}: {question}" in prose for name, question in asked.items())
        assert not re.findall(r"Q\d(?!: What|\?)", prose)
    assert "What-of-TEXT" in download_name(corpus, "rows", ".csv")


def test_non_answers_have_a_line_of_their_own_and_count_in_no_figure(cli, survey, tiny):
    survey.loc[:29, "text"] = ["n/a", "Nothing.", "Did not answer"] * 10
    survey.to_csv("my survey.csv", index=False)
    words = shlex.split(f"cluster 'my survey.csv' --model {tiny} --text text --findings f.xlsx")
    assert "Non-answers: 30 more (25% of all 120)" in cli(*words).out
    table = pd.read_excel("f.xlsx", engine="openpyxl")
    assert (table.documents.sum(), set(table.base)) == (90, {90})
    assert table["mean"] @ table.share == pytest.approx(survey.stars[30:].mean())
    assert "They include 30 non-answers" in cli(*words, "--count-non-answers").out
    assert pd.read_excel("f.xlsx", engine="openpyxl").documents.sum() == 120


def test_with_nothing_left_to_count_both_files_are_still_written(tmp_path, tiny):
    frame = pd.DataFrame({"text": ["n/a", "nothing", "none", "thanks"], "stars": [1, 2, 3, 4]})
    result = cluster(load(frame, text="text"), k=2, model=tiny)
    result.report(tmp_path / "r.html", non_answers=False)
    result.workbook(tmp_path / "f.xlsx", non_answers=False)
    assert "Non-answers: 4 more" in cells(tmp_path / "f.xlsx")
