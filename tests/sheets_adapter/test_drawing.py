import json

import numpy as np
import pytest

from local_sheets.a1 import Area
from sheets_adapter import Box, NewTab, Picture, Style, cell_name, hex_code, publish
from sheets_adapter.colours import from_google
from sheets_adapter.drawing import draw


def drawn(spreadsheet, book, picture):
    return book.tab(publish(spreadsheet, "Drawn", [NewTab("test", picture)])[0].id)


def test_all_256_levels_of_each_channel_come_back_exactly(spreadsheet, book):
    colours = [[level << shift for level in range(256)] for shift in (0, 8, 16)]
    picture = Picture()
    picture.block(0, 0, fills=colours)
    tab = drawn(spreadsheet, book, picture)
    assert [[tab.fill(r, c) for c in range(256)] for r in range(3)] == [
        list(map(hex_code, row)) for row in colours
    ]
    fields = "sheets.data.rowData.values.userEnteredFormat.backgroundColor"
    rows = spreadsheet.client.get("", ranges="Drawn", fields=fields)["sheets"][0]["data"][0]
    assert colours == [
        [from_google(cell["userEnteredFormat"]["backgroundColor"]) for cell in row["values"]]
        for row in rows["rowData"]
    ]


def test_text_stays_text_and_numbers_are_plain_json(spreadsheet, book, sheets):
    book.locale = "de_DE"
    kept = ["=1+1", "+SUM(A:A)", "007", "'quoted", 1.2345, np.int64(7), np.float32(0.5), True]
    picture = Picture()
    picture.block(0, 0, [[*kept, float("nan"), float("inf")]], notes=[["=A1"] * 10])
    tab = drawn(spreadsheet, book, picture)
    assert [tab.entered(0, column) for column in range(10)] == [*kept, None, None]
    assert tab.note(0, 0) == "=A1"
    json.loads(sheets.log[-1].body, parse_constant=pytest.fail)


def test_a_style_keeps_what_it_does_not_name(spreadsheet, book):
    picture = Picture()
    picture.style(Box(0, 0, 2, 2), Style(bold=True, fill=0, number="0.0%"))
    picture.text(0, 0, 0.125, Style(size=20))
    tab = drawn(spreadsheet, book, picture)
    look = tab.format(0, 0)
    assert (look.bold, look.font_size, look.fill) == (True, 20, "#000000")
    assert tab.display(0, 0) == "12.5%"


@pytest.mark.parametrize(("count", "pastes"), [(1000, 0), (1001, 1)])
def test_only_very_many_merges_are_pasted(spreadsheet, book, sheets, count, pastes):
    picture = Picture()
    picture.merge(Box(1, 1, 1, 2 * count), every=2)
    tab = drawn(spreadsheet, book, picture)
    assert sorted(tab.merges) == [Area(1, left, 2, left + 2) for left in range(1, 2 * count, 2)]
    kinds = [next(iter(request)) for request in json.loads(sheets.log[-1].body)["requests"]]
    assert (kinds.count("copyPaste"), kinds.count("mergeCells")) == (pastes, 1 if pastes else count)


def test_cell_names():
    assert [cell_name(0, n) for n in (0, 25, 26, 701, 702)] == ["A1", "Z1", "AA1", "ZZ1", "AAA1"]


def test_fills_alone_are_encoded_as_those_beside_values_are():
    fills = [[None, *(level * step for level in range(256))] for step in (1, 256, 0x010001)]
    picture = Picture()
    picture.block(0, 0, fills=fills)
    picture.block(0, 0, [[None] * 257] * 3, fills=fills)
    alone, beside = (json.loads(request)["updateCells"]["rows"] for request in draw(picture, 1))
    assert alone == beside
