"""Cleaning in runs, projects and exports."""

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from sklearn.metrics import normalized_mutual_info_score as nmi

import engine
from engine.core.catalog import MULTILINGUAL_MODEL
from engine.core.cleaning import Cleaning
from engine.core.clustering import Clustering, Tree, make_topics
from engine.core.progress import silent
from engine.core.units import Texts
from engine.embedding.layers import EncoderConfig
from engine.pipeline.clutter import mark_notices, marks
from engine.pipeline.placing import document_space
from engine.storage.files import open_file
from engine.text.cleaning.cleaner import clean_corpus
from tests.support import ROOT, read_csv, topic_rows, write_csv

CASES = ROOT / "tests" / "cases"
CLUTTERED = ["signatures", "quoted", "html", "html-light", "tweets", "links"]
CLUTTER = {"regards", "wishes", "northfield", "lettings", "harbour", "printing"}
SIGNATURES = ["rocket orbit planet comet moon " * 4, "bread cheese soup onion butter " * 4]
GERMAN = [
    "Die Lieferung kam leider viel zu spät und das Paket war nass.",
    "Ich warte seit drei Wochen auf meine Rückerstattung.",
    "Die Vorhänge sind wunderschön und gut verarbeitet.",
    "Auf der Webseite kann ich mich nicht anmelden.",
]


def case(name):
    return list(pd.read_csv(CASES / f"{name}.csv").text)


@pytest.mark.parametrize("name", CLUTTERED)
def test_the_cluttered_cases_are_read_as_the_control_is(name):
    def words(texts):
        return [text.replace(" & ", " and ").split() for text in texts]

    assert words(clean_corpus(case(name), Cleaning()).read) == words(case("control"))


def test_the_real_model_finds_the_control_s_topics_under_signatures():
    control, result = (engine.cluster(case(name)) for name in ("control", "signatures"))
    assert list(result.labels) == list(control.labels)
    assert CLUTTER.isdisjoint(" ".join(result.names).lower().replace(",", " ").split())


def test_retweets_shape_the_clusters_as_exact_copies_do_and_count_as_rows(tiny):
    tweets = case("near-duplicates")
    copies = [
        text.partition(": ")[2].rpartition(" ")[0] if "RT @" in text else text for text in tweets
    ]
    assert len(set(copies)) < len(set(tweets)) - 50
    near, exact = (engine.cluster(texts, k=6, model=tiny) for texts in (tweets, copies))
    assert len(near.labels) == len(tweets)
    assert list(near.labels) == list(exact.labels)


def test_a_post_that_a_forum_removed_is_a_blank_row(tiny):
    gone, kept = ["[deleted]", " [Removed] ", "[ Removed by Reddit ]"], ["[removed] my review!"]
    result = engine.cluster([*gone, *kept, *(text for text, _ in topic_rows())], k=3, model=tiny)
    assert len(result.labels) == len(kept) + len(topic_rows())


def signed(seed=0):
    rows = enumerate(topic_rows(seed=seed))
    return [(f"{text}\n\nKind regards,\nJo Silva\n{SIGNATURES[i % 2]}", t) for i, (text, t) in rows]


def test_the_command_cleans_unless_told_not_to_and_alters_no_cell(cli, tiny, tmp_path):
    path, out = write_csv(tmp_path / "mail.csv", ["text", "label"], signed()), tmp_path / "out.csv"
    command = "cluster", path, "--k", 3, "--model", tiny, "--json"
    cleaned = cli(*command, "--out", out).json
    assert cleaned["scores"]["nmi"] == pytest.approx(1)
    assert any("greetings and signatures in 60" in said for said in cleaned["warnings"])
    assert [row["text"] for row in read_csv(out)] == [text for text, _ in signed()]
    for off in (["--no-clean"], ["--keep", "signatures", "--keep", "boilerplate"]):
        assert cli(*command, *off).json["scores"]["nmi"] < 0.7


