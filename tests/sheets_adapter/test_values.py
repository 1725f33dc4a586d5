from datetime import date

import pytest

from local_sheets import by_hand
from local_sheets.cells import CellError
from sheets_adapter import Box
from sheets_adapter.values import is_error, read_columns

ROWS = [["007", 1234.5, date(2020, 1, 1)], [], [True, CellError("#N/A", "No match")]]


@pytest.fixture
def tab(book, spreadsheet):
    book.locale = "de_DE"
    by_hand.add_tab(book, "Bob's!", ROWS)
    return spreadsheet.read_tabs()[-1]


@pytest.mark.parametrize(("dates", "day"), [("shown", "01.01.2020"), ("serial", 43831)])
def test_only_dates_differ_between_the_two_forms(spreadsheet, tab, dates, day):
    (block,) = read_columns(spreadsheet, tab, [Box(0, 0, 9, 9)], dates=dates)
    assert block == [["007", "", True], [1234.5, "", "#N/A (No match)"], [day]]


def test_several_boxes_take_one_request_and_may_be_empty(spreadsheet, tab):
    before = spreadsheet.client.usage.reads
    blocks = read_columns(spreadsheet, tab, [Box(0, 1), Box(50, 0, 2, 2)], dates="serial")
    assert blocks == [[[1234.5]], []]
    assert spreadsheet.client.usage.reads == before + 1


def test_errors_are_told_from_text_that_starts_with_a_hash():
    assert all(map(is_error, ["#N/A", "#DIV/0!", "#REF! (Reference does not exist.)"]))
    assert not any(map(is_error, ["#ff0000", "#1", "#N/A rate", "N/A"]))
