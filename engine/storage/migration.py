"""Projects of earlier formats, as today's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ..attentive.guided import Guided, Trained
from ..attentive.seeds import Seed
from ..attentive.settings import GuideSettings
from ..coding.codebook import key, with_names
from ..coding.coder import Coder
from ..core.catalog import DEFAULT_MODEL, offer
from ..core.cleaning import NO_CLEANING
from ..core.clustering import Author, Clustering, Partition, Tree, make_topics, topic_id
from ..core.notices import Notice
from ..core.units import Texts, whole_documents
from ..corpus.corpus import Corpus, make_corpus
from ..corpus.selection import Selection
from ..embedding.layers import EncoderConfig
from ..embedding.space import Space
from ..ensemble.consensus import Consensus
from ..ensemble.settings import Settings
from ..pipeline.config import Kind
from ..pipeline.run import Run
from ..project.coding.reviews import Coding, Review, code_name
from ..project.edits import CARRY, MOVE, RENAME, Change, Edit
from ..project.project import Project
from ..project.setup import Question, Setup
from ..project.steps import Choice, Correction, Step
from ..views.maps import Map
from .archive import Archive
from .checks import check_project, require
from .parts import Reader, Upgrades

FLAG = re.compile(r" \(--([a-z]+(?: [\w/.-]+)?)\)")
ABOUT_THE_CORPUS = re.compile(
    r"[\d,]+ (of [\d,]+ rows are blank|rows have no label)|The label column has"
)
SERIOUS = ("These texts show no clear", "The clustering collapsed", "not in English", "too few")


# The fields of formats 1 and 2


def upgrades(table: str | None = None) -> Upgrades:
    """Return what gives old fields today's names, and gives new ones the values that they meant."""
    return {
        Corpus: lambda data: {"table": table} | data,
        Setup: lambda data: {"cleaning": {"kinds": []}, "adapts_codebook": False} | data,
        Settings: _renamed(encoder="reading"),
        GuideSettings: _renamed(encoder="reading"),
        EncoderConfig: _encoder,
        Consensus: _renamed(backend="path"),
        Trained: _renamed(projection="space"),
        Guided: lambda data: {name: value for name, value in data.items() if value is not None},
        Review: _renamed(question="text_columns"),
        Edit: _edit,
        Coder: lambda data: data | {"featurizer": data, "calibration": data},
    }


def _renamed(**names: str) -> Callable[[dict], dict]:
    return lambda data: data | {new: data[old] for new, old in names.items() if old in data}


def _encoder(data: dict) -> dict:
    """Read as they did: a text's opening, with no dense module, and at first with a plain mean."""
    declared = data.get("declared") or bool(offer(data.get("model", DEFAULT_MODEL)))
    return data | {"backend": data.get("path"), "declared": declared, "windows": 1, "head": False}


def _edit(data: dict) -> dict:
    """Keep out of the history the names that passed from an earlier run, as they did."""
    is_names = data["action"] == CARRY and "the place of" not in data["summary"]
    return data | {"summary": ""} if is_names else data


# Format 2


def manifest(data: dict, reader: Reader) -> dict:
    """Take the view out of the last setup, which held it."""
    setup = reader.json([step["setup"] for step in data["steps"] if step.get("setup")][-1])
    kind, level = setup.get("kind", "ensemble"), setup.get("level")
    question = {
        "text_columns": reader.json(setup["corpus"])["text_columns"],
        "levels": {} if level is None else {kind: level},
        "requested": setup.get("started", True),
        "coder": data.get("coder"),
    }
    return {"runs": []} | data | {"questions": [question], "kind": kind}


def tree(run: dict, origin: str) -> dict:
    """Make topics of each level's names, authors and descriptions, with ids from `origin`."""
    levels = []
    for number, level in enumerate(run["levels"]):
        authors, descriptions = level.get("authors", {}), level.get("descriptions", {})
        topics = [
            {
                "id": topic_id(f"{origin} {number}", c),
                "name": name,
                "author": authors.get(str(c), "keywords"),
                "description": descriptions.get(str(c), ""),
            }
            for c, name in enumerate(level["names"])
        ]
        levels.append(level | {"topics": topics})
    return {"levels": levels, "default": run.get("default_level", 0)}


def with_code_ids(project: Project, renamings: list[dict[str, str]]) -> Project:
    """Key the reviews by id. They knew codes by name, and each step has the `renamings` it made."""
    pairs: list[tuple[Step, dict[str, str]]] = []
    for step, renamed in zip(project.steps, renamings, strict=True):
        last = pairs[-1][0] if pairs else None
        if isinstance(step, Review) and not step.summary and isinstance(last, Choice):
            # A codebook must follow the review that renames its codes.
            pairs[-1] = replace(step, summary=last.summary), renamed
            pairs.append((replace(last, summary=""), {}))
        else:
            pairs.append((step, renamed))
    return replace(project, steps=tuple(_with_code_ids(project, pairs)))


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


