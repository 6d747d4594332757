"""What surrounds the data in a sheet or a delimited file, and how each guess is overridden."""

import pytest

from engine import TextstrataError, load
from engine.corpus.read import parse_table
from engine.corpus.table import ReadOptions
from tests.engine.corpus.writers import GRIDS, HEADER, ROWS, cells, delimited

CLEAN = [HEADER, *ROWS]
QUESTIONS = ["Response ID", "What should we do better?", "Which team?", "What did you pay?"]
IMPORT_IDS = [f'{{"ImportId":"QID{n}"}}' for n in range(4)]
LAYOUTS = {
    "title": ([["Survey of 2024"], *CLEAN], "line 1"),
    "title and gap": (
        [["Survey, final", "", "", ""], [], ["Exported:", "2024-01-31"], *CLEAN],
        "3",
    ),
    "empty rows": ([[], HEADER, *ROWS[:2], [], [""] * 4, *ROWS[2:], [""] * 4], None),
    "margin": ([["", *row] for row in CLEAN], None),
    "repeated header": ([*CLEAN[:4], HEADER, *CLEAN[4:]], "line"),
    "import ids": ([HEADER, QUESTIONS, IMPORT_IDS, *ROWS], "lines 2, 3"),
}
each_grid = pytest.mark.parametrize("name", [name for name in GRIDS if name != "a.zip"])


@each_grid
@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_is_not_data_is_set_aside_and_named(name, layout):
    rows, warning = LAYOUTS[layout]
    table = parse_table(name, GRIDS[name](rows))
    assert cells(table) == CLEAN
    assert warning in table.warnings[0].message if warning else not table.warnings


@each_grid
def test_no_header_and_blank_or_repeated_names(name):
    table = parse_table(name, GRIDS[name](ROWS))
    assert cells(table)[1:] == ROWS
    assert load(table).text_columns == ("column_2",)
    assert "looks like data" in table.warnings[0].message
    table = parse_table(name, GRIDS[name]([["", "text", "text", "text_2"], *ROWS]))
    assert cells(table) == [["column_1", "text", "text_3", "text_2"], *ROWS]


@each_grid
def test_a_survey_s_question_row_without_import_ids(name):
    names = ["ResponseId", "Q1", "Q2", "Q3"]
    table = parse_table(name, GRIDS[name]([names, QUESTIONS, *ROWS]))
    assert cells(table) == [names, *ROWS]
    assert table.questions["Q1"] == QUESTIONS[1]
    assert cells(parse_table(name, GRIDS[name]([names, *ROWS]))) == [names, *ROWS]


@pytest.mark.parametrize(
    "names",
    [
        ["Ref", "Please tell us what you thought of us.", "Team", "Paid"],
        ["Ref", "What did you think?", "", ""],
        ["Nr", "Anmerkung", "Bereich", "2024"],
        ["0", "1", "2", "3"],
    ],
)
def test_headers_with_unfamiliar_names(names):
    assert cells(parse_table("a.csv", delimited([names, *ROWS])))[1:] == ROWS


@pytest.mark.parametrize("above", ["Our survey\n\n", "# Made today\n# by us\n", ""])
def test_a_title_above_a_single_column(above):
    rows = [["comment"], *([row[1]] for row in ROWS), [""]]
    assert cells(parse_table("a.csv", above.encode() + delimited(rows))) == rows


def test_ragged_rows_are_kept_and_their_lines_named():
    table = parse_table("a.csv", delimited([*CLEAN, ["014", "Too short."], [*ROWS[0], "x", "y"]]))
    assert cells(table)[-2:] == [["014", "Too short.", "", "", ""], [*ROWS[0], "x,y"]]
    few, many = table.warnings  # one earlier cell spans two lines
    assert "too few fields, on line 10" in few.message
    assert "too many fields, on line 11" in many.message


def test_row_names_that_the_header_lacks_shift_nothing():
    rows = [HEADER[1:], *([str(n), *row[1:]] for n, row in enumerate(ROWS, 1))]
    assert parse_table("a.csv", delimited(rows)).column("comment") == [row[1] for row in ROWS]


def test_each_guess_yields_to_a_flag_and_to_an_argument(cli, tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("x\nid~λόγος\nunit~\n1~Καλή μέρα\n".encode("cp737"))
    said = {"format": "table", "encoding": "cp737", "delimiter": "~", "header": 2, "skip": 1}
    table = load(path, text="λόγος", **said).table
    assert cells(table) == [["id", "λόγος"], ["1", "Καλή μέρα"]]
    assert not table.warnings
    found = cli("inspect", path, *table.flags, "--json").json
    assert found["read_as"] == said | {"sheet": None}
    assert found["rows"] == 1
    assert len(load(path, format="lines")) == 4
    assert len(load(path, format="document")) == 1
    assert cli("inspect", path, path, "--json").json["rows"] == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (ReadOptions(encoding="klingon"), "no encoding"),
        (ReadOptions(encoding="base64"), "no encoding"),
        (ReadOptions(delimiter="ab"), "one character"),
        (ReadOptions(header=99), "past the end"),
        (ReadOptions(skip=99), "empty below"),
        (ReadOptions(format="json"), "JSON"),
    ],
)
def test_an_impossible_override_is_explained(options, cause):
    with pytest.raises(TextstrataError, match=cause):
        parse_table("a.csv", delimited(CLEAN), options)


@pytest.mark.parametrize(("last", "n_rows"), [("Total,7", 2), ("Total,5", 3)])
def test_a_row_of_totals_is_set_aside_only_if_it_adds_up(last, n_rows):
    table = parse_table("a.csv", f"comment,rating\nCold soup,3\nLate bus,4\n{last}\n".encode())
    assert len(table) == n_rows
    assert "row of totals" in table.warnings[0].message
