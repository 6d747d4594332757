import threading

import numpy as np
import pytest
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_info, threadpool_limits

from engine.core.arrays import ArrayLayers
from engine.core.parallel import map_steps
from engine.core.progress import silent
from engine.ensemble.kmeans import kmeans
from engine.ensemble.refined import refined


def test_items_run_side_by_side_and_come_back_in_order(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    pair = threading.Barrier(2, timeout=20)

    def square(n):
        pair.wait()
        return n * n

    assert map_steps(square, range(10), "Squaring", silent) == [n * n for n in range(10)]


def test_stopped_work_begins_few_more_items_and_gives_blas_its_threads_back():
    begun = []

    def stop(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        with pytest.raises(KeyboardInterrupt):
            map_steps(begun.append, range(1000), "Listing", stop)
        assert threadpool_info() == before
    assert 2 <= len(begun) < 12


def test_the_clusters_do_not_depend_on_the_number_of_threads(monkeypatch):
    x, partitions = ArrayLayers(np.random.default_rng(0).normal(size=(3, 120, 16))), []
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        partitions.append(refined(x)[0])
    assert np.array_equal(partitions[0].labels, partitions[1].labels)
    assert np.array_equal(partitions[0].confidence, partitions[1].confidence)


def test_starts_side_by_side_give_the_k_means_of_scikit_learn():
    x = np.random.default_rng(0).standard_normal((300, 8), np.float32)
    theirs = KMeans(7, n_init=10, random_state=3).fit(x)
    assert np.array_equal(kmeans(x, 7, seed=3).labels_, theirs.labels_)
