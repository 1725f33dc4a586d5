from datetime import date

import pytest

from local_sheets import by_hand
from local_sheets.cells import CellError
from sheets_adapter import Box
from sheets_adapter.values import read_blocks

ROWS = [["007", 1234.5, date(2020, 1, 1)], [], [True, CellError("#N/A", "No match")]]


@pytest.fixture
def tab(book, spreadsheet):
    book.locale = "de_DE"
    by_hand.add_tab(book, "Bob's!", ROWS)
    return spreadsheet.read_tabs()[-1]


@pytest.mark.parametrize(("serials", "day"), [(False, "01.01.2020"), (True, 43831)])
def test_only_dates_differ_between_the_two_forms(spreadsheet, tab, serials, day):
    (block,) = read_blocks(spreadsheet, [(tab, Box(0, 0, 9, 9))], serials=serials, most_bytes=1000)
    assert [each.decode() for each in block] == [
        ["007", "", True],
        [1234.5, "", "#N/A (No match)"],
        [day],
    ]


def test_several_boxes_take_one_request_and_may_be_empty(spreadsheet, tab):
    before = spreadsheet.client.usage.reads
    blocks = read_blocks(
        spreadsheet, [(tab, Box(0, 1)), (tab, Box(50, 0, 2, 2))], serials=True, most_bytes=1000
    )
    assert [[each.decode() for each in block] for block in blocks] == [[[1234.5]], []]
    assert spreadsheet.client.usage.reads == before + 1


def test_a_reply_past_the_limit_is_not_decoded(spreadsheet, tab):
    assert read_blocks(spreadsheet, [(tab, Box(0, 0, 9, 9))], serials=True, most_bytes=50) is None
