"""What the user docs show, and so what a program written against a release may rely on."""

import inspect
import re

import pytest

import engine
from engine import Recipe, Result, TextstrataError
from tests.support import ROOT, TOPICS, read_csv

FILE = "delimiter encoding format header json label sample sheet skip text where once sample-seed"
MODEL = "exact max-tokens model scheduler whole seed k"
FINDINGS = "findings score by date best not-score period rank-by sentiment mask no-texts level"
FINDINGS += " skip-non-answers"
OUTPUT = f"out exact-cells report save {FINDINGS}"
FLAGS = {
    "app": "",
    "prepare": "",
    "inspect": FILE,
    "cluster": f"{FILE} {MODEL} {OUTPUT} dimensions k-range method tau embeddings",
    "guide": f"{FILE} {MODEL} {OUTPUT} explain fit keywords preset set update vectors",
    "assign": f"{FILE} out exact-cells model vectors novel {FINDINGS}",
    "export": f"json {OUTPUT}",
    "compare": f"{FILE} {MODEL} dimensions out paper seeds",
    "projects": "save",
    "cache": "clear",
}
READING = "model seed max_tokens whole progress"
PARAMETERS = {  # by position, then by keyword
    "load": (
        "source",
        "text label sample seed format encoding delimiter sheet header skip where once",
    ),
    "cluster": ("source", f"k k_range method dimensions tau exact embeddings {READING}"),
    "guide": ("source keywords", f"k vectors recipe exact {READING}"),
    "assign": ("project source", "text label model novel progress"),
    "explanations": ("result progress", ""),
    "open_project": ("path", ""),
}
SUMMARY = "rows documents text_columns label_column method model k clusters set_aside edited scores"
ENSEMBLE = "seed k_requested dimensions tau token_limit truncated encoder_path other_k"
GUIDED = "vectors seed k_requested keywords recipe epochs trained_on collapsed limit truncated"
INSPECT = "rows columns text_columns label_column documents prose_columns questions sheets read_as"
ADDRESSES = "explore findings layers consensus compare seeds attention how-it-works"
LINKS = (
    "sample=comments&method=paper&dimensions=100&k=6&tau=1.5&seed=3&whole=1&exact=1",
    "sample=news&method=refined&k=auto&model=bert-base-cased",
    "sample=news&method=paper&range=2-12",
    "sample=news&keywords=sample&preset=literal&update=words&epochs=7",
    "sample=comments&keywords=none&k=4",
)
LESSON_LINK = (
    "step=3&lesson_text=4&lesson_layer=2&lesson_dimensions=12&lesson_k=4&lesson_added=2"
    "&lesson_tau=1.5&lesson_seed=1&lesson_read=2&lesson_sharpness=30&lesson_trained=1"
)
KEYWORDS = {topic: words.split()[:3] for topic, words in TOPICS.items()}


def fields(link):
    return dict(pair.split("=") for pair in link.split("&"))


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(cli, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    run = cli(command, "--help")
    assert run.code == 0
    assert set(FLAGS[command].split()) <= set(re.findall(r"--([a-z-]+)", run.out))


@pytest.mark.parametrize("name", PARAMETERS)
def test_a_function_keeps_its_parameters(name):
    positional, keywords = map(str.split, PARAMETERS[name])
    signature = inspect.signature(getattr(engine, name))
    bound = signature.bind(*positional, **dict.fromkeys(keywords))
    assert [bound.arguments[parameter] for parameter in positional] == positional


def test_the_documented_program_runs(topics_csv, tiny, tmp_path):
    corpus = engine.load(topics_csv, text="text", label="label")
    result = engine.cluster(corpus, k=3, model=tiny)
    assert isinstance(corpus, engine.Corpus)
    assert isinstance(result, Result)
    assert len(result.names) == 3
    assert result.rows.tolist() == list(range(60))
    assert len(result.labels) == len(result.confidence) == 60
    assert (result.scores.nmi, result.scores.ari, result.scores.accuracy) == pytest.approx([1] * 3)
    assert set(f"{SUMMARY} {ENSEMBLE}".split()) <= set(result.summary())
    assert set(result.summary()["clusters"][0]) >= {"cluster", "name", "size"}

    result.export(tmp_path / "out.csv", exact=True)
    columns = ["text", "label", "cluster", "cluster_name", "confidence"]
    assert list(read_csv(tmp_path / "out.csv")[0]) == list(result.to_frame()) == columns
    result.save(tmp_path / "p.strata")
    new = engine.assign(engine.open_project(tmp_path / "p.strata"), ["soup and bread"])
    assert isinstance(new, Result)
    assert list(new.to_frame()) == ["text", *columns[2:]]
    assert set(SUMMARY.split()) <= set(new.summary())

    guided = engine.guide(corpus, KEYWORDS, model=tiny, recipe=Recipe(epochs=1))
    assert guided.names == tuple(KEYWORDS)
    assert set(f"{SUMMARY} {GUIDED} accuracy_by_name".split()) <= set(guided.summary())
    first = next(engine.explanations(guided))
    assert set(first) >= {"row", "cluster_name", "truncated", "sentences"}
    assert set(first["sentences"][0]) >= {"text", "weight", "words"}
    with pytest.raises(TextstrataError, match="guide"):
        next(engine.explanations(result))


def test_warnings_and_notes_are_printed_as_sentences(cli, tiny, tmp_path):
    (file := tmp_path / "few.csv").write_text("text,n\nsoup and bread,1\n,2\nthe rocket,3\n")
    found = cli("inspect", file, "--json").json
    assert set(INSPECT.split()) <= set(found)
    assert set(found["read_as"]) >= {"format", "encoding", "delimiter", "sheet", "header", "skip"}
    warnings = cli("cluster", file, "--model", tiny, "--json").json["warnings"]
    for said in (found["notes"], found["warnings"], warnings):
        assert {type(sentence) for sentence in said} == {str}


def test_pages_keep_their_addresses():
    assert set(ADDRESSES.split()) <= set(
        re.findall(r'url_path="(.+?)"', (ROOT / "app.py").read_text())
    )


def test_links_keep_their_fields():
    from engine.teaching import address

    for link in LINKS:
        assert address.write_view(address.read_view(fields(link))) == fields(link)
    assert address.write_lesson(address.read_lesson(fields(LESSON_LINK))) == fields(LESSON_LINK)
