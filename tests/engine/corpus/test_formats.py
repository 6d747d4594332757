"""Each way of saving a table gives back the cells that were saved."""

import csv
import datetime
import gzip
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import TextstrataError, load
from engine.corpus.read import is_input, parse_table, parse_tables
from engine.corpus.table import ReadOptions
from engine.export.tables import csv_bytes
from tests.engine.corpus.writers import FORMATS, HEADER, ROWS, cells, delimited, xlsx, zipped

CLEAN = [HEADER, *ROWS]


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_clean_corpus_whatever_its_name(name, tmp_path):
    for path in (tmp_path / name, tmp_path / "download"):
        path.write_bytes(FORMATS[name](CLEAN))
        corpus = load(path)
        assert cells(corpus.table) == CLEAN
        assert list(corpus.texts) == [row[1] for row in ROWS]
        assert list(corpus.labels) == [row[2] for row in ROWS]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_each_delimiter_line_end_and_encoding(delimiter, ending):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
            data = delimited(CLEAN, delimiter, ending, encoding, quoting=quoting)
            for name in ("a.csv", "a.txt"):
                table = parse_table(name, data)
                assert cells(table) == CLEAN, (encoding, quoting, name)
                assert len(table.warnings) == (encoding == "cp1252")


JAPANESE = [
    "配達がとても遅かったです。",
    "商品は良かったが、箱が壊れていた。",
    "また買いたいと思います。",
]
CHINESE = ["送货太慢了，等了两个星期。", "质量很好，价格也便宜。", "客服的态度非常不好。"]


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        *[(name, JAPANESE) for name in ("shift_jis", "euc_jp", "iso2022_jp", "utf-16-le")],
        *[(name, CHINESE) for name in ("gbk", "gb18030", "utf-16-be")],
        ("big5", ["送貨太慢了，等了兩個星期。", "品質很好，價格也便宜。", "客服的態度非常不好。"]),
        (
            "euc_kr",
            ["배송이 너무 느렸어요.", "품질이 좋고 가격도 저렴합니다.", "다시 사고 싶어요."],
        ),
        ("cp1251", ["Доставка была очень долгой.", "Хорошее качество и низкая цена."]),
        ("cp1250", ["Przesyłka dotarła bardzo późno.", "Obsługa była miła, dziękuję."]),
        ("mac_roman", ["The café’s crème brûlée wasn’t good.", "Très déçu par la qualité."]),
        ("cp1252", ["It’s late, and they’ve said they’re sorry.", "We don’t mind at all."]),
        ("cp1252", ["Größe und Maße sind schön.", "A informação não chegou à estação."]),
    ],
)
def test_older_encodings(encoding, texts):
    rows = [["id", "text"], *([str(n), text] for n, text in enumerate(texts))]
    assert cells(parse_table("a.csv", delimited(rows, encoding=encoding))) == rows


def test_a_guessed_encoding_is_a_warning_with_an_excerpt_and_its_override():
    plain = "It came late, as it always does.\n" * 10_000  # past chardet's default window
    table = parse_table("a.txt", f"{plain}The café was shut.\n".encode("cp1252"))
    assert table.column("text")[-1] == "The café was shut."
    (notice,) = table.warnings
    assert (notice.severity, notice.options) == ("warning", ("encoding",))
    assert "Windows-1252" in notice.message
    assert "The café was shut." in notice.message


def test_damaged_utf8_shows_its_misreading_and_the_override_counts_the_bytes():
    data = "text\ncafé one\n".encode() + b"a \x81b\x8d two\n"
    guessed = parse_table("a.csv", data)
    (notice,) = guessed.warnings
    assert guessed.column("text")[0] in notice.message
    assert "UTF-8, if" in notice.message
    table = parse_table("a.csv", data, ReadOptions(encoding="utf-8"))
    assert table.column("text") == ["café one", "a �b� two"]
    assert "2 bytes" in table.warnings[0].message
    assert "line 3" in table.warnings[0].message


@pytest.mark.parametrize("text", ["C++ +AGE- is here", "a ~{ab~} b"])
def test_ascii_is_read_as_it_stands(text):
    table = parse_table("a.csv", f"text\n{text}\n".encode())
    assert table.column("text") == [text]
    assert not table.warnings
    assert table.options.encoding == "utf-8"


