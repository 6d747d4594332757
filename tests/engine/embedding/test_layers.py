import errno
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine import TextstrataError
from engine.core.units import Texts
from engine.embedding import layers
from engine.embedding.layers import EncoderConfig, embed
from engine.runtime import cache as cache_folder
from engine.runtime import shards
from tests.support import ROOT, build_tiny_model, topic_rows

TEXTS = ["bread and cheese", "the rocket", "goal " * 50, "a", "the rocket"]


def stacked(x):
    return np.stack([x.layer(number) for number in x.numbers])


@pytest.fixture
def embedded(monkeypatch):
    """The texts that reach the model."""
    seen, compute = [], layers._compute

    def spy(*arguments):
        seen.extend(arguments[-1])
        return compute(*arguments)

    monkeypatch.setattr(layers, "_compute", spy)
    return seen


def test_each_layer_is_the_mean_of_its_tokens_read_alone(tiny):
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(tiny).eval(), AutoTokenizer.from_pretrained(tiny)
    texts = [*TEXTS, "goal " * 100]
    x = embed(texts, EncoderConfig(tiny).plain())
    for i, text in enumerate(texts):
        tokens = tokenizer(text, return_tensors="pt", truncation=True, max_length=64)
        states = model(**tokens, output_hidden_states=True).hidden_states[1:]
        expected = [state[0].mean(0).detach().numpy() for state in states]
        np.testing.assert_allclose(stacked(x)[:, i], expected, atol=1e-5)
    assert x.cut.tolist() == [False] * 5 + [True]


def test_equal_texts_and_known_texts_are_not_embedded_again(tiny, embedded):
    embed(TEXTS, EncoderConfig(tiny))
    embed([*TEXTS, "comet"], EncoderConfig(tiny))
    assert embedded == [*TEXTS[:4], "comet"]


def test_other_settings_or_other_weights_do_not_share_vectors(tmp_path):
    folder = build_tiny_model(tmp_path / "model")
    first = stacked(embed(TEXTS, EncoderConfig(folder)))
    assert not np.allclose(first, stacked(embed(TEXTS, EncoderConfig(folder, max_tokens=4))))
    build_tiny_model(folder, seed=1)
    assert not np.allclose(first, stacked(embed(TEXTS, EncoderConfig(folder))))


def test_an_interrupted_run_resumes(tiny, embedded):
    texts = [text for text, _ in topic_rows(100)]

    def interrupt(stage, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embed(texts, EncoderConfig(tiny), interrupt)
    embedded.clear()
    assert len(embed(texts, EncoderConfig(tiny))) == 300
    assert 0 < len(embedded) < 150


@pytest.mark.parametrize("suffix", ["npy", "json"])
@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[:-9] + b"7" + b[-8:]])
def test_a_damaged_entry_is_computed_again(tiny, cache, suffix, damage):
    before = stacked(embed(TEXTS, EncoderConfig(tiny)))
    (file,) = (cache / cache_folder.VECTORS).rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    np.testing.assert_array_equal(stacked(embed(TEXTS, EncoderConfig(tiny))), before)


@pytest.mark.parametrize("suffix", [".npy", ".json"])
def test_a_passing_fault_of_the_disk_deletes_nothing(tiny, cache, monkeypatch, embedded, suffix):
    before = stacked(embed(TEXTS, EncoderConfig(tiny)))
    files, opener = set((cache / cache_folder.VECTORS).rglob("*.*")), Path.open
    shards._checksum.cache_clear()

    def busy(path, *rest, **options):
        if path in files and path.suffix == suffix:
            raise OSError(errno.EMFILE, "Too many open files")
        return opener(path, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", busy)
        np.testing.assert_array_equal(
            stacked(embed(TEXTS, EncoderConfig(tiny), keep=False)), before
        )
    embedded.clear()
    np.testing.assert_array_equal(stacked(embed(TEXTS, EncoderConfig(tiny))), before)
    assert embedded == []
    assert all(path.exists() for path in files)


def test_a_query_uses_the_cache_and_adds_nothing_to_it(tiny, cache, embedded):
    embed(TEXTS, EncoderConfig(tiny))
    files, query = set(cache.rglob("*")), Texts(["comet", TEXTS[0], "soup"])
    embedded.clear()
    unsaved = stacked(embed(query, EncoderConfig(tiny), keep=False))
    assert embedded == ["comet", "soup"]
    assert set(cache.rglob("*")) == files
    np.testing.assert_array_equal(unsaved, stacked(embed(query, EncoderConfig(tiny))))
    assert set(cache.rglob("*")) > files


def test_the_cap_removes_the_oldest_and_clearing_spares_other_files(tiny, cache, monkeypatch):
    old = embed(["bread"], EncoderConfig(tiny))
    monkeypatch.setenv("TEXTSTRATA_CACHE_GB", "0.0000001")
    new = embed(["comet"], EncoderConfig(tiny))
    assert not old.shards[0].exists()
    assert new.shards[0].exists()
    (cache / "thesis.txt").write_text("mine")
    assert cache_folder.clear() > 0
    assert [path.name for path in cache.iterdir()] == ["thesis.txt"]


def test_two_processes_fill_one_cache_for_a_third(tiny, embedded):
    script = (
        "import sys; from engine.embedding.layers import *;"
        "embed([f'goal {i}' for i in range(int(sys.argv[2]), 300)], EncoderConfig(sys.argv[1]))"
    )
    both = [subprocess.Popen([sys.executable, "-c", script, tiny, n], cwd=ROOT) for n in "09"]
    assert [process.wait(300) for process in both] == [0, 0]
    assert len(embed([f"goal {i}" for i in range(300)], EncoderConfig(tiny))) == 300
    assert embedded == []


def test_pickled_weights_are_refused(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    with pytest.raises(TextstrataError, match="safetensors"):
        embed(TEXTS, EncoderConfig(str(tmp_path)))


def test_a_first_download_without_a_network_says_so(topics_csv, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}
    command = [sys.executable, "-m", "engine", "cluster", topics_csv]
    run = subprocess.run(
        command, cwd=ROOT, env=offline, capture_output=True, text=True, timeout=300
    )
    assert run.returncode == 2
    assert "network" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_corpus_asked_for_again_is_not_looked_up_unless_its_shards_changed(tiny):
    texts = Texts(TEXTS)
    first = embed(texts, EncoderConfig(tiny))
    before = stacked(first)
    assert embed(texts, EncoderConfig(tiny)) is first
    first.shards[0].write_bytes(first.shards[0].read_bytes()[:-9])
    np.testing.assert_array_equal(stacked(embed(texts, EncoderConfig(tiny))), before)
    cache_folder.clear()
    np.testing.assert_array_equal(stacked(embed(texts, EncoderConfig(tiny))), before)


def test_any_rows_of_a_layer_come_from_many_shards_in_the_order_asked(tiny, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_VECTORS", 100)
    texts = [text for text, _ in topic_rows(100)]
    x, rows = embed(texts, EncoderConfig(tiny)), np.array([299, 0, 150, 0, 7])
    assert len(x.shards) > 3
    cache_rows = x.layer(2, rows)
    assert x.layer(2, rows[:0]).shape == (0, x.width)
    cache_folder.clear()
    alone = [embed([texts[i]], EncoderConfig(tiny)).layer(2)[0] for i in rows]
    np.testing.assert_allclose(cache_rows, alone, atol=1e-5)