def test_a_saved_project_cleans_new_rows_as_it_did_its_own(tiny, tmp_path):
    notice = " ".join(["Comet"] + ["rocket orbit planet"] * 8) + "."

    def wrap(rows):
        return [f"{notice} {'Striker League ' * 9}{text}" for text, _ in rows]

    own, new = topic_rows(), topic_rows(5, seed=1)
    result = engine.cluster(wrap(own), k=3, model=tiny, ignore="striker league")
    result.save(tmp_path / "mail.strata")
    placed = engine.assign(tmp_path / "mail.strata", wrap(new))
    topics = [topic for _, topic in own + new]
    assert nmi(topics, [*result.labels, *placed.labels]) == pytest.approx(1)


def test_a_project_of_format_1_stays_uncleaned():
    project = open_file(ROOT / "tests" / "released" / "version-1.strata")
    assert not project.setup.cleaning.is_on
    assert not project.result().units.cleaner.cleaning.is_on


def level(*sizes):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    return Clustering(
        labels, np.ones(len(labels)), make_topics(f"Group {c}" for c in range(len(sizes)))
    )


def test_a_small_cluster_of_one_language_is_told_with_the_multilingual_model():
    texts, tree = Texts([*case("control"), *GERMAN]), Tree((level(100, 101), level(100, 97, 4)))
    assert marks(texts, tree.levels[0]) == {}
    for shown, severity in ((0, "note"), (1, "warning")):
        (said,) = mark_notices(texts, tree, shown, EncoderConfig())
        assert "“Group 2” (German, 4)" in said.message
        assert said.severity == severity
        assert said.options == (f"model {MULTILINGUAL_MODEL}",)
    assert mark_notices(texts, tree, 1, EncoderConfig(MULTILINGUAL_MODEL))[0].options == ()
    assert marks(Texts(GERMAN * 2), level(4, 4)) == {}


def test_only_a_multilingual_model_on_several_languages_leaves_out_words_and_lower_layers(
    tiny, monkeypatch, tmp_path
):
    def goes_without(texts):
        space = document_space.function(Texts(sorted(texts)), EncoderConfig(tiny), silent)
        assert (space.layer_weights[0] == 0) == (not space.lexicon.words)
        return not space.lexicon.words

    mixed = [*case("control"), *GERMAN]
    assert not goes_without(mixed)
    monkeypatch.setattr("engine.embedding.checkpoint.MULTILINGUAL_VOCABULARY", 1)
    assert goes_without(mixed)
    assert not goes_without(case("control"))
    result = engine.cluster(mixed, k=3, model=tiny)
    result.save(tmp_path / "mixed.strata")
    placed = engine.assign(tmp_path / "mixed.strata", [f"{text} ." for text in mixed])
    assert np.mean(placed.labels == result.labels) > 0.6


def test_a_cluster_that_is_mostly_one_template_is_marked():
    alerts = [f"Disk {i} of host{i} is full" for i in range(8)]
    texts, tree = Texts([*alerts, *case("control")[:42]]), Tree((level(10, 40),))
    (mark,) = marks(texts, tree.levels[0]).values()
    assert (mark.cluster, mark.template, mark.count) == (0, "disk # of # is full", 8)
    assert "“Group 0” (8 of 10)" in mark_notices(texts, tree, 0, EncoderConfig())[0].message


@pytest.mark.parametrize("write", ["export", "workbook"])
def test_a_sheet_holds_each_cell_whole(write, tiny, tmp_path):
    texts = [text for text, _ in signed()]
    getattr(engine.cluster(texts, k=3, model=tiny), write)(tmp_path / "rows.xlsx")
    sheet = load_workbook(tmp_path / "rows.xlsx").worksheets[-1]
    cells = [row[0].value for row in sheet.iter_rows(min_row=2)]
    assert list(map(str, cells)) == texts
