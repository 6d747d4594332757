import gzip
import io
import json
import subprocess
import sys

import pytest

from engine import TextstrataError
from engine.corpus.context import LIMITS, Limits
from engine.corpus.read import parse_table
from tests.engine.corpus.writers import FORMATS, HEADER, ROWS, zipped
from tests.support import ROOT


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_read_up_to_a_limit_and_refused_past_it(name):
    data = FORMATS[name]([HEADER, *ROWS])
    assert len(parse_table(name, data, limits=Limits(bytes=len(data), rows=7, columns=4))) == 7
    for limit, words in (("rows", "3 rows"), ("columns", "3 columns"), ("bytes", "MB")):
        with pytest.raises(TextstrataError, match=f"too large.*{words}"):
            parse_table(name, data, limits=Limits(**{limit: 3}))


def test_packing_inside_packing_shares_one_limit():
    inner = gzip.compress(b"text\n" + b"Some words.\n" * 50)
    files, limits = {"a.csv.gz": inner, "b.csv.gz": inner}, Limits(unpacked_bytes=1000)
    assert len(parse_table("a.csv.gz", inner, limits=limits)) == 50
    for data in (zipped(files), zipped({"a.txt": "a" * 1001})):
        with pytest.raises(TextstrataError, match="once unpacked"):
            parse_table("a.zip", data, limits=limits)


CAPPED = """
import json, resource, sys
from engine import TextstrataError
from engine.corpus.read import read_table
import pyarrow.parquet
taken = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (taken + 1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
for path in sys.argv[1:]:
    try:
        read_table(path)
    except TextstrataError as error:
        print(json.dumps(str(error)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_files_past_the_real_limits_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    import pyarrow.parquet
    import xlsxwriter

    sparse = io.BytesIO()
    with xlsxwriter.Workbook(sparse) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "stray")
    repeated = io.BytesIO()
    cells = pyarrow.DictionaryArray.from_arrays([0] * 50_000, ["a" * 500_000])
    pyarrow.parquet.write_table(pyarrow.table({"text": cells}), repeated, store_schema=False)
    files = {
        "bomb.csv.gz": gzip.compress(b"a" * 10**7) * 500,
        "rows.csv": b"text,n\n" + b"a,1\n" * (LIMITS.rows + 99),
        "lines.txt": b"a\n" * (LIMITS.rows + 99),
        "columns.csv": b"a," * 10**6,
        "commas.csv": b"," * (LIMITS.cells + 9),
        "sparse.xlsx": sparse.getvalue(),
        "repeated.parquet": repeated.getvalue(),
        "bytes.csv": b"",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with (tmp_path / "bytes.csv").open("wb") as file:
        file.truncate(LIMITS.bytes + 1)
    command = [sys.executable, "-c", CAPPED, *(tmp_path / name for name in files)]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    refusals = list(map(json.loads, run.stdout.splitlines()))
    assert len(refusals) == len(files), run.stderr
    assert all("too large" in refusal for refusal in refusals), refusals
