"""Codebooks and coded cells, as people and their tools save them."""

import json

import numpy as np
import pandas as pd
import pytest

from engine import TextstrataError
from engine.attentive.seeds import Seed
from engine.coding.cells import parse_coded_cells
from engine.coding.codebook import codebook_frame, lineages, parse_codebook, read_codebook
from engine.export.tables import csv_bytes

WRITERS = {
    **{repr(mark): mark.join for mark in ("|", " | ", ";", "; ", ",", ", ", "#", "\n")},
    "json": json.dumps,
    "python": repr,
    "tuple": lambda names: repr(tuple(names)),
    "numpy": lambda names: str(np.array(names)),
    "bare list": lambda names: f"[{', '.join(names)}]",
}
PLAIN = [["Complaint"], ["Staff", "Praise"], ["Waiting", "Complaint"]]
WITH_COMMAS = [
    ["Cleanliness, tidiness, hygiene"],
    ["Staff's café", "Cleanliness, tidiness, hygiene"],
    ["Equality, Diversity & Inclusion", "Food & drink"],
    ["Staff's café", "Food & drink"],
    ["Food & drink"],
]
NESTED = "name,parent\nManner,Staff\nOther,Staff\nOther,Food\n"


def book(*names):
    return tuple(Seed(name, ()) for name in names)


def codes(cells, codebook=()):
    return [list(names) for names in parse_coded_cells(cells, codebook).values()]


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("rows", [PLAIN, WITH_COMMAS], ids=["plain", "commas"])
def test_joined_codes_come_back_with_or_without_a_codebook(writer, rows):
    cells = list(map(WRITERS[writer], rows))
    assert codes(cells) == rows
    assert codes(cells, book(*{name for names in rows for name in names})) == rows


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["FOOD#PRICES", "FOOD#TASTE", "OTHER"], [["FOOD#PRICES"], ["FOOD#TASTE"], ["OTHER"]]),
        (["A#X, B#X", "A#Y"], [["A#X", "B#X"], ["A#Y"]]),
        (["A#X|A", "Food, Drink"], [["A#X", "A"], ["Food, Drink"]]),
        (["#staff #food", "#staff"], [["staff", "food"], ["staff"]]),
        (["C#", "C", "Bug #12"], [["C#"], ["C"], ["Bug #12"]]),
        (["Price, high", "Price, low"], [["Price, high"], ["Price, low"]]),
        (["Staff, food", "Food"], [["Staff", "food"], ["food"]]),
        (["A|B", "A;C", "B, A", "B;"], [["A", "B"], ["A", "C"], ["B", "A"], ["B"]]),
        (["1,2", "[2, 10]", "007"], [["1", "2"], ["2", "10"], ["007"]]),
    ],
)
def test_a_mark_splits_only_where_the_column_shows_that_it_joins(cells, expected):
    assert codes(cells) == expected


def test_blank_rows_are_not_reviewed_and_a_dash_has_no_code():
    assert parse_coded_cells(["A", " ", "-", "[]"]) == {0: ("A",), 2: (), 3: ()}
    assert parse_coded_cells(['["A"]', "[]", "[]"]) == {0: ("A",)}


@pytest.mark.parametrize(
    "cell", ["waiting time", "Waiting_times", "Waiting-times.", "Wáiting times"]
)
def test_another_typing_of_a_code_is_matched(cell):
    assert codes([f"{cell};Food and drink"], book("Waiting times", "Food & drink")) == [
        ["Waiting times", "Food & drink"]
    ]


@pytest.mark.parametrize("cell", ["Watiing times", "Waitingtimes", "Staff; Wating time"])
def test_a_misspelling_is_queried_with_its_row(cell):
    with pytest.raises(TextstrataError, match=r"Row 2 .* Did you mean “Waiting times”"):
        parse_coded_cells(["Staff", cell], book("Staff", "Waiting times"))


def test_a_name_like_no_code_is_new():
    assert codes(["Parking", "Ward 12", "A-"], book("Ward 11", "A+", "A")) == [
        ["Parking"],
        ["Ward 12"],
        ["A-"],
    ]


def test_one_subcode_under_two_parents_is_two_codes():
    codebook = parse_codebook(NESTED.encode(), "book.csv")
    cells = ["Staff > Other", "food\\other", "Food: Other; Staff/Manner"]
    assert codes(cells, codebook)[0] == ["Staff > Other"]
    assert codes(cells, codebook)[1:] == [["Food > Other"], ["Food > Other", "Manner"]]
    assert parse_codebook(csv_bytes(codebook_frame(codebook)), "book.csv") == codebook
    with pytest.raises(TextstrataError, match="“Food > Other” or “Staff > Other”"):
        parse_coded_cells(["Other"], codebook)


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nname;parent;description\nManner;Staff;Kind\nOther;Staff;\nOther;Food;\n",
        "tag,description,color,parent,number of highlights\nManner,Kind,,Staff,3\n"
        "Other,,,Staff,0\nOther,,,Food,1\n",
        "Code,Memo\nStaff\\Manner,Kind\nStaff\\Other,\nFood > Other,\n",
        "Color\tParent code\tCode\tMemo\n●\tStaff\tManner\tKind\n"
        "●\tStaff\tOther\t\n●\tFood\tOther\t\n",
        "Code System,,Memo,Frequency\nCode System,,,9\nStaff,,,0\n,Manner,Kind,4\n,Other,,2\n"
        "Food,,,0\n,Other,,3\n",
        "Code,Comment,Code Group 1\nManner,Kind,Staff\nOther,,Staff\nOther,,Food\n",
        "Name,Hierarchical Name,Description\nManner,Codes\\\\Staff\\Manner,Kind\n"
        "Other,Codes\\\\Staff\\Other,\nOther,Codes\\\\Food\\Other,\n",
        "Codes,,\n\nCode,Sub-code,Definition\nStaff,Manner,Kind\nStaff,Other,\nFood,Other,\n",
    ],
    ids=["sep", "taguette", "maxqda", "maxqda-overview", "maxqda-tree", "atlas", "nvivo", "typed"],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_codebooks_of_other_tools_are_read(text, encoding):
    codebook = parse_codebook(text.encode(encoding), "book.csv")
    assert [(t.name, t.parent, t.description) for t in codebook if t.parent] == [
        ("Manner", "Staff", "Kind"),
        ("Staff > Other", "Staff", ""),
        ("Food > Other", "Food", ""),
    ]


def test_a_workbook_and_a_list_of_one_column_are_read(tmp_path):
    names = ["Age > 65", "Food, drink", "007"]
    pd.DataFrame({"Tag": names}).to_excel(tmp_path / "book.xlsx", index=False)
    (tmp_path / "book.csv").write_text("\n".join(["code", *names]))
    assert read_codebook(tmp_path / "book.xlsx") == book(*names)
    assert read_codebook(tmp_path / "book.csv") == book(*names)


def test_paths_of_any_depth_keep_their_parents():
    codebook = parse_codebook(b"code\nA > Other > X\nB > Other > X\nB > Y > Z", "book.csv")
    lineage = lineages(codebook)
    assert lineage["A > Other > X"] == ("A", "A > Other", "A > Other > X")
    assert lineage["Z"] == ("B", "Y", "Z")


def test_a_label_names_a_code_that_also_has_a_number():
    assert parse_codebook(b"Code,Label\n1,Staff\n2,Food", "book.csv") == book("Staff", "Food")


def test_a_table_without_names_is_refused_with_its_header():
    with pytest.raises(TextstrataError, match="Its columns are: title, words"):
        parse_codebook(b"title,words\nA,b", "book.csv")
