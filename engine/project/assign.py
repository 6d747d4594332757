"""Put new rows into a project's clusters, as the user corrected them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..analysis.neighbours import nearest
from ..core.arrays import Floats, Ints, distinct
from ..core.clustering import ASIDE, Clustering
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..core.texts import Texts
from ..corpus.corpus import Corpus
from ..corpus.load import Source, load, open_source
from ..corpus.options import ReadOptions
from ..embedding.checkpoint import locate
from ..embedding.layers import resolved
from ..runtime.memo import Cached
from .cautions import corpus_cautions
from .result import Result
from .store import open_project

VOTES = 15
MAX_VOTERS = 20_000  # so that the time grows with the new rows alone
PROBES = 8
DRIFT = 0.3  # between unit vectors; other arithmetic gives a tenth of it, unrelated ones 1.4


def assign(
    project: Result | str | Path,
    source: Source,
    *,
    text: str | Sequence[str] = (),
    label: str | None = None,
    model: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Give each row a cluster of the project, which may be a result or a .strata file.

    Columns that are not named are the project's, or else guessed. `model` says where the
    project's model is on this machine, if it has moved.
    """
    project = project if isinstance(project, Result) else open_project(project)
    if not (project.ensemble or project.guided):
        raise TextstrataError("These rows were themselves assigned. Give the project instead.")
    corpus = new_corpus(project, source, text, label)
    if model:  # the vectors must be those of the model that made the clusters
        project = moved(project.with_space(progress), model)
    return assigned_result(project, corpus, assign_texts(project, corpus.texts, progress=progress))


def new_corpus(
    project: Result,
    source: Source,
    text: str | Sequence[str] = (),
    label: str | None = None,
    form: ReadOptions | None = None,
    sample: int | None = None,
) -> Corpus:
    """The rows to assign, by the project's text and label columns where the table has them."""
    if isinstance(source, Corpus):
        return source
    own = project.corpus
    # Naming a column keeps the reader from guessing one, and from warning of its guess.
    table = open_source(source, text or own.text_columns, "", form or ReadOptions())[0]
    if not text and set(own.text_columns) <= set(table.columns):
        text = own.text_columns
    if label is None and own.label_column in table.columns:
        label = own.label_column
    return load(table, text=text, label=label, sample=sample)


def moved(project: Result, model: str | None = None, vectors: str | None = None) -> Result:
    """The project, with its model or its file of word vectors at another place."""
    encoder = replace(project.encoder, model=model or project.encoder.model)
    if project.guided:
        guide, guided = project.guided
        guide = replace(
            guide, encoder=encoder, vectors=guide.vectors and (vectors or guide.vectors)
        )
        return replace(project, guided=(guide, guided))
    assert project.ensemble
    settings, consensus = project.ensemble
    return replace(project, ensemble=(replace(settings, encoder=encoder), consensus))


def assigned_result(project: Result, corpus: Corpus, clustering: Clustering) -> Result:
    warnings = [*corpus_cautions(corpus), *clustering.notes]
    if corpus.text_columns != project.corpus.text_columns:
        warnings.append(
            f"The project was made from '{', '.join(project.corpus.text_columns)}'; these texts "
            f"come from '{', '.join(corpus.text_columns)}'."
        )
    details = {
        "method": project.details.get("method"),
        "model": project.encoder.model,
        "edited": project.is_edited,
    }
    return Result(corpus, clustering, details, tuple(warnings))


@Cached
def assign_texts(project: Result, texts: Texts, progress: Progress) -> Clustering:
    """A text of the project keeps its cluster. Any other depends on itself alone."""
    known = dict.fromkeys(_left_out_texts(project), (ASIDE, 0.0))
    for i in distinct(project.corpus.texts)[0]:
        known[project.corpus.texts[i]] = project.labels[i], project.confidence[i]
    if new := Texts(text for text in dict.fromkeys(texts) if text not in known):
        placed = zip(*_place_new(project, new, progress), strict=True)
        known |= dict(zip(new, placed, strict=True))
    notes = _arithmetic_note(project) if new else ()
    labels, confidence = zip(*map(known.__getitem__, texts), strict=True)
    return Clustering(np.array(labels, np.int64), np.array(confidence, float), project.names, notes)


