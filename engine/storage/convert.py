"""Between the records that both formats share and the engine's classes.

A field that the engine renames is mapped here, so that no file notices.
"""

from dataclasses import replace
from typing import Any, cast

from ..attentive.guided import Epoch, Guided, Trained
from ..attentive.inputs import Language, Projection
from ..attentive.relevance import Relevance
from ..attentive.seeds import Seed
from ..attentive.settings import GuideSettings, Recipe
from ..core.cleaning import Cleaner, Cleaning
from ..core.clustering import Author, Clustering, Partition, Topic, topic_id
from ..embedding.layers import EncoderConfig
from ..embedding.space import Space
from ..ensemble.consensus import Consensus, Evidence
from ..ensemble.members import Member
from ..ensemble.settings import Settings
from ..pipeline.run import Batches, Candidate, Run
from ..project.edits import no_rows
from ..text.lexicon import Lexicon
from ..views.maps import Map
from . import version1, version2


def same_fields(kind: Any, source: Any, **others: Any) -> Any:
    """A dataclass from the like-named fields of another, but for those given."""
    shared = (name for name in kind.__dataclass_fields__ if name not in others)
    return kind(**{name: getattr(source, name) for name in shared}, **others)


def encoder(record: version1.Encoder) -> EncoderConfig:
    stored = version2.Encoder(**vars(record))  # format 1 takes the defaults of what it lacks
    config = same_fields(EncoderConfig, stored, backend=record.path, declared=True)
    return config if stored.declared else replace(config.plain(), windows=stored.windows)


def encoder_record(config: EncoderConfig) -> version2.Encoder:
    return same_fields(version2.Encoder, config, path=config.backend)


def ensemble_settings(record: version1.EnsembleSettings) -> Settings:
    return same_fields(Settings, record, encoder=encoder(record.reading))


def ensemble_settings_record(settings: Settings) -> version2.EnsembleSettings:
    reading = encoder_record(settings.encoder)
    return same_fields(version2.EnsembleSettings, settings, reading=reading)


def cleaner(record: version2.Cleaner) -> Cleaner:
    return same_fields(Cleaner, record, cleaning=same_fields(Cleaning, record.cleaning))


def cleaner_record(found: Cleaner) -> version2.Cleaner:
    cleaning = same_fields(version2.Cleaning, found.cleaning)
    return same_fields(version2.Cleaner, found, cleaning=cleaning)


def seeds(records: tuple[version1.Seed, ...]) -> tuple[Seed, ...]:
    return tuple(Seed(**vars(record)) for record in records)


def seed_records(given: tuple[Seed, ...]) -> tuple[version2.Seed, ...]:
    return tuple(same_fields(version2.Seed, seed) for seed in given)


def guide_settings(record: version1.GuideSettings) -> GuideSettings:
    return same_fields(
        GuideSettings,
        record,
        seeds=seeds(record.seeds),
        encoder=encoder(record.reading),
        recipe=Recipe(**vars(record.recipe)),
    )


def guide_settings_record(settings: GuideSettings) -> version2.GuideSettings:
    return same_fields(
        version2.GuideSettings,
        settings,
        seeds=seed_records(settings.seeds),
        reading=encoder_record(settings.encoder),
        recipe=same_fields(version2.Recipe, settings.recipe),
    )


def consensus(record: version1.Consensus | version2.Consensus, partition: Partition) -> Consensus:
    return same_fields(
        Consensus,
        record,
        partition=partition,
        members=tuple(same_fields(Member, member) for member in record.members),
        evidence=record.evidence and Evidence(**vars(record.evidence)),
        backend=record.path,
        notices=(),
        kinds=None,
    )


def consensus_record(found: Consensus) -> version2.Consensus:
    return same_fields(
        version2.Consensus,
        found,
        members=tuple(same_fields(version1.Member, member) for member in found.members),
        evidence=found.evidence and same_fields(version2.Evidence, found.evidence),
        path=found.backend,
    )


def guided(record: version1.Guided | version2.Guided, partition: Partition) -> Guided:
    stored = version2.Model(**vars(record.model))  # format 1 takes the defaults of what it lacks
    misfits = record.misfits if isinstance(record, version2.Guided) else None
    model = same_fields(
        Trained,
        stored,
        relevance=stored.relevance and same_fields(Relevance, stored.relevance),
        projection=same_fields(Projection, record.model.space),
        language=same_fields(Language, record.model.language),
    )
    history = tuple(same_fields(Epoch, epoch) for epoch in record.history)
    return same_fields(
        Guided,
        record,
        partition=partition,
        model=model,
        history=history,
        notices=(),
        misfits=no_rows() if misfits is None else misfits,
    )


def guided_record(found: Guided) -> version2.Guided:
    model = same_fields(
        version2.Model,
        found.model,
        relevance=found.model.relevance and same_fields(version2.Relevance, found.model.relevance),
        space=same_fields(version1.WordSpace, found.model.projection),
        language=same_fields(version1.Language, found.model.language),
    )
    history = tuple(same_fields(version1.Epoch, epoch) for epoch in found.history)
    return same_fields(version2.Guided, found, model=model, history=history)


def space(record: version1.Space) -> Space:
    return same_fields(Space, record, lexicon=same_fields(Lexicon, record.lexicon))


def space_record(found: Space) -> version1.Space:
    return same_fields(version1.Space, found, lexicon=same_fields(version1.Lexicon, found.lexicon))


def points(record: version1.Map) -> Map:
    return same_fields(Map, record)


def points_record(found: Map) -> version1.Map:
    return same_fields(version1.Map, found)


def level(record: version2.Level, origin: str) -> Clustering:
    """Format 2 had no ids, so its topics take some from their `origin`."""
    ids = record.ids or (topic_id(origin, c) for c in range(len(record.names)))
    topics = tuple(
        Topic(
            id,
            name,
            cast(Author, record.authors.get(c, "keywords")),
            record.descriptions.get(c, ""),
        )
        for c, (id, name) in enumerate(zip(ids, record.names, strict=True))
    )
    return Clustering(record.labels, record.confidence, topics, firmness=record.firmness)


def level_record(clustering: Clustering) -> version2.Level:
    return same_fields(version2.Level, clustering, ids=tuple(t.id for t in clustering.topics))


def batches(record: version2.Batches, fitted: Run) -> Batches:
    candidates = tuple(same_fields(Candidate, candidate) for candidate in record.candidates)
    return Batches(fitted, record.novel, candidates)


def batches_record(joined: Batches) -> version2.Batches:
    candidates = tuple(same_fields(version2.Candidate, one) for one in joined.candidates)
    return version2.Batches(joined.novel, candidates)
