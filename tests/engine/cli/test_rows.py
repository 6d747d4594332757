"""Filters, repeats and a data frame's index, from the input to the export."""

import pandas as pd

from engine import cluster, open_project
from tests.support import read_csv, topic_rows, write_csv

ROWS = [(text, topic, i % 5 + 1) for i, (text, topic) in enumerate(topic_rows())]


def test_filtered_and_repeated_rows_stay_in_the_export_with_no_cluster(cli, tiny, tmp_path):
    file = write_csv(tmp_path / "a.csv", ["text", "label", "rating"], ROWS + ROWS[:20])
    run = ["cluster", file, "--model", tiny, "--k", 3, "--json"]
    assert "20 rows repeat an earlier row" in (err := cli(*run).err)
    assert "(--once)" in err
    outputs = ["--out", tmp_path / "out.csv", "--save", tmp_path / "p.strata"]
    summary = cli(*run, "--once", "--where", "rating<=3", *outputs).json
    assert summary["documents"] == 36
    assert "rating<=3" in " ".join(summary["warnings"])
    clustered = [bool(row["cluster"]) for row in read_csv(tmp_path / "out.csv")]
    assert clustered == [rating <= 3 for *_, rating in ROWS] + [False] * 20
    assert open_project(tmp_path / "p.strata").summary() == summary


def test_a_sorted_frame_gets_its_own_clusters(tiny):
    frame = pd.DataFrame(ROWS, columns=["text", "label", "rating"]).sort_values("text")
    frame["cluster"] = cluster(frame, k=3, model=tiny).to_frame()["cluster"]
    assert (frame.groupby("label").cluster.nunique() == 1).all()