def _arithmetic_note(project: Result) -> tuple[str, ...]:
    then = project.encoder_again
    if then.path is None or (now := resolved(then).path) == then.path:
        return ()
    return (
        f"The project's model ran in {then.path}, and here it runs in {now}. "
        "A few borderline rows may get another cluster than they would there.",
    )


def _left_out_texts(project: Result) -> list[str]:
    from .corrections import with_rows

    if not len(project.left_out):
        return []
    whole = with_rows(project.corpus, project.left_out)
    return list(whole.texts.at(np.flatnonzero(np.isin(whole.rows, project.left_out))))


def _place_new(project: Result, texts: Texts, progress: Progress) -> tuple[Ints, Floats]:
    """The attentive model decides, and a vote settles only what the corrections have divided."""
    if not (project.guided and project.guided[0].vectors):
        _check_model(project, progress)
    if not project.guided:
        return _vote_among(project, np.arange(len(project.corpus)), texts, progress)
    from .pipeline.attentive import classify

    chosen = classify(project.guided[1], texts, project.guided[0], progress)
    labels, confidence = chosen.labels.astype(np.int64), chosen.confidence.astype(float)
    for c in np.unique(chosen.labels):
        members, here = project.found.members(c), np.flatnonzero(chosen.labels == c)
        now = np.unique(project.labels[members])
        if len(now) == 1:
            labels[here] = now[0]
        elif len(now) > 1:
            labels[here], share = _vote_among(project, members, texts.at(here), progress)
            confidence[here] *= share
    return labels, confidence


def _check_model(project: Result, progress: Progress) -> None:
    """Read a few of the project's texts again. Another model would misplace rows silently."""
    from ..embedding.space import place

    space, name = project.with_space(progress).space, project.encoder.model
    assert space is not None
    probes = distinct(project.corpus.texts)[0][:PROBES]
    try:
        locate(name, progress)
    except TextstrataError as error:
        raise TextstrataError(
            f"New texts need the project's model. {error} If it has moved, `textstrata assign` "
            "takes its new place as --model."
        ) from error
    again = place(space, project.corpus.texts.at(probes), project.encoder_again, progress)
    if (
        len(probes) == PROBES
        and np.linalg.norm(again - space.vectors[probes], axis=1).mean() > DRIFT
    ):
        raise TextstrataError(
            f"The model '{name}' is not the one that made these clusters: it reads their texts "
            "differently. Use the model that the project was made with, or cluster again."
        )


def _vote_among(
    project: Result, documents: Ints, texts: Texts, progress: Progress
) -> tuple[Ints, Floats]:
    from ..embedding.space import place

    space = project.with_space(progress).space
    assert space is not None
    voters = documents[distinct(project.corpus.texts.at(documents))[0]]
    voters = voters[_thinned(project.labels[voters])]
    x = place(space, texts, project.encoder_again, progress)
    return vote(x, space.vectors[voters], project.labels[voters], progress)


def _thinned(labels: Ints) -> Ints:
    """About MOST_VOTERS of the documents, with every cluster in proportion and none lost."""
    order = np.argsort(labels, kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    return np.sort(order[(rank % -(-len(labels) // MAX_VOTERS) == 0) | (rank < VOTES)])


def vote(
    x: Floats, voters: Floats, labels: Ints, progress: Progress = silent
) -> tuple[Ints, Floats]:
    """The winning label among each point's neighbours, and its share of the vote.

    A neighbour weighs by how much nearer it is than the first that has no vote (Dudani's rule),
    so a small cluster can win the texts that are much like its own.
    """
    near, cosines = nearest(x, voters, VOTES + 1, progress)
    weights, cast = cosines - cosines[:, -1:] + 1e-9, labels[near]
    support = np.stack([(weights * (cast == one[:, None])).sum(axis=1) for one in cast.T], axis=1)
    winners = cast[np.arange(len(x)), support.argmax(axis=1)]
    return winners, np.minimum(1, support.max(axis=1) / weights.sum(axis=1))
