import json

import pytest

from engine import load
from tests.support import read_csv, topic_rows, write_csv

KEYWORDS = {"sport": ["goal"], "food": ["soup", "bread"], "space": ["moon"]}


def test_the_command_explains_each_document(cli, tiny, tmp_path):
    rows = [("", ""), *topic_rows(), ("Soup and bread. " * 40, "food")]
    source = write_csv(tmp_path / "in.csv", ["text", "label", "n"], [(*r, 1) for r in rows])
    (keywords := tmp_path / "k.json").write_text(json.dumps(KEYWORDS))
    out, explained = tmp_path / "out.csv", tmp_path / "out.jsonl"
    options = "--keywords", keywords, "--model", tiny, "--out", out, "--explain", explained
    options += "--max-tokens", 64
    summary = cli("guide", source, *options, "--json").json
    assert summary["accuracy_by_name"] > 0.95
    assert summary["truncated"] == 1
    written, lines = read_csv(out), list(map(json.loads, explained.read_text().splitlines()))
    assert [line["row"] for line in lines] == load(source).rows.tolist() == list(range(1, 62))
    for line in lines:
        row, sentences = written[line["row"]], line["sentences"]
        assert line["cluster_name"] == row["cluster_name"] == list(KEYWORDS)[int(row["cluster"])]
        assert sum(sentence["weight"] for sentence in sentences) == pytest.approx(1)
        for sentence in sentences:
            assert sum(word["weight"] for word in sentence["words"]) == pytest.approx(1)
        words = [word["text"] for sentence in sentences for word in sentence["words"]]
        assert words == row["text"].replace(".", "").split()[: 47 if line["truncated"] else None]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ((), "Neither keywords nor k"),
        (("--k", 1), "2 to 200"),
        (("--k", 61), "only 60 distinct"),
        (("--keywords", "absent.json"), "Cannot read the keywords"),
        (("--k", 2, "--vectors", "absent.txt"), "no vectors file"),
        (("--k", 2, "--set", "epochs=many"), "a whole number"),
        (("--k", 2, "--set", "L=99"), "from 1 to 32"),
        (("--k", 2, "--explain", "absent/x.jsonl"), "does not exist"),
    ],
)
def test_bad_options_are_explained(cli, topics_csv, options, said):
    ended = cli("guide", topics_csv, *options)
    assert ended.code == 2
    assert said in ended.err
