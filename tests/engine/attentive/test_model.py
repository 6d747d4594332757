"""The network against the paper's equations, written out one document and cluster at a time."""

import re
from dataclasses import replace

import numpy as np
import pytest
import torch

from engine.attentive.inputs import Document
from engine.attentive.model import HEADS, model_from, new_model, weights_of
from engine.attentive.settings import PRESETS, Recipe
from engine.attentive.train import most_confident, move_to_words, step, training_batches
from tests.support import ROOT

N, D = 3, 8
LITERAL = PRESETS["literal"]


def documents(rng, shapes=((3, 1, 5), (2,), (4, 4), (1,))):
    return [
        Document(
            emb=rng.normal(size=(sum(T), D)).astype(np.float32),
            is_stop=rng.random(sum(T)) < 0.3,
            T=np.array(T),
            spans=None,
            starts=None,
            cut=False,
            mean=None,
        )
        for T in shapes
    ]


def network(rng, recipe):
    return new_model(rng.normal(size=(N, D)).astype(np.float32), np.ones(N), recipe, rng)


def softmax(x):
    return np.exp(x) / np.exp(x).sum(axis=-1, keepdims=True)


def cosine(x, c):
    return x @ c / np.linalg.norm(x, axis=-1) / np.linalg.norm(c)


