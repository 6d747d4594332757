"""Texts that fit no seed, with the default model."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import engine
from tests.support import read_csv, write_csv

CASE = json.loads(Path(__file__).with_name("reviews.json").read_text())
SEEDS, REVIEWS = CASE["seeds"], CASE["reviews"]


def reviews(without=None):
    """The texts, and their classes."""
    rows = [(text, name) for name, own in REVIEWS.items() for text in own if name != without]
    return [text for text, _ in rows], np.array([name for _, name in rows])


def test_mere_praise_fits_no_seed_and_is_least_sure():
    texts, classes = reviews()
    result, seeded = engine.guide(texts, SEEDS), classes != "none"
    assert np.mean(np.array(result.names)[result.labels][seeded] == classes[seeded]) > 0.9
    assert roc_auc_score(seeded, result.confidence) > 0.9
    assert result.fits_seed[seeded].mean() > 0.9
    assert result.fits_seed[~seeded].mean() < 0.4
    for praise in map(texts.index, ("Great", "So far I like it")):
        assert not result.fits_seed[praise]
        assert result.confidence[praise] < 0.5
    assert f"{(~result.fits_seed).sum()} documents fit no seed" in str(result.warnings)


def test_a_cluster_of_texts_that_have_nothing_to_do_with_its_seed_is_warned_of():
    result = engine.guide(reviews(without="Weather")[0], SEEDS)
    (warned,) = (said for said in result.warnings if "nothing to do with its seed" in said)
    assert "'Weather'" in warned


def test_a_seed_that_attracted_nothing_receives_later_rows_also_in_a_saved_project(tmp_path):
    seeds = SEEDS | {"Cooking": ["recipe", "cooking", "oven"]}
    result = engine.guide(texts := reviews(without="none")[0], seeds)
    assert 4 not in result.labels
    assert "'Cooking' attracted no text" in str(result.warnings)
    result.save(tmp_path / "p.strata")
    later = ["It reads me the recipe while I am cooking", "Fine bass", *texts]
    placed = engine.assign(engine.open_project(tmp_path / "p.strata"), later)
    assert placed.labels.tolist() == [4, 0, *result.labels]
    assert placed.names[4] == "Cooking"


def test_the_command_marks_them_only_if_asked(cli, tmp_path):
    texts, _ = reviews()
    file = write_csv(tmp_path / "r.csv", ["text", "n"], ((t, 1) for t in ["", *texts]))
    (keywords := tmp_path / "k.json").write_text(json.dumps(SEEDS))
    options = file, "--keywords", keywords, "--out", tmp_path / "o.csv"
    assert "--fit" in cli("guide", *options).err
    assert list(read_csv(tmp_path / "o.csv")[0])[2:] == ["cluster", "cluster_name", "confidence"]
    assert cli("guide", *options, "--fit").code == 0
    marks = {row["text"]: row["fits_seed"] for row in read_csv(tmp_path / "o.csv")}
    assert [marks[text] for text in ("", "Great", "Great price")] == ["", "False", "True"]


@pytest.mark.parametrize("start", [{"keywords": SEEDS}, {"k": 4}], ids=["keywords", "k"])
def test_the_order_of_the_rows_changes_nothing(start):
    texts = [*reviews()[0], "Great", "Great price"]
    order = np.random.default_rng(0).permutation(len(texts))
    first, again = engine.guide(texts, **start), engine.guide([texts[i] for i in order], **start)
    assert again.names == first.names
    np.testing.assert_array_equal(again.labels, first.labels[order])
    np.testing.assert_array_equal(again.confidence, first.confidence[order])
