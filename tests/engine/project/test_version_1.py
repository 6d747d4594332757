"""A file of format 1 must open for good. Never write version-1.strata or its export again.

It holds both methods' results for `topic_rows(12)` under the tiny model, with two rows left out,
one blank, and one correction of each kind.
"""

from pathlib import Path

import pytest

from engine.project.assign import assign
from engine.project.store import open_project, read_project
from engine.results.report import report_html
from tests.support import read_csv, topic_rows

PROJECT = Path(__file__).with_name("version-1.strata")
EXPORT = PROJECT.with_suffix(".csv")


def test_it_opens_with_no_model_and_gives_the_export_that_it_gave_then(tmp_path):
    result = open_project(PROJECT)
    result.export(tmp_path / "now.csv")
    assert read_csv(tmp_path / "now.csv") == read_csv(EXPORT)
    assert result.with_edits(()).scores.nmi == pytest.approx(1)
    assert "Odd one" in report_html(result)
    assign(result, result.corpus.table).export(tmp_path / "own.csv")
    assert read_csv(tmp_path / "own.csv") == read_csv(EXPORT)


def test_both_of_its_results_take_new_rows(tiny):
    texts, topics = zip(*topic_rows(4, seed=1), strict=True)
    with PROJECT.open("rb") as file:
        ensemble, guided = read_project(PROJECT.name, file)
    for result in (ensemble, guided):
        names = assign(result, texts, model=tiny).to_frame().cluster_name
        assert tuple(names.str.lower()) == topics
