"""Exports of papers, and text files whose lines are not documents. The texts are model-written."""

import textwrap

import pytest

from engine import TextstrataError, load
from tests.support import topic_rows, write_csv

ABSTRACT = (
    "We counted bumblebees along forty hedgerows over two summers. Older hedges held 40% more "
    "species than recently planted ones, and flowering ivy mattered most in autumn."
)
PAPERS = [
    {"title": f"Hedgerows and bees, part {n}", "abstract": ABSTRACT if n < 3 else "", "year": year}
    for n, year in enumerate(("2020", "2021", "2022"), 1)
]
SHARED = {"source": "Field Notes", "authors": "Müller, A.; Example, B.", "keywords": "bees; ivy"}


def wrapped(tag, text):
    return textwrap.fill(text, 70, initial_indent=tag, subsequent_indent=" " * len(tag)) + "\n"


def ris(p):
    return (
        f"TY  - JOUR\nT1  - {p['title']}\nAU  - Müller, A.\nAU  - Example, B.\nJF  - Field Notes\n"
        f"PY  - {p['year']}/05//\nAB  - {p['abstract']}\nKW  - bees\nKW  - ivy\nZZ  - x\nER  - \n\n"
    )


def medline(p):
    return (
        f"PMID- 9{p['year']}\nDP  - {p['year']} May 4\nTI  - {p['title']}\n"
        f"{wrapped('AB  - ', p['abstract'])}AD  - A place,\n      far away\nAU  - Müller, A.\n"
        "AU  - Example, B.\nJT  - Field Notes\nOT  - bees\nOT  - ivy\n\n"
    )


def web_of_science(p):
    return (
        f"PT J\nAU Müller, A.\n   Example, B.\nTI {p['title']}\nSO Field Notes\nDE bees;\n   ivy\n"
        f"{wrapped('AB ', p['abstract'])}CR One, 1999\n   Two, 2000\nPY {p['year']}\nER\n\n"
    )


def bibtex(p):
    return (
        f'@ARTICLE{{same key,\nauthor={{M{{\\"u}}ller, A. and Example, B.}},\n'
        f'Title = {{{{{p["title"]}}}}},\nyear={p["year"]},\njournal="Field Notes",\n'
        f"abstract={{{p['abstract']}}},\nkeywords={{bees; ivy}},\n}}\n\n"
    )


WRITERS = {ris: "", medline: "\n", web_of_science: "FN Web of Science\nVR 1.0\n", bibtex: "% a\n"}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.__name__)
def test_a_record_is_a_row_and_its_title_joins_its_abstract(tmp_path, writer, end):
    text = WRITERS[writer] + "".join(map(writer, PAPERS))
    (path := tmp_path / "export.txt").write_text(text, "utf-8-sig", newline=end)
    corpus = load(path)
    rows = corpus.table.frame[[*PAPERS[0], *SHARED]].to_dict("records")
    assert rows == [paper | SHARED for paper in PAPERS]
    assert not corpus.table.warnings
    assert list(corpus.texts) == [f"{p['title']}\n{p['abstract']}".strip() for p in PAPERS]


def test_a_record_with_no_end_mark_is_kept_and_takes_no_other(tmp_path):
    (path := tmp_path / "a.ris").write_text("".join(map(ris, PAPERS)).replace("ER  - \n", ""))
    assert load(path).column("year") == ["2020", "2021", "2022"]


def test_a_broken_record_is_counted(tmp_path):
    (path := tmp_path / "a.bib").write_text(bibtex(PAPERS[0]) + bibtex(PAPERS[1])[:90])
    corpus = load(path)
    assert len(corpus) == 1
    assert "Set aside 1 record" in corpus.table.warnings[0].message
    with pytest.raises(TextstrataError, match="is not RIS"):
        load(write_csv(tmp_path / "a.csv", ["text"], [["soup"]]), format="records")


@pytest.mark.parametrize("suffix", ["txt", "ciw"])
def test_a_search_in_several_files_is_one_table(tmp_path, suffix):
    for n, part in enumerate((PAPERS[:2], PAPERS[2:])):
        (tmp_path / f"savedrecs{n}.{suffix}").write_text("".join(map(web_of_science, part)))
    assert load(tmp_path).column("year") == ["2020", "2021", "2022"]


