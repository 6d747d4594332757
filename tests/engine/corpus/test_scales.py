"""The ways that surveys write a score."""

import numpy as np
import pytest

from engine.corpus.scales import in_order, read_scale

NAN = np.nan


def scale_of(cells, header="rating", tone=None):
    cells = cells.split("|") if isinstance(cells, str) else [str(cell) for cell in cells]
    return read_scale(cells, header, lambda: np.full(len(cells), NAN) if tone is None else tone)


def sides(scale):
    return "".join("-" if np.isnan(side) else "PNC"[int(side)] for side in scale.sides)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("4 stars|1 star|4.5 out of 5|3/5|★★☆☆☆|5 - Very good|", [4, 1, 4.5, 3, 2, 5, NAN]),
        ("Good (4)|Poor (2)|Rated 3 out of 5 stars|5★|Don't know", [4, 2, 3, 5, NAN]),
        ("1|5|4|99|2|unknown|-1|3", [1, 5, 4, NAN, 2, NAN, NAN, 3]),
        ("1|5|4|9|2|8|3|4|4", [1, 5, 4, NAN, 2, NAN, 3, 4, 4]),
        ("0|10|9|11|97|8|7", [0, 10, 9, NAN, NAN, 8, 7]),
        ("40|99|999|-9|60|70|5", [40, 99, NAN, NAN, 60, 70, 5]),
        ("-1|0|1|2", [-1, 0, 1, 2]),
        ("1 = Poor|2 = Good|3 = Not applicable", [1, 2, NAN]),
        ("Agree|Strongly disagree|Neither agree nor disagree|agree strongly", [4, 1, 3, 5]),
        ("Very good|Good|Neither good nor poor|Poor|Very poor|Don't know", [5, 4, 3, 2, 1, NAN]),
        ("Poor|Fair|Good|Very good|Excellent", [1, 2, 3, 4, 5]),
        ("Never|Rarely|Sometimes|Often|Always", [1, 2, 3, 4, 5]),
        ("Very clear|Somewhat clear|Somewhat unclear|Very unclear", [4, 3, 2, 1]),
        ("Very friendly|Friendly|Neutral|Unfriendly", [5, 4, 3, 2]),
        ("Much worse|Somewhat worse|About the same|Much better", [1, 2, 3, 5]),
        ("Helpful|Not helpful", [2, 1]),
        ("Not at all likely|Slightly likely|Very likely|Extremely likely", [1, 2, 3, 4]),
        ("Not at all|A little|A moderate amount|A lot|A great deal", [1, 2, 3, 4, 5]),
        ("Not at all|A little|Quite a bit|Very much", [1, 2, 3, 4]),
    ],
)
def test_scores_keep_their_order(cells, values):
    np.testing.assert_array_equal(scale_of(cells).values, values)


@pytest.mark.parametrize(
    "cells",
    [
        *("north|south", "2024-01-03|2024-02-01", "3 May 2020", "28-Jul-18|3-Jul-18"),
        *("Good", "", "Support|Fraud", "Not resolved|Resolved"),
        *("Not at all likely|2|3|3|4|4|Very likely",),
    ],
)
def test_other_columns_are_no_scores(cells):
    assert scale_of(cells) is None


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Stars", "1|2|3|4|5", "CCNPP"),
        ("Stars", "2|3|4", "CNP"),
        ("Q1", "1 star|3 stars", "CN"),
        ("Rating", "1|2|3|4|5", "-----"),
        ("Would you recommend us?", "1|2|3|4|5", "-----"),
        ("Rating (1 = very good, 5 = very poor)", "1|2|3|4|5|6", "PPNCC-"),
        ("Rate us, where 1 is poor and 7 is excellent", "3|4|5|6", "CNPP"),
        ("From 1 (worst) to 10 (best)", "4|5|6|7", "CNNP"),
        ("Rating 1-5 (1=best)", "1|3|5", "PNC"),
        ("Score out of 100, lower is better", "10|50|97", "PNC"),
        ("Q1", "1 - Very good|2 - Good|3|5 - Very poor", "PPNC"),
        ("Q1", "1 - Very poor|2|3|4|5 - Very good|6 - Don't know", "CCNPP-"),
        ("Schulnote", "1|2|3|4|5", "PPNNC"),
        ("NPS", "5|6|7", "CCN"),
        ("How likely are you to recommend us?", "2|6|7|8|9|10", "CCNNPP"),
        ("Satisfaction (0-100)", "20|50|99", "CNP"),
        ("Pain (0 to 10)", "1|5|9", "PNC"),
        ("Q1", "Slightly useful|Moderately useful|Very useful", "CNP"),
        ("Q1", "Not at all difficult|Somewhat difficult|Extremely difficult", "PNC"),
        ("Q1", "Somewhat satisfied|Very satisfied", "PP"),
        ("The staff were helpful", "Agree|Neutral|Disagree", "PNC"),
        ("The staff were rude", "Agree|Neutral|Disagree", "CNP"),
        ("Q1", "Agree|Neutral|Disagree", "---"),
    ],
)
def test_praise_and_complaint_follow_the_labels_and_the_header(header, cells, expected):
    assert sides(scale_of(cells, header)) == expected