def by_the_paper(theta, recipe, document, j):
    def linear(name, x):
        return x @ theta[f"{name}.weight"].T + theta.get(f"{name}.bias", 0)

    def norm(x):
        return (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)

    def encoder(name, x):
        angles = [[pos / 10000 ** (2 * i / D) for i in range(D // 2)] for pos in range(len(x))]
        PE = np.stack([np.sin(angles), np.cos(angles)], axis=2).reshape(len(x), D)
        x = x + recipe.position_scale * PE
        Q, K, V = (np.split(linear(f"{name}.W_{m}", x), HEADS, axis=1) for m in "QKV")
        heads = [softmax(q @ k.T / np.sqrt(D / HEADS)) @ v for q, k, v in zip(Q, K, V, strict=True)]
        x = norm(x + linear(f"{name}.W_O", np.hstack(heads)))
        return norm(x + linear(f"{name}.conv_2", linear(f"{name}.conv_1", x).clip(0)))

    cc, sharpness = theta["cc"][j], recipe.attention_sharpness
    alpha_it, s = [], []
    for words in np.split(np.arange(len(document.emb)), np.cumsum(document.T)[:-1]):
        y = encoder("encoder_word", document.emb[words])
        penalty = recipe.stop_word_penalty * document.is_stop[words]
        alpha_it.append(softmax(sharpness * cosine(np.tanh(linear("W_w", y)), cc) - penalty))
        s.append(alpha_it[-1] @ y)
    y = encoder("encoder_sent", np.array(s))
    alpha_i = softmax(sharpness * cosine(np.tanh(linear("W_s", y)), cc))
    return np.concatenate(alpha_it), alpha_i, cosine(alpha_i @ y, cc)


@pytest.mark.parametrize("recipe", [LITERAL, replace(PRESETS["stable"], identity_start=False)])
def test_a_batch_gives_what_the_equations_give(recipe):
    rng = np.random.default_rng(0)
    theta, batch = weights_of(network(rng, recipe)), documents(rng)
    trace = model_from(theta, recipe)(batch)
    for j in range(N):
        alpha_it, alpha_i, s = zip(*(by_the_paper(theta, recipe, d, j) for d in batch), strict=True)
        np.testing.assert_allclose(trace.alpha_it[:, j], np.concatenate(alpha_it), atol=1e-5)
        np.testing.assert_allclose(trace.alpha_i[:, j], np.concatenate(alpha_i), atol=1e-5)
        np.testing.assert_allclose(trace.s_kj[:, j], s, atol=1e-5)
    expected = softmax(recipe.cluster_sharpness * trace.s_kj.numpy())
    np.testing.assert_allclose(trace.p_kj, expected, atol=1e-5)


def test_a_literal_step_is_plain_descent_on_the_l_surest_of_the_batch():
    rng = np.random.default_rng(1)
    recipe = replace(LITERAL, B=4, L=2, learning_rate=0.5)
    model, batch = network(rng, recipe), documents(rng)
    loss = -model(batch).p_kj.max(dim=1).values.sort().values[-2:].log().mean()
    gradients = torch.autograd.grad(loss, list(model.parameters()))
    expected = [(t - 0.5 * g).detach() for t, g in zip(model.parameters(), gradients, strict=True)]
    velocity = [torch.ones_like(theta) for theta in model.parameters()]  # which must not count
    assert step(model, batch, None, velocity) == pytest.approx(loss.item(), abs=1e-5)
    for theta, wanted, gradient in zip(model.parameters(), expected, gradients, strict=True):
        assert gradient.any()
        np.testing.assert_allclose(theta.detach(), wanted, atol=1e-5)


def test_steps_with_momentum_are_those_of_torchs_optimiser():
    recipe, t_hat = Recipe(max_gradient=0), torch.zeros(4, dtype=torch.int64)
    ours, theirs = (network(np.random.default_rng(1), recipe) for _ in "12")
    batch = documents(np.random.default_rng(1))
    velocity = [torch.zeros_like(theta) for theta in ours.parameters()]
    sgd = torch.optim.SGD(theirs.parameters(), recipe.learning_rate, recipe.momentum)
    for _ in range(3):
        step(ours, batch, t_hat, velocity)
        sgd.zero_grad()
        (-theirs(batch).p_kj[:, 0].log().mean()).backward()
        sgd.step()
    for name, theta in weights_of(ours).items():
        np.testing.assert_allclose(theta, weights_of(theirs)[name], atol=1e-5)


def test_literal_batches_are_random_and_sorted_ones_save_padding():
    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 101, size=1280)
    corpus = documents(rng, [(n,) for n in lengths])

    def longest(recipe):
        batches = training_batches(corpus, np.arange(1280), recipe, rng)
        assert sorted(np.concatenate(batches)) == list(range(1280))
        return np.mean([lengths[batch].max() for batch in batches])

    assert longest(LITERAL) == pytest.approx(100 * 32 / 33, abs=2)
    assert longest(PRESETS["stable"]) < 70


def test_the_manual_lists_every_setting_in_which_the_presets_differ():
    manual = (ROOT / "docs" / "attentive.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| ([\w.]+) \| ([\w.]+) \|", manual, re.MULTILINE)
    stable = PRESETS["stable"]
    assert LITERAL.changed(f"{name}={default}" for name, default, _ in rows) == stable
    assert stable.changed(f"{name}={literal}" for name, _, literal in rows) == LITERAL


def test_a_centroid_moves_halfway_to_the_most_attended_word_of_its_surest_document():
    rng = np.random.default_rng(2)
    model, batch = network(rng, replace(LITERAL, W=1, G=1)), documents(rng)
    theta, trace = weights_of(model), model(batch)
    surest = batch[int(trace.p_kj[:, 0].argmax())]
    alpha_it, alpha_i, _ = by_the_paper(theta, LITERAL, surest, 0)
    word = surest.emb[np.argmax(alpha_it * np.repeat(alpha_i, surest.T))]
    move_to_words(model, batch, trace, np.zeros(len(batch), dtype=int))
    cc = weights_of(model)["cc"]
    halfway = word / np.linalg.norm(word) + theta["cc"][0] / np.linalg.norm(theta["cc"][0])
    assert cosine(cc[0], halfway) == pytest.approx(1, abs=1e-5)
    assert (cc[1:] == theta["cc"][1:]).all()


def test_a_doubtful_cluster_is_learnt_from_beside_a_sure_one():
    p = np.array([[0.99, 0.01], [0.98, 0.02], [0.97, 0.03], [0.96, 0.04], [0.4, 0.6], [0.3, 0.7]])
    assert sorted(most_confident(p, 0.5)) == [0, 1, 5]
