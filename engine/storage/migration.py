"""A project from a file of format 1, which held one corpus and a result of each method."""

import re
from dataclasses import replace

import numpy as np

from ..core.cleaning import NO_CLEANING
from ..core.clustering import Author, Clustering, Partition, Tree
from ..core.notices import Notice
from ..core.texts import Texts
from ..core.units import whole_documents
from ..corpus.corpus import Corpus, make_corpus
from ..corpus.selection import Selection
from ..ensemble.settings import Settings
from ..project.edits import CARRY, MOVE, RENAME, Change, Edit, no_rows
from ..project.project import Correction, Project
from ..project.runs import EnsembleRun, GuidedRun, Run
from ..project.setup import Setup
from . import convert, version1
from .archive import Archive
from .checks import check_corpus, require, table_from

FLAG = re.compile(r" \(--([a-z]+(?: [\w/.-]+)?)\)")
ABOUT_THE_CORPUS = re.compile(
    r"[\d,]+ (of [\d,]+ rows are blank|rows have no label)|The label column has"
)
SERIOUS = ("These texts show no clear", "The clustering collapsed", "not in English", "too few")


def read_version1(data: dict, archive: Archive) -> Project:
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
    project = Project.start(setup)
    for result in reversed(manifest.results):  # so that Undo begins with the one in view
        run = _run(setup, result, about.warnings)
        steps = (Correction(run.request.key, edit) for edit in _edits(run, result.edits))
        project = Project((*project.steps, *steps), project.runs | {run.request.key: run})
    return project


def _setup(corpus: Corpus, manifest: version1.Manifest) -> Setup:
    first = manifest.results[0]
    setup = Setup(corpus, left_out=manifest.corpus.left_out, started=False, cleaning=NO_CLEANING)
    if guided := next((result.guided for result in manifest.results if result.guided), None):
        guide = convert.guide_settings(guided.settings)
        setup = replace(
            setup,
            ensemble=Settings(encoder=guide.encoder),
            guide=guide,
            kind="guided" if first.guided else "ensemble",
            seeds=guide.seeds,
            vectors_revision=guided.found.model.vectors_revision,
        )
    if ensemble := next((result.ensemble for result in manifest.results if result.ensemble), None):
        setup = replace(setup, ensemble=convert.ensemble_settings(ensemble.settings), started=True)
    return setup


def _run(setup: Setup, result: version1.Result, of_the_table: tuple[str, ...]) -> Run:
    stored = result.ensemble or result.guided
    assert stored
    found = stored.found.clustering
    seeded = range(len(found.names)) if result.guided and result.guided.settings.seeds else ()
    authors: dict[int, Author] = dict.fromkeys(seeded, "seed")
    own = (w for w in result.warnings if w not in of_the_table and not ABOUT_THE_CORPUS.match(w))
    shared: dict = {
        "units": whole_documents(setup.corpus.texts),
        "tree": Tree((Clustering(found.labels, found.confidence, found.names, authors),)),
        "notices": tuple(map(_notice, own)),
        "space": convert.space(result.space),
        "map": result.map and convert.points(result.map),
    }
    partition = Partition(found.labels, found.confidence)
    if result.guided:
        guided = convert.guided(result.guided.found, partition)
        return GuidedRun(request=setup.requests["guided"], guided=guided, **shared)
    assert result.ensemble
    consensus = convert.consensus(result.ensemble.found, partition)
    return EnsembleRun(request=setup.requests["ensemble"], consensus=consensus, **shared)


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
        edits.append(Edit(action, record.summary, (change,)))
    return edits
