"""Files of format 1 must open for good. Never write them, or the rows beside them, again.

version-1.strata holds both methods' results for `topic_rows(12)` under the tiny model, with two
rows left out, one blank, and one correction of each kind. The other two hold 48 rows of the
comments sample under the default model, and version-1-placed.csv is where they put 30 more.
"""

import json
import zipfile
from pathlib import Path

import pytest

from engine import Result, assign, open_project
from engine.storage.files import open_file
from tests.support import read_csv, topic_rows

HERE = Path(__file__).parent
PROJECT, EXPORT = HERE / "version-1.strata", HERE / "version-1.csv"


def test_it_opens_with_no_model_and_gives_the_export_that_it_gave_then(tmp_path):
    result = open_project(PROJECT)
    result.export(tmp_path / "now.csv")
    assert read_csv(tmp_path / "now.csv") == read_csv(EXPORT)
    result.report(tmp_path / "report.html")
    assert "Odd one" in (tmp_path / "report.html").read_text()
    assign(result, result.corpus.table).export(tmp_path / "own.csv")
    assert read_csv(tmp_path / "own.csv") == read_csv(EXPORT)


def test_it_keeps_both_methods_their_summaries_and_undo(tiny):
    with zipfile.ZipFile(PROJECT) as archive:
        stored = json.loads(archive.read("project.json"))["results"]
    project, (texts, topics) = open_file(PROJECT), zip(*topic_rows(4, seed=1), strict=True)
    for kind, then in zip(("ensemble", "guided"), stored, strict=True):
        result = Result(project.result(kind))
        expected = then["details"] | ({"accuracy_by_name": None} if kind == "guided" else {})
        now = result.summary()
        assert expected.pop("recipe", {}).items() <= now.get("recipe", {}).items()
        assert {name: now[name] for name in expected} == expected
        assert (
            result.summary()["warnings"] == then["warnings"][:1]
        )  # the other was of rows left out
        assert (
            tuple(assign(result, texts, model=tiny).to_frame().cluster_name.str.lower()) == topics
        )
    assert len(project.history) == len(stored[0]["edits"])
    while project.history:
        project = project.undo()
    assert project.result().scores.nmi == pytest.approx(1)


@pytest.mark.parametrize("method", ["paper", "guided"])
def test_new_rows_go_where_they_went_then_also_after_saving_again(method, tmp_path):
    rows, old = read_csv(HERE / "version-1-placed.csv"), HERE / f"version-1-{method}.strata"
    open_project(old).save(new := tmp_path / "again.strata")
    for path in (old, new):
        placed = assign(path, [row["text"] for row in rows])
        assert placed.labels.tolist() == [int(row[method]) for row in rows]
        sure = [float(row[f"{method} confidence"]) for row in rows]
        assert placed.confidence == pytest.approx(sure, abs=0.002)
    assert open_project(new).summary() == open_project(old).summary()
