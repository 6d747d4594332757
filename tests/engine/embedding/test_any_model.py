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


def said(model):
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
    assert declared_pooling(locate(folder)).prompt == "" and not said(folder)
    card = 'Use "query: " prefix if you want to use embeddings as features, such as clustering.'
    Path(folder, "README.md").write_text(card)
    assert "“query: ”" in said(folder)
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
    assert ("is a causal model" in said(build_model(family, **settings))) == is_causal


def test_a_t5_encoder_needs_no_decoder(build_model, tmp_path):
    from transformers import T5EncoderModel

    whole = build_model("t5")
    T5EncoderModel.from_pretrained(whole).save_pretrained(shutil.copytree(whole, tmp_path / "m"))
    alone = embed(TEXTS, EncoderConfig(str(tmp_path / "m")))
    np.testing.assert_array_equal(alone.layer(2), embed(TEXTS, EncoderConfig(whole)).layer(2))