def test_a_sep_line_a_megabyte_cell_and_our_own_export():
    assert cells(parse_table("a.csv", b"sep=^\r\n" + delimited(CLEAN, "^"))) == CLEAN
    for size in (50_000, 250_000):
        large = [HEADER, ["006", "Words, and more.\n" * size, "food", "1"], *ROWS]
        assert cells(parse_table("a.csv", delimited(large))) == large
    assert cells(parse_table("a.csv", csv_bytes(pd.DataFrame(ROWS, columns=HEADER)))) == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        'text, label\n"Late, and ""wet"" too.", post\nFine., food\n',
        'text,label\n"Late, and \\"wet\\" too.",post\nFine.,food\n',
        "'text','label'\n'Late, and \"wet\" too.','post'\n'Fine.','food'\n",
        'text,label,\n"Late, and ""wet"" too.",post,\nFine.,food,\n',
        'text,label\nLate, and "wet" too.,post\nFine.,food\n',
        '```csv\ntext,label\n"Late, and ""wet"" too.",post\nFine.,food\n```\n',
    ],
)
def test_other_habits_of_writing_csv(content):
    expected = [["text", "label"], ['Late, and "wet" too.', "post"], ["Fine.", "food"]]
    assert cells(parse_table("a.csv", content.encode())) == expected


def test_a_stray_quote_swallows_no_rows():
    texts = ['"Never again', "It was fine.", '"Superb" she said', 'A 6" pot.']
    content = "text\tn\n" + "".join(f"{text}\t1\n" for text in texts[:3])
    table = parse_table("a.tsv", content.encode())
    assert table.column("text") == texts[:3]
    assert "lines 2, 4" in table.warnings[0].message
    content = "text\tn\n" + "".join(f"{text}\t1\n" for text in [*texts[:2], 'A pot of 6"'])
    assert (
        "may hold whole rows, from line 2"
        in parse_table("a.tsv", content.encode()).warnings[0].message
    )


def test_a_greeting_inside_a_quoted_cell_is_not_taken_for_a_row():
    ticket = "No access\nHello,\nplease reset my password."
    table = parse_table("a.csv", f'text,team\n"{ticket}",IT\nNo sound,IT\n'.encode())
    assert table.column("text") == [ticket, "No sound"]
    assert not table.warnings


def test_sound_rows_after_a_stray_quote_keep_their_cells_and_line_numbers():
    content = 'id,text\n1,"Never again\n2,Fine.\n3,"Late,\nand wet."\n"4","A 6" pot."\n'
    table = parse_table("a.csv", content.encode())
    assert table.column("id") == ["1", "2", "3", "4"]
    assert table.column("text") == ['"Never again', "Fine.", "Late,\nand wet.", 'A 6" pot.']
    assert "lines 2, 6" in table.warnings[0].message


def test_lines_of_prose_are_not_cut_at_their_commas():
    texts = ["Late, wet and cold.", '"Fine", he said.', "Good, at 1,000 a year.", "No, thanks."]
    assert parse_table("a.txt", "\n\n".join(texts).encode()).column("text") == texts
    assert parse_table("a.csv", "\n".join(["Remark", *texts]).encode()).column("Remark") == texts
    assert parse_table("a.csv", "\n".join(texts).encode()).column("column_1") == texts


def test_a_workbook_s_sheets_and_typed_cells():
    data = xlsx(About=[["Read me first"]], Empty=[], Data=CLEAN, Old=[["n"], [3.0], [0.1 + 0.2]])
    table = parse_table("a.xlsx", data)
    assert cells(table) == CLEAN
    assert table.sheets == ("About", "Data", "Old")
    assert "only 'Data'" in table.warnings[0].message
    assert parse_table("a.xlsx", data, ReadOptions(sheet="old")).column("n") == ["3", "0.3"]
    with pytest.raises(TextstrataError, match="Choose from: About, Data, Old"):
        parse_table("a.xlsx", data, ReadOptions(sheet="New"))


def test_typed_values_become_what_a_person_would_type(tmp_path):
    frame = pd.DataFrame(
        {"text": ["a b", None], "n": [1, None], "day": [datetime.datetime(2024, 1, 31), None]}
    )
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    for source in (frame, tmp_path / "a.parquet", tmp_path / "a.xlsx"):
        assert cells(load(source).table)[1] == ["a b", "1", "2024-01-31"]


def test_shapes_of_json():
    line = '{"text": "a \\ud83d", "user": {"id": 1.50, "tags": ["x", "y"]}}\n'
    table = parse_table("a.jsonl", (line + '{"text": "cut\n' + '{"text": null}\n').encode())
    assert cells(table) == [["text", "user.id", "user.tags"], ["a �", "1.50", "x; y"], [""] * 3]
    assert "line 2" in table.warnings[0].message
    assert "1 broken character" in table.warnings[1].message
    frame = pd.DataFrame(ROWS, columns=HEADER)
    shapes = [frame.to_json(orient=orient) for orient in ("columns", "split", "table")]
    for text in (*shapes, json.dumps(frame.to_dict("list")), json.dumps(CLEAN)):
        assert parse_table("a.json", text.encode()).frame[HEADER].to_numpy().tolist() == ROWS
    assert parse_table("a.json", b'["one", "two"]').column("text") == ["one", "two"]


