"""A setting that changes while its popover is closed must not flip back at the next click."""

from playwright.sync_api import expect

from tests.browser.driver import choose, enter, go, open_form, press, rename, run, settle, upload


def close_form(page):
    page.locator("h1").click()
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    settle(page)


def test_an_undone_k_stays_undone(visit, topics_csv):
    page = visit()
    run(page, topics_csv, 3)
    press(page, "Read cluster 0")
    rename(page, "Mine")  # or both choices of k would be one step
    open_form(page, "Change the run")
    enter(page, "k", 2)
    close_form(page)
    expect(page.locator(".ts-card")).to_have_count(2)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".ts-card")).to_have_count(3)
    press(page, "Read cluster 0")
    expect(page.get_by_text("Borderline", exact=True)).to_be_visible()
    assert page.locator(".ts-card").count() == 3


def test_keywords_are_used_after_training_with_k_only(visit, topics_csv):
    page = visit()
    upload(page, topics_csv)
    enter(page, "Number of clusters", 3)
    go(page, "Seeds")
    open_form(page, "More settings")
    choose(page, "Start from", "k-means++")
    close_form(page)
    press(page, "Train")
    expect(page.get_by_text("What the seeds became")).to_be_visible()
    press(page, "Fill from the ensemble")
    expect(page.get_by_text("Press Train to bring the result up to date")).to_be_visible()
    press(page, "Train")
    expect(page.get_by_text("From", exact=True)).to_have_count(3)
