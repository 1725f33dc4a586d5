import pytest

from local_sheets import Workbook, by_hand
from local_sheets.a1 import Area
from local_sheets.browser import editing, moving
from local_sheets.browser.history import History
from local_sheets.cells import CellError, NumberFormat
from local_sheets.errors import SheetsError


@pytest.fixture
def book():
    return Workbook("Test")


def paste(book, tab, area, block):
    History(book).perform(editing.pasting(book, tab, area, block))


def test_a_new_edit_ends_redo_and_one_that_changes_nothing_is_no_edit(book):
    history, tab = History(book), book.tabs[0]
    history.perform(editing.typing(book, tab, 0, 0, "2"))
    history.undo()
    history.perform(editing.typing(book, tab, 0, 0, "1"))
    assert (history.redo(), editing.typing(book, tab, 0, 0, "1")) == (None, None)
    assert editing.typing(book, tab, 0, 0, "TRUE")


def test_rows_that_the_filter_hides_are_not_copied_cleared_or_pasted_over(book):
    tab = by_hand.add_tab(book, "Data", [["h"], ["a"], ["hidden"], ["b"]])
    by_hand.hide_rows(book, tab, [2], by_filter=True)
    area = Area(1, 0, 4, 1)
    assert editing.copied(tab, area).text == "a\nb"
    paste(book, tab, area, editing.parsed("x\ny", "en_US"))
    assert tab.values.rows == [["h"], ["x"], ["hidden"], ["y"]]
    editing.clearing(tab, area).do()
    assert tab.values.rows == [["h"], [None], ["hidden"], [None]]


def test_one_cell_fills_the_selection_and_a_merged_cell_takes_it_once(book):
    tab = book.tabs[0]
    by_hand.merge(book, tab, Area(0, 0, 1, 2))
    paste(book, tab, Area(0, 0, 2, 2), editing.parsed("#ff0000", "en_US"))
    assert tab.values.rows == [["#ff0000", None], ["#ff0000", "#ff0000"]]


def test_a_pasted_formula_moves_its_relative_references(book):
    tab = book.tabs[0]
    by_hand.type_into(book, tab, 1, 1, "=A1+$A$1")
    block = editing.copied(tab, Area(1, 1, 2, 2))
    paste(book, tab, Area(3, 2, 4, 3), block)
    paste(book, tab, Area(0, 1, 1, 2), block)
    assert (tab.entered(3, 2).text, tab.entered(0, 1)) == ("=B3+$A$1", CellError("#REF!"))


def test_stray_quotation_marks_in_pasted_text_are_kept():
    assert editing.parsed('"Big" box\t2\n"open', "en_US").values == [
        ['"Big" box', 2],
        ['"open', None],
    ]


@pytest.mark.parametrize("text", ["x" * 50_001, "\t" * 2000 + "\n" * 2000], ids=["long", "vast"])
def test_a_paste_past_the_limits_is_refused(text):
    with pytest.raises(SheetsError):
        editing.parsed(text, "en_US")


@pytest.mark.parametrize("text", ["0000e1", "1e3", "42", " 1.50", "TRUE", "#N/A"])
def test_a_plain_text_cell_keeps_what_is_typed_or_pasted(book, text):
    tab = book.tabs[0]
    by_hand.set_number_format(book, tab, Area(0, 0, 3, 1), NumberFormat("TEXT"))
    by_hand.type_into(book, tab, 0, 0, text)
    editing.typing(book, tab, 1, 0, text).do()
    paste(book, tab, Area(2, 0, 3, 1), editing.parsed(f"{text}\t{text}", "en_US"))
    assert [tab.value(row, 0) for row in range(3)] == [text] * 3
    assert not isinstance(tab.value(2, 1), str)


def test_ctrl_and_an_arrow_stop_at_each_end_of_the_filled_cells(book):
    line = [1, 2, 3, None, None, 4, None, 5, None, 6]
    tab = by_hand.add_tab(book, "Data", [line, *[[item] for item in line[1:]]])
    by_hand.merge(book, tab, Area(0, 7, 1, 9))

    def stops(cell, *direction):
        found = moving.edge(tab, *cell, *direction)
        return [] if found == cell else [max(found), *stops(found, *direction)]

    assert stops((0, 0), 0, 1) == [2, 5, 7, 9, 25]
    assert stops((999, 0), -1, 0) == [9, 7, 5, 2, 0]
    by_hand.hide_rows(book, tab, [3, 4])
    assert stops((0, 0), 1, 0) == [5, 7, 9, 999]
