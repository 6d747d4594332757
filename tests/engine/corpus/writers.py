"""Write rows in each format, with libraries that the reader does not use."""

import csv
import gzip
import io
import json
import zipfile

HEADER = ["id", "comment", "label", "price"]
ROWS = [
    ["007", 'The café’s "crème brûlée" was fine, but it cost €5.', "food", "1,5"],
    ["008", "The parcel came late;\nnobody told us why.", "post", "2,25"],
    ["009", "NA", "None", ""],
    ["010", "Soup, bread | butter\tand a très bon cheese.", "food", "3"],
    ["011", "The driver left it in the rain, again.", "post", "4,5"],
    ["012", "We would order the pasta a second time.", "food", "5"],
    ["013", "It was sent to the wrong street.", "post", "6"],
]


def delimited(rows, delimiter=",", ending="\n", encoding="utf-8", **options):
    def line(row):  # with \r\n, the writer quotes a cell that holds either character
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\r\n", **options).writerow(row)
        return text.getvalue()[:-2] + ending

    return "".join(map(line, rows)).encode(encoding)


def xlsx(rows=None, **sheets):
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, grid in (sheets or {"Sheet1": rows}).items():
            sheet = book.add_worksheet(name)
            for r, row in enumerate(grid):
                for c, cell in enumerate(row):
                    if cell != "":
                        (sheet.write_string if isinstance(cell, str) else sheet.write)(r, c, cell)
    return file.getvalue()


def xls(rows):
    import xlwt

    file, book = io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    book.save(file)
    return file.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def jsonl(rows):
    return "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records(rows)).encode()


def parquet(rows):
    import pyarrow.parquet

    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records(rows)), file)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


GRIDS = {
    "a.csv": delimited,
    "semicolons.csv": lambda rows: delimited(rows, ";", "\r\n", "utf-8-sig"),
    "a.tsv": lambda rows: delimited(rows, "\t"),
    "a.csv.gz": lambda rows: gzip.compress(delimited(rows), mtime=0),
    "a.zip": lambda rows: zipped({"a.csv": delimited(rows), "README.txt": "About the data."}),
    "a.xlsx": xlsx,
    "a.xls": xls,
}
FORMATS = GRIDS | {
    "a.jsonl": jsonl,
    "a.json": lambda rows: json.dumps(records(rows), indent=1).encode(),
    "wrapped.json": lambda rows: json.dumps({"count": 7, "items": records(rows)}).encode(),
    "a.parquet": parquet,
}


def cells(table):
    return [table.columns, *table.frame.to_numpy().tolist()]