@pytest.mark.parametrize(
    "names", [("Title", "Abstract Note"), ("TI", "AB"), ("Article Title", "Abstract")]
)
def test_a_title_joins_its_abstract_in_a_table(tmp_path, names):
    rows = [("J", "The Field Notes", p["title"].title(), p["abstract"], p["year"]) for p in PAPERS]
    corpus = load(write_csv(tmp_path / "a.csv", ["PT", "Publication Title", *names, "PY"], rows))
    assert corpus.text_columns == names
    assert len(corpus) == 3


@pytest.mark.parametrize(
    "text",
    [
        f"A headline\n\nLENGTH: 30 words\n\n{textwrap.fill(ABSTRACT, 70)}\n\n" * 3,
        "03/02/2025, 09:14 - A: Is the hall free?\n03/02/2025, 09:16 - B: Bring:\nchairs\ncups\n",
        "".join(f"%0 Journal Article\n%T {p['title']}\n%D {p['year']}\n\n" for p in PAPERS),
    ],
)
def test_lines_that_look_like_fragments_bring_a_warning(tmp_path, text):
    (path := tmp_path / "a.txt").write_text(text)
    (notice,) = load(path).table.warnings
    assert "parts of documents" in notice.message
    assert notice.severity == "warning"
    assert not load(path, format="lines").table.warnings


@pytest.mark.parametrize("change", [str, str.lower, lambda text: text.rstrip(".")])
def test_whole_lines_bring_none(tmp_path, change):
    (path := tmp_path / "a.txt").write_text("\n".join(change(text) for text, _ in topic_rows()))
    assert not load(path).table.warnings


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"See \href{https://a.org/x_y?b=1%20#c}{our \emph{code}}.", "See our code."),
        (r"\texttt{grep}, \textsf{R} and \mbox{k-means} in \LaTeX", "grep, R and k-means in LaTeX"),
        (r"p {\textless} 0.05, n \textgreater{} 9, a{\textbar}b", "p < 0.05, n > 9, a|b"),
        (r"\verb|ls -l| by \unknown{name}, 5% \& more", "ls -l by name, 5% & more"),
        (r"It ends in \href", r"It ends in \href"),
    ],
)
def test_latex_loses_no_text(tmp_path, latex, text):
    (path := tmp_path / "a.bib").write_text(bibtex(PAPERS[0] | {"abstract": latex}))
    assert load(path).column("abstract") == [text]


@pytest.mark.parametrize("separator", ["  -  ", " - "])
def test_ris_is_read_with_cochrane_s_spacing_and_remarks(tmp_path, separator):
    remark = 'Record #1 of 3\nProvider: A publisher\nContent: text/plain; charset="UTF-8"\n\n'
    text = "".join(remark + ris(paper).replace("  - ", separator) for paper in PAPERS)
    (path := tmp_path / "citation-export.ris").write_text(text)
    rows = load(path).table.frame.to_dict("records")
    assert rows == [paper | SHARED for paper in PAPERS]


@pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.__name__)
def test_files_that_were_joined_keep_their_records_apart(tmp_path, writer):
    parts = ((WRITERS[writer].strip("\n") + "\n" + writer(paper)).strip() for paper in PAPERS)
    (path := tmp_path / "a.txt").write_bytes(b"".join(part.encode("utf-8-sig") for part in parts))
    assert load(path).column("title") == [paper["title"] for paper in PAPERS]


def test_a_wrapped_mesh_heading_is_one_keyword(tmp_path):
    heading = "Pollination/trends/drug effects/genetics/*physiology/statistics & numerical data"
    headings = wrapped("MH  - ", heading) + "MH  - Bees\n"
    text = medline(PAPERS[0]).replace("OT  - bees\nOT  - ivy\n", headings)
    (path := tmp_path / "a.nbib").write_text(text)
    assert load(path).column("keywords") == [f"{heading}; Bees"]
