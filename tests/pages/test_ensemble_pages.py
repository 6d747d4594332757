from engine import load
from engine.ensemble import paper


def test_without_labels_the_pages_compare_with_the_consensus(open_page, topics_csv):
    visit = open_page("layers", load(topics_csv, label=""), k=3)
    assert "Agreement with the consensus" in visit.text
    assert len(visit.app.get("plotly_chart")) == 4
    assert "Layer 1" in visit.go("consensus").widget("selectbox", "Compare with").options


def test_tau_acts_and_an_earlier_setting_recomputes_nothing(open_page, monkeypatch):
    visit = open_page("consensus", method="paper", k=3)
    visit.widget("slider", "τ").set_value(0.5)
    assert "τ removes nothing" in visit.settle().text
    monkeypatch.setattr(paper, "communities", None)
    visit.widget("button", "Back to the null mean").click()
    assert visit.settle().widget("metric", "Clusters found").value == "3"


def test_too_large_a_k_is_explained_and_can_be_put_right(open_page):
    visit = open_page("consensus", k=61)
    assert "only 60 distinct texts" in visit.text
    visit.widget("number_input", "k").set_value(3)
    assert visit.settle().widget("metric", "NMI").value == "1.00"
