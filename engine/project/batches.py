"""Let another file's rows join a project. Its topics stay as they are, and take in the new rows."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..core.arrays import Ints, sample_rows
from ..core.clustering import ASIDE, ASIDE_NAME, UNFIT, Clustering, Topic, Tree, topic_id
from ..core.errors import TextstrataError
from ..core.notices import note
from ..core.progress import Progress, silent
from ..core.units import Texts, Units
from ..core.wording import counted, free_name
from ..corpus.corpus import Corpus, make_corpus
from ..corpus.selection import meeting
from ..corpus.table import Table
from ..pipeline.config import Config
from ..pipeline.run import Batches, Candidate, Run
from ..runtime import limits
from .assign import assign_rows, unit_vectors
from .coding.choices import add_code
from .corrections import bring_back, move, validate_name
from .edits import SET_ASIDE, Change, Edit, no_rows
from .novelty import assign_new
from .project import Project
from .result import Result
from .setup import Setup


def add_batch(
    project: Project, batch: Table, text: Sequence[str] = (), progress: Progress = silent
) -> Project:
    """Add the rows to every question. `text` is the batch's name for the question in view."""
    in_view, first_row = project.setup.question, len(project.table)
    batch = _with_question(batch, in_view, tuple(text))
    table = _stack(project.table, batch)
    if _new_documents(project.setup, table, first_row) is None:
        raise TextstrataError(
            f"No row of {batch.name} has a text that this project's filter keeps. Choose another "
            "file, or remove the filter."
        )
    joined, summary = project, f"Added {counted(len(batch), 'row')} from {batch.name}"
    for question in sorted(project.latest, key=lambda question: question != in_view):
        before = project.show(question=question)
        setup = replace(before.setup, corpus=replace(before.setup.corpus, table=table))
        extended = []
        if new := _new_documents(setup, table, first_row):
            rows, texts = np.r_[setup.corpus.rows, new.rows], Texts(setup.corpus.texts + new.texts)
            limits.check_size(len(texts))
            selection = setup.corpus.selection
            selection = replace(selection, sample=selection.sample and selection.sample + len(new))
            corpus = replace(setup.corpus, rows=rows, texts=texts, selection=selection)
            setup = replace(setup, corpus=corpus, batch_id=project.revision, adopted=())
            for kind, config in setup.configs.items():
                is_coded = kind == "ensemble" and before.is_coding and before.has_run(kind)
                if result := before.first_guess if is_coded else before.clusters(kind):
                    extended.append(_extend(result, new, config, progress))
        joined, summary = joined.choose(summary, setup), ""
        for run, aside in extended:
            joined = replace(joined, runs=joined.runs | {run.key: run})
            if len(aside) and (result := joined.clusters(run.kind)):
                joined = joined.correct(result, _setting_aside(result.tree, aside))
    return joined.show(question=in_view)


def refit(project: Project) -> Project:
    """Ask for a run that is fitted on all the batches."""
    return project.choose("Ran again on all batches", batch_id="").request()


def open_candidates(result: Result) -> list[Candidate]:
    """Return the topics that novel rows suggest, with those rows that nobody has placed since."""
    batches = result.run.batches
    waiting = unfit_documents(result)
    left = (
        replace(candidate, documents=np.intersect1d(candidate.documents, waiting))
        for candidate in (batches.candidates if batches else ())
    )
    return [candidate for candidate in left if len(candidate.documents)]


def unfit_documents(result: Result) -> Ints:
    """Return the documents of later batches that fit no topic, until a person gives them one."""
    novel = result.run.batches.novel if result.run.batches else no_rows()
    if result.coded:
        return np.setdiff1d(novel, result.coded.learned.decided)
    names = np.array([*result.names, ""])
    return np.intersect1d(novel, result.units.documents[names[result.labels] == UNFIT])


def adopt(project: Project, candidate: Candidate, name: str) -> Project:
    """Make a topic of a candidate's documents."""
    result = project.finished()
    name = validate_name(result, name)
    summary = f"Adopted “{name}”"
    if result.coded:
        return add_code(project, summary, name, result.corpus.rows[candidate.documents].tolist())
    units = np.flatnonzero(np.isin(result.units.documents, candidate.documents))
    return project.correct(result, replace(move(result, units, name), summary=summary))


def batch_counts(result: Result, column: str) -> pd.DataFrame:
    """Count each topic's documents in each batch. Without themes, the lines add up to the last."""
    batch_of, batches = pd.factorize(np.array(result.corpus.column(column)))
    in_batch, member = np.eye(len(batches), dtype=np.int64)[batch_of], result.membership()
    counts = member.T.astype(np.int64) @ in_batch
    lines = {result.names[c]: counts[c] for c in result.clustering.in_use}
    if (in_none := member.sum(axis=1) == 0).any():
        lines["In no theme" if result.has_themes else ASIDE_NAME] = in_batch[in_none].sum(axis=0)
    lines["All documents"] = in_batch.sum(axis=0)
    return pd.DataFrame(list(lines.values()), list(lines), list(batches))


def _with_question(batch: Table, question: tuple[str, ...], text: tuple[str, ...]) -> Table:
    """Give the batch's text columns the names that they have in the project."""
    if len(text := text or question) != len(question):
        raise TextstrataError(
            f"The project reads {counted(len(question), 'text column')}. Choose as many.", "text"
        )
    cells = {ours: batch.column(theirs) for ours, theirs in zip(question, text, strict=True)}
    return replace(batch, frame=batch.frame.drop(columns=list(text)).assign(**cells))


