import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine.core.digests import fingerprint
from engine.embedding import backends, machine
from engine.embedding.checkpoint import locate
from engine.embedding.encoder import read_tokenizer
from engine.embedding.int8 import avx2
from engine.embedding.int8.encoder import LightEncoder
from engine.embedding.int8.weights import FAMILIES
from engine.embedding.layers import EncoderConfig, embed, resolved
from engine.embedding.pooling import pool_texts
from engine.runtime import cache as cache_folder
from tests.support import ROOT, topic_rows

TEXTS = ["Bread and cheese", "the [UNK] rocket [PAD]", "goal, a star " * 80, "a", "", "é 你好"]
HAS_AVX2 = "avx2" in machine.instructions()
INT8 = [backends.ONNX, backends.AVX2] if HAS_AVX2 else [backends.ONNX]


def vectors(texts, encoder):
    x = embed(texts, encoder.plain())
    return np.stack([x.layer(number) for number in x.numbers])


def by_transformers(folder, texts):
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    model = (model.get_encoder() if model.config.is_encoder_decoder else model).eval()
    means = []
    for text in texts:
        ids = tokenizer(
            text, return_tensors="pt", truncation=True, max_length=locate(folder).token_limit
        ).input_ids
        output = model(input_ids=ids, attention_mask=ids * 0 + 1, output_hidden_states=True)
        means.append([state[0].mean(0).detach().numpy() for state in output.hidden_states[1:]])
    return np.stack(means, axis=1)


def by_encoder(encoder, texts, limit):
    read = sorted(text for batch in pool_texts(encoder, texts, limit, 1) for text in batch)
    return np.stack([text.means for text in read], axis=1)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_is_the_network_that_transformers_runs(build_model, family):
    folder = build_model(family)
    checkpoint, expected = locate(folder), by_transformers(folder, TEXTS)
    unrounded = by_encoder(LightEncoder(checkpoint, "float"), TEXTS, checkpoint.token_limit)
    np.testing.assert_allclose(unrounded, expected, atol=2e-5)
    for backend in INT8:
        encoder = EncoderConfig(folder, backend=backend)
        assert embed(TEXTS, encoder).backend == backend
        assert backends.agreement(vectors(TEXTS, encoder), expected) > 0.995


@pytest.mark.parametrize(
    ("family", "settings"), [("gpt2", {}), ("t5", {}), ("bert", {"hidden_act": "relu"})]
)
def test_other_networks_run_in_float32(build_model, family, settings):
    folder = build_model(family, **settings)
    assert resolved(EncoderConfig(folder)).backend == "float32"
    np.testing.assert_allclose(
        vectors(TEXTS, EncoderConfig(folder)), by_transformers(folder, TEXTS), rtol=1e-3, atol=1e-3
    )


def test_the_first_berts_names_for_weights_are_read(wide, tmp_path):
    from safetensors.numpy import load_file, save_file

    file = Path(shutil.copytree(wide, tmp_path / "old"), "model.safetensors")
    renamed = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): value
        for name, value in load_file(file).items()
    }
    save_file(renamed, file)
    old = vectors(TEXTS, EncoderConfig(str(file.parent)))
    np.testing.assert_array_equal(old, vectors(TEXTS, EncoderConfig(wide)))


