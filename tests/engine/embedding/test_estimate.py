from types import SimpleNamespace

import numpy as np
import pytest

from engine.cli.options import ModelOptions
from engine.core.progress import silent
from engine.embedding import estimate, layers, machine
from engine.embedding.estimate import estimate_seconds, in_words
from engine.embedding.layers import EncoderConfig, embed
from tests.support import topic_rows

TEXTS = [text for text, _ in topic_rows(100)]
OTHERS = [text for text, _ in topic_rows(300, seed=1)]


@pytest.fixture
def clock(monkeypatch):
    """Time in which the model takes a second for each text, and nothing else takes any."""
    now, pool = SimpleNamespace(seconds=0.0), layers.pool_texts

    def slow(*arguments):
        for finished in pool(*arguments):
            now.seconds += len(finished)
            yield finished

    monkeypatch.setattr(layers, "pool_texts", slow)
    monkeypatch.setattr(layers, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    return now


def test_one_run_predicts_the_next_without_the_time_it_gave_to_other_jobs(wide, clock):
    def others_turn(*_):
        clock.seconds += 1000

    embed(TEXTS, EncoderConfig(wide), others_turn)
    assert estimate_seconds(OTHERS, EncoderConfig(wide)) == pytest.approx(900, rel=0.02)
    assert estimate_seconds(OTHERS * 2 + TEXTS, EncoderConfig(wide)) == pytest.approx(900, rel=0.15)
    assert estimate_seconds(TEXTS, EncoderConfig(wide)) == 0


def test_only_the_tokens_that_are_read_count(wide):
    long = [" ".join(TEXTS[i : i + 40]) for i in range(20)]
    cut, longer, whole = (
        estimate_seconds(long, EncoderConfig(wide, *how)) for how in ([20], [40], [20, True])
    )
    assert longer / cut == pytest.approx(2, rel=0.1)
    assert whole / cut == pytest.approx(18 * 40 / 20, rel=0.1)


def test_a_model_still_to_be_downloaded_is_judged_by_the_catalog(monkeypatch):
    monkeypatch.setattr(estimate, "local", lambda name: None)
    small, large = (
        estimate_seconds(TEXTS, EncoderConfig(m)) for m in (EncoderConfig.model, "roberta-base")
    )
    assert large / small == pytest.approx(8, rel=0.05)
    assert estimate_seconds(TEXTS, EncoderConfig("someone/else")) is None
    assert estimate_seconds([], EncoderConfig()) == 0


def test_a_command_announces_only_a_long_wait(wide, capsys, monkeypatch):
    for speed, announced in ((1e12, False), (1e6, True)):
        monkeypatch.setattr(machine, "product_rate", lambda speed=speed: speed)
        ModelOptions(wide).fill(EncoderConfig(wide), TEXTS, silent)
        assert ("will take about" in capsys.readouterr().err) == announced


def test_words_stay_near_the_time():
    units = {"seconds": 1, "minutes": 60, "hours": 3600}
    for seconds in (*np.geomspace(8, 1e6, 300), 87.5, 5400):
        _, number, unit = in_words(seconds).split()
        assert int(number) * units[unit] == pytest.approx(seconds, rel=0.38)


@pytest.mark.parametrize("name", ["", " ", "x" * 999, "~nobody-at-all/model", "a/\0", "../.."])
def test_a_name_that_is_no_model_has_no_estimate(name):
    assert estimate_seconds(TEXTS, EncoderConfig(name)) is None
