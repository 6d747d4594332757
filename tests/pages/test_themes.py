import pytest

import engine
from engine.project.coding import choices
from pages.explore_parts.html import VIEW
from tests.pages.conftest import Visit
from tests.support import write_csv
from tests.themed import themed_rows

MARKUP = "<img src=x>"
VIEWS = "Map", "Tree", "Read", "Together", "Names", "Search", "Unusual", "Export and save"


@pytest.fixture
def visit(entry, tiny, tmp_path):
    rows = [
        (f"{text} {MARKUP}", "|".join(topics).replace("food", MARKUP) if i < 30 else "")
        for i, (text, topics) in enumerate(themed_rows())
    ]
    corpus = engine.load(write_csv(tmp_path / "in.csv", ["text", "codes"], rows), text="text")
    return Visit(entry, engine.themes(corpus, k=3, model=tiny, clean=False)._project)


@pytest.mark.parametrize("coded", [False, True])
def test_every_view_shows_themes_and_keeps_markup_as_text(visit, coded):
    if coded:
        visit.act(choices.use_coded_column, "codes")
    for view in VIEWS:
        visit.widgets[VIEW] = view
        text = visit.go("explore").text
        assert "have several" in text
        assert MARKUP not in text
        assert "<mark" in text or view not in ("Read", "Search")
    for page in ("layers", "consensus"):
        assert "passages" in visit.go(page).text
    for page in ("findings", "seeds", "corpus"):
        assert MARKUP not in visit.go(page).text


def test_review_starts_from_a_column_and_says_how_far_it_agrees(visit):
    visit.go("review").set("selectbox", "Or from a column", "codes").press("Learn from it")
    assert visit.widget("metric", "Reviewed").value == "30 of 90"
    assert (
        visit.widget("metric", "Agreement").value
        == f"{visit.result.coded.agreement.overall.f1:.2f}"
    )
    assert sorted(visit.app.dataframe[0].value.Theme) == [MARKUP, "space", "sport"]
    for view in ("Reviewed", "Codebook"):
        visit.widgets["review view"] = view
        assert len(visit.settle().app.dataframe[0].value) == (30 if view == "Reviewed" else 3)
    assert not visit.press("Back to the themes found").project.is_coding
    assert visit.press("Go on with your codebook").result.coded.n_reviewed == 30
