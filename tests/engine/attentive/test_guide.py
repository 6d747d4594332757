import shutil
from dataclasses import replace

import numpy as np
import pytest

from engine import TextstrataError
from engine.attentive import reading
from engine.attentive.guided import Guided, check_guided
from engine.attentive.seeds import read_seeds
from engine.attentive.settings import PRESETS, UPDATES, GuideSettings, Recipe
from engine.core.units import Texts
from engine.embedding.layers import EncoderConfig
from engine.pipeline import attentive as pipeline
from engine.pipeline.attentive import (
    classify,
    explain,
    explain_all,
    explain_pasted,
    run_guided,
    training_so_far,
)
from engine.runtime import cache as cache_folder
from engine.runtime import codec, memo
from tests.support import FILLERS, ROOT, TOPICS, build_tiny_model, read_csv, topic_rows

KEYWORDS = {"sport": ["goal"], "food": ["soup", "bread"], "space": ["moon"]}
OTHER = {"music": "violin piano drum choir", "law": "judge court trial jury"}
TEXTS, CLASSES = (Texts(column) for column in zip(*topic_rows(), strict=True))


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


def seeded(glove, keywords=KEYWORDS, recipe=PRESETS["stable"]):
    return GuideSettings(read_seeds(keywords), vectors=str(glove), recipe=recipe)


def named(guided, keywords=KEYWORDS):
    return tuple(list(keywords)[j] for j in guided.partition.labels)


@pytest.mark.parametrize("update", UPDATES)
def test_each_update_learns_and_seed_i_stays_cluster_i(glove, update):
    recipe = Recipe(update=update, keyword_vote=False)
    guided = run_guided(TEXTS, seeded(glove, recipe=recipe))
    assert named(guided) == CLASSES
    assert not guided.notices
    untrained = run_guided(TEXTS, seeded(glove, recipe=replace(recipe, epochs=0)))
    assert guided.partition.confidence.mean() > untrained.partition.confidence.mean()
    for name, drifted, attended in zip(KEYWORDS, guided.drifted, guided.attended, strict=True):
        assert {*drifted[:5], attended[0][0]} <= set(TOPICS[name].split())


def test_without_keywords_k_clusters_are_found(glove):
    labels = run_guided(TEXTS, GuideSettings(k=3, vectors=str(glove))).partition.labels
    assert len(set(zip(labels, CLASSES, strict=True))) == len(set(labels)) == 3


@pytest.mark.parametrize("balanced", [True, False])
def test_an_empty_seed_is_named_and_is_no_collapse(glove, balanced):
    keywords = {"music": ["violin", "piano"], **KEYWORDS, "junk": ["qqq"]}
    settings = seeded(glove, keywords, Recipe(balanced=balanced))
    guided = run_guided(TEXTS, settings)
    check_guided(guided, settings)
    assert named(guided, keywords) == CLASSES
    assert not guided.collapsed
    said = " ".join(map(str, guided.notices))
    assert "'music', 'junk' attracted no text" in said
    assert "ignore: 'qqq'" in said


def test_a_tiny_class_is_found_and_texts_that_fit_no_seed_are_least_sure(glove):
    rare = ["Violin and piano.", "Piano, drum and violin."]
    strays = ["The judge of the court.", "A trial with a jury.", "zzz"]
    keywords = KEYWORDS | {"music": ["violin", "piano"]}
    guided = run_guided(Texts([*TEXTS, *rare, *strays]), seeded(glove, keywords))
    assert named(guided, keywords)[:62] == (*CLASSES, "music", "music")
    confidence = guided.partition.confidence
    assert set(np.argsort(confidence)[:3]) == {62, 63, 64}
    assert confidence[64] == 0


def test_on_the_news_sample_the_literal_method_ends_in_one_cluster_and_says_so_first():
    texts = Texts(row["text"] for row in read_csv(ROOT / "sample_data" / "news.csv")[:80])
    settings = GuideSettings(read_seeds(ROOT / "sample_data" / "news.keywords.json"))
    stable = run_guided(texts, settings)
    assert len(set(stable.partition.labels)) == 6
    assert not stable.collapsed
    literal = run_guided(texts, replace(settings, recipe=PRESETS["literal"]))
    assert len(set(literal.partition.labels)) == 1
    assert literal.collapsed
    assert np.count_nonzero(literal.history[0].sizes) > 1  # it is the training that does it
    collapse, *_ = literal.notices
    assert (collapse.severity, collapse.options) == ("warning", ("preset stable",))
    assert "collapsed: 100%" in collapse.message


