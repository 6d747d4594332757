import numpy as np
import pytest

import engine
from engine import TextstrataError
from engine.core.metrics import ari
from engine.runtime import cache, memo
from tests.support import read_csv, topic_rows, write_csv

TEXTS = [text for text, _ in topic_rows()]
GROUPS = np.arange(60) % 4  # which the texts know nothing of
RNG = np.random.default_rng(0)
VECTORS = RNG.normal(size=(4, 20))[GROUPS] + 0.3 * RNG.normal(size=(2, 60, 20))


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setattr("engine.embedding.hub.fetch", lambda *_: pytest.fail("a model was sought"))


@pytest.mark.parametrize("method", ["refined", "paper"])
@pytest.mark.parametrize("vectors", [VECTORS, VECTORS[0]], ids=["layers", "plain"])
def test_the_vectors_alone_decide(vectors, method):
    few = {"dimensions": 3} if method == "paper" else {}
    result = engine.cluster(TEXTS, k=4, embeddings=vectors, method=method, **few)
    assert ari(GROUPS, result.labels) == 1


def test_vectors_follow_their_rows_past_blanks_repeats_and_clutter(cli, tmp_path):
    texts = [f"<p>{text}</p> https://example.com/{i}" for i, text in enumerate(TEXTS)]
    texts[1], texts[6] = "", texts[2]
    file = write_csv(tmp_path / "t.csv", ["text", "n"], zip(texts, range(60), strict=True))
    for vectors in (VECTORS, np.delete(VECTORS, 1, axis=1)):
        np.save(tmp_path / "v.npy", vectors)
        run = cli("cluster", file, "--embeddings", tmp_path / "v.npy", "--out", tmp_path / "o.csv")
        assert run.code == 0, run.err
        blank, *found = np.roll([row["cluster"] for row in read_csv(tmp_path / "o.csv")], -1)
        assert blank == ""
        assert ari(np.roll(GROUPS, -1)[1:], np.array(found, int)) == 1


def test_a_saved_project_opens_and_reports_without_them_and_says_what_it_cannot_do(tmp_path):
    np.save(tmp_path / "mine.npy", VECTORS)
    engine.cluster(TEXTS, k=4, embeddings=tmp_path / "mine.npy").save(tmp_path / "p.strata")
    cache.clear()
    memo.forget()
    opened = engine.open_project(tmp_path / "p.strata")
    assert ari(GROUPS, opened.labels) == 1
    opened.report(tmp_path / "r.html")
    assert "--embeddings mine.npy" in (tmp_path / "r.html").read_text()
    assert engine.assign(opened, TEXTS[:3]).labels.tolist() == opened.labels[:3].tolist()
    with pytest.raises(TextstrataError, match=r"^This needs a model .* your own vectors"):
        engine.assign(opened, ["A text that is new."])


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [
        (VECTORS[0, :59], "59 rows, and the table has 60"),
        (VECTORS.swapaxes(0, 1), r"\(60, 2, 20\), which is 2 rows"),
        (VECTORS[0, :, 0], r"shape \(60,\)"),
        (np.where(np.arange(60)[:, None] == 6, np.nan, VECTORS[0]), "row 7"),
        (VECTORS * 1e30, "huge"),
        (np.array([["a", "b"]] * 60), "not real numbers"),
        (np.array([{}] * 60), "pickles are never loaded"),
    ],
)
def test_unfit_vectors_are_refused_with_the_cause(vectors, cause, tmp_path):
    np.save(tmp_path / "v.npy", vectors)
    with pytest.raises(TextstrataError, match=cause):
        engine.cluster(TEXTS, embeddings=tmp_path / "v.npy")


def test_a_missing_file_or_a_model_beside_them_is_refused(tmp_path):
    with pytest.raises(TextstrataError, match="no such file"):
        engine.cluster(TEXTS, embeddings=tmp_path / "v.npy")
    with pytest.raises(TextstrataError, match="Both embeddings and a model"):
        engine.cluster(TEXTS, embeddings=VECTORS, model="roberta-base")
