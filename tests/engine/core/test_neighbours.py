import numpy as np

from engine.core.arrays import unit
from engine.core.neighbours import nearest


def cloud(n, seed):
    return unit(np.random.default_rng(seed).normal(size=(n, 24)).astype(np.float32))


def test_it_equals_sorting_all_cosines_with_zero_vectors_too():
    queries, points = cloud(1100, 0), cloud(300, 1)
    points[7] = queries[3] = 0
    every = queries.astype(float) @ points.astype(float).T
    expected = np.argsort(-every, axis=1, kind="stable")[:, :10]
    indices, cosines = nearest(queries, points, 10)
    assert np.array_equal(indices, expected)
    np.testing.assert_allclose(cosines, np.take_along_axis(every, expected, axis=1), atol=1e-12)


def test_an_answer_does_not_depend_on_its_batch_even_among_equal_points():
    queries, points = cloud(2500, 0), np.tile(cloud(100, 1), (9, 1))
    indices, cosines = nearest(queries, points, 5)
    assert (np.diff(indices) == 100).all()
    assert (indices[:, 0] < 100).all()
    for i in (0, 999, 2499):
        alone = nearest(queries[i : i + 1], points, 5)
        assert np.array_equal(alone[0][0], indices[i])
        assert np.array_equal(alone[1][0], cosines[i])


def test_no_queries_and_few_points():
    assert nearest(cloud(0, 0), cloud(9, 1), 5)[0].shape == (0, 5)
    assert nearest(cloud(2, 0), cloud(1, 1), 5)[0].tolist() == [[0], [0]]
