"""The estimate of shares, on made-up files whose true shares are known."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest

from engine.coding.shares import estimate_shares, random_sample, review_order

N, REVIEWED = 2000, 200


def made_up(bias, sharpness=3):
    """True codes from 1% to 60% of the rows, and a coder whose log odds are off by `bias`."""
    random = np.random.default_rng(0)
    log_odds = 3 * random.normal(size=(N, 6)) + [-8, -7, -5, -3, -1, 1]
    return random.random((N, 6)) < expit(log_odds), expit(log_odds * sharpness / 3 + bias)


def draws(y, p, count=300):
    random = np.random.default_rng(1)
    samples = [random.choice(N, REVIEWED, replace=False) for _ in range(count)]
    return samples, np.array([estimate_shares(p, y[s], s) for s in samples]).transpose(1, 0, 2)


@pytest.mark.parametrize("bias, sharpness", [(0, 3), (-2, 3), (1, 3), (0, 30), (0, 0)])
def test_intervals_hold_the_true_share_however_wrong_the_coder_is(bias, sharpness):
    y, p = made_up(bias, sharpness)
    _, (share, low, high) = draws(y, p)
    true = y.mean(axis=0)
    assert abs(share.mean(axis=0) - true).max() < 0.005
    assert ((low <= true) & (true <= high)).mean() > 0.93


def test_a_good_coder_narrows_the_interval_of_the_sample_alone():
    y, p = made_up(0)
    (sample,), (_, low, high) = draws(y, p, 1)
    alone = [binomtest(k, REVIEWED).proportion_ci(method="wilson") for k in y[sample].sum(axis=0)]
    ratios = (high - low)[0] / np.diff(alone).ravel()
    assert ratios.max() < 1
    assert ratios[-1] < 0.75


def test_a_file_that_was_reviewed_whole_has_its_exact_shares():
    y, p = made_up(-2)
    for figure in estimate_shares(p, y, np.arange(N)):
        assert np.array_equal(figure, y.mean(axis=0))


def test_rows_keep_their_order_when_the_table_is_filtered_or_grows():
    some, every = np.arange(0, 300, 3), np.arange(500)
    assert some[review_order(some)].tolist() == [r for r in review_order(every) if r in some]


class TestRandomSample:
    features = np.random.default_rng(2).normal(size=(N, 20))
    order = review_order(np.arange(N))
    searched = np.argsort(-features[:, 0])[:100]

    def sample(self, reviewed, copies=()):
        is_reviewed, is_copy = (np.isin(np.arange(N), rows) for rows in (reviewed, copies))
        return set(random_sample(self.order, is_reviewed, is_reviewed | is_copy, self.features))

    def test_rows_drawn_in_any_fair_way_count(self):
        assert self.sample(np.arange(200)) == set(range(200))

    def test_rows_found_by_a_search_do_not_count(self):
        assert len(self.sample(self.searched)) < 3

    def test_the_order_counts_beside_them_and_past_a_skip(self):
        in_order = np.delete(self.order[:80], [2, 40])
        sample = self.sample(np.r_[self.searched, in_order])
        assert set(in_order) <= sample <= set(self.order[:100])

    def test_a_copy_counts_only_where_the_order_has_reached_it(self):
        copies = self.order[[5, 900]]
        assert self.sample(np.delete(self.order[:50], 5), copies) == set(self.order[:50])
