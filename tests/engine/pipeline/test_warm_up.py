from unittest.mock import patch

from engine import load
from engine.core.progress import silent
from engine.core.units import Texts
from engine.embedding.layers import EncoderConfig
from engine.ensemble.settings import Settings
from engine.pipeline import names, placing, warm_up
from engine.pipeline.config import Config
from engine.pipeline.running import make_run
from engine.runtime import memo
from engine.teaching.curves import curves, layer_trials, trials_so_far


def test_no_run_starts_on_a_guess_if_it_would_download_or_take_from_others(tiny, monkeypatch):
    def is_started(model=tiny, n=3):
        settings = Settings(encoder=EncoderConfig(model))
        return warm_up.is_worth_a_guess(Config(Texts(map(str, range(n))), settings))

    assert not is_started()
    monkeypatch.delenv("TEXTSTRATA_WARM_UP")
    assert is_started()
    assert not is_started("someone/absent")
    assert not is_started(n=warm_up.MAX_RUN_AHEAD + 1)
    monkeypatch.setenv("TEXTSTRATA_SHARED", "1")
    assert not is_started()


def test_a_finished_run_is_made_again_and_mapped_with_no_further_work(topics_csv, tiny):
    config, stages = Config(load(topics_csv).texts, Settings(encoder=EncoderConfig(tiny))), []
    first = make_run(config, silent)
    memo.forget()
    with patch.object(names, "name_tree", None), patch.object(placing, "fit_space", None):
        again = make_run(config, lambda stage, *_: stages.append(stage)).with_space()
    assert again.tree.levels[0].names == first.tree.levels[0].names
    assert not stages


def test_the_curves_grow_a_layer_at_a_time_and_keep_their_points(topics_csv, tiny):
    corpus, settings = load(topics_csv), Settings("paper", 3, encoder=EncoderConfig(tiny))
    seen = {}

    def watch(*_):
        if partial := trials_so_far(corpus.texts, settings, 1):
            seen[sum(len(trial.members) for trial in partial.trials)] = partial

    final = curves(layer_trials(corpus.texts, settings, 1, progress=watch), corpus.labels)
    b = len(final.loc["raw"])
    assert list(seen)[:3] == [b, b + 1, b + 2]  # the refined layers end together
    for partial in seen.values():
        table = curves(partial, corpus.labels)
        assert table.equals(final.loc[table.index])
    assert trials_so_far(corpus.texts, settings, 1) is None
