"""Corpora that make other tools crash or mislead: each keeps every row, or is clearly refused."""

import json

import pytest

from engine.ensemble.settings import METHODS
from tests.support import TOPICS, read_csv, topic_rows, write_csv

ROWS = topic_rows(12)
TEXTS = [text for text, _ in ROWS]
FOREIGN = [
    "Le pain est bon.",
    "火箭发射成功。",
    "Матч окончен.",
    "الفريق فاز",
    "ロケットの話",
    "Ψωμί και τυρί",
]
CORPORA = {
    **{f"{n} rows": TEXTS[:n] for n in (1, 2, 10, 36)},
    "all equal": TEXTS[:1] * 20,
    "90% equal": TEXTS[:1] * 36 + TEXTS[1:5],
    "blank cells": [cell for text in TEXTS[:12] for cell in (text, "", "  ")],
    "digits": [str(7**n) for n in range(12)],
    "punctuation": ["!" * n + "?." for n in range(12)],
    "emoji": [chr(0x1F600 + n) * 2 for n in range(12)],
    "single words": " ".join(TOPICS.values()).split(),
    "mixed languages": TEXTS[:8] + FOREIGN,
    "one huge document": [*TEXTS[:12], " ".join(TEXTS) * 100],
}
WAYS = {
    **{f"{method}, k given": ["cluster", "--method", method, "--k", 2] for method in METHODS},
    **{f"{method}, k estimated": ["cluster", "--method", method] for method in METHODS},
    "guide, k given": ["guide", "--k", 2],
    "guide, keywords": ["guide", "--keywords", "keywords.json"],
}
WORDLESS = ("digits", "punctuation", "emoji")


@pytest.fixture
def run(cli, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "keywords.json").write_text(json.dumps({"food": ["soup"], "sport": ["goal"]}))

    def command(way, header, rows):
        name, *options = WAYS[way]
        write_csv("in.csv", header, rows)
        return cli(name, "in.csv", *options, "--model", tiny, "--out", "out.csv", "--json")

    return command


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("corpus", CORPORA)
def test_every_row_is_kept_or_the_refusal_is_clear(run, corpus, way):
    texts = CORPORA[corpus]
    done = run(way, ["id", "text"], enumerate(texts))
    n_distinct = len({text for text in texts if text.strip()})
    if done.code and n_distinct == 1 and "estimated" not in way:
        assert done.code == 2
        assert "distinct" in done.err
        return
    if done.code and corpus in WORDLESS and way.startswith("guide"):
        assert done.code == 2
        assert "word" in done.err
        return
    assert 1 <= done.json["k"] <= max(n_distinct, 2 * ("keywords" in way))
    written = read_csv("out.csv")
    assert [row["text"] for row in written] == texts
    assert len({(row["text"], row["cluster"]) for row in written}) == len(set(texts))
    for row in written:
        if row["text"].strip():
            assert row["cluster"].isdigit()
            assert row["cluster_name"]
            assert 0 <= float(row["confidence"]) <= 1
        else:
            assert row["cluster"] == row["cluster_name"] == row["confidence"] == ""
    if n_distinct > 1 and way == "refined, k given" and corpus not in WORDLESS:
        assert len({row["cluster"] for row in written} - {""}) == 2


@pytest.mark.parametrize("way", [way for way in WAYS if "given" in way])
@pytest.mark.parametrize(
    ("labels", "reason"),
    [(["a"] * 36, "fewer than two"), (range(36), "a different value in every row")],
)
def test_labels_that_name_no_classes_give_no_scores(run, labels, reason, way):
    done = run(way, ["text", "label"], zip(TEXTS, labels, strict=True))
    assert done.json["scores"] is None
    assert reason in done.err
    assert done.json["documents"] == 36
