"""A run of either method: its clusters, its settings, and a way to place new texts."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from ..attentive.guided import Guided
from ..attentive.seed_scores import accuracy_by_name
from ..attentive.settings import GuideSettings
from ..core.clustering import Clustering, Partition, Tree
from ..core.notices import Notice
from ..core.progress import Progress, silent
from ..core.texts import Texts
from ..core.units import Units
from ..embedding.layers import EncoderConfig
from ..embedding.space import Space
from ..ensemble.consensus import Consensus
from ..ensemble.settings import Settings
from ..pipeline.attentive import classify
from ..pipeline.placing import check_model, vote_among, vote_within
from ..pipeline.space import document_space
from ..views.maps import Map
from .setup import Kind, Request


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(ABC):
    kind: ClassVar[Kind]
    request: Request
    units: Units
    tree: Tree
    """As the method found it, before any edit."""
    notices: tuple[Notice, ...] = ()
    space: Space | None = None
    """A vector for each unit. It is computed when something first needs it, and so is the map."""
    map: Map | None = None

    @property
    def encoder(self) -> EncoderConfig:
        """For new texts."""
        return self.request.settings.encoder

    def vectors(self, progress: Progress = silent) -> Space:
        return self.space or document_space(self.units.texts, self.encoder, progress=progress)

    def with_space(self, progress: Progress = silent) -> Self:
        return self if self.space else replace(self, space=self.vectors(progress))

    def moved(self, model: str | None = None, vectors: str | None = None) -> Self:
        """With its model, or its file of word vectors, at another place."""
        settings = self.request.settings
        if model:
            settings = replace(settings, encoder=replace(settings.encoder, model=model))
        if vectors and isinstance(settings, GuideSettings) and settings.vectors:
            settings = replace(settings, vectors=vectors)
        return replace(self, request=replace(self.request, settings=settings))

    @abstractmethod
    def details(self, classes: tuple[str, ...] | None) -> dict[str, Any]:
        """How it was made, as `--json` prints it. `classes` only score."""

    @abstractmethod
    def place(self, texts: Texts, edited: Clustering, progress: Progress) -> Partition:
        """A cluster of `edited`, which holds this run's units, for each new text."""

    def place_in_tree(self, texts: Texts, edited: Tree, progress: Progress) -> list[Partition]:
        """At each level. The default one decides; its parents follow, and its children vote."""
        found = [self.place(texts, edited.levels[edited.default], progress)]
        for depth in range(edited.default, 0, -1):
            parents = edited.parents(depth)
            labels = np.array([parents.get(c, c) for c in found[0].labels.tolist()])
            found.insert(0, Partition(labels, found[0].confidence))
        for above, level in pairwise(edited.levels[edited.default :]):
            known = self.vectors(progress), self.units.texts, self.encoder
            found.append(
                vote_within(*known, level.labels, above.labels, texts, found[-1], progress)
            )
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class EnsembleRun(Run):
    kind = "ensemble"
    consensus: Consensus

    @property
    def settings(self) -> Settings:
        assert isinstance(self.request.settings, Settings)
        return self.request.settings

    @property
    def encoder(self) -> EncoderConfig:
        """With the arithmetic that made the clusters, wherever that can run."""
        return replace(self.settings.encoder, backend=self.consensus.backend)

    def details(self, classes: tuple[str, ...] | None) -> dict[str, Any]:
        settings, consensus = self.settings, self.consensus
        return {
            "method": settings.method,
            "model": settings.encoder.model,
            "seed": settings.seed,
            "k_requested": settings.k,
            "dimensions": consensus.dimensions,
            "tau": consensus.tau,
            "token_limit": consensus.token_limit,
            "truncated": consensus.n_cut,
            "encoder_path": consensus.backend,
            "other_k": consensus.evidence.alternatives() if consensus.evidence else [],
        }

    def place(self, texts: Texts, edited: Clustering, progress: Progress) -> Partition:
        known = self.vectors(progress), self.units.texts, self.encoder
        check_model(*known, progress)
        return vote_among(*known, edited.labels, np.arange(len(self.units)), texts, progress)


@dataclass(frozen=True, eq=False, kw_only=True)
class GuidedRun(Run):
    kind = "guided"
    guided: Guided

    @property
    def settings(self) -> GuideSettings:
        assert isinstance(self.request.settings, GuideSettings)
        return self.request.settings

    def details(self, classes: tuple[str, ...] | None) -> dict[str, Any]:
        settings, guided = self.settings, self.guided
        return {
            "method": "attentive",
            "model": None if settings.vectors else settings.encoder.model,
            "vectors": settings.vectors and Path(settings.vectors).name,
            "seed": settings.seed,
            "k_requested": settings.n_clusters,
            "keywords": {seed.name: list(seed.keywords) for seed in settings.seeds},
            "recipe": asdict(settings.recipe),
            "epochs": len(guided.history) - 1,
            "trained_on": guided.n_trained,
            "collapsed": guided.collapsed,
            "fit_no_seed": len(guided.misfits) if guided.model.relevance else None,
            "limit": guided.limit,
            "truncated": guided.n_cut,
            "accuracy_by_name": accuracy_by_name(classes, self.tree.levels[self.tree.default]),
        }

    def place(self, texts: Texts, edited: Clustering, progress: Progress) -> Partition:
        """The attentive model decides, and a vote settles only what the edits have divided."""
        if self.space and not self.settings.vectors:
            check_model(self.space, self.units.texts, self.encoder, progress)
        chosen = classify(self.guided, texts, self.settings, progress)
        labels, confidence = chosen.labels.astype(np.int64), chosen.confidence.astype(float)
        for c in np.unique(chosen.labels):
            members, here = self.guided.partition.members(c), chosen.members(c)
            now = np.unique(edited.labels[members])
            if len(now) == 1:
                labels[here] = now[0]
            elif len(now) > 1:
                known = self.vectors(progress), self.units.texts, self.encoder
                voted = vote_among(*known, edited.labels, members, texts.at(here), progress)
                labels[here] = voted.labels
                confidence[here] *= voted.confidence
        return Partition(labels, confidence)
