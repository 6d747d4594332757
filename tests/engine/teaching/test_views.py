"""The numbers and sentences behind Layers, Consensus and the paper's corpora."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from engine.core.clustering import Clustering, Tree, make_topics
from engine.teaching.curves import Standing, over_seeds, verdict, why_below
from engine.teaching.flow import layer_flow
from engine.views.heatmap import Nesting


def table(**forms):
    return over_seeds(
        (form, layer, score, score)
        for form, scores in forms.items()
        for layer, score in enumerate(scores, 1)
    )


def test_the_bands_are_the_cross_tables_and_fill_their_groups():
    rng = np.random.default_rng(0)
    partitions, consensus = rng.integers(4, size=(3, 200)), rng.integers(3, size=200)
    flow = layer_flow(partitions, consensus)
    for step, (before, after) in enumerate(pairwise([*partitions, consensus])):
        bands = [band for band in flow.bands if band.step == step]
        found = {}
        for band in bands:
            members = flow.members(*band.key)
            (pair,) = set(zip(before[members], after[members], strict=True))
            found[pair] = band.size
            assert band.cluster == np.bincount(consensus[members]).argmax()
        assert found == Counter(zip(before, after, strict=True))
        for source, top in enumerate(flow.tops[step]):
            own = sorted((b.left, b.size) for b in bands if b.source == source)
            lefts, sizes = np.array(own).T
            assert lefts == pytest.approx(top + np.cumsum(sizes) - sizes)


def test_the_flow_keeps_siblings_together_and_counts_who_stays():
    consensus = np.repeat([0, 1, 2], 4)
    strayed = np.array([1, *consensus[1:]])
    flow = layer_flow(np.stack([2 - consensus, strayed]), consensus, [consensus % 2])
    assert flow.clusters[-1].tolist() == [0, 2, 1]
    assert flow.n_stable == 11
    assert [band.size for band in flow.bands if flow.is_move(band)] == [1, 1]


def test_a_zoom_goes_back_the_way_that_it_came():
    fine = np.arange(160) // 2  # too many to name, so the whole matrix names their parents
    levels = [fine // 8, fine]
    tree = Tree(tuple(Clustering(c, c * 0.0, make_topics([""] * (c.max() + 1))) for c in levels), 1)
    whole, parent, child = (Nesting(tree, np.arange(160), z) for z in ((), (0, 3), (1, 25)))
    assert [block[:2] for block in whole.named] == [(0, c) for c in range(10)]
    assert [block[:2] for block in parent.named] == [(1, c) for c in range(24, 32)]
    assert child.order.tolist() == [50, 51]
    assert (child.outer, parent.outer) == (parent.zoom, ())
    assert (1, 79) in whole
    assert (1, 80) not in whole
    assert (2, 0) not in whole


def test_the_verdict_names_the_best_layer_the_consensus_and_k():
    curves = table(raw=[0.3, 0.7, 0.4], whitened=[0.5, 0.6, 0.2])
    said = verdict(curves, "NMI", Standing("paper", 4, False, 4, 0.55, k_classes=5))
    assert "k = 4 (as estimated; the labels have 5 classes), **layer 2, raw, is the best" in said
    assert "scores 0.55**, above 2 of the 3 whitened layers" in said
    assert "without labels" in said


def test_a_low_consensus_is_given_only_the_causes_that_hold():
    def why(score, k_found=4, **forms):
        return why_below(table(**forms), "NMI", Standing("refined", 4, True, k_found, score))

    costly = why(0.7, raw=[0.78, 0.8], whitened=[0.75, 0.8], refined=[0.7, 0.7])
    assert "costs the layers 0.09" in costly
    assert "within 0.02" in costly
    assert "members share" not in costly
    assert "where each layer has" not in costly
    outvoted = why(0.7, 3, raw=[0.2, 0.6], whitened=[0.3, 0.4], refined=[0.75, 0.8])
    assert "members share" in outvoted
    assert "3 clusters where each layer has 4" in outvoted
    assert "costs" not in outvoted
    assert "within" not in outvoted
    assert why(0.8, raw=[0.2, 0.9], whitened=[0.3, 0.4], refined=[0.75, 0.8]) is None
