import base64
import random
from datetime import date, datetime, time

import openpyxl
import pytest
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from local_sheets import Workbook, by_hand
from local_sheets.to_xlsx import to_xlsx
from som_sheets.tables.files import read_sheets
from som_sheets.tables.ranges import Range

TABLE = [["a", "b"], [1, 2]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def save(tmp_path):
    def save(book, name="book.xlsx"):
        book.save(tmp_path / name)
        return tmp_path / name

    return save


def test_cells_keep_their_types_and_places(read, save):
    row = [None, "007", "1,5", " a ", 2.0, 2.5, True, "#DIV/0!"]
    assert read(save(workbook(Data=[[], row]))) == [[], [*row[:-2], "TRUE", "#DIV/0!"]]


@pytest.mark.parametrize("mac", [False, True])
def test_dates_come_through_in_both_date_systems(read, save, mac):
    book = workbook(Data=[[date(2024, 1, 31), datetime(2024, 1, 31, 6), time(18)]])
    if mac:
        book.epoch = CALENDAR_MAC_1904
    assert read(save(book)) == [["2024-01-31", "2024-01-31 06:00:00", "18:00:00"]]
    assert [cells.serials[0] for cells in read.grid.columns] == [45322, 45322.25, 0.75]


def test_merged_cells_come_through(read, save):
    book = workbook(Data=[["North", 1], [None, 2]])
    book["Data"].merge_cells("A1:A2")
    read(save(book))
    assert read.grid.merges == [Range(0, 0, 2, 1)]


def test_the_first_visible_table_is_read_and_the_rest_are_named(read, save):
    book = workbook(Old=[[5, 6], [7, 8]], Empty=[], Notes=[["Read me"]], Data=TABLE, More=TABLE)
    book["Old"].sheet_state = "hidden"
    assert read(save(book)) == TABLE
    assert read.grid.title == "Data"
    assert '--tab chooses "Empty", "Notes", "More"' in read.notices
    assert read(save(book), tab="old") == [[5, 6], [7, 8]]


def test_a_wrong_sheet_name_lists_the_right_ones(read, save):
    error = read.refusal(save(workbook(Data=TABLE, More=TABLE)), tab="Other")
    assert error.code == "no_such_tab"
    assert '"Data", "More"' in error.message


def test_an_empty_workbook_is_refused(read, save):
    assert read.refusal(save(workbook(Data=[]))).code == "empty_file"


def test_a_workbook_is_known_by_its_content(read, save):
    assert read(save(workbook(Data=TABLE), "export.xls")) == TABLE


def test_formulas_without_results_are_reported(read, save):
    assert read(save(workbook(Data=[[1, "=A1*2"]]))) == [[1]]
    assert "without their results" in read.notices


def test_a_far_cell_with_only_a_style_does_not_count(read, save):
    book = workbook(Data=TABLE)
    book["Data"]["XFD1048576"].font = Font(bold=True)
    assert read(save(book)) == TABLE


def test_a_saved_workbook_reopens_with_its_hidden_text_exact(tmp_path):
    long = base64.b64encode(random.Random(0).randbytes(24_000)).decode()
    texts = [long, "=6", "+12", "1234", " a ", "a\r\nb", "_x000D_", "<r>&</r>", "#N/A", "顧客"]
    saved = Workbook("Saved")
    by_hand.add_tab(saved, "Model", [[text] for text in texts]).hidden = True
    (tmp_path / "saved.xlsx").write_bytes(to_xlsx(saved))
    (model,) = read_sheets(tmp_path / "saved.xlsx", hidden_only=True)
    assert (model.title, list(model.columns[0])) == ("Model", texts)


def test_a_cover_sheet_of_keys_and_values_gives_way(read, save):
    data = [["a", "b"], *([at, at + 1] for at in range(20))]
    assert read(save(workbook(Cover=[["Author", "Finance"], ["Version", 3]], Data=data))) == data


def test_a_summary_gives_way_to_the_far_longer_table_behind_it(read, save):
    pivot, lines = ([["a", "b", "c"], *[[1, 2, 3]] * count] for count in (60, 400))
    read(save(workbook(Summary=pivot, Lines=lines, Returns=lines * 2)))
    assert read.grid.title == "Lines"


@pytest.mark.parametrize("has_filter", [True, False])
def test_rows_that_a_filter_hides_are_known(read, save, has_filter):
    book = workbook(Data=TABLE * 3)
    book["Data"].auto_filter.ref = "A1:B6" if has_filter else None
    book["Data"].row_dimensions[4].hidden = True
    read(save(book))
    assert read.grid.filtered_rows == [4] * has_filter
