"""Projects of earlier formats, as today's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..attentive.seeds import Seed
from ..coding.codebook import key, with_names
from ..core.cleaning import NO_CLEANING
from ..core.clustering import Author, Clustering, Partition, Tree, make_topics, topic_id
from ..core.notices import Notice
from ..core.texts import Texts
from ..core.units import whole_documents
from ..corpus.corpus import Corpus, make_corpus
from ..corpus.selection import Selection
from ..ensemble.settings import Settings
from ..pipeline.run import Run
from ..project.coding.reviews import Coding, Review, code_name
from ..project.edits import CARRY, MOVE, RENAME, Change, Edit, no_rows
from ..project.project import Project
from ..project.setup import Question, Setup
from ..project.steps import Choice, Correction, Step
from . import convert, version1, version2
from .archive import Archive
from .checks import check_corpus, require, table_from

FLAG = re.compile(r" \(--([a-z]+(?: [\w/.-]+)?)\)")
ABOUT_THE_CORPUS = re.compile(
    r"[\d,]+ (of [\d,]+ rows are blank|rows have no label)|The label column has"
)
SERIOUS = ("These texts show no clear", "The clustering collapsed", "not in English", "too few")


def read_version1(data: dict, archive: Archive) -> Project:
    """Read format 1, which held one corpus and a result of each method."""
    manifest = archive.record(data, version1.Manifest, "arrays")
    about = manifest.corpus
    warnings = tuple(replace(_notice(said), severity="warning") for said in about.warnings)
    table = table_from(about, archive.json("cells.json"), warnings)
    texts = archive.json("texts.json")
    require(isinstance(texts, list), "texts")
    corpus = Corpus(table, about.text_columns, about.label_column, about.rows, Texts(texts))
    check_corpus(corpus)
    used = len(corpus) + len(about.left_out)
    if used < len(make_corpus(table, about.text_columns)):  # format 1 did not say that it sampled
        corpus = replace(corpus, selection=Selection(sample=used))

    kinds = [(bool(result.ensemble), bool(result.guided)) for result in manifest.results]
    require(kinds and len(set(kinds)) == len(kinds) and all(a != b for a, b in kinds), "results")
    setup = _setup(corpus, manifest)
    project = Project.start(setup, requested=False)
    for result in reversed(manifest.results):  # so that Undo begins with the one in view
        run = _run(setup, result, about.warnings)
        steps = (Correction(setup.question, run.key, edit) for edit in _edits(run, result.edits))
        project = Project((*project.steps, *steps), project.runs | {run.key: run})
    return project.show(kind="guided" if manifest.results[0].guided else "ensemble")


def _setup(corpus: Corpus, manifest: version1.Manifest) -> Setup:
    setup = Setup(corpus, left_out=manifest.corpus.left_out, cleaning=NO_CLEANING)
    if guided := next((result.guided for result in manifest.results if result.guided), None):
        guide = convert.guide_settings(guided.settings)
        setup = replace(
            setup,
            ensemble=Settings(encoder=guide.encoder),
            guide=guide,
            seeds=guide.seeds,
            vectors_revision=guided.found.model.vectors_revision,
        )
    if ensemble := next((result.ensemble for result in manifest.results if result.ensemble), None):
        setup = replace(setup, ensemble=convert.ensemble_settings(ensemble.settings))
    return setup


def _run(setup: Setup, result: version1.Result, of_the_table: tuple[str, ...]) -> Run:
    stored = result.ensemble or result.guided
    assert stored
    found = stored.found.clustering
    author: Author = "seed" if result.guided and result.guided.settings.seeds else "keywords"
    topics = make_topics(found.names, type(stored).__name__, author)
    own = (w for w in result.warnings if w not in of_the_table and not ABOUT_THE_CORPUS.match(w))
    shared: dict = {
        "units": whole_documents(setup.corpus.texts),
        "tree": Tree((Clustering(found.labels, found.confidence, topics),)),
        "notices": tuple(map(_notice, own)),
        "space": convert.space(result.space),
        "map": result.map and convert.points(result.map),
    }
    partition = Partition(found.labels, found.confidence)
    if result.guided:
        guided = convert.guided(result.guided.found, partition)
        return Run(config=setup.configs["guided"], extras=guided, **shared)
    assert result.ensemble
    consensus = convert.consensus(result.ensemble.found, partition)
    return Run(config=setup.configs["ensemble"], extras=consensus, **shared)


def _notice(said: str) -> Notice:
    """Format 1 kept sentences, with their flags in them."""
    serious = any(words in said for words in SERIOUS)
    return Notice(FLAG.sub("", said), "warning" if serious else "note", tuple(FLAG.findall(said)))


def _edits(run: Run, records: tuple[version1.Edit, ...]) -> list[Edit]:
    """Format 1 did not say who gave a name, but each action tells."""
    found, edits = run.tree.levels[0], []
    k, given = found.k, {found.names[c]: author for c, author in found.authors.items()}
    for record in records:
        action = CARRY if record.action == "inherit names" else record.action
        for c, name in record.names.items():
            if action in (RENAME, CARRY) or (action == MOVE and c >= k):
                given[name] = "person"
        k = max([k, *(c + 1 for c in record.names)])
        change = Change(
            0,
            record.names,
            {c: given[name] for c, name in record.names.items() if name in given},
            no_rows() if record.documents is None else record.documents,
            no_rows() if record.labels is None else record.labels,
            np.empty(0, np.float32) if record.confidence is None else record.confidence,
        )
        edits.append(_quiet_if_carried(Edit(action, record.summary, (change,))))
    return edits


def _quiet_if_carried(edit: Edit) -> Edit:
    """Names that passed from an earlier run were never a step of their own."""
    return replace(edit, summary="") if edit.action == CARRY and not edit.moves_units else edit


def upgrade_version2(
    project: Project, manifest: version2.Manifest, data: dict, part: Callable[[str], Any]
) -> tuple[Project, version2.Manifest]:
    """Upgrade format 2, whose setups held the view, and whose reviews knew codes by their names."""
    pairs: list[tuple[Step, dict[str, str]]] = []
    for step, record in zip(project.steps, manifest.steps, strict=True):
        renamed = part(record.review).get("renamed", {}) if record.review else {}
        if isinstance(step, Correction):
            step = replace(step, edit=_quiet_if_carried(step.edit))
        if isinstance(step, Review) and not step.summary and isinstance(pairs[-1][0], Choice):
            choice = pairs.pop()[0]  # a codebook must follow the review that renames its codes
            assert isinstance(choice, Choice)
            pairs += [
                (replace(step, summary=choice.summary), renamed),
                (replace(choice, summary=""), {}),
            ]
        else:
            pairs.append((step, renamed))
    view = part(next(step.setup for step in reversed(manifest.steps) if step.setup))
    kind, level = view.get("kind", "ensemble"), view.get("level")
    require(kind in project.setup.configs and (level or 0) >= 0, "settings")
    levels = {} if level is None else {kind: int(level)}
    question = version2.Question(
        project.setup.question, levels, view.get("started", True), data.get("coder")
    )
    upgraded = replace(project, steps=tuple(_with_code_ids(project, pairs)))
    return upgraded, replace(manifest, questions=(question,), kind=kind)


def _with_code_ids(project: Project, pairs: list[tuple[Step, dict[str, str]]]) -> Iterator[Step]:
    """Follow each name through its renamings, from the cluster that had it first, if one did."""
    names = {question: _Names(project, question) for question in project.latest}
    setup, last = project.setups[-1], ""
    for number, (step, renamed) in enumerate(pairs):
        if isinstance(step, Review):
            yield names[step.question].review(step, renamed)
            follower = pairs[number + 1][0] if number + 1 < len(pairs) else None
            if isinstance(follower, Choice) and not follower.summary:
                continue
            step = Choice("", setup)  # a code that was given to a text was in the table unsaid
        if isinstance(step, Choice):
            setup = step.setup
            step = replace(step, setup=replace(setup, seeds=names[setup.question].codebook(setup)))
            last, is_repeat = step.digest, step.digest == last and not step.summary
            if is_repeat:
                continue
        yield step


class _Names:
    """The code that each name stands for in one question, as its steps go by."""

    def __init__(self, project: Project, question: Question) -> None:
        self._codes: dict[str, Seed] = {}
        self._reviews: tuple[Review, ...] = ()
        self._count = 0
        self._clusters: dict[str, list[str]] = defaultdict(list)
        result = project.clusters("ensemble", project.latest[question])
        for level in result.tree.levels if result and result.has_themes else ():
            for topic in level.topics:
                self._clusters[key(code_name(topic.name))].append(topic.id)

    def review(self, review: Review, renamed: dict[str, str]) -> Review:
        moved = [(new, self._code(old).ids) for old, new in renamed.items()]
        for old in renamed:
            self._codes.pop(key(old), None)
        for new, ids in moved:
            if new:
                heir = self._codes.get(key(new), Seed(new, ()))
                self._codes[key(new)] = replace(heir, ids=heir.ids + ids)
        codes = tuple(tuple(self._code(name).ids[0] for name in row) for row in review.codes)
        self._reviews += (review := replace(review, codes=codes),)
        return review

    def codebook(self, setup: Setup) -> tuple[Seed, ...]:
        used = Coding(tuple(self._codes.values()), self._reviews).used
        return tuple(replace(c, ids=self._code(c.name).ids) for c in with_names(setup.seeds, used))

    def _code(self, name: str) -> Seed:
        if key(name) not in self._codes:
            self._count += 1
            ids = topic_id("format 2", self._count), *self._clusters.pop(key(name), ())
            self._codes[key(name)] = Seed(name, (), ids=ids)
        return self._codes[key(name)]