def test_the_tokenizers_settings_overrule_its_file(wide, tmp_path):
    from transformers import AutoTokenizer

    file = Path(shutil.copytree(wide, tmp_path / "cased"), "tokenizer_config.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"do_lower_case": False}))
    ours = read_tokenizer(locate(str(file.parent))).encode("Bread bread").ids
    assert ours == AutoTokenizer.from_pretrained(file.parent)("Bread bread").input_ids
    assert ours[1] != ours[2]


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("backend", INT8)
def test_a_vector_depends_on_neither_batch_nor_threads(wide, backend, whole, monkeypatch):
    texts = [*TEXTS, *(text[: 10 + i] for i, (text, _) in enumerate(topic_rows()))]
    encoder = EncoderConfig(wide, max_tokens=40, whole=whole, backend=backend)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    together = vectors(texts, encoder)
    shutil.rmtree(cache_folder.root() / cache_folder.VECTORS)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    for i in (*range(len(TEXTS)), 20, 40, 60):
        np.testing.assert_array_equal(vectors([texts[i]], encoder)[:, 0], together[:, i])


def test_backends_share_neither_vectors_nor_results(wide, tiny):
    encoders = [
        EncoderConfig(wide, exact=True),
        *(EncoderConfig(wide, backend=backend) for backend in INT8),
    ]
    assert len({embed(TEXTS, encoder).shards[0].parent for encoder in encoders}) == len(encoders)
    assert embed(TEXTS, EncoderConfig(wide)).backend in INT8
    assert resolved(EncoderConfig(wide, exact=True, backend=backends.ONNX)).backend == "float32"
    assert resolved(EncoderConfig(tiny)).backend == "float32"


@pytest.mark.parametrize("backend", ["float16", "of a later version"])
def test_another_machines_backend_gives_way_to_one_that_runs_here(wide, backend):
    assert resolved(EncoderConfig(wide, backend=backend)) == resolved(EncoderConfig(wide))


def test_a_backend_that_drifts_gives_way_to_float32_and_is_not_tried_again(
    build_model, monkeypatch
):
    folder, read, calls = build_model("bert", num_hidden_layers=1), LightEncoder.read, []

    def noisy(self, *arguments):
        calls.append(batch := read(self, *arguments))
        noise = np.random.default_rng(len(calls)).normal(size=batch.means.shape)
        return batch._replace(means=batch.means + noise)

    monkeypatch.setattr(LightEncoder, "read", noisy)
    hoped = fingerprint(EncoderConfig(folder), revisions=True)
    exact = by_transformers(folder, TEXTS)
    np.testing.assert_allclose(vectors(TEXTS, EncoderConfig(folder)), exact, atol=2e-5)
    assert fingerprint(EncoderConfig(folder), revisions=True) != hoped
    assert all("drifts" in fault for fault in backends.faults(locate(folder)))
    calls.clear()
    assert embed(["comet"], EncoderConfig(folder)).backend == "float32"
    assert not calls


@pytest.mark.skipif(not HAS_AVX2, reason="needs AVX2")
def test_a_backend_that_fails_gives_way_to_the_next(build_model, monkeypatch):
    monkeypatch.setattr(avx2, "_compiled", lambda: 1 / 0)
    folder = build_model("bert", num_hidden_layers=3)
    assert embed(TEXTS, EncoderConfig(folder, backend=backends.AVX2)).backend == backends.ONNX
    assert "ZeroDivisionError" in backends.faults(locate(folder))[0]


def test_a_damaged_verdict_is_made_again(wide, cache):
    backend = resolved(EncoderConfig(wide)).backend
    (note,) = (cache / cache_folder.ENCODERS).iterdir()
    note.write_text(note.read_text().replace('"fault": ""', '"fault": "x"'))
    assert resolved(EncoderConfig(wide)).backend == backend


def test_onnx_runtime_writes_nothing_to_the_users_home(tmp_path):
    script = (
        "import numpy; from engine.embedding.int8.network import apply;"
        "print(apply('Abs', -numpy.ones(1, 'float32'))[0])"
    )
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_", "CI"))}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=ROOT, env=kept | {"HOME": str(tmp_path)}, timeout=120
    )
    assert float(printed) == 1
    assert not list(tmp_path.iterdir())


def test_int8_needs_no_torch_and_a_cached_run_no_model(wide):
    script = (
        "import sys; from engine.embedding import layers, machine;"
        "machine.may_have_gpu = lambda: False;"
        "layers.embed(['goal'], layers.EncoderConfig(sys.argv[1]));"
        "print(*sorted({'torch', 'transformers', 'onnxruntime', 'tokenizers'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, wide]
    first, second = (
        subprocess.check_output(command, cwd=ROOT, text=True, timeout=120).split() for _ in "12"
    )
    assert (first, second) == (["onnxruntime", "tokenizers"], [])


@pytest.mark.parametrize("products", ["onnx", "avx2"] if HAS_AVX2 else ["onnx"])
def test_calibration_keeps_one_huge_channel_from_drowning_the_rest(
    wide, tmp_path, monkeypatch, products
):
    from safetensors.numpy import load_file, save_file

    file = Path(shutil.copytree(wide, tmp_path / "spiked"), "model.safetensors")
    weights = load_file(file)
    weights["embeddings.LayerNorm.bias"][0] = 100
    for part in ("query", "key", "value"):
        weights[f"encoder.layer.0.attention.self.{part}.weight"][:, 0] /= 100
    save_file(weights, file)
    checkpoint = locate(str(file.parent))
    exact = by_encoder(LightEncoder(checkpoint, "float"), TEXTS, 64)[0]

    def error():
        return np.linalg.norm(by_encoder(LightEncoder(checkpoint, products), TEXTS, 64)[0] - exact)

    calibrated = error()
    monkeypatch.setattr("engine.embedding.int8.encoder.measure_spreads", lambda *_: ())
    assert calibrated < 0.75 * error()
