"""Every figure against pandas, SciPy or statsmodels, on documents with several themes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csc_array
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from engine.findings import statistics, trends
from engine.findings.findings import Findings, Score, estimated_tone, rated_tone
from engine.findings.headlines import headlines, nothing_found
from engine.findings.scores import COMPLAINT, PRAISE, Scale, tones
from engine.findings.segments import crosstab, segments

N, K = 900, 6
ALPHA = 0.05 / 4


def survey(seed=0):
    """Theme 0 is rated low, 1 is northern, 2 rises, and 3 is southern while the south grows."""
    rng = np.random.default_rng(seed)
    day = rng.integers(0, 365, N)
    south = rng.random(N) < np.where(day > 182, 0.7, 0.1)
    region = np.where(south, "south", rng.choice(["north", "west", ""], N, p=[0.5, 0.45, 0.05]))
    region[:5] = "isles"
    chance = [0.2, np.where(region == "north", 0.4, 0.1), np.where(day > 182, 0.3, 0.05)]
    chance += [np.where(region == "south", 0.5, 0.03), 0.1, 0.02]
    has = np.stack([rng.random(N) < p for p in chance], axis=1)
    rating = rng.choice(5, N, p=[0.05, 0.05, 0.1, 0.2, 0.6]) + 1.0
    rating = np.where(has[:, 0], rng.integers(1, 4, N), rating)
    rating[rng.random(N) < 0.1] = np.nan
    when = pd.Timestamp("2023-01-01") + pd.to_timedelta(day, "D")
    return has, pd.DataFrame({"region": region, "rating": rating, "when": when})


def findings(has, frame):
    member, scale = csc_array(has), Scale(frame.rating.to_numpy())
    by = segments([(value,) if value else () for value in frame.region], {})
    return Findings(
        names=tuple("ABCDEF"),
        noun="theme",
        member=member,
        base=np.ones(N, bool),
        titles={name: name for name in frame},
        score=Score("rating", scale, "high", statistics.effects(member, scale.values)),
        tone=rated_tone(member, tones(scale, "high")),
        crosstab=crosstab(member, "region", by),
        trend=trends.trend(member, "when", frame.when.to_numpy(), "month", by),
    )


def fisher(one, other):
    table = pd.crosstab(np.asarray(one), np.asarray(other))
    return min(1, 2 * min(stats.fisher_exact(table, side).pvalue for side in ("less", "greater")))


HAS, FRAME = survey()
FOUND = findings(HAS, FRAME)


def test_shares_and_their_intervals():
    assert FOUND.counts.tolist() == HAS.sum(axis=0).tolist()
    assert FOUND.shares == pytest.approx(HAS.mean(axis=0))
    for count in (FOUND.counts, np.array([0, 1, N])):
        expected = proportion_confint(count, N, method="wilson")
        assert np.allclose(statistics.wilson(count, N), expected)


@pytest.mark.parametrize("c", range(K))
def test_means_and_impacts(c):
    effects, rating = FOUND.score.effects, FRAME.rating
    own, rest = rating[HAS[:, c]].dropna(), rating[~HAS[:, c]].dropna()
    assert (effects.count[c], effects.mean[c]) == pytest.approx((len(own), own.mean()))
    assert effects.impact[c] == pytest.approx(rest.mean() - rating.mean())
    low = stats.ttest_1samp(own, 0).confidence_interval().low
    assert effects.margin[c] == pytest.approx(own.mean() - low)
    tests = (stats.ttest_ind(own, rest, equal_var=equal).pvalue for equal in (True, False))
    assert effects.p[c] == pytest.approx(max(tests) if len(own) >= 10 else np.nan, nan_ok=True)
    sides = [(own >= 4).sum(), (own == 3).sum(), (own <= 2).sum()]
    assert FOUND.tone.counts[c].tolist() == sides


def test_the_crosstab_and_its_marks():
    table, known = FOUND.crosstab, FRAME.region != ""
    has, region = pd.DataFrame(HAS)[known], FRAME.region[known]
    names = list(table.segments.names)
    assert names == region.value_counts().index.tolist()
    assert np.allclose(table.of_segment, has.groupby(region).mean().loc[names].T)
    assert np.allclose(table.of_cluster, (has.groupby(region).sum() / has.sum()).loc[names].T)
    p = np.array([[fisher(has[c], region == name) for name in names[:3]] for c in range(K)])
    assert np.allclose(table.p[:, :3], p, atol=0)
    assert (table.marked[:, :3].ravel() == multipletests(p.ravel(), ALPHA, "holm")[0]).all()
    assert table.directions[1, names.index("north")] == 1
    assert names[3] == "isles" and np.isnan(table.p[:, 3]).all()


def test_holm_is_statsmodels():
    p = np.random.default_rng(0).random(200) ** 12
    expected = multipletests(p, ALPHA, "holm")[0]
    assert (statistics.holm(p) == expected).all()
    assert expected.sum() > multipletests(p, ALPHA, "bonferroni")[0].sum()


def test_the_trend_and_what_the_mix_explains():
    trend, month = FOUND.trend, FRAME.when.dt.month
    assert np.allclose(trend.shares, pd.DataFrame(HAS).groupby(month).mean().T)
    for c in range(K):
        late = (month > trend.cut[c]).to_numpy()
        shares = HAS[~late, c].mean(), HAS[late, c].mean()
        assert (trend.before[c], trend.after[c]) == pytest.approx(shares)
        assert trend.p[c] == pytest.approx(fisher(HAS[:, c], late))
    assert trend.marked[[2, 3]].all() and not trend.marked[[0, 4, 5]].any()
    assert trend.labels[trend.cut[2]] == "Jul 2023"
    assert trend.follows_mix[[2, 3]].tolist() == [False, True]


def test_the_stratified_test_is_statsmodels():
    t = np.random.default_rng(0).integers(1, 30, (2, 2, 4))
    z = statistics.mantel_haenszel(t[0, 0], t[0].sum(0), t[:, 0].sum(0), t.sum((0, 1)))
    assert z**2 == pytest.approx(StratifiedTable(t.astype(float)).test_null_odds().statistic)


def test_headlines_tell_what_was_planted_and_lead_to_its_documents():
    said = {one.topic: one for one in reversed(headlines(FOUND))}
    assert 3 <= len(headlines(FOUND)) <= 5 and nothing_found(FOUND) is None
    assert said["Said most"].cluster == HAS.sum(axis=0).argmax()
    assert said["What it costs"].cluster == 0
    assert f"to {FRAME.rating[~HAS[:, 0]].mean():.2f}." in said["What it costs"].sentence
    south = np.flatnonzero(HAS[:, 3] & (FRAME.region == "south"))
    assert said["Who says it"].documents.tolist() == south.tolist()
    assert said["What is changing"].sentence.startswith("“C” rose")


def test_shuffled_columns_show_a_mark_in_at_most_one_run_in_twenty():
    rng, runs = np.random.default_rng(1), []
    for _ in range(200):
        mixed = pd.DataFrame({name: rng.permutation(FRAME[name]) for name in FRAME})
        found = findings(HAS, mixed)
        parts = found.score.effects, found.tone, found.crosstab, found.trend
        said = headlines(found)
        runs.append(any(p.marked.any() for p in parts) or any(one.marked for one in said))
        assert runs[-1] or (len(said) == 3 and "Nothing stands out" in nothing_found(found))
    assert np.mean(runs) <= 0.05


def test_a_document_can_praise_one_theme_and_complain_of_another():
    documents, labels = np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 1, -1])
    member = csc_array(np.array([[1, 1], [0, 1], [1, 0]]) > 0)
    chance = np.array([0.99, 0.01, 0.9, 0.1, 0.95])
    tone = estimated_tone(member, documents, labels, chance)
    assert tone.counts.tolist() == [[2, 0, 0], [0, 1, 1]] and tone.overall.tolist() == [2, 1, 1]
    assert tone.documents(0, PRAISE).tolist() == [0, 2]
    assert tone.documents(1, COMPLAINT).tolist() == [0]


@pytest.mark.parametrize("period", ["day", "week", "month", "quarter", "year"])
def test_periods_start_where_pandas_starts_them(period):
    when = pd.Series(pd.date_range("1969-11-20", periods=100, freq="D"))
    found = trends.trend(csc_array(np.ones((100, 1))), "", when.to_numpy(), period, None)
    sizes = when.groupby(when.dt.to_period(period[0].upper()).dt.start_time).size()
    assert (found.starts == sizes.index.to_numpy()).all() and (found.bases == sizes).all()


def test_years_have_no_months_and_a_stray_date_stretches_nothing():
    years = np.arange(1990, 2020).astype(str).astype("datetime64[s]")
    assert trends.periods_for(years) == ["year", "decade", "century"]
    when = np.r_[FRAME.when.to_numpy(), np.datetime64("1900-01-01")]
    assert trends.usual_period(when, trends.periods_for(when)) == "month"


def test_a_theme_that_is_rated_badly_is_not_among_the_praised_however_large():
    member = csc_array(np.repeat(np.eye(2), [100, 10], axis=0) > 0)
    tone = rated_tone(member, np.repeat([COMPLAINT, PRAISE], [40, 70]))
    assert (tone.ranked(PRAISE), tone.ranked(COMPLAINT)) == ([1], [0])


def test_an_estimate_that_the_ratings_contradict_is_not_ranked():
    """The model hears complaints in themes 0 and 1, and only 0 is rated low."""
    documents, labels = HAS.nonzero()
    tone = estimated_tone(FOUND.member, documents, labels, np.where(labels < 2, 0.0, 1.0))
    happy = np.where(HAS[:, 1] & ~HAS[:, 0], 5, FRAME.rating)
    rated = findings(HAS, FRAME.assign(rating=happy))
    found = replace(rated, tone=tone, rated=rated.tone)
    assert set(tone.ranked(COMPLAINT)) == {0, 1} and found.leaning(COMPLAINT) == [0]
    assert (happy[found.surest(0, COMPLAINT)] <= 2).all()


def test_a_chart_leaves_out_stray_dates_but_not_a_thin_corpus():
    when = np.r_[FRAME.when.to_numpy()[1:], np.datetime64("2020-01-01")]
    found = trends.trend(FOUND.member, "", when, "month", None)
    assert found.labels[found.drawn] == found.labels[1:] and len(found.labels) == 13
    daily = trends.trend(FOUND.member, "", when, "day", None)
    assert daily.labels[daily.drawn] == daily.labels
