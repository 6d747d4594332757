"""A long text is read across its length, at a bounded cost."""

import io

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score as nmi

import engine
from engine.embedding import layers
from engine.embedding.estimate import estimate_seconds
from engine.embedding.layers import EncoderConfig, embed
from engine.storage.files import file_bytes, open_file, read_file
from engine.text.segment import word_spans, word_windows
from tests.support import FILLERS, ROOT, TOPICS

KEYWORDS = {"food": ["soup", "bread"], "space": ["moon", "rocket"], "sport": ["goal", "match"]}


def transcripts(n_words):
    """Return texts that open with one of two greetings of 70 tokens, and their later topics."""
    rng = np.random.default_rng(0)
    greetings = [" ".join(rng.choice(list(letters), 70)) for letters in ("bcdefg", "tuvwxy")]
    texts, topics = [], [*TOPICS] * 8
    for i, topic in enumerate(topics):
        words = rng.choice([*TOPICS[topic].split(), *FILLERS.split()], (n_words // 10, 10))
        answers = " ".join(" ".join(sentence).capitalize() + "." for sentence in words)
        texts.append(f"{greetings[i % 2]} {answers}")
    return texts, topics


@pytest.mark.parametrize("n_words", [120, 600])
def test_transcripts_are_grouped_by_what_follows_the_greeting(tiny, n_words):
    texts, topics = transcripts(n_words)
    assert nmi(topics, engine.cluster(texts, k=3, model=tiny).labels) == pytest.approx(1)


def test_guide_reads_and_explains_across_a_transcript(tiny):
    texts, topics = transcripts(600)
    result = engine.guide(texts, KEYWORDS, model=tiny)
    assert [list(KEYWORDS)[label] for label in result.labels] == topics
    assert "4 evenly spread parts" in str(result.warnings)
    sentences = next(iter(engine.explanations(result)))["sentences"]
    for sentence in sentences:
        words = [word["text"] for word in sentence["words"]]
        assert sentence["text"].replace(".", "").split() == words
    assert 3 * 48 < sum(len(sentence["words"]) for sentence in sentences) <= 4 * 48


def test_the_papers_method_reads_the_opening_and_says_so(tiny):
    result = engine.cluster(transcripts(600)[0], k=2, method="paper", model=tiny)
    assert "24 of 24 documents were cut at the limit of 64 tokens" in str(result.warnings)


def test_each_window_lies_in_the_middle_of_its_quarter(tiny):
    words = [*TOPICS["food"].split(), *TOPICS["space"].split()][:12]
    parts = [f"{word} " * 62 for word in words]  # a window each, with [CLS] and [SEP]
    x = embed(["".join(parts), *parts], EncoderConfig(tiny))
    np.testing.assert_allclose(x.layer(3)[0], x.layer(3)[1:][1::3].mean(axis=0), atol=1e-5)
    assert x.cut.tolist() == [True] + [False] * 12
    for config, read in (({"max_tokens": 64}, slice(1)), ({"whole": True}, slice(None))):
        other = embed(["".join(parts)], EncoderConfig(tiny, **config)).layer(3)[0]
        np.testing.assert_allclose(other, x.layer(3)[1:][read].mean(axis=0), atol=1e-5)


def test_a_huge_text_is_read_to_its_end_from_a_bounded_part(tiny):
    halves = "soup " * 200_000, "moon " * 200_000
    both, *alone = embed(["".join(halves), *halves], EncoderConfig(tiny)).layer(3)
    np.testing.assert_allclose(both, np.mean(alone, axis=0), atol=1e-5)


@pytest.mark.parametrize("first", range(3))
def test_short_texts_are_embedded_once_however_long_ones_are_read(tiny, monkeypatch, first):
    configs = [EncoderConfig(tiny), EncoderConfig(tiny, 64), EncoderConfig(tiny, whole=True)]
    short, long = "soup " * 62, "soup " * 63
    embed([short, long], configs.pop(first))
    seen, pool = [], layers.pool_texts
    monkeypatch.setattr(layers, "pool_texts", lambda *a: seen.extend(a[1]) or pool(*a))
    for config in configs:
        assert estimate_seconds([short], config) == 0
        assert estimate_seconds([long], config) > 0
        embed([short, long], config)
        embed([short, long], config)
    assert seen == [long, long]


@pytest.mark.parametrize("text", ["one two, three. " * 500, "天气很好" * 900, "word" + " ." * 9000])
def test_runs_of_words_are_ordered_bounded_and_whole(text):
    runs, is_cut = word_windows(text, 100, 4)
    spans = np.concatenate(runs)
    assert is_cut
    assert 0 < len(spans) <= 100
    assert (np.diff(spans.ravel()) >= 0).all()
    if " " in text:
        assert set(map(tuple, spans)) <= set(map(tuple, word_spans(text, 10_000)[0]))


def test_a_project_stored_before_windows_still_reads_openings():
    for version in ("1-paper", "2-clusters"):
        project = open_file(ROOT / "tests" / "released" / f"version-{version}.strata")
        again = read_file("p.strata", io.BytesIO(file_bytes(project)))
        assert project.finished().run.encoder.max_windows == 1
        assert again.finished().run.encoder == project.finished().run.encoder