@pytest.mark.parametrize(
    ("cells", "ends"),
    [
        ([2, 3, 4], (1, 5)),
        ([1, 2, 3, 4] * 10, (1, 4)),
        ([3, 5, 6, 7], (1, 7)),
        ([4, 6, 7, 8, 9], (1, 10)),
        ([-1, 0, 2], (-2, 2)),
        ([35, 60, 90], (0, 100)),
        ([3, 250, 1200], None),
    ],
)
def test_the_ends_need_not_have_been_chosen(cells, ends):
    assert scale_of(cells).ends == ends


def survey(counts, tones, seed=0):
    """So many answers at each point, whose tone is as noisy as a word list's."""
    points = np.repeat(list(counts), list(counts.values()))
    mean = np.repeat(tones, list(counts.values()))
    return points, mean + np.random.default_rng(seed).normal(0, 0.4, len(points))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_tone_of_the_texts_settles_the_best_end(sign):
    points, tone = survey(dict.fromkeys(range(1, 6), 20), sign * np.linspace(-0.3, 0.3, 5))
    assert scale_of(points, tone=tone).best == ("high" if sign > 0 else "low")


def test_texts_that_are_unrelated_to_the_score_hardly_ever_settle_it():
    draws = (survey(dict.fromkeys(range(1, 6), 20), [0] * 5, seed) for seed in range(200))
    assert sum(bool(scale_of(points, tone=tone).best) for points, tone in draws) <= 8


@pytest.mark.parametrize(
    ("counts", "tones", "codes"),
    [
        ({1: 200, 2: 60, 3: 20, 4: 15, 5: 20, 6: 20}, [0.4, 0.2, 0, -0.2, -0.3, 0.25], ("6",)),
        ({1: 200, 2: 60, 3: 20, 4: 15, 5: 20, 7: 12}, [0] * 6, ("7",)),
        ({0: 25, 1: 20, 2: 20, 3: 40, 4: 90, 5: 150}, [0.3, -0.4, -0.2, 0, 0.3, 0.5], ("0",)),
        ({1: 200, 2: 60, 3: 20, 4: 15, 5: 12, 6: 9, 7: 20}, np.linspace(0.4, -0.4, 7), ()),
        ({1: 20, 2: 30, 3: 60, 4: 90, 5: 80, 6: 40, 7: 15}, np.linspace(-0.4, 0.4, 7), ()),
        ({1: 90, 2: 120, 3: 60, 4: 30, 5: 15, 6: 2}, [0] * 6, ()),
    ],
)
def test_a_value_past_the_end_is_a_code_only_on_evidence(counts, tones, codes):
    points, tone = survey(counts, tones)
    assert scale_of(points, tone=tone if any(tones) else None).codes == codes


def test_a_slip_of_the_finger_does_not_spoil_a_scale():
    scale = scale_of([1, 2, 3, 4, 5] * 8 + [55])
    assert (scale.ends, scale.codes) == ((1, 5), ("55",))
    assert scale_of([*range(1, 11)] * 8 + [13, 90], "score").codes == ()


def test_values_are_put_in_their_own_order():
    assert in_order(["10", "2", "n/a", "1"]) == ["1", "2", "10", "n/a"]
    assert in_order(["Good", "Very poor", "Poor"]) == ["Very poor", "Poor", "Good"]
    assert in_order(["York", "Ayr"]) == ["York", "Ayr"]