def test_a_folder_a_zip_and_several_files_agree(tmp_path):
    files = {
        "all/food/2.txt": "Crème brûlée\r\nand soup.".encode("cp1252"),
        "all/food/10.txt": "Bread.".encode("utf-16"),
        "all/post/51060": "Très late.".encode(),
    }
    litter = {"all/README.md": b"About.", "all/post/a.pdf": b"%PDF-", "all/.DS_Store": b"\0"}
    for name, data in (files | litter).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    (tmp_path / "a.zip").write_bytes(zipped(files | litter | {"__MACOSX/._a.txt": b"\0"}))
    uploads = parse_tables(list(files.items()))
    for source in (tmp_path / "all", tmp_path / "a.zip", [tmp_path / f for f in files], uploads):
        corpus = load(source)
        assert corpus.texts == ("Crème brûlée\nand soup.", "Bread.", "Très late.")
        assert corpus.labels == ("food", "food", "post")
    assert (
        "2 other files: README.md, post/a.pdf" in load(tmp_path / "all").table.warnings[0].message
    )


def test_uploads_that_share_a_name_are_all_kept():
    table = parse_tables([("a.txt", b"One text."), ("a.txt", b"Another text.")])
    assert table.column("text") == ["One text.", "Another text."]


def test_an_output_is_an_input_if_reading_again_would_take_it_in(tmp_path):
    folder = tmp_path / "months"
    folder.mkdir()
    (folder / "jan.csv").write_bytes(delimited(CLEAN))
    (tmp_path / "feb.csv").write_bytes(delimited(CLEAN))
    (folder / "feb.csv").symlink_to(tmp_path / "feb.csv")
    (tmp_path / "alias").symlink_to(folder)
    for name in ("months/jan.csv", "months/new/out.xlsx", "alias/out.csv", "feb.csv"):
        assert is_input(tmp_path / name, [folder]), name
    for name in ("out.csv", "months/a.strata", "months/a.html", "months/.hidden/a.csv"):
        assert not is_input(tmp_path / name, [folder]), name
    assert is_input(tmp_path / "alias/jan.csv", [folder / "jan.csv"])
    assert not is_input(folder / "out.csv", [folder / "jan.csv"])


def test_tables_with_the_same_columns_are_stacked():
    files = [("1.csv", delimited(CLEAN[:5])), ("2.xlsx", xlsx([HEADER, *ROWS[4:]]))]
    table = parse_tables([*files, ("codes.csv", b"code,name\n1,one\n")])
    assert table.frame[HEADER].to_numpy().tolist() == ROWS
    assert "codes.csv" in table.warnings[0].message
    assert table.column("file") == ["1.csv"] * 4 + ["2.xlsx"] * 3
    assert cells(parse_tables(files, ReadOptions(sheet="1.csv"))) == CLEAN[:5]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7", "PDF"),
        (bytes(range(256)) * 9, "not a file of text"),
        (b"<html><table>", "HTML or XML"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "not a workbook"),
        (zipped({"a.png": ""}), "empty of text files"),
        (gzip.compress(b"text\n" * 99)[:-9], "cut short"),
        (b'[{"text": "a"}, {"text"', "line 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named(data, cause):
    with pytest.raises(TextstrataError, match=cause):
        parse_table("a.csv", data)


ANY_TEXT = st.text(max_size=12) | st.text("a ,;|\t\"'\\\r\n", max_size=12)


@pytest.mark.parametrize("name", FORMATS)
def test_any_text_survives_the_round_trip(name):
    workbook = "xls" in name

    @settings(max_examples=5 if workbook else 40)
    @given(st.lists(ANY_TEXT, min_size=30 if workbook else 1, max_size=30))
    def round_trip(texts):
        rows = [["id", "text"], *([f"r{n}", text] for n, text in enumerate(texts))]
        utf8 = ReadOptions(encoding="utf-8")  # a tiny file of control characters looks binary
        assert cells(parse_table(name, FORMATS[name](rows), utf8)) == rows

    round_trip()


@pytest.mark.parametrize("name", FORMATS)
def test_damaged_bytes_give_a_corpus_or_our_own_error(name):
    sound = FORMATS[name](CLEAN)
    place = st.integers(0, len(sound))

    @settings(max_examples=12 if "xls" in name else 60)
    @given(st.lists(st.tuples(place, st.integers(0, 9), st.binary(max_size=4)), max_size=4), place)
    def read(changes, end):
        data = bytearray(sound)
        for at, length, new in changes:
            data[at : at + (len(new) if length > 2 else length)] = new
        try:
            corpus = load(parse_table(name, bytes(data if end % 4 else data[:end])))
        except TextstrataError as error:
            assert str(error).endswith(".")
        else:
            assert all(corpus.texts)
            assert corpus.table.digest

    read()
