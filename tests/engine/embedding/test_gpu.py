"""GPUs that cannot be used. Each is a mock, and the arithmetic is the processor's."""

import numpy as np
import pytest
import torch

import engine
from engine.embedding import gpu, torch_encoder
from engine.embedding.checkpoint import locate
from engine.embedding.layers import EncoderConfig, embed, resolved
from engine.embedding.notices import model_notices
from engine.embedding.torch_encoder import TorchEncoder
from engine.runtime import cache
from tests.support import topic_rows

TEXTS = [text for text, _ in topic_rows()]
SEQUENCES = [[2, *range(7, 7 + n), 3] for n in range(1, 9)]


def restart():
    gpu._faults.clear()
    gpu._tried.cache_clear()
    torch_encoder.load.cache_clear()


@pytest.fixture(autouse=True)
def card(no_gpu, monkeypatch):
    """The machine has a card, which torch does not see."""
    monkeypatch.setattr("engine.embedding.machine.may_have_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.mps, "is_available", lambda: False)
    restart()
    yield
    restart()


def notices_of(model):
    return " ".join(map(str, model_notices(EncoderConfig(model))))


@pytest.mark.parametrize("exact", [False, True])
def test_a_card_that_the_build_has_no_code_for_gives_way_and_the_result_says_so(
    wide, monkeypatch, exact
):
    ones = torch.ones

    def on_a_device(*shape, **options):
        if options.get("device") == "cuda":
            raise RuntimeError("CUDA error: no kernel image is available\nFor debugging, ...")
        return ones(*shape, **options)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", on_a_device)
    result = engine.cluster(TEXTS, k=3, model=wide, exact=exact)
    assert "no kernel image is available), so the model ran on the processor" in str(
        result.warnings
    )
    assert resolved(EncoderConfig(wide)).backend.startswith("int8")


def test_an_old_driver_is_named_also_after_a_restart(wide, monkeypatch):
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr("shutil.which", lambda name: f"/usr/bin/{name}")
    assert embed(TEXTS, EncoderConfig(wide)).backend.startswith("int8")
    restart()
    assert not gpu.may_work()
    assert "its driver lacks CUDA 13.0" in notices_of(wide)


def test_the_processors_build_takes_int8_quietly_also_once_the_cache_is_cleared(wide, monkeypatch):
    monkeypatch.setattr(torch.version, "cuda", None)
    assert resolved(EncoderConfig(wide)).backend.startswith("int8")
    assert not notices_of(wide)
    cache.clear()
    assert not gpu.may_work()


@pytest.mark.parametrize(
    ("error", "most", "device"),
    [
        ("MPS backend out of memory", 2, "card"),
        ("MPS backend out of memory", 0, "cpu"),
        ("CUDA error: unspecified launch failure", 2, "cpu"),
    ],
)
def test_batches_shrink_to_fit_and_the_processor_finishes_what_a_card_cannot(
    tiny, monkeypatch, error, most, device
):
    def means(encoder):
        order, pooled, _ = zip(*encoder.read_all(SEQUENCES), strict=True)
        return np.concatenate(pooled, axis=1)[:, np.argsort(np.concatenate(order))]

    def failing(self, sequences, indices):
        if self.device == "card" and len(indices) > most:
            raise RuntimeError(error)
        return read(on_processor, sequences, indices)

    monkeypatch.setattr(gpu, "best_device", lambda: gpu.CPU)
    on_processor, on_card = TorchEncoder(locate(tiny)), TorchEncoder(locate(tiny))
    expected, read, on_card.device = means(on_processor), TorchEncoder.read, "card"
    monkeypatch.setattr(TorchEncoder, "read", failing)
    np.testing.assert_allclose(means(on_card), expected, atol=1e-5)
    assert on_card.device == device
    assert (error in notices_of(tiny)) == (device == "cpu")


def test_half_precision_agrees_with_float32(wide, monkeypatch):
    build = TorchEncoder.__init__

    def on_the_processor(self, *arguments, **options):
        with monkeypatch.context() as patch:
            patch.setattr(gpu, "best_device", lambda: gpu.CPU)
            build(self, *arguments, **options)

    monkeypatch.setattr(gpu, "best_device", lambda: "cuda")
    monkeypatch.setattr(TorchEncoder, "__init__", on_the_processor)
    half, exact = (embed(TEXTS[:8], EncoderConfig(wide, exact=exact)) for exact in (False, True))
    assert (half.backend, exact.backend) == ("float16", "float32")
    assert 0 < abs(half.layer(2) - exact.layer(2)).max() < 0.01
