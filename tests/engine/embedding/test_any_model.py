"""Models that are not on offer: what they declare, and what is wrong with them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import engine
from engine import TextstrataError
from engine.embedding.checkpoint import locate
from engine.embedding.declared import declared_pooling
from engine.embedding.layers import EncoderConfig, embed
from engine.embedding.notices import model_notices
from engine.storage.migration import upgrades
from tests.support import topic_rows

TEXTS = ["bread and cheese", "the rocket", "a goal of the striker"]
PROMPTS = "config_sentence_transformers.json"


def declaring(model, folder, pooling=None, **prompts):
    """A copy of a model, with the files that sentence-transformers writes."""
    shutil.copytree(model, folder)
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text(json.dumps(pooling or {}))
    (folder / PROMPTS).write_text(json.dumps(prompts))
    return str(folder)


def states(folder, text):
    """(layers, tokens, width), by transformers."""
    from transformers import AutoModel, AutoTokenizer

    tokens = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    output = AutoModel.from_pretrained(folder).eval()(**tokens, output_hidden_states=True)
    return np.stack([state[0].detach().numpy() for state in output.hidden_states[1:]])


def notices_of(model):
    return " ".join(map(str, model_notices(EncoderConfig(model))))


def without(model, folder, part):
    from safetensors.numpy import load_file, save_file

    file = Path(shutil.copytree(model, folder), "model.safetensors")
    save_file({name: w for name, w in load_file(file).items() if part not in name}, file)
    return str(folder)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("part", ["layer.1.output.dense.weight", "token_type_embeddings"])
def test_a_model_that_lacks_a_weight_is_refused(wide, tmp_path, part, exact):
    with pytest.raises(TextstrataError, match=f"missing weights.*1 tensor, such as .*{part}"):
        embed(TEXTS, EncoderConfig(without(wide, tmp_path / "model", part), exact=exact))


def test_a_missing_pooler_changes_nothing(tiny, tmp_path):
    x = embed(TEXTS, EncoderConfig(without(tiny, tmp_path / "model", "pooler")))
    np.testing.assert_array_equal(x.layer(3), embed(TEXTS, EncoderConfig(tiny)).layer(3))


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_cls_token": True}, lambda h: h[0]),
        ({"pooling_mode": "lasttoken"}, lambda h: h[-1]),
        ({"pooling_mode_max_tokens": True}, lambda h: h.max(axis=0)),
        (
            {"pooling_mode": ["weightedmean"]},
            lambda h: sum((t + 1) * row for t, row in enumerate(h)) / sum(range(len(h) + 1)),
        ),
        ({"pooling_mode_mean_tokens": True}, lambda h: h.mean(axis=0)),
        ({"include_prompt": False}, lambda h: h[3:].mean(axis=0)),  # after [CLS], "the" and "star"
    ],
)
def test_the_last_layer_is_pooled_as_declared_after_the_prompt(tiny, tmp_path, pooling, pool):
    prompts = {"query": "moon ", "Clustering": "the star "}
    x = embed(TEXTS, EncoderConfig(declaring(tiny, tmp_path / "m", pooling, prompts=prompts)))
    for i, text in enumerate(TEXTS):
        expected = states(tiny, f"the star {text}")
        np.testing.assert_allclose(x.layer(3)[i], pool(expected[2]), atol=1e-5)
        np.testing.assert_allclose(x.layer(2)[i], expected[1].mean(axis=0), atol=1e-5)


def test_int8_pools_as_declared(wide, tmp_path):
    x = embed(TEXTS, EncoderConfig(declaring(wide, tmp_path / "m", {"pooling_mode": "cls"})))
    assert x.backend.startswith("int8")
    np.testing.assert_allclose(x.layer(2), [states(wide, t)[1, 0] for t in TEXTS], atol=0.1)


def test_the_prompt_is_the_default_one_or_else_the_cards_and_never_just_any(tiny, tmp_path):
    folder = declaring(tiny, tmp_path / "m", prompts={"query": "q: ", "document": "d: "})
    assert declared_pooling(locate(folder)).prompt == ""
    assert not notices_of(folder)
    card = 'Use "query: " prefix if you want to use embeddings as features, such as clustering.'
    Path(folder, "README.md").write_text(card)
    assert "“query: ”" in notices_of(folder)
    Path(folder, PROMPTS).write_text('{"prompts": {"a": "d: "}, "default_prompt_name": "a"}')
    assert declared_pooling(locate(folder)).prompt == "d: "


def test_the_papers_method_keeps_the_plain_mean_and_only_the_default_says_otherwise(tiny, tmp_path):
    texts = [text for text, _ in topic_rows()]
    folder = declaring(tiny, tmp_path / "m", {"pooling_mode": "cls"}, prompts={"clustering": "a "})
    plain, declared = (engine.cluster(texts, k=3, method="paper", model=m) for m in (tiny, folder))
    np.testing.assert_array_equal(declared.labels, plain.labels)
    np.testing.assert_array_equal(declared.confidence, plain.confidence)
    assert "declares" not in str(declared.warnings)
    assert "declares" not in str(engine.guide(texts, k=3, model=folder).warnings)
    assert "by its first token" in str(engine.cluster(texts, k=3, model=folder).warnings)


@pytest.mark.parametrize(
    ("family", "settings", "is_causal"),
    [
        ("gpt2", {}, True),
        ("bert", {"is_decoder": True}, True),
        ("bert", {}, False),
        ("t5", {}, False),
    ],
)
def test_a_causal_model_is_warned_of(build_model, family, settings, is_causal):
    assert ("is a causal model" in notices_of(build_model(family, **settings))) == is_causal


def test_a_t5_encoder_needs_no_decoder(build_model, tmp_path):
    from transformers import T5EncoderModel

    whole = build_model("t5")
    T5EncoderModel.from_pretrained(whole).save_pretrained(shutil.copytree(whole, tmp_path / "m"))
    alone = embed(TEXTS, EncoderConfig(str(tmp_path / "m")))
    np.testing.assert_array_equal(alone.layer(2), embed(TEXTS, EncoderConfig(whole)).layer(2))


def with_modules(model, folder, *kinds, pooling=None):
    """Copy a model, with a modules.json that lists its Transformer, Pooling and these."""
    declaring(model, folder, pooling)
    paths = ["", "1_Pooling", *(f"{i}_{kind}" for i, kind in enumerate(kinds, 2))]
    listed = [
        {"path": path, "type": f"sentence_transformers.models.{kind}"}
        for path, kind in zip(paths, ["Transformer", "Pooling", *kinds], strict=True)
    ]
    (folder / "modules.json").write_text(json.dumps(listed))
    return folder


def write_dense(folder, outputs, inputs=32, seed=0, **config):
    from safetensors.numpy import save_file

    rng = np.random.default_rng(seed)
    weight, bias = (rng.normal(0, 0.2, s).astype(np.float32) for s in ((outputs, inputs), outputs))
    folder.mkdir(exist_ok=True)
    save_file({"linear.weight": weight, "linear.bias": bias}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    return weight, bias


@pytest.mark.parametrize("outputs", [8, 32, 48])
def test_a_dense_module_follows_the_pooling_as_in_labse(tiny, tmp_path, outputs):
    folder = with_modules(
        tiny, tmp_path / "m", "Dense", "Normalize", pooling={"pooling_mode": "cls"}
    )
    for seed in (0, 1):  # new weights must not meet the old ones' vectors in the cache
        tanh = "torch.nn.modules.activation.Tanh"
        weight, bias = write_dense(folder / "2_Dense", outputs, seed=seed, activation_function=tanh)
        x = embed(TEXTS, EncoderConfig(str(folder)))
        expected = states(tiny, TEXTS[0])
        last = np.tanh(weight @ expected[2, 0] + bias)
        np.testing.assert_allclose(x.layer(3)[0], np.pad(last, (0, x.width - outputs)), atol=1e-5)
        np.testing.assert_allclose(x.layer(2)[0, :32], expected[1].mean(axis=0), atol=1e-5)
    assert "(Dense)" in notices_of(str(folder))


def test_modules_run_in_their_order(tiny, tmp_path):
    folder = with_modules(tiny, tmp_path / "m", "Normalize", "Dense", "Dense")
    identity = {"activation_function": "torch.nn.modules.linear.Identity"}
    w1, b1 = write_dense(folder / "3_Dense", 32, use_residual=True, **identity)
    w2, b2 = write_dense(folder / "4_Dense", 32, seed=1)
    mean = states(tiny, TEXTS[0])[2].mean(axis=0)
    mean /= np.linalg.norm(mean)
    x = embed(TEXTS, EncoderConfig(str(folder))).layer(3)[0]
    np.testing.assert_allclose(x, np.tanh(w2 @ (w1 @ mean + b1 + mean) + b2), atol=1e-5)


def test_a_project_stored_before_dense_modules_were_run_reads_without_them(tiny, tmp_path):
    folder = with_modules(tiny, tmp_path / "m", "Dense")
    write_dense(folder / "2_Dense", 8)
    stored = EncoderConfig(str(folder), head=upgrades()[EncoderConfig]({"declared": True})["head"])
    plain = embed(TEXTS, EncoderConfig(tiny)).layer(3)
    np.testing.assert_array_equal(embed(TEXTS, stored).layer(3), plain)


def test_a_dense_module_that_cannot_run_is_named(tiny, tmp_path):
    folder = with_modules(tiny, tmp_path / "m", "Dense")
    write_dense(folder / "2_Dense", 8, inputs=64)
    with pytest.raises(TextstrataError, match="2_Dense, cannot be run"):
        embed(TEXTS, EncoderConfig(str(folder)))
    (folder / "2_Dense/model.safetensors").rename(folder / "2_Dense/pytorch_model.bin")
    with pytest.raises(TextstrataError, match="2_Dense, has no weights in safetensors form"):
        embed(TEXTS, EncoderConfig(str(folder)))


def test_a_module_that_is_not_run_is_named(tiny, tmp_path):
    assert "not run (CNN)" in notices_of(str(with_modules(tiny, tmp_path / "m", "CNN")))


def test_a_causal_model_that_was_trained_to_embed_gets_no_warning(build_model, tmp_path):
    qwen = build_model("qwen3", num_key_value_heads=2, head_dim=32)
    last = {"pooling_mode_lasttoken": True}
    folder = str(with_modules(qwen, tmp_path / "m", "Normalize", pooling=last))
    assert "causal" in notices_of(qwen)
    assert "causal" not in notices_of(folder)
    assert "own way of pooling" in str([*model_notices(EncoderConfig(folder).plain())])


@pytest.mark.parametrize(
    "files",
    [
        {"config.json": {"model_type": "model2vec"}, "model.safetensors": {}, "tokenizer.json": {}},
        {"modules.json": [{"path": "0", "type": "sentence_transformers.models.StaticEmbedding"}]},
    ],
)
def test_a_static_model_is_refused_as_one(tmp_path, files):
    for name, contents in files.items():
        (tmp_path / name).write_text(json.dumps(contents))
    with pytest.raises(TextstrataError, match="is a static embedding model"):
        embed(TEXTS, EncoderConfig(str(tmp_path)))
