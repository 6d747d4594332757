"""The second time: after a closed browser, after a killed server, and in a second tab."""

import stat

from playwright.sync_api import expect

from tests.browser.driver import (
    Server,
    cards,
    enter,
    go,
    open_tab,
    press,
    rename,
    run,
    settle,
    tab,
    upload,
    wait_until,
)

GONE = "The work that this address names is not here"


def corrected(context, server, path):
    """A tab on Explore, with three clusters of which one is named Mine."""
    page = open_tab(context, server.address)
    run(page, path, 3)
    press(page, "Read cluster 0")
    rename(page, "Mine")
    return page


def in_use(page):
    return page.get_by_test_id("stSidebarUserContent")


def test_a_closed_browser_comes_back_to_its_work_twice(start_browser, server, topics_csv):
    with start_browser() as context:
        expected = cards(corrected(context, server, topics_csv))

    for name in ("Second visit", "Third visit"):
        with start_browser() as context:
            page, statuses = context.new_page(), []
            network = context.new_cdp_session(page)  # Playwright itself reports a 304 as a 200
            network.on(
                "Network.responseReceivedExtraInfo",
                lambda response, statuses=statuses: statuses.append(response["statusCode"]),
            )
            network.send("Network.enable")
            page.goto(server.address)
            settle(page)
            assert statuses[0] == 304
            go(page, "Explore")
            assert cards(page) == expected
            press(page, "Read cluster 1")
            rename(page, name)
            expected = cards(page)
            page.reload()
            settle(page)
            assert cards(page) == expected
            assert {"Mine", name} <= expected.keys()


def test_a_browser_that_has_the_page_but_no_cookie_is_given_one(start_browser, server, topics_csv):
    with start_browser() as context:
        open_tab(context, server.address)
        context.clear_cookies()
    with start_browser() as context:
        page = open_tab(context, server.address)
        upload(page, topics_csv)
        page.reload()
        expect(in_use(page)).to_contain_text("topics.csv")


def test_a_killed_server_comes_back_with_the_work(start_browser, server, topics_csv):
    with start_browser() as context:
        page = corrected(context, server, topics_csv)
        expected = cards(page)
        server.kill_and_restart(page)
        press(page, "Read cluster 1")
        assert cards(page) == expected
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".ts-card").filter(has_text="Mine")).to_have_count(0)
        expect(page.locator(".ts-card")).to_have_count(3)
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in server.data.rglob("*"))


def test_a_shared_server_keeps_nothing_and_says_so(start_browser, topics_csv, tmp_path):
    with Server(tmp_path, {"TEXTSTRATA_SHARED": "1"}) as shared, start_browser() as context:
        page = open_tab(context, shared.address)
        cookies = len(context.cookies())
        upload(page, topics_csv)
        page.reload()
        expect(in_use(page)).to_contain_text("topics.csv")
        wait_until(lambda: len(context.cookies()) > cookies, "the browser noted no work")

        shared.kill_and_restart(page)
        expect(page.get_by_role("status").filter(has_text=GONE)).to_be_visible()
        expect(in_use(page)).to_contain_text("The news sample")

        upload(page, topics_csv)
        expect(page.get_by_text(GONE)).to_have_count(0)
        page.close()
        shared.restart()
        page = open_tab(context, shared.address)
        expect(page.get_by_text("The work of your last visit is gone")).to_be_visible()
        page.reload()
        settle(page)
        expect(page.get_by_text("is gone")).to_have_count(0)
    assert not shared.data.exists()


def test_a_shared_server_keeps_work_if_its_operator_says_so(visit, topics_csv, tmp_path):
    with Server(tmp_path, {"TEXTSTRATA_SHARED": "1", "TEXTSTRATA_KEEP": "1"}) as shared:
        page = visit("", shared.address)
        upload(page, topics_csv)
        shared.kill_and_restart(page)
        go(page, "Explore")
        expect(in_use(page)).to_contain_text("topics.csv")

        stranger = visit(page.url.split("/", 3)[3].replace("explore", ""), shared.address)
        expect(stranger.get_by_text(GONE)).to_be_visible()
        assert "topics.csv" not in stranger.content()


def test_two_tabs_keep_their_own_corpora(start_browser, server, topics_csv):
    with start_browser() as context:
        first = open_tab(context, server.address)
        upload(first, topics_csv)
        second = open_tab(context, f"{server.address}/?sample=news&k=4")
        expect(in_use(second)).to_contain_text("The news sample")

        enter(first, "Number of clusters", 3)
        first.reload()
        second.reload()
        expect(in_use(first)).to_contain_text("topics.csv")
        expect(first.get_by_label("Number of clusters", exact=True)).to_have_value("3")
        expect(in_use(second)).to_contain_text("The news sample")
        expect(second.get_by_label("Number of clusters", exact=True)).to_have_value("4")


def test_two_tabs_that_correct_one_project_both_keep_their_work(start_browser, server, topics_csv):
    with start_browser() as context:
        first = corrected(context, server, topics_csv)
        second = open_tab(context, first.url)
        rename(first, "From the first")
        tab(second, "Read")
        rename(second, "From the second")
        expect(second.get_by_text("goes on in a copy")).to_be_visible()
        for page, name in ((first, "From the first"), (second, "From the second")):
            page.reload()
            settle(page)
            assert name in cards(page)
        go(first, "Corpus")
        expect(first.get_by_text("Your recent projects (2)")).to_be_visible()
