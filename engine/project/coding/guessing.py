"""The first guess at a codebook's themes: from the clusters found, and from its own words."""

import re
from collections import defaultdict

import numpy as np

from ...attentive.seeds import Seed
from ...coding.hints import Hints, make_hints
from ...core.arrays import Floats, unit
from ...core.clustering import Tree
from ...core.progress import Progress
from ...core.texts import Texts
from ...core.units import Units
from ...pipeline.space import place
from ..naming import profiles
from ..result import Result
from .reviews import Coding


def hints_for(
    found: Result,
    coding: Coding,
    prototypes: Floats,
    placed: Tree,
    units: Units,
    vectors: Floats,
    n: int,
) -> Hints:
    """For units that are `placed` in the clusters that were found: the run's own, or new ones."""
    clusters, keywords = found_passages(found.tree, coding, placed), _added_keywords(found, coding)
    return make_hints(prototypes, keywords, clusters, units.texts, vectors, units.documents, n)


def found_passages(tree: Tree, coding: Coding, placed: Tree) -> dict[int, np.ndarray]:
    """For each code that began as a cluster, or has its name, the passages placed in it."""
    found: dict[int, np.ndarray] = {}
    for level in (*range(len(tree.levels)), tree.default):
        codes = np.array([*map(coding.code_from, tree.levels[level].topics), -1])
        used = set(codes[tree.levels[level].in_use].tolist()) - {-1}
        found |= {c: codes[placed.levels[level].labels] == c for c in used}
    return found


def _added_keywords(found: Result, coding: Coding) -> list[list[str]]:
    """Of each code. Those that a cluster gave its theme only describe it, and bring in no text."""
    origin, inherited = found.origin, defaultdict[int, set[str]](set)
    for level, clustering in enumerate(origin.tree.levels):
        codes = list(map(coding.code_from, clustering.topics))
        if max(codes) >= 0:
            for profile in profiles(origin.at_level(level)):
                inherited[codes[profile.cluster]].update(profile.keywords)
    return [[w for w in t.keywords if w not in inherited[c]] for c, t in enumerate(coding.codes)]


def prototypes_for(found: Result, coding: Coding, progress: Progress) -> Floats:
    """The centre of each theme's cluster, or else of its name, description and keywords."""
    space, clusters = found.run.vectors(progress), found_passages(found.tree, coding, found.tree)
    phrases = [() if c in clusters else _phrases(theme) for c, theme in enumerate(coding.codes)]
    asked = Texts(dict.fromkeys(phrase for own in phrases for phrase in own))
    vectors = dict(
        zip(asked, place(space, asked, found.run.encoder, progress) if asked else (), strict=True)
    )
    prototypes = np.zeros((len(phrases), space.vectors.shape[1]), np.float32)
    for c, own in enumerate(phrases):
        members = space.vectors[clusters[c]] if c in clusters else [vectors[one] for one in own]
        prototypes[c] += np.sum(members, axis=0)
    return unit(prototypes)


def _phrases(theme: Seed) -> tuple[str, ...]:
    """A name such as FOOD#PRICES is read as words, and one such as 17 not at all."""
    name = " ".join(re.sub(r"[#_>:]", " ", theme.name).split()).lower()
    phrases = name, theme.description, *theme.keywords
    return tuple(phrase for phrase in phrases if any(map(str.isalpha, phrase)))
