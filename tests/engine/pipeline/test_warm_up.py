from unittest.mock import Mock

import pytest

from engine import load
from engine.core.progress import silent
from engine.embedding import backends
from engine.embedding.layers import EncoderConfig
from engine.ensemble.settings import Settings
from engine.pipeline import warm_up
from engine.pipeline.ensemble import run_ensemble
from engine.teaching.curves import curves, layer_trials, trials_so_far


@pytest.mark.parametrize("method", ["refined", "paper"])
def test_a_run_after_early_embedding_needs_no_model(topics_csv, tiny, monkeypatch, method):
    texts, encoder = load(topics_csv).texts, EncoderConfig(tiny)
    warm_up.embed_early(texts, encoder, silent)
    monkeypatch.setattr(backends, "encoder", Mock(side_effect=AssertionError("loaded a model")))
    assert len(run_ensemble(texts, Settings(method, 3, encoder=encoder)).partition.labels) == 60


def test_early_embedding_fetches_no_model(topics_csv, monkeypatch):
    monkeypatch.setattr(warm_up, "local", lambda _: None)
    monkeypatch.setattr(warm_up, "embed", embed := Mock())
    warm_up.embed_early(load(topics_csv).texts, EncoderConfig(), silent)
    embed.assert_not_called()


def test_the_curves_grow_a_layer_at_a_time_and_keep_their_points(topics_csv, tiny):
    corpus, settings = load(topics_csv), Settings("paper", 3, encoder=EncoderConfig(tiny))
    seen = {}

    def watch(*_):
        if partial := trials_so_far(corpus.texts, settings, 1):
            seen[sum(len(trial.members) for trial in partial.trials)] = partial

    final = curves(layer_trials(corpus.texts, settings, 1, progress=watch), corpus.labels)
    assert list(seen)[:3] == [1, 2, 3]
    for partial in seen.values():
        table = curves(partial, corpus.labels)
        assert table.equals(final.loc[table.index])
    assert trials_so_far(corpus.texts, settings, 1) is None