def test_a_run_depends_on_its_seed_and_survives_being_cancelled(glove):
    settings, watched = seeded(glove), []
    first = run_guided(TEXTS, settings)
    memo.forget()
    cache_folder.clear()

    def cancel(stage, done, total):
        watched[:] = training_so_far(TEXTS, settings)
        if len(watched) == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        run_guided(TEXTS, settings, progress=cancel)
    assert tuple(watched) == first.history[:2]
    assert not training_so_far(TEXTS, settings)
    assert run_guided(TEXTS, settings).model.digest == first.model.digest
    assert run_guided(TEXTS, replace(settings, seed=1)).model.digest != first.model.digest


def test_a_large_corpus_trains_on_a_sample_and_reads_the_rest_alike(glove, monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_TRAINED", 30)
    monkeypatch.setattr(reading, "BLOCK", 7)
    texts, settings = Texts([*TEXTS, TEXTS[0]]), seeded(glove)
    guided = run_guided(texts, settings)
    assert guided.n_trained == 30
    assert named(guided) == (*CLASSES, CLASSES[0])
    alone = [classify(guided, [text], settings).confidence[0] for text in texts]
    np.testing.assert_allclose(alone, guided.partition.confidence, atol=1e-5)
    explained = [each.confidence for each in explain_all(guided.model, settings, texts)]
    np.testing.assert_allclose(alone, explained, atol=1e-5)


def test_a_changed_vectors_file_makes_another_run_and_is_refused_by_the_earlier_model(glove):
    settings = seeded(glove)
    key, guided = run_guided.key(TEXTS, settings), run_guided(TEXTS, settings)
    glove.write_text(
        glove.read_text().replace("goal ", "@ ").replace("moon ", "goal ").replace("@ ", "moon ")
    )
    assert run_guided.key(TEXTS, settings) != key
    swapped = {"sport": "space", "space": "sport", "food": "food"}
    assert named(run_guided(TEXTS, settings)) == tuple(map(swapped.get, CLASSES))
    with pytest.raises(TextstrataError, match="has changed"):
        classify(guided, ["soup"], settings)


def test_a_changed_model_folder_makes_another_run(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "model")
    settings = GuideSettings(k=2, encoder=EncoderConfig(str(folder)))
    key = run_guided.key(TEXTS, settings)
    assert run_guided.key(TEXTS, settings) == key
    build_tiny_model(folder, seed=1)
    assert run_guided.key(TEXTS, settings) != key


def test_a_pasted_text_leaves_nothing_on_disk(tiny, cache):
    settings = GuideSettings(read_seeds(KEYWORDS), encoder=EncoderConfig(tiny))
    model, before = run_guided(TEXTS, settings).model, set(cache.rglob("*"))
    assert explain_pasted(model, settings, "Onion soup.").p.argmax() == 1
    assert set(cache.rglob("*")) == before
    assert explain(model, settings, "A comet.").p.argmax() == 2
    assert {path.suffix for path in set(cache.rglob("*")) - before} == {".npz"}


@pytest.mark.parametrize(
    "texts",
    [["soup"], ["soup"] * 3, ["soup", "goal"], ["?!", "moon 😀"], ["soup B\u00a0. It was."]],
)
def test_the_smallest_corpora(glove, texts):
    guided = run_guided(Texts(texts), seeded(glove))
    assert len(named(guided)) == len(texts)
    assert np.isfinite(guided.partition.confidence).all()
    assert named(guided)[-1] == {"soup": "food", "goal": "sport", "moon": "space"}[texts[-1][:4]]


@pytest.mark.parametrize("ffn_ratio", [1, 4])
def test_a_stored_run_is_checked(glove, ffn_ratio):
    settings = seeded(glove, recipe=Recipe(d_model=7, ffn_ratio=ffn_ratio))
    guided = run_guided(TEXTS, settings)
    data, arrays = codec.encode(guided)
    check_guided(stored := codec.decode(data, Guided, arrays.__getitem__), settings)
    assert stored.model.digest == guided.model.digest
    stored.model.weights["W_w.bias"] = np.zeros(3, dtype=np.float32)
    with pytest.raises(ValueError, match="do not fit"):
        check_guided(stored, settings)
