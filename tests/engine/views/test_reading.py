"""Profiles, search, the map and the report."""

from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from engine.core.arrays import unit
from engine.export.report import report_html
from engine.naming.profiles import examples
from engine.pipeline.names import cluster_profiles
from engine.pipeline.views import document_map
from engine.project.corrections import rename, set_aside
from engine.views import maps, search
from tests.handmade import fixed, topic_result
from tests.support import TOPICS

RATINGS = [f"{i % 5},5" if i % 9 else "" for i in range(62)]
DAYS = pd.date_range("2024-01-03", periods=62, freq="2D")


def test_a_cluster_is_described_by_its_own_words_and_documents_without_repeats():
    result = topic_result()
    texts, clustering = result.corpus.texts, result.clustering
    for profile in cluster_profiles(texts, clustering):
        c, own = profile.cluster, list(TOPICS.values())[profile.cluster].split()
        assert profile.keywords
        assert set(" ".join(profile.keywords).split()) <= set(own)
        assert profile.confidence == pytest.approx(result.confidence[result.labels == c].mean())
        shown = examples(texts, result.vectors, clustering, c, count=30)
        both = [*shown.typical, *shown.borderline]
        assert set(result.labels[both]) == {c}
        assert len({texts[i] for i in both}) == len(both)
        assert c not in shown.rivals
        few = examples(texts, result.vectors, clustering, c, count=2)
        sure = result.confidence
        assert sure[list(few.borderline)].max() < sure[list(few.typical)].min()


@pytest.mark.parametrize(
    "query, found",
    [
        ("CAFE", [0]),
        ("refund", [0, 1]),
        ("refund -slow", [0]),
        ('"was slow"', [1]),
        ('"slow was"', []),
        ("art", []),
        ("配送", [3]),
        ("c++ (", [2]),
        ('"', [0, 1, 2, 3]),
    ],
)
def test_search_by_words(query, found):
    texts = ["The café refunded me", "My refund was\nslow", "A C++ (party)", "商品の配送が遅い"]
    plain = [search.searchable(text) for text in texts]
    assert search.by_words(plain, query, np.arange(4)).tolist() == found


def test_votes_are_read_through_the_final_clusters():
    result = topic_result()  # layer 1 has the topics under other numbers; layer 2 joins 0 and 1
    smaller, larger = sorted((0, 1), key=result.clustering.sizes.__getitem__)
    first, second = search.votes(
        result.run.consensus.members, result.clustering, result.clustering.members(smaller)[0]
    )
    assert (first.cluster, first.share, second.cluster) == (smaller, 1, larger)


def test_a_documents_neighbours_are_the_nearest_other_texts():
    vectors = unit(np.array([[1, 0], [1, 0], [0, 1], [1, 0.01], [1, 0.01], [1, 1]]))
    assert list(search.neighbours(["a", "a", "far", "b", "b", "c"], vectors, 1, 2)) == [3, 5]


def test_a_large_map_is_fitted_on_a_sample_and_says_so(monkeypatch):
    fitted = []
    monkeypatch.setattr(maps, "layout", lambda x, _: fitted.append(len(x)) or 10 * x[:, :2])
    monkeypatch.setattr(maps, "MAX_FITTED", 100)
    monkeypatch.setattr(maps, "MAX_DRAWN", 600)
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=900)
    points = document_map(unit(np.eye(6)[groups] + 0.03 * rng.normal(size=(900, 6))))
    assert fitted == [100]
    assert "600 of the 900" in points.caveat(900)
    assert np.abs(points.xy - 10 * np.eye(3)[groups[points.documents], :2]).max() < 1.5


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), {}, ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        for name, value in attributes:
            self.attributes.setdefault(name, []).append(value)

    def handle_data(self, data):
        self.text += data


def test_the_report_keeps_text_as_text_and_loads_nothing():
    markup = '"><img src=x><script>'
    others = {f"{markup} kind": [markup, "b"] * 31, "day": DAYS.astype(str), "rating": RATINGS}
    result = fixed(topic_result(**others), rename, 1, f"{markup} name")
    result = fixed(result, set_aside, np.arange(3))
    points = maps.Map(np.arange(62), result.vectors[:, :2])
    page = Page(report_html([replace(result, run=replace(result.run, map=points))]))
    assert not page.tags & {"img", "script", "link", "iframe"}
    assert "src" not in page.attributes
    assert all(address.startswith("#") for address in page.attributes["href"])
    assert len(page.attributes["cx"]) == 62
    for expected in (
        f"{markup} name",
        f"{markup} kind",
        "after the corrections",
        "Set aside: 5 more",
    ):
        assert expected in page.text
