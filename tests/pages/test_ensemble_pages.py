import functools
import threading

from engine import load
from engine.core.catalog import title
from engine.pipeline.ensemble import run_ensemble
from engine.teaching.curves import layer_trials
from tests.pages.conftest import wait_until


def test_without_labels_the_pages_compare_with_the_consensus(open_page, topics_csv):
    visit = open_page("layers", load(topics_csv, label=""), k=3)
    assert "is closest to the consensus" in visit.text
    assert len(visit.app.get("plotly_chart")) == 4
    assert "Layer 1" in visit.go("consensus").widget("selectbox", "Compare with").options


def test_layers_shows_one_seed_while_the_others_run(open_page, monkeypatch):
    visit, may_end = open_page("consensus", k=3), threading.Event()
    run = layer_trials.function

    def slow(texts, settings, seeds, progress):
        wait_until(lambda: seeds == 1 or progress("Held", 0, 0) or may_end.is_set())
        return run(texts, settings, seeds, progress=progress)

    monkeypatch.setattr(layer_trials, "function", functools.wraps(run)(slow))
    visit.app.switch_page("pages/layers.py")
    wait_until(lambda: visit.app.run() and "one random seed" in visit.text)
    may_end.set()
    assert "Bands span 3" in visit.settle().text


def test_tau_acts_and_an_earlier_setting_recomputes_nothing(open_page, monkeypatch):
    visit = open_page("consensus", method="paper", k=3)
    visit.widget("slider", "τ").set_value(0.5)
    assert "τ removes nothing" in visit.settle().text
    monkeypatch.setattr(run_ensemble, "function", functools.wraps(run_ensemble.function)(lambda: 0))
    visit.widget("button", "Back to the null mean").click()
    assert visit.settle().widget("metric", "Clusters found").value == "3"


def test_too_large_a_k_is_explained_and_can_be_put_right(open_page):
    visit = open_page("consensus", k=61)
    assert "only 60 distinct texts" in visit.text
    visit.widget("number_input", "k").set_value(3)
    assert visit.settle().widget("metric", "NMI").value == "1.00"


def test_refined_has_no_tau_and_offers_other_values_of_k(open_page):
    visit = open_page("consensus")
    assert not visit.app.slider
    assert visit.widget("metric", "Clusters found").value == "3"
    finer = next(button for button in visit.app.button if "finer" in button.label)
    finer.click()
    assert visit.settle().widget("metric", "Clusters found").value == finer.label.split()[0]
    assert not visit.widget("button", "3 (best)").disabled


def test_compare_ranks_the_methods_over_the_runs_so_far(open_page, tiny):
    visit, model = open_page("consensus", k=3), title(tiny)
    visit.widgets["runs"] = 1
    visit.go("compare").widget("number_input", "k").set_value(2)
    first, second = (f"topics.csv against “label”, {model}, k = {k}" for k in (3, 2))
    assert f"covers 2 comparisons: {first}; {second}." in visit.settle().text
    assert f"topics.csv, 60 documents · {model} · k = 2 · 1 run of each" in visit.text
    assert visit.app.dataframe[0].value["mean rank"].dropna().between(1, 16).all()
    assert f"covers 1 comparison: {second}." in visit.press("Rank this comparison alone").text
