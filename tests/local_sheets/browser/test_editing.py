import pytest

from local_sheets import Workbook, by_hand
from local_sheets.a1 import Area
from local_sheets.browser import editing
from local_sheets.browser.history import History
from local_sheets.cells import CellError
from local_sheets.errors import SheetsError


@pytest.fixture
def book():
    return Workbook("Test")


def paste(book, tab, area, block):
    History(book).perform(editing.pasting(book, tab, area, block))


def test_undo_leaves_what_a_job_has_written_since_and_passes_over_a_removed_tab(book):
    history, tab, gone = History(book), book.tabs[0], by_hand.add_tab(book, "Gone")
    history.perform(editing.pasting(book, tab, Area(0, 0, 1, 1), editing.parsed("a\tb", "en_US")))
    history.perform(editing.typing(book, gone, 0, 0, "x"))
    by_hand.delete(book, gone)
    tab.values.write(0, 1, [["from a job"]])
    assert history.undo().tab is tab
    assert tab.values.rows == [[None, "from a job"]]
    assert history.undo() is None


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
