"""The hub is never reached: its files are stood in for by local ones of the same shape."""

import json

import huggingface_hub
import pyarrow.parquet
import pytest

from engine import load
from engine.corpus.samples import PUBLIC, Public

N = range(2400)
NUMBERED = [n % 2 for n in N]
TEXTS = [f"Text number {n}." for n in N]
SHAPES = {
    "bbc": {"text": TEXTS[:9], "label": NUMBERED[:9], "label_text": ["tech", "sport", "tech"] * 3},
    "agnews": {"text": TEXTS, "label": NUMBERED},
    "dbpedia": {"label": NUMBERED, "title": TEXTS, "content": TEXTS},
    "squad": {
        "id": TEXTS[:6],
        "title": ["tech"] * 3 + ["sport"] * 3,
        "context": [TEXTS[0]] * 3 + [TEXTS[1]] * 3,
        "question": TEXTS[:6],
        "answers": [{"text": ["Text"], "answer_start": [0]}] * 6,
    },
    "yahoo": {"id": list(N), "topic": NUMBERED}
    | dict.fromkeys(("question_title", "question_content", "best_answer"), TEXTS),
}


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    def download(repository, file, repo_type):
        (corpus,) = (c for c in PUBLIC.values() if c.repository == repository)
        assert repo_type == "dataset"
        table, path = pyarrow.table(SHAPES[corpus.name]), tmp_path / file.replace("/", "-")
        if file.endswith(".jsonl"):
            path.write_text("\n".join(map(json.dumps, table.to_pylist())))
        else:
            about = {"info": {"features": {corpus.label: {"names": ["tech", "sport"]}}}}
            table = table.replace_schema_metadata({"huggingface": json.dumps(about)})
            pyarrow.parquet.write_table(table, path)
        return str(path)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    yield
    Public.table.cache_clear()


@pytest.mark.parametrize(
    ("name", "size"),
    [("bbc", 18), ("agnews", 2000), ("dbpedia", 2000), ("squad", 2), ("yahoo", 2000)],
)
def test_each_corpus_loads_with_named_classes_credit_and_terms(name, size):
    corpus = load(f"hub:{name}")
    assert len(corpus) == size
    assert set(corpus.labels) == {"tech", "sport"}
    assert PUBLIC[name].credit in corpus.table.notes[0]
    assert PUBLIC[name].terms in corpus.table.notes[0]


def test_the_command_line_takes_a_name_and_a_sample_size(cli):
    assert cli("inspect", "hub:agnews", "--sample", 50, "--json").json["documents"] == 50
    assert cli("inspect", "hub:agnews", "--json").json["documents"] == 2000
    assert "hub:bbc" in cli("inspect", "hub:cnn").err


def test_offline_the_message_says_what_to_do(cli, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    run = cli("cluster", "hub:bbc")
    assert run.code == 2
    assert "Greene" in run.err
    assert "on another machine" in run.err
