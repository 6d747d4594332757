from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from engine.core.metrics import ari, confusion, nmi, score

pairs = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=5, max_size=40)


@given(pairs.filter(lambda rows: len({a for a, _ in rows}) > 1))
def test_accuracy_is_the_best_over_all_matchings(rows):
    a, b = np.array(rows).T
    best = max((np.array(match)[b] == a).mean() for match in permutations(range(4)))
    assert score([str(c) for c in a], b).accuracy == pytest.approx(best)


@given(st.lists(st.tuples(*[st.sampled_from([-1, 0, 1, 4, 10**6])] * 2), min_size=1, max_size=40))
def test_nmi_and_ari_equal_scikit_learns(rows):
    a, b = np.array(rows).T
    assert nmi(a, b) == pytest.approx(normalized_mutual_info_score(a, b), abs=1e-9)
    assert ari(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-9)
    assert nmi(a, -a) == ari(a, -a) == 1


def test_rows_without_a_class_are_not_scored():
    assert score(["a", "a", "", "b", "b"], np.array([0, 0, 0, 1, 1])).nmi == pytest.approx(1)


def test_nmi_and_ari_of_named_classes_by_hand():
    classes, labels = ["a", "a", "b", "b"], np.array([0, 0, 1, 2])
    assert nmi(classes, labels) == pytest.approx(1 / ((1 + 1.5) / 2))  # in bits
    assert ari(classes, labels) == pytest.approx((1 - 1 / 3) / (1.5 - 1 / 3))


def test_unmatched_classes_make_a_second_diagonal():
    table = confusion([*"aaabbb", "c", "d"], np.array([0, 0, 0, 1, 1, 1, 1, 0]))
    assert table.classes == tuple("abdc")
