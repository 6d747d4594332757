import subprocess
import sys

import pytest

from engine.ensemble.settings import METHODS
from tests.support import ROOT, read_csv, topic_rows, write_csv


@pytest.mark.parametrize("method", METHODS)
def test_every_row_comes_back_in_order_with_its_cluster(cli, tiny, tmp_path, method):
    rows = [(f"{i:03}", *row) for i, row in enumerate([*topic_rows(), ("  ", "food")])]
    file, out = write_csv(tmp_path / "in.csv", ["id", "text", "label"], rows), tmp_path / "out.csv"
    run = cli(
        "cluster", file, "--k", 3, "--model", tiny, "--method", method, "--out", out, "--json"
    )
    assert run.json["scores"]["nmi"] > 0.9
    written = read_csv(out)
    assert [(r["id"], r["text"], r["label"]) for r in written] == rows
    assert {r["cluster"] for r in written[:-1]} == {"0", "1", "2"}
    assert all(0 <= float(r["confidence"]) <= 1 and r["cluster_name"] for r in written[:-1])
    assert [written[-1][c] for c in ("cluster", "cluster_name", "confidence")] == ["", "", ""]


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_repeats_and_labels_change_nothing(cli, tiny, topics_csv, monkeypatch, method):
    options = ["cluster", topics_csv, "--model", tiny, "--method", method, "--seed", 5, "--json"]
    first = cli(*options).json
    monkeypatch.setenv("TEXTSTRATA_CACHE", str(topics_csv.parent / "second"))
    second = cli(*options, "--label", "").json
    assert first["clusters"] == second["clusters"]
    assert second["scores"] is None


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", [], "empty"),
        ("text\n", [], "empty"),
        ("text,n\n,1\n,2\n", ["--text", "text"], "blank"),
        ("text\nbread\nbread\nsoup\n", ["--k", 3], "2 distinct texts"),
        ("text\nbread\nsoup\n", ["--text", "body"], "no column 'body'"),
        ("text\nbread\nsoup\n", ["--k", 2, "--k-range", 2, 3], "one of them"),
        ("text\nbread\nsoup\n", ["--model", "not a model!"], "no model"),
        ("text\nbread\nsoup\n", ["--out", "nowhere/out.csv"], "does not exist"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(cli, tmp_path, content, options, cause):
    (tmp_path / "bad.csv").write_text(content)
    run = cli("cluster", tmp_path / "bad.csv", *options)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


def test_inspect_reports_the_guesses(cli, topics_csv):
    found = cli("inspect", topics_csv, "--json").json
    assert (found["rows"], found["columns"], found["warnings"]) == (60, ["text", "label"], [])
    assert (found["text_columns"], found["label_column"]) == (["text"], "label")


def test_a_cached_run_imports_nothing_heavy(cli, tiny, topics_csv):
    arguments = ["cluster", str(topics_csv), "--model", tiny]
    assert cli(*arguments).code == 0
    script = (
        "import atexit, sys; from engine.cli.main import main;"
        "heavy = {'torch', 'transformers', 'streamlit', 'umap', 'onnxruntime'};"
        f"atexit.register(lambda: print(heavy & set(sys.modules))); main({arguments})"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0
    assert run.stdout.endswith("set()\n")