def _stack(table: Table, batch: Table) -> Table:
    column = table.batch_column or free_name("batch", [*table.columns, *batch.columns])
    earlier = table.frame if column in table.columns else table.frame.assign(**{column: table.name})
    if column in batch.columns and set(batch.column(column)) != {""}:
        batch = replace(batch, frame=batch.frame.rename(columns={column: f"{column} (as given)"}))
    name = free_name(batch.name, earlier[column].unique().tolist())
    frame = pd.concat([earlier, batch.frame.assign(**{column: name})], ignore_index=True)
    questions = batch.questions | table.questions
    return replace(
        table, frame=frame.fillna(""), questions=questions, batch_column=column, index=None
    )


def _new_documents(setup: Setup, table: Table, first_row: int) -> Corpus | None:
    """Return the batch's texts that the filter keeps, sampled at the rate of the earlier ones."""
    corpus, selection = make_corpus(table, setup.question), setup.corpus.selection
    is_kept = meeting(table, selection.where, setup.corpus.types)
    is_kept &= ~(table.is_repeat & selection.once)
    new = np.flatnonzero((corpus.rows >= first_row) & is_kept[corpus.rows])
    if selection.sample:
        rate = selection.sample / max(1, is_kept[corpus.rows].sum() - len(new))
        new = new[sample_rows(len(new), math.ceil(rate * len(new)), selection.seed)]
    return corpus.at(new) if len(new) else None


def _extend(result: Result, new: Corpus, config: Config, progress: Progress) -> tuple[Run, Ints]:
    """Return a run with the result's topics and the new units too, and the units to set aside."""
    result = replace(result, run=result.run.with_space(progress))
    run, n, whole = result.run, len(result.corpus), result
    if (result.labels == ASIDE).any():  # a run's tree has a cluster for every unit
        whole = replace(result, start=_restored(result), edits=())
    placed = assign_new(replace(whole, left_out=no_rows()), new, progress, novel=True)
    assert placed.novel is not None
    assert run.space
    # Among the units as they are, a new one may be found to be like those that are set aside.
    aside = np.r_[result.labels, assign_rows(result, new, progress).labels] == ASIDE
    is_unfit, unfit_unit = placed.novel[placed.units.documents], _unfit_unit(whole.tree)
    levels = (
        _joined(old, added, is_unfit, unfit_unit, topic_id(config.key, i))
        for i, (old, added) in enumerate(zip(whole.tree.levels, placed.tree.levels, strict=True))
    )
    earlier = run.batches or Batches(run, no_rows(), ())
    candidates = (replace(one, documents=one.documents + n) for one in placed.candidates)
    later = counted(n + len(new) - len(earlier.fitted.config.texts), "document")
    extended = replace(
        run,
        config=config,
        units=_joined_units(run.units, placed.units, n),
        tree=replace(whole.tree, levels=tuple(levels)),
        notices=(
            *earlier.fitted.notices,
            note(f"The topics were found in the first file, and {later} placed in them since."),
        ),
        space=replace(run.space, vectors=np.r_[run.space.vectors, unit_vectors(placed, progress)]),
        map=None,
        batches=Batches(
            earlier.fitted,
            np.r_[earlier.novel, np.flatnonzero(placed.novel) + n],
            (*candidates, *earlier.candidates),
            tuple(sorted(result.actions)),
        ),
    )
    return extended, np.flatnonzero(aside)


def _restored(result: Result) -> Tree:
    """Return the tree with the units that are set aside back in it, and no topic renamed."""
    pairs = zip(result.tree.levels, result.edited(bring_back(result)).tree.levels, strict=True)
    levels = (replace(new, topics=old.topics + new.topics[old.k :]) for old, new in pairs)
    return replace(result.tree, levels=tuple(levels))


def _unfit_unit(tree: Tree) -> int | None:
    """Find a unit that fits no topic. Later ones go where it is at every level, to stay nested."""
    for level in reversed(tree.levels):
        for c in level.in_use:
            if level.names[c] == UNFIT:
                return int(level.members(c)[0])
    return None


def _joined(
    old: Clustering, added: Clustering, is_unfit: np.ndarray, unfit_unit: int | None, id: str
) -> Clustering:
    topics, labels = added.topics, added.labels  # with any that were adopted
    if is_unfit.any():
        unfit = len(topics) if unfit_unit is None else old.labels[unfit_unit]
        topics = topics if unfit < len(topics) else (*topics, Topic(id, UNFIT))
        labels = np.where(is_unfit, unfit, labels)
    confidence = np.r_[old.confidence, added.confidence]
    return replace(old, labels=np.r_[old.labels, labels], confidence=confidence, topics=topics)


def _joined_units(old: Units, new: Units, n_documents: int) -> Units:
    units = replace(
        old,
        texts=Texts(old.texts + new.texts),
        documents=np.r_[old.documents, new.documents + n_documents],
    )
    if old.spans is None or old.filler is None or new.spans is None or new.filler is None:
        return units
    filler = new.filler + np.array([n_documents, 0, 0])
    return replace(units, spans=np.r_[old.spans, new.spans], filler=np.r_[old.filler, filler])


def _setting_aside(tree: Tree, units: Ints) -> Edit:
    change = Change(0, {}, {}, units, np.full(len(units), ASIDE), np.zeros(len(units), np.float32))
    return Edit(SET_ASIDE, "", tuple(replace(change, level=i) for i in range(len(tree.levels))))
