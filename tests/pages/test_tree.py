import numpy as np

from pages.explore_parts.html import VIEW
from tests.pages.conftest import Visit
from tests.pages.test_explore import view

LEVEL = "button_group", "Level"


def test_a_given_k_opens_further_and_corrections_hold_at_every_level(open_page, entry):
    page = open_page("explore", k=2)
    tree = page.result.tree
    assert (tree.default, tree.levels[0].k) == (0, 2)
    assert tree.levels[1].k > 2
    assert "ts-child" not in page.text.replace(".ts-child", "")
    child = page.result.branches[0].parts()[0]
    assert 'class="ts-child"' in page.press("Open cluster 0").text

    page.press(f"Read cluster {child.cluster} of level 2")
    assert (page.result.level, page.widgets[VIEW]) == (1, "Read")
    page.widget("text_input", "New name").set_value("Mine")
    page.press("Save the name").press("Move it")
    assert page.result.tree.parents(1)[child.cluster] == 1
    assert f"Level 2 of {len(tree.levels)}" in view(page, "Map").text

    page.set(*LEVEL, 0)
    assert np.array_equal(page.result.counts, tree.levels[0].sizes + np.array([-1, 1]) * child.size)
    assert len(page.project.runs) == 1
    assert len(page.project.history) == 2
    assert "Mine" in Visit(entry, page.set(*LEVEL, 1).project).go("explore").text


def test_a_group_is_a_new_parent_with_a_rolled_up_count(open_page):
    page = view(open_page("explore", k=3), "Read")
    page.widget("multiselect", "Group with").set_value([2])
    page.widget("text_input", "Name of their new parent").set_value("<i>Both</i>")
    page.press("Group them")
    assert len(page.result.clustering.in_use) == 3
    assert (page.result.branches[0].name, page.result.branches[0].size) == ("<i>Both</i>", 40)
    assert "&lt;i&gt;Both" in view(page, "Tree").app.get("plotly_chart")[0].proto.spec.replace(
        "\\u0026", "&"
    )
    assert "<i>Both" not in page.text
