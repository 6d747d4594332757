"""Inputs on which a plain implementation would take quadratic time or memory."""

import json
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import load
from engine.core.unicode import LAST_MARK, normalise
from engine.corpus.read import parse_table

# Marks of several classes, some that decompose, and one that is a mark only in the K forms.
MARKS = "\u0301\u0316\u0323\u0334\u0344\u0f71\u0f73\u3099\uff9e\U0001d165"
RUNS = st.text(MARKS, min_size=30, max_size=90) | st.text("aeệか한\u1100\u1161ﬁ ") | st.text()


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
@given(st.lists(RUNS, max_size=5).map("".join))
def test_normalise_agrees_with_the_standard_library(form, text):
    assert normalise(form, text) == unicodedata.normalize(form, text)


def test_no_mark_lies_past_the_range_that_is_searched():
    assert not any(unicodedata.combining(chr(n)) for n in range(LAST_MARK, sys.maxunicode))


def test_a_cell_of_combining_marks_is_put_in_canonical_order():
    n = 200_000
    (text,) = load(["a" + "\u0301\u0316" * n]).texts
    assert text == "á" + "\u0316" * n + "\u0301" * (n - 1)


def test_quotes_that_stay_open_to_the_end_lose_no_row():
    table = parse_table("a.csv", b"id,text\n" + b'x","y\n' * 30_000)
    assert table.column("text") == ['"y'] * 30_000


def test_a_repeated_key_keeps_every_value():
    record = "{" + ",".join(f'"a": {n}' for n in range(4000)) + "}"
    table = parse_table("a.jsonl", record.encode())
    assert table.columns == ["a", *(f"a_{n}" for n in range(2, 4001))]
    assert table.frame.iloc[0].tolist() == [str(n) for n in range(4000)]


def test_a_long_key_is_not_repeated_in_full_for_each_key_below_it():
    table = parse_table("a.jsonl", json.dumps({"k" * 10**5: {"a": "x", "b": "y"}}).encode())
    assert table.columns == ["k" * 200 + ".a", "k" * 200 + ".b"]
