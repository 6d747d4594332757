"""The tree, from a file to its exports, a saved project and new rows."""

from itertools import pairwise

import pandas as pd
import pytest

from engine import assign, cluster, load, open_project
from tests.support import ROOT, topic_rows, write_csv

CASES = ROOT / "tests" / "cases"


def test_levels_reach_the_rows_the_project_and_assign(cli, tiny, topics_csv, tmp_path):
    out, saved, placed = tmp_path / "out.csv", tmp_path / "p.strata", tmp_path / "placed.csv"
    run = ["cluster", topics_csv, "--model", tiny, "--k", 3, "--json"]
    summary = cli(*run, "--levels", "--out", out, "--save", saved).json
    assert (summary["k"], summary["level"], len(summary["levels"])) == (3, 1, 2)
    new = write_csv(tmp_path / "new.csv", ["text", "label"], topic_rows(5, seed=1))
    assert cli("assign", saved, new, "--levels", "--out", placed).code == 0

    family = {(c["cluster"], c["name"], c["parent"]) for c in summary["levels"][1]}
    for rows in map(pd.read_csv, (out, placed)):
        assert list(rows.columns[-4:]) == ["level_1", "level_1_name", "level_2", "level_2_name"]
        assert rows.level_1.equals(rows.cluster)
        assert rows.level_1_name.equals(rows.cluster_name)
        assert set(zip(rows.level_2, rows.level_2_name, rows.level_1, strict=True)) <= family

    result = open_project(saved)
    assert result.summary() == summary
    assert "level_1" not in result.to_frame()
    finest = result.levels[-1]
    assert finest.labels.tolist() == pd.read_csv(out).level_2.tolist()
    assert assign(finest, new).labels.tolist() == pd.read_csv(placed).level_2.tolist()
    finest.save(saved)
    assert open_project(saved).names == finest.names


@pytest.mark.parametrize("method", ["refined", "paper"])
def test_the_order_of_the_rows_changes_nothing(method):
    def rows(name):
        frame = cluster(CASES / f"{name}.csv", method=method).to_frame(levels=True)
        return frame.drop(columns="label", errors="ignore").sort_values("text", ignore_index=True)

    for one, other in pairwise(map(rows, ("control", "order-swapped", "order-shuffled"))):
        pd.testing.assert_frame_equal(one, other)


def test_six_reports_of_fires_stand_out_with_or_without_k():
    corpus = load(CASES / "rare.csv")
    fires = set(range(len(corpus) - 6, len(corpus)))

    def is_apart(result):
        found = set((result.labels == result.labels[-1]).nonzero()[0])
        return len(found & fires) >= 5 and len(found - fires) <= 1

    assert is_apart(cluster(corpus))
    given = cluster(corpus, k=4)
    assert len(given.names) == 4
    assert is_apart(given.levels[-1])
    groups = given.unusual().groupby("group").row.agg(set)
    assert any(len(rows & fires) >= 5 and len(rows) <= 7 for rows in groups)


def test_a_word_and_its_plural_are_one_cluster():
    result = cluster(ROOT / "tests" / "cases" / "plurals.csv")
    assert sorted(result.names) == ["Batteries", "Buses", "Taxes"]
    assert result.scores.nmi == 1
