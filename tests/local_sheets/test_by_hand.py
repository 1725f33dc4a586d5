from datetime import date, datetime, time

import pytest

from local_sheets import by_hand
from local_sheets.a1 import column_index, column_name
from local_sheets.cells import CellError, Formula
from local_sheets.errors import SheetsError
from tests.local_sheets.client import area, mark, resize


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("0042", 42),
        ("-1.5e2", -150),
        ("true", True),
        ("'007", "007"),
        ("#ff0000", "#ff0000"),
        ("nan", "nan"),
        ("#N/A", CellError("#N/A")),
        ('=""', Formula('=""', "")),
        ("", None),
    ],
)
def test_typing_is_read_as_sheets_reads_it(book, tab, typed, stored):
    by_hand.type_into(book, tab, 2, 1, typed)
    assert repr(tab.entered(2, 1)) == repr(stored)
    assert book.revision == 1


def test_a_formula_is_kept_but_not_evaluated(book, tab):
    by_hand.type_into(book, tab, 0, 0, "=1+1")
    assert (tab.entered(0, 0).text, tab.display(0, 0)) == ("=1+1", "#ERROR!")


def test_imported_dates_become_formatted_serials(book):
    row = [date(2020, 1, 1), datetime(2020, 1, 1, 12), time(6), "=1", "", float("nan")]
    tab = by_hand.add_tab(book, "Data", [row])
    assert tab.values.rows == [[43831, 43831.5, 0.25, "=1", None, CellError("#NUM!")]]
    assert [tab.display(0, at) for at in range(3)] == ["1/1/2020", "1/1/2020 12:00:00", "06:00:00"]


def test_a_duplicate_has_the_metadata_and_a_life_of_its_own(api, book, tab):
    api.put("A1", [[1]])
    api.batch(mark(0))
    twin = by_hand.duplicate(book, tab)
    by_hand.type_into(book, twin, 0, 0, "2")
    assert (tab.value(0, 0), twin.value(0, 0)) == (1, 2)
    assert [entry.key for entry in twin.metadata] == ["k"]
    assert twin.metadata[0].id != tab.metadata[0].id
    assert by_hand.duplicate(book, tab).title == "Copy of Sheet1 2"


def test_a_person_is_held_to_the_same_rules(book, tab):
    other = by_hand.add_tab(book, "Other")
    with pytest.raises(SheetsError, match="already exists"):
        by_hand.rename(book, other, "SHEET1")
    with pytest.raises(SheetsError, match="exceeds grid limits"):
        by_hand.type_into(book, tab, 1000, 0, "x")
    by_hand.delete(book, other)
    with pytest.raises(SheetsError, match="all the visible sheets"):
        by_hand.delete(book, tab)


def test_notes_merges_and_sizes_move_with_their_rows(api, book, tab):
    api.put("A1", [["a"], ["b"], ["c"]])
    api.batch(resize("ROWS", 2, 3, 50))
    by_hand.set_note(book, tab, 2, 0, "on c")
    by_hand.merge(book, tab, area("B2:B3"))
    by_hand.hide_rows(book, tab, [1])
    by_hand.insert_rows(book, tab, 1, 2)
    assert (tab.note(4, 0), tab.merges, tab.row_count) == ("on c", [area("B4:B5")], 1002)
    assert (tab.row_height(3), tab.row_height(4)) == (0, 50)
    by_hand.delete_rows(book, tab, 0, 4)
    assert (api.values("A:A"), tab.note(0, 0)) == ([["c"]], "on c")
    assert (tab.merges, tab.hidden_rows, tab.row_heights) == ([], set(), {0: 50})


def test_sorting_keeps_rows_whole_and_blanks_last(api, book):
    tab = by_hand.add_tab(book, "Data", [["key"], [None, 1], ["b", 2], [10, 3], [9, 4]])
    by_hand.sort_rows(book, tab, 0)
    assert api.values("Data") == [["key"], [9, 4], [10, 3], ["b", 2], ["", 1]]
    by_hand.sort_rows(book, tab, 0, descending=True)
    assert api.values("Data!B2:B") == [[2], [3], [4], [1]]


@pytest.mark.parametrize(("index", "name"), [(0, "A"), (25, "Z"), (26, "AA"), (18_277, "ZZZ")])
def test_column_names(index, name):
    assert (column_name(index), column_index(name)) == (name, index)
