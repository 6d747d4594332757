from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from engine.analysis.scores import ari, nmi, score

pairs = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=5, max_size=40)


@given(pairs)
def test_nmi_and_ari_equal_scikit_learns(rows):
    a, b = np.array(rows).T
    assert nmi(a, b) == pytest.approx(normalized_mutual_info_score(a, b), abs=1e-9)
    assert ari(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-9)


@given(pairs.filter(lambda rows: len({a for a, _ in rows}) > 1))
def test_accuracy_is_the_best_over_all_matchings(rows):
    a, b = np.array(rows).T
    best = max((np.array(match)[b] == a).mean() for match in permutations(range(4)))
    assert score([str(c) for c in a], b).accuracy == pytest.approx(best)


def test_rows_without_a_class_are_not_scored():
    assert score(["a", "a", "", "b", "b"], np.array([0, 0, 0, 1, 1])).nmi == pytest.approx(1)
