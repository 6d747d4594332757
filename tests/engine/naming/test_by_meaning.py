import pytest

from engine.core.units import Texts
from engine.embedding.layers import EncoderConfig
from engine.pipeline.placing import document_space
from engine.pipeline.views import by_meaning
from tests.support import TOPICS, topic_rows


def test_searches_find_their_topic_and_leave_no_file(tiny, cache):
    texts, topics = zip(*topic_rows(), strict=True)
    encoder = EncoderConfig(tiny)
    space = document_space(Texts(texts), encoder)
    before = set(cache.rglob("*"))
    for topic, words in TOPICS.items():
        assert topics[by_meaning(space, words, encoder).cosines.argmax()] == topic
    assert by_meaning(space, texts[4], encoder).cosines[4] == pytest.approx(1, abs=1e-4)
    assert set(cache.rglob("*")) == before
