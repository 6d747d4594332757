import bz2
import gzip
import io
import lzma
import zipfile
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import TextstrataError
from engine.attentive.inputs import WORD_SHARE, centre_of, fit_projection
from engine.attentive.seeds import make_seeds, parse_seeds, seeds_json
from engine.attentive.settings import Recipe
from engine.core.progress import silent
from engine.embedding import word_vectors as contextual
from engine.embedding.glove import Glove
from engine.embedding.layers import EncoderConfig
from engine.embedding.word_vectors import Contextual
from engine.text.segment import MAX_SENTENCE_WORDS, sentence_starts, word_spans

VECTORS = "soup 1 2 3\nCafé 4 5 6\n. . 7 8 9\n".encode()


def sentences(text):
    spans, _ = word_spans(text, 1000)
    first, _ = sentence_starts(text, spans, "en")
    return [[text[a:b] for a, b in part] for part in np.split(spans, first[1:])]


def test_sentences_and_words_in_spaced_and_unspaced_scripts():
    assert sentences("A title\nMr. Li didn't\nstay. Why?") == [
        ["A", "title"],
        ["Mr", "Li", "didn't", "stay"],
        ["Why"],
    ]
    assert sentences("我们喜欢足球。他们喜欢音乐。") == [
        ["我们", "喜欢", "足球"],
        ["他们", "喜欢", "音乐"],
    ]
    assert [len(s) for s in sentences("word " * 150)] == [
        MAX_SENTENCE_WORDS,
        150 - MAX_SENTENCE_WORDS,
    ]


@pytest.mark.parametrize(
    "space", [c for c in map(chr, range(128, 0x3001)) if c.isspace()], ids=ascii
)
def test_any_space_after_a_lone_capital_splits_as_a_plain_one_does(space):
    text = "I chose plan B . It was fine. Then it rained."
    found = sentences(text.replace("B ", f"B{space}"))
    assert [*map(len, found)] == [*map(len, sentences(text))]
    assert found[-1] == ["Then", "it", "rained"]


def test_a_panic_in_the_splitter_costs_only_the_sentences(monkeypatch):
    class PanicException(BaseException):
        pass

    monkeypatch.setattr("sentencex.get_sentence_boundaries", Mock(side_effect=PanicException))
    assert sentences("Title\nOne. Two.") == [["Title"], ["One", "Two"]]


@given(
    st.text(
        st.sampled_from([*"aB. \n?“”(中。😀é\u0301\ud800\xa0\u2028\x85\u3000", "\r"]), min_size=1
    )
    | st.text(min_size=1)
)
def test_every_word_lies_in_one_sentence(text):
    spans, _ = word_spans(text, 50)
    first, starts = sentence_starts(text, spans, "en")
    assert first[0] == starts[0] == 0
    assert (np.diff(first) > 0).all()
    assert (starts <= spans[first, 0]).all()
    assert (starts[1:] >= spans[first[1:] - 1, 1]).all()


def test_a_word_is_the_mean_of_its_pieces_and_is_kept(tiny, monkeypatch):
    import torch
    from transformers import AutoModel, AutoTokenizer

    text = "Soup, xyz 中"  # [CLS] soup , x ##y ##z [UNK] [SEP]
    with torch.no_grad():
        tokens = AutoTokenizer.from_pretrained(tiny)(text, return_tensors="pt")
        states = AutoModel.from_pretrained(tiny)(**tokens).last_hidden_state[0].numpy()
    source = Contextual(EncoderConfig(tiny))
    found = next(source.vectors([text, "a longer text in the same batch"], silent))
    np.testing.assert_allclose(found, [states[1], states[3:6].mean(0), 0 * states[0]], atol=1e-5)
    monkeypatch.setattr(contextual, "_embed", None)
    assert (next(source.vectors([text], silent)) == found).all()


@pytest.mark.parametrize(("whole", "words"), [(False, 14), (True, 100)])
def test_a_long_text_is_read_to_the_limit_or_whole(tiny, whole, words):
    found = next(Contextual(EncoderConfig(tiny, 16, whole)).vectors(["soup " * 100], silent))
    assert len(found) == words
    assert found.any(axis=1).all()


def test_centring_keeps_the_topic_that_most_documents_share():
    seeds = np.eye(3, dtype=np.float32)
    even = np.repeat(seeds, 20, axis=0)
    np.testing.assert_allclose(centre_of(even, seeds), even.mean(axis=0))
    skewed = np.repeat(seeds, [90, 10, 0], axis=0)
    assert (skewed - centre_of(skewed, None))[0, 0] < 0.2
    assert (skewed - centre_of(skewed, seeds))[0, 0] > 0.6


def test_the_projection_keeps_the_leading_axes_about_the_centre():
    rng = np.random.default_rng(0)
    words = (rng.normal(size=(50, 4, 12)) * np.geomspace(1, 9, 12) + 3).astype(np.float32)
    mean = words.mean(axis=(0, 1))
    x, w = words.mean(axis=1) - mean, words.reshape(-1, 12) - mean
    axes = np.linalg.eigh(x.T @ x / len(x) + WORD_SHARE * w.T @ w / len(w))[1][:, -5:]
    basis = fit_projection(words, Recipe(d_model=5)).basis
    np.testing.assert_allclose(basis @ basis.T, axes @ axes.T, atol=1e-4)
    lone = fit_projection(words[:1, :1], Recipe(d_model=5)).basis
    np.testing.assert_allclose(lone.T @ lone, np.eye(5), atol=1e-4)


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("vectors.txt", data)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zipped, lambda d: b"3 3\n" + d]
)
def test_glove_files_plain_or_compressed(tmp_path, pack):
    (path := tmp_path / "vectors").write_bytes(pack(VECTORS))
    found = next(Glove(str(path)).vectors(["SOUP at Café"], silent))
    assert found.tolist() == [[1, 2, 3], [0, 0, 0], [4, 5, 6]]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "no vectors"),
        (b"text,label\n", "Line 1 "),
        (VECTORS + b"short 1 2\n", "Line 4 "),
        (VECTORS + b"bad 1 nan 2\n", "Line 4 "),
        (gzip.compress(VECTORS)[:-12], "damaged"),
    ],
)
def test_a_bad_glove_file_is_explained(tmp_path, data, said):
    (path := tmp_path / "vectors").write_bytes(data)
    with pytest.raises(TextstrataError, match=said):
        next(Glove(str(path)).vectors(["soup"], silent))


def test_exported_seeds_come_back_in_order():
    seeds = make_seeds([('Zoo "x"', " lion,  big cat ,,lion"), ("Äpfel", ["苹果"])])
    assert [seed.keywords for seed in seeds] == [("lion", "big cat"), ("苹果",)]
    assert parse_seeds(seeds_json(seeds), "file") == seeds


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("{", "not valid JSON"),
        ('["a"]', "does not map"),
        ('{"a": ["x"]}', "one seed"),
        ('{"a": ["x"], "b": []}', "'b' has no keywords"),
        ('{"a": ["x"], "b": [1]}', "not a list of words"),
        ('{"a": ["x"], "a": ["y"]}', "Two seeds are named"),
        ('{"a": ["x"], "b": ["X"]}', "same keywords"),
    ],
)
def test_a_bad_keywords_file_is_explained(data, said):
    with pytest.raises(TextstrataError, match=said):
        parse_seeds(data.encode(), "file")
