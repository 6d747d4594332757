"""Findings where a text has several themes or none, and at each level of a tree."""

import re
import shlex
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine import assign, load, themes
from engine.views import maps
from tests.support import TOPICS, topic_rows

CODEBOOK = pd.DataFrame(
    {
        "name": list(TOPICS),
        "parent": ["daily life", "", "daily life"],
        "keywords": [", ".join(words.split()[:4]) for words in TOPICS.values()],
    }
)


@pytest.fixture
def survey(tmp_path, monkeypatch):
    """Each text has two sentences, and the first half are coded. The last says nothing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(maps, "layout", lambda x, _: x[:, :2])
    first, second = topic_rows(20), topic_rows(20, 1)
    second = [second[i] for i in np.random.default_rng(0).permutation(60)]
    rows = [
        (f"{a.rstrip('.')}. {b.capitalize()}", "|".join(dict.fromkeys([x, y])) * (i % 2))
        for i, ((a, x), (b, y)) in enumerate(zip(first, second, strict=True))
    ]
    frame = pd.DataFrame([*rows, ("n/a", "")], columns=["text", "codes"])
    frame = frame.assign(stars=frame.index % 5 + 1, town=np.resize(["Ayr", "Bath"], 61))
    frame.to_csv("survey.csv", index=False)
    CODEBOOK.to_csv("mine.csv", index=False)
    return frame


def run_again(cli, report):
    """The first command of a report, with the files that the report spells out."""
    page = Path(report).read_text()
    for name, text in re.findall(r"It reads (\S+):</p><pre>(.*?)</pre>", page, re.S):
        Path(name).write_text(unescape(text))
    run = cli(*shlex.split(unescape(re.findall("<pre>textstrata (.*?)</pre>", page)[0])))
    assert run.code == 0, run.err
    return Path("report.html").read_text()


@pytest.mark.parametrize(
    "options",
    [
        "--k 3 --where 'stars > 1' --keep links --ignore soup --skip-non-answers",
        "--coded codes",
        "--codebook mine.csv --coded codes --level 1",
    ],
)
def test_the_figures_are_those_of_the_rows_and_the_command_repeats_them(cli, survey, tiny, options):
    files = "--findings f.xlsx --out o.csv --report first.html"
    run = cli(*shlex.split(f"themes survey.csv --text text --model {tiny} {options} {files}"))
    assert run.code == 0, run.err
    book = pd.read_excel("f.xlsx", sheet_name=None, engine="openpyxl")
    out = pd.read_csv("o.csv", keep_default_na=False)
    out = out[(out.stars > ("where" in options)) & (out.text != "n/a")]
    has = out.themes.str.get_dummies("|").drop(columns="", errors="ignore") > 0
    assert set(book["Findings"].name) == set(has)
    assert has.sum(axis=1).max() == 2
    for row in book["Findings"].to_dict("records"):
        own = has[row["name"]]
        assert row["documents"] == own.sum()
        # Reviewed rows correct a share, which then need not be the plain count's.
        assert row["share"] == pytest.approx(own.mean(), abs=0.02 if "--coded" in options else 1e-9)
        assert row["share_low"] - 1e-9 <= own.mean() <= row["share_high"] + 1e-9
        impact = out.stars[~own].mean() - out.stars.mean()
        assert (row["mean"], row["impact"]) == pytest.approx((out.stars[own].mean(), impact))
        assert book["Rows"][row["name"]].dropna().tolist() == own.tolist()
        assert any(row["quote_1"] in text for text in out.text[own])
    assert run_again(cli, "first.html") == Path("first.html").read_text()


def test_a_review_is_counted_quoted_and_made_again_from_the_project(cli, survey, tiny):
    book = pd.concat([CODEBOOK, pd.DataFrame({"name": ["silence", "unused"]})]).fillna("")
    result = themes(load("survey.csv", text="text"), codebook=book, model=tiny)
    result = result.review({60: ["silence"]} | {row: ["space"] for row in range(60)})
    table = result.findings().set_index("name")
    assert table.documents[["space", "silence", "unused"]].tolist() == [60, 1, 0]
    assert table.quote_1["silence"] == "n/a"
    result.report("first.html")
    result.save(re.findall(r"export (\S+)", first := Path("first.html").read_text())[0])
    assert run_again(cli, "first.html") == first
    assert "The analyst coded 61 texts" in first


def test_a_new_non_answer_is_not_novel(survey, tiny):
    result = themes(load("survey.csv", text="text"), k=3, model=tiny)
    new = assign(result, ["Nothing, thanks", "Zebra quartz 991 ### ### ###"], novel=True)
    assert new.novel.tolist() == [False, True]
