"""What is sent holds only what is seen. The files are searched whole, not through a reader."""

import io
import re
from dataclasses import replace
from html import unescape
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from engine import Result, cluster, load
from engine.core.notices import warning
from engine.export.report import report_html
from engine.export.workbook import workbook_bytes
from engine.findings.settings import FindingsSettings
from engine.project import corrections
from engine.project.edits import RENAME, Change, Edit
from engine.views import maps
from tests.handmade import fixed, topic_result
from tests.support import ROOT, topic_rows

CONTACTS = re.compile(r"@example|7946|pat\d")


@pytest.fixture(autouse=True)
def quick_map(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(maps, "layout", lambda x, _: np.pad(x, ((0, 0), (0, 1)))[:, :2])


def unpacked(data):
    book = ZipFile(io.BytesIO(data))
    return unescape(" ".join(book.read(name).decode() for name in book.namelist()))


def sent():
    """The report without its drawings, whose coordinates may look like anything, and the book."""
    report = re.sub(r"<(rect|circle|path) [^<>]*/>", "", Path("r.html").read_text())
    return unescape(report), unpacked(Path("f.xlsx").read_bytes())


def choosing(result, **choices):
    return replace(result, findings=FindingsSettings(**choices))


def test_contacts_are_masked_by_default_and_filtered_rows_are_in_neither_file(cli, tiny):
    words = ["cluster", ROOT / "tests/cases/personal.csv", "--model", tiny, "--text", "comment"]
    words += ["--k", "4", "--findings", "f.xlsx", "--report", "r.html", "--keep", "links"]
    assert cli(*words).code == 0
    book = pd.read_excel("f.xlsx", sheet_name=None, engine="openpyxl")
    assert book.pop("Rows").comment.str.contains("@example").any()
    assert not CONTACTS.search(sent()[0])
    for sheet in book.values():
        assert not CONTACTS.search(sheet.select_dtypes(exclude="number").to_csv())
    assert cli(*words, "--mask", "--where", "site = North").code == 0
    rows = pd.read_excel("f.xlsx", "Rows", engine="openpyxl")
    assert (set(rows.site), set(rows.phone)) == ({"North"}, {"[number]"})
    assert not CONTACTS.search(rows.select_dtypes(exclude="number").to_csv())
    assert "Staff-only" not in "".join(sent())


def test_every_place_that_can_hold_an_address_is_masked():
    owners = ["ann@example.org", "bob@example.org"] * 31
    result = topic_result(**{"ask eve@example.org": owners, "phone": ["020 7946 0100"] * 62})
    notice = warning("Line 1 (cy@example.org) is odd.")
    table = replace(result.corpus.table, name="from di@example.org.csv", warnings=(notice,))
    result = fixed(
        replace(result, corpus=replace(result.corpus, table=table)),
        corrections.rename,
        0,
        "Call 020 7946 0101",
    )
    described = Change(0, {}, {}, descriptions={1: "See al@example.org"})
    result = choosing(
        result.edited(Edit(RENAME, "", (described,))), by="ask eve@example.org", mask=True
    )
    report, book = unescape(report_html([result])), workbook_bytes([result])
    for held in (report, unpacked(book)):
        assert "@example" not in held
        assert "7946 01" not in held
    assert pd.read_excel(io.BytesIO(book), "Segments", engine="openpyxl").segment.nunique() == 2


def test_the_report_holds_no_text_that_it_does_not_show(tiny):
    texts = [
        f"{text} Ref{i}x.\n\nKind regards,\nJo Bloggs" for i, (text, _) in enumerate(topic_rows())
    ]
    cluster(texts, k=3, model=tiny).report("r.html")
    page = Path("r.html").read_text()
    assert "<circle" in page
    assert "Bloggs" not in page
    assert not re.search("<details|title=|hidden|display: ?none|</circle>", page)
    quoted = re.findall(r"Ref\d+x", " ".join(re.findall("<blockquote.*|<td>.*", page)))
    assert 0 < len(set(quoted)) < len(texts) / 2
    assert set(re.findall(r"Ref\d+x", page)) == set(quoted)


def test_without_texts_no_text_and_no_title_line_is_left(cli, tiny):
    frame = pd.DataFrame(topic_rows(), columns=["text", "topic"])
    frame = pd.concat([frame, *[frame[:1]] * 9], ignore_index=True)
    frame["notes"], frame["stars"] = frame.text.str.upper(), frame.index % 5 + 1
    frame["stars"] = frame.stars.astype(str).mask(frame.index == 3, "ask Jo Bloggs")
    Path("s.csv").write_text("Confidential: the Smith inquiry\n\n" + frame.to_csv(index=False))
    words = ["cluster", "s.csv", "--model", tiny, "--text", "text", "--k", "3", "--no-texts"]
    words += ["--findings", "f.xlsx", "--report", "r.html", "--ignore", "my secret phrase"]
    run = cli(*words, "--score", "stars")
    assert run.code == 0, run.err
    for held in sent():
        assert not re.search("Smith|secret phrase|Bloggs", held)
        assert not any(text[:40].lower() in held.lower() for text in frame.text)


def test_several_questions_share_one_workbook_and_the_strictest_choice():
    first = topic_result(other=["A private remark"] * 62)
    second = fixed(first, corrections.rename, 0, "Cooking")
    book = pd.read_excel(io.BytesIO(workbook_bytes([first, second])), None, engine="openpyxl")
    assert {"Questions", "Q1 Findings", "Q1 Rows", "Q2 Findings", "Q2 Rows"} <= set(book)
    assert book["Q1 Findings"].name.tolist() == Result(first).findings().name.tolist()
    assert book["Q2 Findings"].name[0] == "Cooking"
    page = report_html([first, second])
    assert page.count("Method and caveats") == 2
    assert len(set(ids := re.findall(' id="(.*?)"', page))) == len(ids) == 6
    held = unpacked(workbook_bytes([first, choosing(second, texts=False)]))
    assert "private remark" not in held
    assert first.corpus.texts[5] not in held


def test_the_first_page_has_findings_with_quotes_of_different_rows_and_no_advice():
    stars = np.where(topic_result().labels == 0, 1, 4) + np.arange(62) % 2
    result = topic_result(stars=stars)
    notice = warning("Line 9 looks like totals. Delete it from the file.")
    table = replace(result.corpus.table, warnings=(notice,))
    page = report_html([replace(result, corpus=replace(result.corpus, table=table))])
    first, end = page[: page.index("<h2>")], page[page.index("Method and caveats") :]
    rows = [int(row) - 1 for row in re.findall(r"Row (\d+)<", first)]
    assert 3 <= first.count("<li>") == len(set(rows)) <= 5
    assert stars[rows[1]] <= 2
    assert "looks like totals" in end
    assert "Delete it" not in page


def test_the_most_repeated_requests_are_counted(tiny):
    alerts = [f"Job backup_{i} failed in the scheduler at 09:{i:02}" for i in range(20)]
    texts = [*(text for text, _ in topic_rows()), *alerts]
    result = cluster(load(texts), k=4, model=tiny)
    result.workbook("f.xlsx")
    table = pd.read_excel("f.xlsx", "Repeated", engine="openpyxl")
    assert table[table.text.str.startswith("Job backup")].documents.tolist() == [20]
