"""The recorded experiments, and the benchmark that makes them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score as nmi

import engine
from benchmarks import common, papers
from engine.teaching import recorded
from engine.teaching.recorded import CONSENSUS, ESTIMATED, FOLDER, experiments
from tests.support import topic_rows, write_csv


@pytest.mark.parametrize("cell", experiments().values(), ids=list(experiments()))
def test_the_recorded_scores_follow_from_the_recorded_counts(cell):
    assert cell.published == papers.PUBLISHED.loc[cell.corpus, cell.model].to_dict()
    for seed, run in enumerate(cell.estimated):
        counts = cell.confusion(seed).counts
        classes, clusters = np.repeat(np.argwhere(counts >= 0), counts.ravel(), axis=0).T
        assert len(classes) == cell.documents
        assert nmi(classes, clusters) == pytest.approx(run["NMI"], abs=1e-4)
    if cell.layers:
        assert len(cell.curves()) == 2 * (24 if "large" in cell.model else 12)
        assert cell.consensus_score("NMI") == pytest.approx(
            cell.scores[CONSENSUS]["mean"], abs=1e-3
        )


def test_the_records_are_small_and_hold_no_texts():
    for file in FOLDER.iterdir():
        assert file.stat().st_size < 40_000
        assert max(map(len, file.read_text().split('"')[1::2])) < 40


def test_the_benchmark_records_what_the_methods_give_and_resumes(tiny, tmp_path, monkeypatch):
    rows = topic_rows()
    write_csv(tmp_path / "bbc.csv", ["text", "label"], rows)
    monkeypatch.setattr(common, "WORK", tmp_path / "work")
    monkeypatch.setattr(papers, "PAPER_DIMENSIONS", 12)
    monkeypatch.setattr(papers, "MODELS", [replace(papers.MODELS[0], name=tiny, title="BERT-base")])
    papers.main(tmp_path, "BERT-base/bbc", seeds=1, out=tmp_path)
    (cell,) = recorded.read_experiments(tmp_path).values()
    texts, classes = map(list, zip(*rows, strict=True))
    paper = {"method": "paper", "dimensions": 12}
    for method, options in (
        (CONSENSUS, {"k": 3, **paper}),
        (ESTIMATED, {"k_range": (2, 8), **paper}),
        ("refined", {"k": 3}),
    ):
        labels = engine.cluster(texts, model=tiny, clean=False, **options).labels
        assert cell.scores[method]["mean"] == pytest.approx(nmi(classes, labels), abs=1e-4)
    assert sum(cell.heatmap["sizes"]) == 60
    assert np.diagonal(cell.heatmap["votes"]).max() == 3
    file = tmp_path / "bbc.bert-base.json"
    before = json.loads(file.read_text())
    file.unlink()
    monkeypatch.setattr(papers, "embed", None)
    papers.main(tmp_path, "BERT-base/bbc", seeds=1, out=tmp_path)
    assert json.loads(file.read_text()) == before
