"""A saved workbook comes back as it was, and the jobs go on from it."""

import base64
import csv
import io
import random
import shutil
import subprocess
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from PIL import Image

from local_sheets import by_hand
from local_sheets.cells import Formula
from local_sheets.to_xlsx import to_xlsx
from som_sheets import samples
from som_sheets.cli.opening import open_file
from som_sheets.errors import RefusalError
from tests.fixtures import Caller
from tests.som_sheets.cli.test_commands import reply_of
from tests.workbooks import appearance
from worksheets.cells import entered_formula

RELEASED = Path(__file__).parents[2] / "formats/format-1.xlsx"


@pytest.fixture
def reopened(sheets, tmp_path):
    """The REST API on a new test spreadsheet that holds the file."""

    def reopen(file):
        if isinstance(file, bytes):
            (tmp_path / "saved.xlsx").write_bytes(file)
            file = tmp_path / "saved.xlsx"
        book = sheets.create("Opened")
        open_file(book, file)
        return Caller(sheets, book, sheets.token(book))

    return reopen


@pytest.fixture
def worked(service, book):
    """A workbook with a colour map, a result and a palette."""
    by_hand.add_tab(book, "Customers", samples.customers()[:120])
    service.run("initialize", shape="hexagonal", rows=4, columns=5, seed=2)
    service.run("train", steps=30)
    service.run("analyze", tab="Customers", seed=1)
    picture = io.BytesIO()
    Image.linear_gradient("L").resize((8, 8)).save(picture, "PNG")
    service.run("palette", image=base64.b64encode(picture.getvalue()).decode(), rows=3, columns=3)
    return service


def edited(source, edit):
    """As another program saves it."""
    workbook = openpyxl.load_workbook(io.BytesIO(source) if isinstance(source, bytes) else source)
    edit(workbook)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def placed(service, source):
    rows = service.tab(service.run("place", tab=source)).values.rows
    return [row[: rows[0].index("Distance") + 1] for row in rows]


def assert_jobs_go_on(again, worked):
    assert again.run("train", steps=30)["colours"] == worked.run("train", steps=30)["colours"]
    assert placed(again, "Customers") == placed(worked, "Customers")
    for title in "Segments Rows", next(t.title for t in again.book.tabs if "Palette" in t.title):
        again.run("remove", tab=title)
        worked.run("remove", tab=title)
    assert {tab.title for tab in again.book.tabs} == {tab.title for tab in worked.book.tabs}
    assert not again.book.find("Segments Report")


def test_a_download_looks_the_same_and_the_jobs_go_on(worked, reopened):
    again = reopened(to_xlsx(worked.book))
    assert [tab.title for tab in again.book.tabs] == [tab.title for tab in worked.book.tabs]
    for tab, original in zip(again.book.tabs, worked.book.tabs, strict=True):
        assert appearance(tab) == appearance(original)
    assert_jobs_go_on(again, worked)


def test_the_jobs_go_on_from_what_the_commands_saved(reopened, tmp_path):
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows := samples.customers()[:120])
    mapped = reply_of("analyze", tmp_path / "in.csv", "--out", tmp_path / "result.xlsx")
    again = reopened(tmp_path / "result.xlsx")
    by_hand.add_tab(again.book, "New", rows)
    placed = again.run("place", tab="New")["segments"]
    for field in ("id", "name", "rows", "group", "rule"):
        assert [it[field] for it in placed] == [it[field] for it in mapped["segments"]]
    again.run("remove", tab="Segments Report")
    assert [tab.title for tab in again.book.tabs] == ["New", "Placed Rows", "Placed Changes"]

    reply_of("train", "--steps", 20, "--out", tmp_path / "map.xlsx")
    assert reopened(tmp_path / "map.xlsx").run("step")["steps"] == 21


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_the_jobs_go_on_after_a_save_in_libreoffice(worked, reopened, tmp_path):
    by_hand.rename(worked.book, worked.book.tabs[2], "Mine")  # Only its mark can tell what it is.
    (tmp_path / "book.xlsx").write_bytes(to_xlsx(worked.book))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", "out", "book.xlsx"]
    subprocess.run(["soffice", profile, *convert], cwd=tmp_path, check=True, timeout=120)
    again = reopened(tmp_path / "out/book.xlsx")
    assert again.book.tab("Mine").id == worked.book.tab("Mine").id
    assert_jobs_go_on(again, worked)


def test_a_tab_copied_in_excel_is_the_users_own_and_a_renamed_one_is_still_ours(worked, reopened):
    def rearrange(workbook):
        copy = workbook.copy_worksheet(workbook["Segments Rows"])
        for name, defined in workbook["Segments Rows"].defined_names.items():
            copy.defined_names[name] = defined
        workbook.move_sheet(copy, -len(workbook.sheetnames) + 1)
        workbook["Segments Report"].title = "For Monday"

    again = reopened(edited(to_xlsx(worked.book), rearrange))
    again.run("remove", tab="For Monday")
    assert [tab.title for tab in again.book.tabs if "Segments" in tab.title] == [
        "Segments Rows Copy"
    ]


def test_a_workbook_of_version_0_1_opens_whole_and_the_jobs_go_on(reopened):
    again = reopened(RELEASED)
    book, saved = again.book, openpyxl.load_workbook(RELEASED)
    assert [tab.title for tab in book.tabs] == saved.sheetnames
    for cell in (cell for sheet in saved for row in sheet.iter_rows() for cell in row):
        tab, at = book.tab(cell.parent.title), (cell.row - 1, cell.column - 1)
        entered = tab.entered(*at)
        assert (entered.text if isinstance(entered, Formula) else entered) == cell.value
        if cell.fill.patternType:
            assert tab.fill(*at) == "#" + cell.fill.fgColor.rgb[2:].lower()
    assert book.tab("Colour map").entered(20, 0) == entered_formula("=1+1")

    reply = again.run("train", steps=10)
    assert (reply["steps"], reply["seed"]) == (60, 7)
    rows = book.tab("Segments Rows").values.rows
    segment = rows[0].index("Segment")
    assert [row[segment] for row in placed(again, "People")] == [row[segment] for row in rows]
    for title in "Segments Report", "Placed Rows", "Placed 2 Rows", "Palette":
        again.run("remove", tab=title)
    assert [tab.title for tab in book.tabs if not tab.hidden] == ["People", book.tabs[1].title]


