import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from engine import Result, TextstrataError
from engine.export.tables import csv_bytes
from engine.project.corrections import rename
from tests.handmade import fixed, topic_result
from tests.support import read_csv

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=A1", "- a dash"]
PLAIN = [
    "007",
    "-3",
    "+1,5",
    "-",
    "NA",
    "é 日本",
    'a "b",\nc',
    " x ",
    "",
    "<r><t>x</t></r>",
    "{=A1}",
]
CELLS = [*FORMULAS, *PLAIN, *["x"] * (62 - len(FORMULAS) - len(PLAIN))]


@pytest.fixture
def result():
    return Result(
        fixed(topic_result(**{"=odd": CELLS, "cluster": "mine"}), rename, 0, "=HYPERLINK(1)")
    )


def test_a_csv_guards_formulas_and_nothing_else(result, tmp_path):
    result.export(path := tmp_path / "rows.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = read_csv(path)
    assert [row["'=odd"] for row in rows] == ["'" * (c in FORMULAS) + c for c in CELLS]
    assert {row["cluster"] for row in rows} == {"mine"}
    assert [int(row["cluster_2"]) for row in rows] == result.labels.tolist()
    assert "'=HYPERLINK(1)" in {row["cluster_name"] for row in rows}
    result.export(path, exact=True)
    assert [row["=odd"] for row in read_csv(path)] == CELLS


def test_a_workbook_types_every_cell_of_the_users_as_text(result, tmp_path):
    result.export(path := tmp_path / "rows.XLSX")
    columns = {column[0].value: column for column in load_workbook(path).active.columns}
    assert [cell.value or "" for cell in columns["=odd"][1:]] == CELLS
    assert not [cell for column in columns.values() for cell in column if cell.data_type == "f"]
    assert [cell.value for cell in columns["cluster_2"][1:]] == result.labels.tolist()


def test_parquet_keeps_cells_and_types(result, tmp_path):
    result.export(path := tmp_path / "rows.parquet")
    frame = pd.read_parquet(path)
    assert frame["=odd"].tolist() == CELLS
    assert frame.cluster_2.tolist() == result.labels.tolist()


def test_a_format_that_would_lose_something_is_refused_and_the_old_file_stays(tmp_path):
    result = Result(topic_result(long=["x" * 40_000 * (row == 4) for row in range(62)]))
    (path := tmp_path / "rows.xlsx").write_text("earlier")
    with pytest.raises(TextstrataError, match="Row 5 of 'long' has 40,000"):
        result.export(path)
    assert path.read_text() == "earlier"
    with pytest.raises(TextstrataError, match=r"\.parquet"):
        result.export(tmp_path / "rows.xls")


@given(st.lists(st.text(), min_size=1))
def test_any_text_survives_an_exact_csv(cells):
    data = csv_bytes(pd.DataFrame({"a": cells, "b": "x"}), exact=True)
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    assert [row[0] for row in rows[1:]] == cells
