from local_sheets import by_hand
from local_sheets.a1 import Area
from local_sheets.browser import window
from local_sheets.cells import NumberFormat
from local_sheets.workbook import Tab, Workbook


def texts(tab, rows, columns):
    return [cell[2] for cell in window.cells(tab, set(rows), set(columns))["cells"]]


def test_a_long_tabs_layout_is_a_few_runs():
    tab = Tab(1, "Long", 500_000, 3, row_heights={0: 40, 1: 40}, hidden_rows={3})
    assert window.layout(tab)["rows"] == [[2, 40], [1, 21], [1, 0], [499_996, 21]]


def test_only_the_window_is_sent():
    tab = by_hand.add_tab(Workbook("Test"), "Data", [[n] for n in range(2000)])
    assert texts(tab, [0, 1500, 1501], range(5)) == ["0", "1500", "1501"]


def test_text_and_merges_that_reach_in_from_outside_are_sent_too():
    book = Workbook("Test")
    tab = by_hand.add_tab(book, "Data", [["merged"], [], ["first", "far", "near", None, "in"]])
    by_hand.merge(book, tab, Area(0, 0, 2, 6))
    sent = texts(tab, [1, 2], [4, 5])
    assert {"merged", "near", "in"} <= set(sent)
    assert "far" not in sent


def test_a_number_is_shown_in_its_format_and_edited_in_full():
    book = Workbook("Test")
    tab = by_hand.add_tab(book, "Data", [[0.12345]])
    by_hand.set_number_format(book, tab, Area(0, 0, 1, 1), NumberFormat("PERCENT", "0%"))
    assert window.cells(tab, {0}, {0}) == {
        "cells": [[0, 0, "12%", 0, "0.12345", None]],
        "styles": [{"horizontal": "RIGHT"}],
    }
