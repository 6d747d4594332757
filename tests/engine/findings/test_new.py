"""What a new batch brings, and the sentiment model."""

import numpy as np
import pandas as pd
import pytest

from engine import TextstrataError, cluster
from engine.core.units import Texts
from engine.findings.novelty import novelty
from engine.pipeline.sentiment import estimate_polarity
from tests.support import topic_rows, write_csv


def texts(topic, count, seed):
    return [text for text, own in topic_rows(count, seed) if own == topic]


@pytest.fixture
def earlier(tiny):
    """It knows nothing of sport."""
    return cluster([*texts("food", 60, 0), *texts("space", 60, 0)], k=2, model=tiny)


def test_few_familiar_texts_are_flagged_whatever_their_batch():
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(11, 64))
    known, again = (
        centres[rng.integers(0, 10, n)] + rng.normal(size=(n, 64)) for n in (1500, 2000)
    )
    strangers = centres[10] + rng.normal(size=(100, 64))
    flags = novelty(np.r_[again, strangers], known, []).is_novel
    assert 0.03 < flags[:2000].mean() < 0.07
    assert flags[2000:].mean() > 0.95
    assert (novelty(again[:300], known, []).is_novel == flags[:300]).all()


def test_assign_flags_a_new_topic_and_sets_shares_beside_the_earlier(
    cli, earlier, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    earlier.save("p.strata")
    new = [*texts("sport", 20, 1), *texts("food", 50, 1), earlier.corpus.texts[-1], ""]
    write_csv("new.csv", ["text", "n"], [[text, 1] for text in new])
    run = cli("assign", "p.strata", "new.csv", "--novel", "--out", "o.csv", "--findings", "f.xlsx")
    assert run.code == 0, run.err
    assert "Candidate theme" in run.out
    novel = pd.read_csv("o.csv").novel
    assert novel[:20].mean() >= 0.9
    assert novel[20:70].mean() <= 0.2
    assert novel[70] is False
    assert pd.isna(novel[71])
    table = pd.read_excel("f.xlsx", "Findings", engine="openpyxl")
    assert table.earlier_share.tolist() == [0.5, 0.5]
    assert table.documents.sum() == 71 - novel.sum()
    assert table.against_earlier.tolist() == ["higher", "lower"]
    assert cli("assign", "p.strata", "new.csv", "--out", "o.xlsx").code == 0
    assert "novel" not in pd.read_excel("o.xlsx", engine="openpyxl")


def test_sentiment_is_refused_in_another_language_before_any_download(monkeypatch):
    monkeypatch.delattr("engine.pipeline.sentiment.locate")
    german = Texts(["Das Zimmer war schmutzig und das Personal sehr unfreundlich."])
    with pytest.raises(TextstrataError, match=r"only English.*\(de\)"):
        estimate_polarity(german)


def test_the_real_model_tells_praise_from_complaint_and_is_marked_as_an_estimate(tiny):
    kind = [f"The {thing} was wonderful, and we loved it." for thing in ("soup", "bread", "pasta")]
    harsh = [f"The {thing} was dreadful, a waste of money." for thing in ("match", "coach", "team")]
    table = cluster([*kind, *harsh, "很好"], k=1, model=tiny).findings(sentiment=True)
    assert table.filter(like="estimated_").to_numpy().tolist() == [[3, 1, 3]]
