import json
from dataclasses import replace

import numpy as np
import pytest
from engine.attentive.library import guide

from engine import TextstrataError, load
from engine.attentive.history import so_far
from engine.attentive.settings import UPDATES, Recipe
from engine.project.pipeline import attentive as run
from engine.project.pipeline.attentive import check_guided, classify, run_guided
from engine.runtime import cache, codec, memo
from tests.support import FILLERS, TOPICS, read_csv, topic_rows, write_csv

KEYWORDS = {"sport": ["goal"], "food": ["soup", "bread"], "space": ["moon"]}
OTHER = {"music": "violin piano drum choir", "law": "judge court trial jury"}
TEXTS, CLASSES = zip(*topic_rows(), strict=True)


@pytest.fixture
def glove(tmp_path):
    """Vectors in which the words of a topic lie together."""
    rng, lines = np.random.default_rng(0), []
    for words in (*TOPICS.values(), *OTHER.values(), FILLERS):
        centre = rng.normal(size=24)
        for word in words.split():
            lines.append(" ".join([word, *map(str, centre + 0.6 * rng.normal(size=24))]))
    (path := tmp_path / "glove.txt").write_text("\n".join(lines))
    return path


def named(result):
    return tuple(result.names[j] for j in result.labels)


@pytest.mark.parametrize("update", UPDATES)
def test_each_update_learns_and_seed_i_stays_cluster_i(glove, update):
    recipe = Recipe(update=update, keyword_vote=False)
    result = guide(TEXTS, KEYWORDS, vectors=glove, recipe=recipe)
    assert result.names == tuple(KEYWORDS) and named(result) == CLASSES
    untrained = guide(TEXTS, KEYWORDS, vectors=glove, recipe=replace(recipe, epochs=0))
    assert result.confidence.mean() > untrained.confidence.mean()
    guided = result.guided[1]
    for name, drifted, attended in zip(KEYWORDS, guided.drifted, guided.attended, strict=True):
        assert {*drifted[:5], attended[0][0]} <= set(TOPICS[name].split())


def test_without_keywords_k_clusters_are_found_and_named(topics_csv, glove):
    result = guide(topics_csv, k=3, vectors=glove)
    assert result.scores.accuracy == 1
    assert {name.split(",")[0].split()[0] for name in result.names} < set(
        " ".join(TOPICS.values()).split()
    )


def test_a_seed_that_attracts_nothing_stays_empty_and_unknown_keywords_are_named(glove):
    keywords = {"music": ["violin", "piano"], **KEYWORDS, "junk": ["qqq"]}
    result = guide(TEXTS, keywords, vectors=glove)
    assert named(result) == CLASSES and result.names == tuple(keywords)
    said = " ".join(result.warnings)
    assert "'music', 'junk' attracted no text" in said and "ignore: 'qqq'" in said


def test_a_tiny_class_is_found_and_texts_that_fit_no_seed_are_least_sure(glove):
    rare = ["Violin and piano.", "Piano, drum and violin."]
    strays = ["The judge of the court.", "A trial with a jury.", "zzz"]
    result = guide(
        [*TEXTS, *rare, *strays], KEYWORDS | {"music": ["violin", "piano"]}, vectors=glove
    )
    assert named(result)[:62] == (*CLASSES, "music", "music")
    assert set(np.argsort(result.confidence)[:3]) == {62, 63, 64} and result.confidence[64] == 0


def test_the_literal_method_collapses_and_says_so(glove):
    result = guide(TEXTS, KEYWORDS, vectors=glove, recipe="literal")
    assert result.clustering.sizes.min() == 0 and result.details["collapsed"]
    assert any("collapsed" in warning for warning in result.warnings)


def test_a_run_depends_on_its_seed_and_survives_being_cancelled(glove):
    first = guide(TEXTS, KEYWORDS, vectors=glove)
    texts, settings = first.corpus.texts, first.guided[0]
    key, watched = run_guided.key(texts, settings), []
    memo.forget()
    cache.clear()

    def cancel(stage, done, total):
        watched[:] = so_far(key)
        if len(watched) == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        run_guided(texts, settings, progress=cancel)
    assert tuple(watched) == first.guided[1].history[:2] and not so_far(key)
    assert run_guided(texts, settings).model.digest == first.guided[1].model.digest
    assert run_guided(texts, replace(settings, seed=1)).model.digest != first.guided[1].model.digest


def test_a_large_corpus_trains_on_a_sample_and_reads_the_rest_alike(glove, monkeypatch):
    monkeypatch.setattr(run, "MAX_TRAINED", 30)
    monkeypatch.setattr(run, "BLOCK", 7)
    result = guide([*TEXTS, TEXTS[0]], KEYWORDS, vectors=glove)
    settings, guided = result.guided
    assert guided.n_trained == 30 and named(result) == (*CLASSES, CLASSES[0])
    alone = [classify(guided, [text], settings).confidence[0] for text in result.corpus.texts]
    np.testing.assert_allclose(alone, result.confidence, atol=1e-5)
    glove.write_text(glove.read_text() + "\n")
    with pytest.raises(TextstrataError, match="has changed"):
        classify(guided, ["soup"], settings)


@pytest.mark.parametrize("texts", [["soup"], ["soup"] * 3, ["soup", "goal"], ["?!", "moon 😀"]])
def test_the_smallest_corpora(glove, texts):
    result = guide(texts, KEYWORDS, vectors=glove)
    assert len(result.labels) == len(texts) and np.isfinite(result.confidence).all()
    assert named(result)[-1] == {"soup": "food", "goal": "sport", "moon": "space"}[texts[-1][:4]]


def test_a_stored_run_is_checked(glove):
    settings, guided = guide(TEXTS, KEYWORDS, vectors=glove, recipe=Recipe(d_model=7)).guided
    data, arrays = codec.encode(guided)
    check_guided(stored := codec.decode(data, run.Guided, arrays.__getitem__), settings)
    assert stored.model.digest == guided.model.digest
    stored.model.weights["W_w.bias"] = np.zeros(3, dtype=np.float32)
    with pytest.raises(ValueError, match="do not fit"):
        check_guided(stored, settings)


def test_the_command_explains_each_document(cli, tiny, tmp_path):
    rows = [("", ""), *topic_rows(), ("Soup and bread. " * 40, "food")]
    source = write_csv(tmp_path / "in.csv", ["text", "label", "n"], [(*r, 1) for r in rows])
    (keywords := tmp_path / "k.json").write_text(json.dumps(KEYWORDS))
    out, explained = tmp_path / "out.csv", tmp_path / "out.jsonl"
    options = "--keywords", keywords, "--model", tiny, "--out", out, "--explain", explained
    summary = cli("guide", source, *options, "--json").json
    assert summary["accuracy_by_name"] > 0.95 and summary["truncated"] == 1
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
    assert ended.code == 2 and said in ended.err
