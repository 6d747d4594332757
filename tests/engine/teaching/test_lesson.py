"""The lesson shows what the engine does, and its sums can be checked by hand."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.special import softmax
from transformers import AutoTokenizer

from engine.core.progress import silent
from engine.ensemble.settings import Settings
from engine.pipeline.attentive import run_guided
from engine.pipeline.ensemble import run_ensemble
from engine.runtime import memo
from engine.teaching.lesson import ensemble
from engine.teaching.lesson import lesson as run
from engine.teaching.lesson.choices import SHARPNESSES, TEXTS, Choices
from engine.teaching.lesson.lesson import (
    exponentials,
    guide_settings,
    lesson_encoder,
    prepare_lesson,
    run_lesson,
)

# Two members keep texts 0 and 1 together, one joins 1 and 2, and one joins 2 and 3.
VOTES = np.array([[0, 0, 0, 1], [0, 0, 1, 1]])


@pytest.fixture
def lesson(tiny):
    return run_lesson(lesson_encoder(tiny))


def together(labels):
    return (labels[:, None] == labels).tolist()


def test_the_tokens_are_the_tokenizers(lesson, tiny):
    tokenizer = AutoTokenizer.from_pretrained(tiny)
    for text, tokens in zip(TEXTS, lesson.tokens, strict=True):
        ids = tokenizer(text, truncation=True, max_length=64).input_ids
        assert list(tokens) == list(zip(tokenizer.convert_ids_to_tokens(ids), ids, strict=True))
    assert lesson.vocabulary == len(tokenizer)


def test_the_steps_end_where_the_papers_method_does(lesson):
    for choices in (Choices(), Choices(dimensions=7, k=5, seed=3), Choices(k=2, tau=2.5)):
        settings = Settings("paper", choices.k, None, choices.dimensions, choices.tau, choices.seed)
        real = run_ensemble(TEXTS, replace(settings, encoder=lesson.encoder))
        p = ensemble.partitions(lesson.encoder, choices)
        cut = ensemble.threshold(p, choices.tau)
        p_star, confidence = ensemble.consensus(p, cut.tau, choices.seed)
        assert np.array_equal(p, real.partitions)
        assert cut.tau == real.tau
        assert together(p_star) == together(real.partition.labels)
        assert confidence == pytest.approx(real.partition.confidence)


def test_whitening_evens_the_directions_and_with_all_of_them_the_distances():
    x = np.random.default_rng(0).normal(size=(12, 32)).astype(np.float32) + 1
    before, after = ensemble.whitened(x, 4)
    singular = np.linalg.svd(x, compute_uv=False)
    assert before.shares == pytest.approx(singular**2 / (singular**2).sum(), abs=1e-5)
    assert before.distances[2, 7] == pytest.approx(np.linalg.norm(x[2] - x[7]), abs=1e-4)
    assert after.shares == pytest.approx([0.25] * 4, abs=1e-5)
    apart = ensemble.whitened(x, 12)[1].distances[np.triu_indices(12, 1)]
    assert apart == pytest.approx(2**0.5, abs=1e-4)


def test_h_adds_up_layer_by_layer():
    for added in (1, 2):
        before, votes, after = ensemble.adding_up(VOTES, added)
        assert np.array_equal(before + votes, after)
        for i, j in combinations(range(4), 2):
            assert after[i, j] == sum(member[i] == member[j] for member in VOTES[:added])


def test_tau_by_hand():
    cut = ensemble.threshold(VOTES, None)
    assert cut.pair_probabilities.tolist() == [(9 + 1) / 16, (4 + 4) / 16]
    assert (cut.tau, cut.links, cut.removed) == (18 / 16, 4, 3)
    assert cut.observed * 6 == pytest.approx([2, 3, 1])
    assert np.argwhere(np.triu(cut.h, 1)).tolist() == [[0, 1]]
    assert ensemble.threshold(VOTES, 1).removed == 0
    assert ensemble.threshold(VOTES, 99).tau == 2


def test_the_attention_is_the_models_and_follows_from_the_cosines_shown(lesson):
    attention, settings = lesson.attention, guide_settings(lesson.encoder)
    p = attention.probabilities(True, settings.recipe.attention_sharpness)
    assert p.argmax(axis=1).tolist() == run_guided(TEXTS, settings).partition.labels.tolist()
    assert not np.allclose(p, attention.probabilities(False, settings.recipe.attention_sharpness))
    assert attention.sentences[0] == ("Simmer the onion soup with garlic.", "Serve it hot.")
    assert attention.words[0] == ("Simmer", "the", "onion", "soup", "with", "garlic")
    for trained in (False, True):
        for sharpness in SHARPNESSES:
            for seen, words in zip(attention.of(trained, sharpness), attention.words, strict=True):
                assert len(seen.alpha_it) == len(words)
                penalties = (sharpness * seen.cos_it - seen.score_it).round(3)
                assert set(penalties.ravel().tolist()) <= {0, settings.recipe.stop_word_penalty}
                raised = exponentials(seen.score_it)
                assert seen.alpha_it == pytest.approx(raised / raised.sum(axis=0), abs=1e-5)
                assert seen.alpha_i == pytest.approx(softmax(sharpness * seen.cos_i, 0), abs=1e-5)
                chances = softmax(settings.recipe.cluster_sharpness * seen.s_kj)
                assert seen.p_kj == pytest.approx(chances, abs=1e-5)


def test_once_prepared_no_change_needs_the_model(tiny, monkeypatch):
    encoder = lesson_encoder(tiny)
    monkeypatch.setattr(run, "lesson_encoder", lambda: encoder)
    prepare_lesson(silent)
    fresh = run_lesson(encoder)
    memo.forget()
    monkeypatch.setattr("engine.embedding.layers.pool_texts", lambda *_: pytest.fail("it embedded"))
    kept = run_lesson.peek(encoder)
    assert (kept.tokens, kept.attention.words) == (fresh.tokens, fresh.attention.words)
    assert np.array_equal(kept.layers, fresh.layers)
    assert ensemble.partitions(encoder, Choices(k=4, dimensions=9)).max() == 3
