"""Every figure against pandas, SciPy or statsmodels, on documents with several themes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csc_array
from statsmodels.stats.multitest import multipletests

from engine.corpus.scales import COMPLAINT, PRAISE, Scale
from engine.findings import impact, segment_scores, segments, sizes, statistics, tone, trends
from engine.findings.findings import Dates, Findings, Score, Sentiment
from engine.findings.summary import summarise

N, K = 900, 6
ALPHA = 0.05 / 5


def survey(seed=0):
    """Theme 0 is rated low, 1 is northern, 2 rises, and 3 is southern while the south grows."""
    rng = np.random.default_rng(seed)
    day = rng.integers(0, 365, N)
    south = rng.random(N) < np.where(day > 182, 0.7, 0.1)
    region = np.where(south, "south", rng.choice(["north", "west", ""], N, p=[0.5, 0.45, 0.05]))
    region[:5] = "isles"
    rates = [0.2, np.where(region == "north", 0.4, 0.1), np.where(day > 182, 0.3, 0.05)]
    rates += [np.where(region == "south", 0.5, 0.03), 0.1, 0.02]
    has = np.stack([rng.random(N) < p for p in rates], axis=1)
    rating = rng.choice(5, N, p=[0.05, 0.05, 0.1, 0.2, 0.6]) + 1.0
    rating = np.where(has[:, 0], rng.integers(1, 4, N), rating)
    rating[rng.random(N) < 0.1] = np.nan
    when = pd.Timestamp("2023-01-01") + pd.to_timedelta(day, "D")
    return has, pd.DataFrame({"region": region, "rating": rating, "when": when})


def evidence(has, frame):
    scale, counts = Scale(frame.rating.to_numpy(), (1, 5), "high"), has.sum(axis=0)
    return Findings(
        names=tuple("ABCDEF"),
        colours=("#000",) * K,
        keywords=((),) * K,
        is_residual=np.zeros(K, bool),
        member=csc_array(has),
        base=np.ones(N, bool),
        estimate=statistics.Shares(counts / N, *statistics.wilson(counts, N)),
        noun="theme",
        score=Score("rating", scale, scale.values, scale.sides),
        segments=segments.largest_segments("region", [(v,) if v else () for v in frame.region], {}),
        dates=Dates("when", frame.when.to_numpy(), "month"),
    )


def fisher(first, second):
    return stats.fisher_exact(pd.crosstab(np.asarray(first), np.asarray(second))).pvalue


HAS, FRAME = survey()
FINDINGS = evidence(HAS, FRAME)


@pytest.mark.parametrize("count", [0, 1, 200, N])
def test_the_interval_is_wilsons(count):
    expected = stats.binomtest(count, N).proportion_ci(method="wilson")
    assert statistics.wilson(np.array(count), N) == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize("c", range(K))
def test_means_and_impacts(c):
    columns, rating = impact.section(FINDINGS).columns, FRAME.rating
    inside, rest = rating[HAS[:, c]].dropna(), rating[~HAS[:, c]].dropna()
    assert (columns["scored"][c], columns["mean"][c]) == pytest.approx((len(inside), inside.mean()))
    assert columns["impact"][c] == pytest.approx(rest.mean() - rating.mean())
    tests = (stats.ttest_ind(inside, rest, equal_var=equal).pvalue for equal in (True, False))
    p = statistics.effects(FINDINGS.member, rating.to_numpy()).p[c]
    assert p == pytest.approx(max(tests) if len(inside) >= 10 else np.nan, nan_ok=True)
    sides = [(inside >= 4).sum(), (inside == 3).sum(), (inside <= 2).sum()]
    assert [counts[c] for counts in tone.section(FINDINGS).columns.values()] == sides


def test_each_segment_has_its_mean_and_the_worst_is_told():
    frame = FRAME.assign(rating=np.where(FRAME.region == "west", FRAME.rating - 1, FRAME.rating))
    section = segment_scores.section(evidence(HAS, frame.assign(rating=frame.rating.clip(1))))
    means = frame.rating.clip(1).groupby(frame.region).mean().drop("")
    table = section.sheets["Segment scores"].set_index("segment")
    assert table["mean"].to_dict() == pytest.approx(means.to_dict())
    assert f"“west”, “rating” is worse (1 to 5, where 5 is best): {means.west:.2f}" in (
        section.headlines[0].sentence
    )


def test_the_crosstab_both_ways_and_its_marks():
    section, known = segments.section(FINDINGS), FRAME.region != ""
    has, region = pd.DataFrame(HAS)[known], FRAME.region[known]
    names, (down, across), order = list(FINDINGS.segments.names), section.charts, FINDINGS.order
    assert names == region.value_counts().index.tolist()
    assert np.allclose(down.values[:, 1:], has.groupby(region).mean().loc[names, order].T)
    assert np.allclose(across.values, (has.groupby(region).sum() / has.sum()).loc[names, order].T)
    table = section.sheets["Segments"].query("segment != 'isles'")
    p = [fisher(has[c], region == name) for c in order for name in names[:3]]
    assert np.allclose(table.p_value, p, atol=0)
    assert ((table.against_elsewhere != "") == multipletests(p, ALPHA, "holm")[0]).all()
    assert across.directions[order.index(1), names.index("north")] == 1
    assert section.sheets["Segments"].query("segment == 'isles'").p_value.isna().all()


def test_a_column_with_many_values_shows_its_largest_and_pools_none():
    stores = [(f"store {i % 100 if i % 3 else i % 4}",) for i in range(N)]
    by = segments.largest_segments("store", stores, {})
    chart = segments.section(replace(FINDINGS, segments=by)).charts[0]
    assert set(by.names[:4]) == {f"store {i}" for i in range(4)}
    assert all(name.startswith("store") for name in by.names)
    assert "the largest of 100 values" in chart.caption


def test_that_a_segment_mentions_itself_is_no_headline():
    def told(**changes):
        return {h.topic for h in segments.section(replace(FINDINGS, **changes)).headlines}

    assert told() >= {1, 3}
    assert 1 not in told(names=("A", "Northern buses", *"CDEF"))
    assert 3 not in told(keywords=((), (), (), ("bus", "south"), (), ()))


def test_holm_is_statsmodels():
    p = np.random.default_rng(0).random(200) ** 12
    expected = multipletests(p, ALPHA, "holm")[0]
    assert (statistics.holm(p) == expected).all()
    assert expected.sum() > multipletests(p, ALPHA, "bonferroni")[0].sum()


def test_the_trend_and_what_the_mix_explains():
    section, month = trends.section(FINDINGS), FRAME.when.dt.month
    shares = section.sheets["Trend"].pivot(index="name", columns="month_starting", values="share")
    assert np.allclose(shares, pd.DataFrame(HAS).groupby(month).mean().T)
    changes = section.sheets["Changes"].sort_index()
    for c, row in changes.iterrows():
        late = (FRAME.when >= row.turning_point).to_numpy()
        expected = HAS[~late, c].mean(), HAS[late, c].mean(), fisher(HAS[:, c], late)
        assert (row.share_before, row.share_since, row.p_value) == pytest.approx(expected)
    assert changes.marked[[0, 2, 3, 4, 5]].tolist() == ["", "rising", "rising", "", ""]
    assert changes.follows_mix[[2, 3]].tolist() == [False, True]
    assert 3 not in {headline.topic for headline in section.headlines}
    assert "before Jul 2023" in section.headlines[0].sentence


def test_headlines_tell_what_was_planted_and_lead_to_its_documents():
    summary = summarise(FINDINGS)
    told = {headline.label: headline for headline in reversed(summary.headlines)}
    assert 3 <= len(summary.headlines) <= 5
    assert told["Said most"].topic == HAS.sum(axis=0).argmax()
    assert "of the 900 texts" in told["Said most"].sentence
    assert f"to {FRAME.rating[~HAS[:, 0]].mean():.2f}." in told["What it costs"].sentence
    complaints = np.flatnonzero(HAS[:, 0] & (FRAME.rating <= 2))
    assert told["What it costs"].documents.tolist() == complaints.tolist()
    south = np.flatnonzero(HAS[:, 3] & (FRAME.region == "south"))
    assert told["Who says it"].documents.tolist() == south.tolist()
    assert told["What is changing"].sentence.startswith("“C” rose")


def test_an_axis_covers_the_bars_and_the_headlines_figures_and_no_more():
    """A theme of two scores has an interval far beyond the scale."""
    has = HAS.copy()
    has[:, 5] = np.isin(np.arange(N), [FRAME.rating.idxmin(), FRAME.rating.idxmax()])
    (chart,) = impact.section(evidence(has, FRAME)).charts
    means = [FRAME.rating[flags].mean() for flags in (*has.T, ~has[:, 0])]
    assert chart.axis(chart.rows()) == pytest.approx((min(means), max(means)))
    (chart,) = sizes.section(FINDINGS).charts
    assert chart.axis(chart.rows()) == pytest.approx((0, HAS.mean(axis=0).max()))


def test_no_zero_has_a_sign():
    number = impact.formatter(statistics.effects(FINDINGS.member, FINDINGS.score.values), 1, "+")
    assert [number(value) for value in (-0.0001, 0.0001, -0.1)] == ["0.000", "0.000", "-0.100"]


def test_an_unchecked_coding_states_no_share_as_a_fact():
    guessed = replace(FINDINGS, estimate=replace(FINDINGS.estimate, is_guess=True))
    summary = summarise(guessed)
    assert all(
        "no review has checked" in h.sentence for h in summary.headlines if h.topic is not None
    )
    assert list(summary.sections[0].charts[0].figures) == ["Texts", "Guessed share"]


def test_shuffled_columns_show_a_mark_in_at_most_one_run_in_twenty():
    rng, marks = np.random.default_rng(1), []
    for _ in range(60):
        mixed = pd.DataFrame({name: rng.permutation(FRAME[name]) for name in FRAME})
        summary = summarise(evidence(HAS, mixed))
        charts = (chart for section in summary.sections[1:] for chart in section.charts)
        marks.append(any(chart.is_marked.any() for chart in charts))
        assert marks[-1] or len(summary.headlines) == 3
        assert marks[-1] or "Nothing stands out" in summary.nothing
    assert np.mean(marks) <= 0.05


def test_a_document_can_praise_one_theme_and_complain_of_another():
    documents, labels = np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 1, -1])
    member = csc_array(np.array([[1, 1], [0, 1], [1, 0]]) > 0)
    sentiment = Sentiment(documents, labels, np.array([0.99, 0.01, 0.9, 0.1, 0.95]))
    sides, overall = tone.estimated_sides(member, sentiment)
    assert overall.tolist() == [2, 1, 1]
    assert sides[PRAISE].toarray().tolist() == [[1, 0], [0, 0], [1, 0]]
    assert sides[COMPLAINT].toarray().tolist() == [[0, 1], [0, 0], [0, 0]]


@pytest.mark.parametrize("period", ["day", "week", "month", "quarter", "year"])
def test_periods_start_where_pandas_starts_them(period):
    when = pd.Series(pd.date_range("1969-11-20", periods=100, freq="D"))
    starts, index = trends.split_periods(when.to_numpy(), period)
    assert (starts[index] == when.dt.to_period(period[0].upper()).dt.start_time).all()


def test_years_have_no_months_and_a_stray_date_stretches_nothing():
    years = np.arange(1990, 2020).astype(str).astype("datetime64[s]")
    assert trends.periods_for(years) == ["year", "decade", "century"]
    when = np.r_[FRAME.when.to_numpy(), np.datetime64("1900-01-01")]
    assert trends.usual_period(when, trends.periods_for(when)) == "month"


def test_a_chart_leaves_out_stray_dates_but_not_a_thin_corpus():
    when = np.r_[FRAME.when.to_numpy()[1:], np.datetime64("2020-01-01")]

    def drawn(period):
        return trends.section(replace(FINDINGS, dates=Dates("", when, period))).charts[0].columns

    assert (drawn("month")[0], len(drawn("month"))) == ("Jan 2023", 12)
    assert drawn("day")[0] == "1 Jan 2020"
