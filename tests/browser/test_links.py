"""A teacher changes a setting and hands the address to a class."""

from playwright.sync_api import expect

from tests.browser.driver import enter, go, settle


def test_a_link_opens_the_same_view_in_another_browser(visit):
    teacher = visit("consensus?sample=news&method=paper&k=4")
    k = teacher.get_by_label("k", exact=True)
    expect(k).to_have_value("4")
    enter(teacher, "k", 5)
    assert "k=5" in teacher.url
    metrics = teacher.get_by_test_id("stMetricValue").all_inner_texts()

    student = visit(teacher.url.split("/", 3)[3])
    assert student.get_by_test_id("stMetricValue").all_inner_texts() == metrics != []
    student.reload()
    settle(student)
    expect(student.get_by_label("k", exact=True)).to_have_value("5")

    teacher.go_back()
    expect(teacher.locator("input[aria-label=k][value='4']")).to_have_count(1)
    settle(teacher)  # the box is replaced, and for a moment there are two
    expect(k).to_have_value("4")
    assert "k=4" in teacher.url
    go(teacher, "Corpus")
    assert teacher.url.endswith("/?sample=news&method=paper&k=4")
