from unittest.mock import patch

import pytest

from engine import cluster
from engine.core.catalog import DEFAULT_MODEL, MULTILINGUAL_MODEL
from engine.embedding.layers import EncoderConfig
from engine.project import choices
from engine.storage.stores import data_folder
from pages.corpus_parts import sources
from pages.shared import session
from tests.engine.corpus.writers import HEADER, ROWS, delimited, xlsx
from tests.support import topic_rows

TOPICS = [["text", "label"], *topic_rows()]


@pytest.fixture
def visit(open_page):
    return open_page("corpus", k=3)


def drop(visit, name, data):
    with patch.object(sources.st, "session_state", visit.state):
        sources.receive([(name, data)])
    return visit.settle()


def test_a_sheet_and_a_header_can_be_chosen_and_a_run_uses_them(visit):
    drop(visit, "a.xlsx", xlsx(Main=TOPICS, Other=[HEADER, *ROWS]))
    assert "60 rows" in visit.text
    assert "only &#39;Main&#39; is read" in visit.text
    visit.widget("selectbox", "Sheet").set_value("Other")
    assert "7 rows" in visit.settle().text
    visit.widget("number_input", "Header line").set_value(99)
    assert "cannot be the header" in visit.settle().text
    visit.widget("number_input", "Header line").set_value(0)
    assert "8 rows" in visit.settle().text
    assert "--" not in visit.text.split("</style>")[-1]
    visit.widget("checkbox", "Exact").check()
    visit.settle().widget("button", "Find the groups").click().run()
    assert len(visit.project.setup.corpus) == 8
    assert visit.project.setup.ensemble.encoder.exact
    assert [entry.name for entry in session.store().entries("visitor")] == ["a.xlsx", "topics.csv"]


def test_a_refused_upload_keeps_the_earlier_one_and_can_be_read_another_way(visit):
    drop(visit, "a.csv", delimited(TOPICS))
    drop(visit, "b.txt", b"<html> is a tag.\nSo is <table>.")
    assert "HTML or XML" in visit.text
    assert "60 rows" in visit.text
    visit.widget("selectbox", "Read as").set_value("lines")
    assert "2 rows" in visit.settle().text
    assert "HTML" not in visit.text


@pytest.mark.parametrize("page", ["explore", "consensus", "layers"])
def test_an_upload_is_what_the_other_pages_show(visit, tiny, page):
    drop(visit, "a.csv", delimited(TOPICS[:31]))
    visit.act(choices.change_settings, start=False, encoder=EncoderConfig(tiny))
    assert "a.csv (30 documents) have not been looked for" in visit.go(page).text
    assert len(visit.press("Find the groups").result.labels) == 30


def test_another_text_column_has_no_groups_yet(visit):
    assert "The groups found" in visit.text
    assert "The groups found" not in visit.set("multiselect", "Text columns", ["label"]).text
    assert "The groups found" in visit.press("Undo").text


def test_a_recent_project_can_be_opened_and_deleted(visit):
    drop(visit, "a.csv", delimited(TOPICS[:31]))
    assert str(data_folder()) in visit.text
    assert visit.press("Open").project.table.name == "topics.csv"
    assert visit.result
    visit.press("Delete the project")
    assert [entry.name for entry in session.store().entries("visitor")] == ["topics.csv"]


def test_a_survey_s_questions_are_offered_one_by_one(visit):
    rows = [["Q1", "Q2"], ["What went well?", "What went badly?"]]
    drop(visit, "a.csv", delimited(rows + [[a[0], a[0][::-1].lower()] for a in TOPICS[1:]]))
    offer = visit.widget("selectbox", "Several columns")
    assert offer.options == ["Q1: What went well?", "Q2: What went badly?"]
    other = "Q1" if offer.value == "Q2" else "Q2"
    offer.set_value(other)
    assert visit.settle().widget("multiselect", "Text columns").value == [other]


def test_another_language_brings_an_offer(visit):
    texts = [
        f"Le colis numéro {n} est arrivé en retard et tout était froid. " * 60 for n in range(9)
    ]
    drop(visit, "a.txt", "\n".join(texts).encode())
    visit.widget("selectbox", "Model").set_value(DEFAULT_MODEL)
    visit.settle().widget("button", "Use the multilingual model").click()
    assert visit.settle().widget("selectbox", "Model").value == MULTILINGUAL_MODEL
    assert "not in English" not in visit.text


