import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.core.metrics import confusion
from pages.charts.confusion import confusion_chart
from pages.charts.lesson import partitions_chart
from pages.charts.saving import drawn_numbers
from pages.charts.style import name_ticks, short_names


def test_a_matrix_too_large_for_counts_names_everything_and_has_a_scale():
    names = [f"balance_not_updated_after_transfer_{i}" for i in range(77)]
    chart = confusion_chart(confusion(names * 9, np.tile(np.arange(77), 9)), names, "intent")
    assert len(set(chart.layout.xaxis.ticktext)) == len(set(chart.layout.yaxis.ticktext)) == 77
    (cells,) = chart.data
    assert (cells.colorbar.tickvals[-1], cells.colorbar.ticktext[-1]) == (cells.z.max(), "9")
    assert drawn_numbers(chart).value.sum() == 77 * 9


def test_a_name_is_shortened_at_its_end_unless_that_is_what_tells_it_apart():
    names = ["card payment wrong rate", "card payment wrong date", "a wholly other subject", "<b>"]
    assert short_names(names, 15) == [
        "card …rong rate",
        "card …rong date",
        "a wholly other…",
        "&lt;b&gt;",
    ]


@given(st.lists(st.integers(1, 300), min_size=1, max_size=60))
def test_names_on_an_axis_never_touch_and_the_largest_part_has_its_own(sizes):
    sizes = np.array(sizes)
    places, line = np.cumsum(sizes) - sizes / 2, sizes.sum() / 32
    ticks = name_ticks(places, sizes, ["a long name that takes three lines"] * len(sizes), line)
    heights = line * np.array([1 + text.count("<br>") for text in ticks["ticktext"]])
    assert (np.diff(ticks["tickvals"]) >= (heights[1:] + heights[:-1]) / 2 - 1e-9).all()
    assert places[sizes.argmax()] in ticks["tickvals"]


def test_saved_numbers_are_named_as_the_axes_are():
    table = drawn_numbers(partitions_chart(np.array([[1] * 6 + [0] * 6])))
    assert table.iloc[[0, -1]].to_numpy().tolist() == [["1", "1 soup", "A"], ["1", "12 star", "B"]]
