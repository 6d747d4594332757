"""A project whose clusters are the known topics, made without a model."""

import numpy as np
import pandas as pd

from engine import load
from engine.core.arrays import unit
from engine.core.clustering import Clustering, Partition, Tree, make_topics
from engine.core.units import whole_documents
from engine.embedding.space import Space
from engine.ensemble.consensus import Consensus
from engine.ensemble.members import Member
from engine.ensemble.settings import Settings
from engine.pipeline.names import cluster_names
from engine.pipeline.run import Run
from engine.project.project import Project
from engine.project.setup import Setup
from engine.text.terms import Lexicon
from tests.support import TOPICS, topic_rows

WORDS = " ".join(TOPICS.values()).split()


def topic_project(**columns):
    """Food is cluster 0, space 1 and sport 2. The last two texts repeat the first."""
    rows = topic_rows()
    frame = pd.DataFrame([*rows, rows[0], rows[0]], columns=["text", "label"]).assign(**columns)
    project = Project.start(Setup(load(frame, text="text", label="label"), Settings(k=3)))
    return finish(project)


def topic_result(**columns):
    return topic_project(**columns).result()


def finish(project, numbers=(0, 1, 2)):
    """With the run that it asks for, in which each topic has the given number."""
    config, classes = project.setup.configs["ensemble"], project.setup.corpus.labels
    labels = np.array([numbers[list(TOPICS).index(topic)] for topic in classes])
    counts = np.array([[text.lower().count(word) for word in WORDS] for text in config.texts])
    vectors = unit(counts).astype(np.float32)
    confidence = 0.5 + 0.5 * vectors.max(axis=1)
    names = cluster_names(config.texts, labels, labels.max() + 1)
    members = (Member("Layer 1", 1, 2 - labels), Member("Layer 2", 2, labels // 2))
    d, ones = len(WORDS), lambda *shape: np.ones(shape, np.float32)
    lexicon = Lexicon(("soup",), ones(1), ones(1, 1), ones(1))
    run = Run(
        config=config,
        units=whole_documents(config.texts),
        tree=Tree((Clustering(labels, confidence, make_topics(names, config.key)),)),
        space=Space(vectors, ones(2, 4), ones(2), ones(2, 4, d), lexicon, ones(1, d), ones(d)),
        extras=Consensus(Partition(labels, confidence), members, 2, 64, 0),
    )
    return project.with_run(run)


def fixed(subject, correction, *arguments):
    """A project, or an edited run, after one correction."""
    if isinstance(subject, Project):
        return subject.correct(subject.result(), correction(subject.result(), *arguments))
    return subject.edited(correction(subject, *arguments))
