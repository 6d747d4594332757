"""What a method made of some texts, and how it places new ones."""

from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..attentive.guided import Guided
from ..attentive.seed_scores import accuracy_by_name
from ..attentive.settings import GuideSettings
from ..core.arrays import Ints
from ..core.clustering import Clustering, Partition, Tree
from ..core.notices import Notice
from ..core.progress import Progress, silent
from ..core.units import Texts, Units
from ..embedding.layers import EncoderConfig
from ..embedding.space import Space
from ..ensemble.consensus import Consensus
from ..ensemble.residual import kinds_by_name, voters_by_text
from ..ensemble.settings import Settings
from ..views.maps import Map
from .attentive import classify
from .config import Config, Kind
from .placing import check_model, document_space, vote_among, vote_within


@dataclass(frozen=True, eq=False)
class Candidate:
    """A topic that novel documents suggest."""

    name: str
    documents: Ints


@dataclass(frozen=True, eq=False)
class Batches:
    """The documents that joined a run after it was fitted. They come after the run's own."""

    fitted: "Run"
    novel: Ints
    """Those that resembled none before them."""
    candidates: tuple[Candidate, ...]
    actions: tuple[str, ...] = ()
    """The kinds of correction that the run's tree has taken in."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Run:
    config: Config
    units: Units
    tree: Tree
    """Before any edit."""
    extras: Consensus | Guided
    """What only the method's own views ask for. It covers the units that were fitted."""
    notices: tuple[Notice, ...] = ()
    space: Space | None = None
    """A vector for each unit. It is computed when something first needs it, and so is the map."""
    map: Map | None = None
    batches: Batches | None = None

    @property
    def kind(self) -> Kind:
        return self.config.kind

    @property
    def key(self) -> str:
        return self.config.key

    @property
    def settings(self) -> Settings:
        assert isinstance(self.config.settings, Settings), "only an ensemble's run has them"
        return self.config.settings

    @property
    def consensus(self) -> Consensus:
        assert isinstance(self.extras, Consensus), "only an ensemble's run has one"
        return self.extras

    @property
    def guide(self) -> GuideSettings:
        assert isinstance(self.config.settings, GuideSettings), "only a guided run has them"
        return self.config.settings

    @property
    def guided(self) -> Guided:
        assert isinstance(self.extras, Guided), "only a guided run has a trained model"
        return self.extras

    @property
    def encoder(self) -> EncoderConfig:
        """For new texts: with the arithmetic that made the clusters, wherever that can run."""
        encoder = self.config.settings.encoder
        if self.kind == "guided":
            return encoder
        return replace(encoder, backend=self.consensus.backend)

    @property
    def fits_seed(self) -> np.ndarray | None:
        """For each document, whether it fits a seed. None unless seeds guided the run."""
        if self.kind != "guided" or not self.guided.model.relevance:
            return None
        misfits = np.r_[self.guided.misfits, self.batches.novel if self.batches else []]
        return ~np.isin(np.arange(len(self.config.texts)), misfits)

    def vectors(self, progress: Progress = silent) -> Space:
        return self.space or document_space(self.units.texts, self.encoder, progress=progress)

    def with_space(self, progress: Progress = silent) -> Self:
        return self if self.space else replace(self, space=self.vectors(progress))

    def moved(self, model: str | None = None, vectors: str | None = None) -> Self:
        """Return the run with its model, or its file of word vectors, at another place."""
        settings = self.config.settings
        if model:
            settings = replace(settings, encoder=replace(settings.encoder, model=model))
        if vectors and self.kind == "guided" and self.guide.vectors:
            settings = replace(self.guide, encoder=settings.encoder, vectors=vectors)
        return replace(self, config=replace(self.config, settings=settings))

    def details(self, classes: tuple[str, ...] | None) -> dict[str, Any]:
        """Say how the run was made, as `--json` prints it. `classes` only score."""
        return self._guided_details(classes) if self.kind == "guided" else self._ensemble_details()

    def place(self, texts: Texts, edited: Tree, progress: Progress) -> list[Partition]:
        """Give each new text a cluster at each level of `edited`, which holds this run's units.

        The default level decides. Its parents follow, and its children vote.
        """
        decide = self._classify if self.kind == "guided" else self._vote
        placed = [decide(texts, edited.levels[edited.default], progress)]
        for depth in range(edited.default, 0, -1):
            parents = edited.parents(depth)
            labels = np.array([parents.get(c, c) for c in placed[0].labels.tolist()])
            placed.insert(0, Partition(labels, placed[0].confidence))
        for above, level in pairwise(edited.levels[edited.default :]):
            known = self.vectors(progress), self.units.texts, self.encoder
            placed.append(
                vote_within(*known, level.labels, above.labels, texts, placed[-1], progress)
            )
        return placed

    def _vote(self, texts: Texts, edited: Clustering, progress: Progress) -> Partition:
        known = self.vectors(progress), self.units.texts, self.encoder
        check_model(*known, progress)
        unedited = self.tree.levels[self.tree.default]
        labels, confidence = np.empty(len(texts), np.int64), np.empty(len(texts))
        for rows, voters in voters_by_text(texts, kinds_by_name(unedited.labels, unedited.names)):
            voted = vote_among(*known, edited.labels, voters, texts.at(rows), progress)
            labels[rows], confidence[rows] = voted.labels, voted.confidence
        return Partition(labels, confidence)

    def _classify(self, texts: Texts, edited: Clustering, progress: Progress) -> Partition:
        """Let the attentive model decide, and a vote settle only what the edits have divided."""
        if self.space and not self.guide.vectors:
            check_model(self.space, self.units.texts, self.encoder, progress)
        chosen = classify(self.guided, texts, self.guide, progress)
        labels, confidence = chosen.labels.astype(np.int64), chosen.confidence.astype(float)
        for c in np.unique(chosen.labels):
            members, here = self.guided.partition.members(c), chosen.members(c)
            heirs = np.unique(edited.labels[members])
            if len(heirs) == 1:
                labels[here] = heirs[0]
            elif len(heirs) > 1:
                known = self.vectors(progress), self.units.texts, self.encoder
                voted = vote_among(*known, edited.labels, members, texts.at(here), progress)
                labels[here] = voted.labels
                confidence[here] *= voted.confidence
        return Partition(labels, confidence)

    def _ensemble_details(self) -> dict[str, Any]:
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

    def _guided_details(self, classes: tuple[str, ...] | None) -> dict[str, Any]:
        settings, guided = self.guide, self.guided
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
