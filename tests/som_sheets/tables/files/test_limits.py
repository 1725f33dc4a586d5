import subprocess
import sys
import zipfile

import openpyxl
import pytest

from som_sheets.tables import limits

SHEET = "xl/worksheets/sheet1.xml"
CAPPED_IMPORT = """
import resource, sys
from som_sheets.errors import RefusalError
from som_sheets.tables.files import read_file
cap = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + (350 << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    read_file(sys.argv[1])
except RefusalError as error:
    print(error.code, error.message)
"""


def assert_refused_under_a_memory_cap(path, cause):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on address space")
    command = [sys.executable, "-c", CAPPED_IMPORT, path]
    child = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert child.stdout.startswith("too_large")
    assert cause in child.stdout


def workbook_with(tmp_path, cell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[cell] = 1
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([("1,2\n", 3_000_000)], "1,000,000 rows"),
        ([("12," * 99 + "12\n", 120_000)], "10,000,000 cells"),
        ([("a," * 9000 + "\n", 1), ("1,2\n", 100_000)], "10,000,000 cells"),
        ([("a,", 20_000)], "18,278 columns"),
        ([("a,", 20_000_000)], "A line is longer"),
    ],
)
def test_an_oversized_text_file_is_refused(tmp_path, parts, cause):
    path = tmp_path / "large.csv"
    path.write_text("".join(text * count for text, count in parts))
    assert_refused_under_a_memory_cap(path, cause)


def test_a_file_of_too_many_bytes_is_not_read(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(1 << 30)
    assert_refused_under_a_memory_cap(tmp_path / "large.csv", "200,000,000 bytes")


@pytest.mark.parametrize("cell", ["XFD1048576", "CA900000"])
def test_a_sparse_sheet_that_spans_too_much_is_refused(tmp_path, cell):
    assert_refused_under_a_memory_cap(workbook_with(tmp_path, cell), "past the limit")


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    path = workbook_with(tmp_path, "B2")
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/more.xml", "w") as part,
    ):
        for _ in range(limits.FILE_BYTES // 10**6 + 1):
            part.write(b" " * 10**6)
    assert_refused_under_a_memory_cap(path, "unpacks")


def test_a_part_that_is_longer_than_it_declares_is_refused(read, tmp_path):
    path = workbook_with(tmp_path, "B2")
    with zipfile.ZipFile(path, "a") as archive:
        archive.getinfo(SHEET).file_size = 10
        archive.comment = b"rewrites the index"
    assert read.refusal(path).code == "not_a_table"


@pytest.mark.parametrize(("length", "place"), [(50_001, "Cell B2"), (200_000, "Line 2")])
def test_a_value_too_long_for_a_cell_is_refused(read, length, place):
    error = read.refusal(f"a,b\n1,{'x' * length}\n")
    assert (error.code, error.message[: len(place)]) == ("too_large", place)
