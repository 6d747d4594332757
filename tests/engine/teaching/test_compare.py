import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from engine import cluster, load
from engine.core.arrays import unit
from engine.core.progress import silent
from engine.teaching.compare import mean_rank, spherical_kmeans
from tests.support import read_csv


def test_the_table_has_every_method_and_its_ens_is_the_paper_method(
    cli, tiny, topics_csv, tmp_path
):
    out = tmp_path / "table.csv"
    run = cli(
        "compare", topics_csv, "--model", tiny, "--k", 5, "--seeds", 1, "--out", out, "--json"
    )
    scores = {row["method"]: row["NMI"] for row in run.json["methods"]}
    assert len(scores) == 20
    assert [row["method"] for row in read_csv(out)] == list(scores)
    assert scores["Layer best, raw"] >= scores["Layer mean, raw"]
    corpus = load(topics_csv)
    for method, row in (("paper", "ENS, all layers, whitened"), ("refined", "refined")):
        labels = cluster(corpus, k=5, method=method, model=tiny).labels
        assert scores[row] == pytest.approx(normalized_mutual_info_score(corpus.labels, labels))


def test_without_labels_methods_are_scored_by_agreement(cli, tiny, topics_csv):
    found = cli("compare", topics_csv, "--model", tiny, "--label", "", "--seeds", 1, "--json").json
    assert found["k"] == 3
    assert found["methods"][0]["agreement"] > 0.8


def test_spherical_kmeans_groups_by_direction():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=90)
    x = csr_array(unit(np.eye(3)[truth] + 0.2 * rng.random((90, 3))))
    assert adjusted_rand_score(truth, spherical_kmeans(x, 3, 0, silent)) == 1


def test_mean_rank_shares_ties_and_leaves_out_single_layers():
    first = pd.Series({"a": 0.9, "b": 0.5, "Layer best, raw": 1.0})
    second = pd.Series({"a": 0.7, "b": 0.7, "Layer best, raw": 1.0})
    assert mean_rank([first, second]).to_dict() == {"a": 1.25, "b": 1.75}