# Format 1


def read_version1(data: dict, archive: Archive) -> Project:
    """Read format 1, which held one corpus and a result of each method, the one in view first."""
    reader, about, results = Reader(archive, upgrades(), "arrays"), data["corpus"], data["results"]
    of_the_table = about.get("warnings", [])
    warnings = [replace(_notice(sentence), severity="warning") for sentence in of_the_table]
    table = reader.table(about | {"cells": archive.json("cells.json"), "warnings": warnings})
    corpus = reader.build(
        about | {"table": table, "texts": Texts(archive.json("texts.json"))}, Corpus
    )
    setup: Setup = reader.build({"corpus": corpus, "left_out": about["left_out"]}, Setup)
    if (used := len(corpus) + len(setup.left_out)) < len(make_corpus(table, corpus.text_columns)):
        corpus = replace(corpus, selection=Selection(sample=used))  # it did not say that it sampled
    by_kind: dict[Kind, dict] = {"guided" if r.get("guided") else "ensemble": r for r in results}
    require(0 < len(by_kind) == len(results), "results")
    setup = _with_settings(replace(setup, corpus=corpus, cleaning=NO_CLEANING), by_kind, reader)
    project = Project.start(setup, requested=False)
    for kind, result in reversed(by_kind.items()):  # so that Undo begins with the one in view
        run = _run(setup, kind, result, of_the_table, reader)
        edits = _edits(run, result.get("edits", []), reader)
        steps = (Correction(setup.question, run.key, edit) for edit in edits)
        project = Project((*project.steps, *steps), project.runs | {run.key: run})
    check_project(project)
    return project.show(kind=next(iter(by_kind)))


def _with_settings(setup: Setup, results: dict[Kind, dict], reader: Reader) -> Setup:
    if guided := results.get("guided", {}).get("guided"):
        guide: GuideSettings = reader.value(guided["settings"], GuideSettings)
        revision: str | None = reader.value(
            guided["found"]["model"]["vectors_revision"], str | None
        )
        ensemble = Settings(encoder=guide.encoder)
        setup = replace(
            setup, ensemble=ensemble, guide=guide, seeds=guide.seeds, vectors_revision=revision
        )
    if "ensemble" in results:
        settings = results["ensemble"]["ensemble"]["settings"]
        setup = replace(setup, ensemble=reader.value(settings, Settings))
    return setup


def _run(setup: Setup, kind: Kind, result: dict, of_the_table: list[str], reader: Reader) -> Run:
    stored = result[kind]["found"]
    partition: Partition = reader.value(stored["clustering"], Partition)
    names: list[str] = reader.value(stored["clustering"]["names"], list[str])
    is_seeded = kind == "guided" and setup.guide and setup.guide.seeds
    topics = make_topics(names, kind, "seed" if is_seeded else "keywords")
    warnings = (w for w in result.get("warnings", []) if w not in of_the_table)
    return Run(
        config=setup.configs[kind],
        units=whole_documents(setup.corpus.texts),
        tree=Tree((Clustering(partition.labels, partition.confidence, topics),)),
        extras=reader.build(
            stored | {"partition": partition}, Guided if kind == "guided" else Consensus
        ),
        notices=tuple(_notice(w) for w in warnings if not ABOUT_THE_CORPUS.match(w)),
        space=reader.build(result["space"], Space),
        map=reader.build(result["map"], Map) if result.get("map") else None,
    )


def _notice(sentence: str) -> Notice:
    """Format 1 kept sentences, with their flags in them."""
    is_serious = any(words in sentence for words in SERIOUS)
    flags = tuple(FLAG.findall(sentence))
    return Notice(FLAG.sub("", sentence), "warning" if is_serious else "note", flags)


def _edits(run: Run, stored: list[dict[str, Any]], reader: Reader) -> Iterator[Edit]:
    """Format 1 did not say who gave a name, but each action tells."""
    first = run.tree.levels[0]
    k, given = first.k, dict[str, Author]({first.names[c]: a for c, a in first.authors.items()})
    for data in stored:
        fields = {name: value for name, value in data.items() if value is not None}
        change: Change = reader.value(_renamed(units="documents")(fields) | {"level": 0}, Change)
        action = CARRY if data["action"] == "inherit names" else data["action"]
        for c, name in change.names.items():
            if action in (RENAME, CARRY) or (action == MOVE and c >= k):
                given[name] = "person"
        k = max([k, *(c + 1 for c in change.names)])
        authors = {c: given[name] for c, name in change.names.items() if name in given}
        changes = [replace(change, authors=authors)]
        yield reader.build(data | {"action": action, "changes": changes}, Edit)