def test_a_shared_server_limits_models_and_sizes_and_hides_the_cache(visit, tiny, monkeypatch):
    assert "Cache" in [panel.label for panel in visit.app.expander]
    limits = {"SHARED": "1", "MODELS": tiny, "MAX_DOCUMENTS": "50", "MAX_MB": "1"}
    for name, value in limits.items():
        monkeypatch.setenv(f"TEXTSTRATA_{name}", value)
    drop(visit, "a.csv", delimited(TOPICS))
    assert len(visit.widget("selectbox", "Model").options) == 2
    assert not visit.app.text_input
    assert "Cache" not in [panel.label for panel in visit.app.expander]
    assert visit.widget("number_input", "Random sample").value == 50
    visit.widget("number_input", "Random sample").set_value(60)
    assert "takes 50 documents" in visit.settle().press("Find the groups").text
    assert not visit.project.runs
    assert "limit of 1 MB" in drop(visit, "b.txt", b"word " * 200_001).text


def test_a_saved_project_is_opened_and_a_damaged_one_changes_nothing(visit, tiny, tmp_path):
    cluster([text for text, _ in TOPICS[1:31]], k=3, model=tiny).save(tmp_path / "a.strata")
    data = (tmp_path / "a.strata").read_bytes()
    assert "a.strata" in drop(visit, "a.strata", data[:99]).text
    assert len(visit.project.setup.corpus) == 60
    assert len(drop(visit, "a.strata", data).result.labels) == 30
    assert "30 rows" in visit.go("corpus").text


def test_a_public_corpus_shows_its_terms_before_any_download(visit, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    monkeypatch.setattr("engine.corpus.samples.Public._cached", lambda *_: None)
    visit.widget("selectbox", "Or choose one").set_value("public agnews")
    assert "non-commercial" in visit.settle().text
    assert "downloaded" not in visit.text
    visit.widget("button", "Download it").click().run()
    assert "Connect to the internet" in visit.text


def test_rows_are_filtered_and_repeats_counted_once(visit):
    rows = [[text, str(1 + i % 5), f"visitor {i}"] for i, (text, _) in enumerate(topic_rows())]
    low = [row for row in rows if int(row[1]) <= 3]
    drop(visit, "a.csv", delimited([["text", "stars", "who"], *rows, *low[:12]]))
    assert "12 rows" in visit.text
    assert len(visit.project.setup.corpus) == 72
    visit.set("selectbox", "Keep the rows where", "stars").set("selectbox", "Comparison", "<=")
    visit.set("multiselect", "Value", ["3"]).press("Add the filter")
    assert len(visit.project.setup.corpus) == len(low) + 12
    visit.set("toggle", "Count repeats once", True)
    assert list(visit.project.setup.corpus.texts) == [text for text, *_ in low]
    assert len(visit.press("Remove").project.setup.corpus) == len(rows)


def test_a_column_s_type_is_shown_and_can_be_overruled(visit):
    rows = [[text, n % 5 + 1, ["Ja", "Nein"][n % 2]] for n, (text, _) in enumerate(topic_rows())]
    drop(visit, "a.csv", delimited([["text", "rating", "gut"], *rows]))

    def types():
        visit.state["column types"] = True  # the test's browser does not keep a panel open
        return visit.settle().app.dataframe[1].value["Read as"].tolist()

    assert types() == ["Score from 1 to 5, best end not settled", "Segment with 2 values"]
    visit.widget("number_input", "Worst score").set_value(4)
    visit.widget("number_input", "Best score").set_value(1)
    visit.widget("button", "Use this scale").click()
    assert types()[0] == "Score from 1 to 4, low is best (by choice); 5 is no score"
    visit.widget("selectbox", "Column").set_value("gut")
    types()
    visit.widget("multiselect", "To make it a score").set_value(["Nein", "Ja"])
    visit.widget("button", "Use this order").click()
    assert types()[1].startswith("Score from 1 “Nein” to 2 “Ja”")
