"""A survey with two questions and two batches, in one project."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import (
    cards,
    choose,
    download,
    enter,
    go,
    open_tab,
    press,
    rename,
    settle,
    tab,
    upload,
)
from tests.support import ROOT


def test_each_question_and_batch_stays_until_the_project_is_deleted(visit, tmp_path):
    texts = pd.read_csv(ROOT / "sample_data" / "comments.csv").comment.dropna().tolist()
    survey = pd.DataFrame({"What went well?": texts[:80], "What went badly?": texts[80:160]})
    survey[:60].to_csv(tmp_path / "april.csv", index=False)
    survey[60:].to_csv(tmp_path / "may.csv", index=False)
    page = visit()
    upload(page, tmp_path / "april.csv")
    for question, name in (("What went well?", "Good things"), ("What went badly?", "Bad things")):
        go(page, "Corpus")
        choose(page, "Group them one at a time", question)
        enter(page, "Number of clusters", 3)
        press(page, "Find the groups")
        tab(page, "Read")
        rename(page, name)

    tab(page, "New rows")
    upload(page, tmp_path / "may.csv")
    page.reload()
    settle(page)
    assert "Bad things" in cards(page)
    choose(page, "Question", "What went well?")
    assert "Good things" in cards(page)
    assert sum(cards(page).values()) == 80
    tab(page, "Export and save")
    report = download(page, "Download the report", tmp_path).read_text("utf-8")
    assert "Good things" in report
    assert "Bad things" in report

    other = open_tab(page.context, page.url)
    go(other, "Corpus")
    other.get_by_text("Your recent projects").click()
    other.get_by_test_id("stPopoverButton").filter(has_text="Delete").first.click()
    press(other, "Delete the project")
    tab(page, "Read")
    rename(page, "Too late")
    expect(page.get_by_text("deleted in another tab")).to_be_visible()
    other.reload()
    settle(other)
    expect(other.get_by_text("april.csv")).to_have_count(0)
