from playwright.sync_api import expect

from tests.browser.driver import download, enter, go, press, settle, upload
from tests.support import read_csv


def test_from_upload_to_download_with_a_reload_and_a_stranger(visit, topics_csv, tmp_path):
    page = visit()
    upload(page, topics_csv)
    enter(page, "Number of clusters", 3)
    press(page, "Find the groups")
    go(page, "Consensus")
    page.reload()
    settle(page)
    rows = read_csv(download(page, "Download the rows", tmp_path))
    assert [row["text"] for row in rows] == [row["text"] for row in read_csv(topics_csv)]
    assert len({(row["label"], row["cluster"]) for row in rows}) == 3

    stranger = visit(page.url.split("/", 3)[3])
    expect(stranger.get_by_text("The news sample")).to_be_visible()
    assert "topics.csv" not in stranger.content()


def test_a_bad_upload_leaves_the_corpus_loaded(visit, topics_csv, tmp_path):
    (tmp_path / "nothing.csv").write_text("")
    page = visit()
    upload(page, topics_csv)
    upload(page, tmp_path / "nothing.csv")
    expect(page.get_by_role("alert")).to_contain_text("nothing.csv is empty")
    expect(page.get_by_text("60 rows")).to_be_visible()