def test_renamed_tabs_of_version_0_1_are_found(reopened):
    def rename(workbook):
        workbook["Colour map"].title, workbook["Segments Report"].title = "Mine", "For Monday"

    again = reopened(edited(RELEASED, rename))
    assert again.run("step")["tabs"][0]["title"] == "Mine"
    assert (
        again.run("remove", tab="Segments Rows", dry_run=True)["tabs"][0]["title"] == "For Monday"
    )


def test_a_users_tab_with_one_of_our_titles_is_not_taken_for_ours(reopened):
    def replace(workbook):
        for title in "Segments Report", "Palette":
            index = workbook.index(workbook[title])
            del workbook[title]
            mine = workbook.create_sheet(title, index)
            mine.sheet_view.showGridLines, mine["A1"] = False, "my budget"
            mine.merge_cells("A1:C1")

    again = reopened(edited(RELEASED, replace))
    again.run("remove", tab="Segments Rows")
    for title in "Segments Report", "Palette":
        assert again.refusal("remove", tab=title)["code"] == "not_a_result"


def test_a_text_file_gets_the_types_and_units_of_its_columns(reopened, tmp_path):
    path = tmp_path / "caf\udce9\x1b.csv"
    lines = [f"00{n};{n},5 €;{n}0%;2{n}.01.2024;TRUE;=1+{n}" for n in range(1, 6)]
    path.write_text("\n".join(["code;price;share;day;paid;remark", *lines]), encoding="utf-8")
    (tab,) = reopened(path).book.tabs
    assert tab.title == "caf?"
    day = (date(2024, 1, 21) - date(1899, 12, 30)).days
    assert tab.values.rows[1] == ["001", 1.5, 0.1, day, True, "=1+1"]
    assert [tab.display(1, column) for column in (1, 2, 3)] == ["€1.50", "10.00%", "1/21/2024"]


def test_what_a_tab_cannot_hold_is_named(book, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "rich.xlsx") as workbook:
        workbook.add_worksheet("First")
        sheet = workbook.add_worksheet("Second")
        sheet.write("A1", 1)
        sheet.activate()
        sheet.conditional_format("A1:A5", {"type": "data_bar"})
        workbook.define_name("rate", "=Second!$A$1")
    active_id, (notice,) = open_file(book, tmp_path / "rich.xlsx")
    assert book.tab(active_id).title == "Second"
    assert "conditional formats and named ranges are not shown" in notice


LOOKS = {
    "underlines": {"underline": 1},
    "strike-throughs": {"font_strikeout": True},
    "raised or lowered text": {"font_script": 1},
    "fonts": {"font_name": "Georgia"},
    "indents": {"indent": 2},
    "rotated text": {"rotation": 45},
}
THINGS = {
    "formats of parts of a text": lambda sheet, bold: sheet.write_rich_string("A9", "a", bold, "b"),
    "ranges of array formulas": lambda sheet, _: sheet.write_array_formula("A10:B10", "{=A1:B1}"),
    "protections": lambda sheet, _: sheet.protect(),
    "headers and footers": lambda sheet, _: sheet.set_header("Draft"),
    "sparklines": lambda sheet, _: sheet.add_sparkline("F1", {"range": "A1:E1"}),
}


@pytest.mark.parametrize("seed", range(12))
def test_the_notice_names_just_what_the_file_has(book, tmp_path, seed):
    kinds = [*LOOKS, *THINGS]
    chosen = set(random.Random(seed).sample(kinds, seed))
    options = {"constant_memory": seed % 2, "default_format_properties": {"font_name": "Arial"}}
    with xlsxwriter.Workbook(tmp_path / "rich.xlsx", options) as workbook:
        sheet = workbook.add_worksheet()
        for row, kind in enumerate(kind for kind in kinds if kind in chosen):
            if kind in LOOKS:
                sheet.write(row, 0, "text", workbook.add_format(LOOKS[kind]))
            else:
                THINGS[kind](sheet, workbook.add_format({"bold": True}))
    (notice,) = open_file(book, tmp_path / "rich.xlsx").notices
    assert {kind for kind in kinds if kind in notice} == chosen
    assert "Keep the original" in notice


def test_a_download_never_takes_the_name_of_a_file_that_it_came_from(book, tmp_path):
    names = ["budget"]
    for _ in range(3):
        (path := tmp_path / f"{names[-1]}.xlsx").write_bytes(to_xlsx(book))
        assert "not shown" not in open_file(book, path).notices[0]
        names.append(book.title)
    assert names[1:] == ["SOM copy of budget", "SOM copy 2 of budget", "SOM copy 3 of budget"]


def test_a_vast_or_a_damaged_workbook_is_refused(book, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "vast.xlsx") as workbook:
        workbook.add_worksheet().write("XFD1000000", 1)
    with zipfile.ZipFile(tmp_path / "other.xlsx", "w") as archive:
        archive.writestr("a.txt", "text")
    for name, reason in ("vast.xlsx", "limit"), ("other.xlsx", "damaged"):
        with pytest.raises(RefusalError, match=reason):
            open_file(book, tmp_path / name)
