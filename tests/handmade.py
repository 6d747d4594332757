"""A result whose clusters are the known topics, made without a model."""

from dataclasses import replace

import numpy as np
import pandas as pd
from engine.project.result import Result

from engine import load
from engine.analysis.keywords import name_clusters
from engine.core.arrays import unit
from engine.core.clustering import Clustering
from engine.embedding.space import Space
from engine.ensemble.consensus import Consensus
from engine.ensemble.members import Member
from engine.ensemble.settings import Settings
from engine.text.lexicon import Lexicon
from tests.support import TOPICS, topic_rows

WORDS = " ".join(TOPICS.values()).split()


def topic_result(**columns):
    """Food is cluster 0, space 1 and sport 2. The last two texts repeat the first."""
    rows = topic_rows()
    frame = pd.DataFrame([*rows, rows[0], rows[0]], columns=["text", "label"]).assign(**columns)
    corpus = load(frame, text="text", label="label")
    labels = np.array([list(TOPICS).index(topic) for topic in corpus.labels])
    counts = np.array([[text.lower().count(word) for word in WORDS] for text in corpus.texts])
    vectors = unit(counts).astype(np.float32)
    confidence = 0.5 + 0.5 * vectors.max(axis=1)
    found = Clustering(labels, confidence, name_clusters(corpus.texts, labels))
    members = (Member("Layer 1", 1, 2 - labels), Member("Layer 2", 2, labels // 2))
    d, ones = len(WORDS), lambda *shape: np.ones(shape, np.float32)
    lexicon = Lexicon(("soup",), ones(1), ones(1, 1), ones(1))
    space = Space(vectors, ones(2, 4), ones(2), ones(2, 4, d), lexicon, ones(1, d), ones(d))
    run = Settings(k=3), Consensus(found, members, 2, 64, 0)
    return replace(Result(corpus, found, {"method": "refined"}), ensemble=run, space=space)
