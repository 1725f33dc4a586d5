import copy
import math

import pytest

from local_sheets import by_hand
from local_sheets.cells import PLAIN, Border, Formula, Layer
from tests.discovery import check_exchange
from tests.local_sheets.client import (
    add_sheet,
    area,
    borders,
    mark,
    merge,
    paint,
    paste,
    refusal,
    resize,
    set_grid,
    span,
    update_cells,
)

RED = {"red": 1}
EVERY_KIND = [
    add_sheet(7, "New", index=0),
    set_grid(rowCount=50, columnCount=9, frozenRowCount=1),
    update_cells([[{"userEnteredValue": {"numberValue": 1}, "note": "n"}]], "*"),
    paint("A1:C3", backgroundColor=RED),
    borders("A1:C3", top="SOLID"),
    merge("A5:B6"),
    paste("A5:B6", "A5:D8"),
    {"unmergeCells": {"range": span("A5:B6")}},
    resize("ROWS", 0, 3, 40),
    {"appendDimension": {"sheetId": 0, "dimension": "ROWS", "length": 2}},
    mark(0),
    {"setBasicFilter": {"filter": {"range": span("A1:C3")}}},
    {"deleteSheet": {"sheetId": 0}},
]


def text(value):
    return {"userEnteredValue": {"stringValue": value}}


def state(book):
    tabs = [
        {name: item.rows if isinstance(item, Layer) else item for name, item in vars(tab).items()}
        for tab in book.tabs
    ]
    return book.revision, list(book.tabs), copy.deepcopy(tabs)


def test_a_failing_request_undoes_all_before_it(api, book):
    api.put("A1", [["mine", 2], [3, 4]])
    api.batch(paint("A1:B2", wrapStrategy="WRAP"))
    before = state(book)
    message = refusal(api.try_batch(*EVERY_KIND, add_sheet(7, "Again")))
    assert message == "Invalid requests[13].addSheet: Sheet with id 7 already exists."
    assert state(book) == before


def test_every_kind_of_request_is_one_that_google_describes(api, sheets, book):
    assert len(api.batch(*EVERY_KIND)) == len(EVERY_KIND)
    assert (book.revision, [tab.id for tab in book.tabs]) == (1, [7])
    check_exchange(sheets.log[-1])


def test_a_batch_copies_no_tab_that_it_leaves_alone(api, book):
    other = by_hand.add_tab(book, "Other", [[1]])
    rows = other.values.rows
    refusal(api.try_batch(paint("A1", backgroundColor=RED), add_sheet(0, "Taken")))
    assert other.values.rows is rows


@pytest.mark.parametrize(
    ("batch", "expected"),
    [
        ([], "at least one request"),
        ([{}], "exactly one kind"),
        ([{"addChart": {}}], "does not know the field 'requests[0].addChart'"),
        ([paint("A1", padding={})], "does not know the field"),
        ([paint("A1", wrapStrategy="LEGACY_WRAP")], "does not know the value"),
        ([paint("A1", backgroundColor="#ff0000")], "Invalid value"),
        ([paint("A1", backgroundColor={"red": 255})], "outside 0 to 1"),
        ([paint("A1", backgroundColor={"red": True})], "TYPE_DOUBLE"),
        ([paint("A1", numberFormat={"type": "NUMBER", "pattern": "[Red]0"})], "number pattern"),
        ([paint("A1", numberFormat={"pattern": "0"})], "type is required"),
        ([paint("AA1", backgroundColor=RED)], "exceeds grid limits. Max rows: 1000"),
        ([paint("A999:A1001", backgroundColor=RED)], "exceeds grid limits"),
        ([add_sheet(1, "sheet1")], 'A sheet with the name "sheet1" already exists'),
        ([add_sheet(1, "x" * 101)], "greater than 100 characters"),
        ([add_sheet(-1, "x")], "non-negative"),
        ([add_sheet(2**31, "x")], "TYPE_INT32"),
        ([add_sheet(1, "x", index=2)], "index must be between"),
        ([add_sheet(1, "x", gridProperties={"rowCount": 384_000})], "limit of 10000000 cells"),
        ([add_sheet(1, "x", gridProperties={"rowCount": 1, "frozenRowCount": 1})], "freeze all"),
        ([set_grid(rowCount=1, columnCount=18_279)], "18278 columns"),
        ([set_grid(rowCount=500_000, columnCount=2)], "limit of 10000000 cells"),
        ([{"deleteSheet": {"sheetId": 5}}], "No grid with id: 5"),
        ([add_sheet(1, "x", hidden=True), {"deleteSheet": {"sheetId": 0}}], "all the visible"),
        ([update_cells([[text("x")]], "")], "At least one field"),
        ([update_cells([[text("x")]], "value")], "does not know the field 'value'"),
        ([update_cells([[text("x")]], "note,")], "Invalid field selection"),
        ([update_cells([[]], "userEnteredFormat.backgroundColor.red")], "how to update"),
        ([update_cells([[text("x" * 50_001)]], "*")], "maximum of 50000 characters"),
        ([update_cells([[{}] * 27], "*")], "write column: 26, beyond the last requested column"),
        ([update_cells([[{}]] * 1001, "*")], "row: 1000, beyond the last requested row of: 999"),
        ([update_cells([[{}, {}]], "*", range=span("A1"))], "write column: 1"),
        ([update_cells([[{}]], "*", range=span("A1"), start={})], "Exactly one of"),
        ([merge("A1:B2"), merge("B2:C3")], "all cells in a merged range"),
        ([merge("A1:B2"), {"unmergeCells": {"range": span("A1")}}], "all cells in a merged range"),
        ([set_grid(frozenRowCount=1), merge("A1:A2")], "frozen and non-frozen"),
        ([merge("A1:A2"), set_grid(frozenRowCount=1)], "part of a merged cell"),
        ([merge("A1:A2"), {"setBasicFilter": {"filter": {"range": {}}}}], "vertical merges"),
        ([merge("A1:B1"), paste("A1", "D1")], "part of a merged range"),
        ([merge("D1:E2"), paste("A1:B1", "D1")], "all cells in a merged range"),
        ([paste("A1:B1", "A2:C2")], "not a multiple"),
        ([merge("D1:E1"), paste("A1", "D1", pasteType="PASTE_VALUES")], "into a merged range"),
        ([paste("A1:B1", "Z1")], "exceeds grid limits"),
        ([resize("COLUMNS", 0, 27, 30)], "exceeds grid limits"),
        ([mark(0, metadataId=3), mark(0, metadataId=3)], "already exists"),
        ([mark(0, visibility="PROJECT")], "does not know the value"),
        ([mark(0, metadataValue="x" * 20_000)] * 2, "30000 characters"),
    ],
)
def test_refusals_name_their_cause_and_change_nothing(api, book, batch, expected):
    before = state(book)
    assert expected in refusal(api.try_batch(*batch))
    assert state(book) == before


def test_a_protected_tab_refuses_every_edit_but_can_be_read(api, book, tab):
    api.put("A1", [[1]])
    by_hand.protect(book, tab)
    replies = [api.try_batch(request) for request in EVERY_KIND[1:]]
    for reply in [*replies, api.try_put("A1", [[2]]), api.send("POST", "/values/A1:clear")]:
        assert "protected cell or object" in refusal(reply)
    assert api.values("A1") == [[1]]


def test_colours_are_floored_so_only_rounding_up_keeps_every_level(api, tab):
    def fills(encode):
        cells = [{"userEnteredFormat": {"backgroundColor": {"red": encode(k)}}} for k in range(256)]
        api.batch(update_cells([[cell] for cell in cells], "userEnteredFormat"))
        rows = api.cells("A1:A256", "userEnteredFormat.backgroundColor")
        return [
            round(255 * r[0]["userEnteredFormat"]["backgroundColor"].get("red", 0)) for r in rows
        ]

    assert fills(lambda level: math.ceil(level * 1000 / 255) / 1000) == list(range(256))
    assert (tab.fill(0, 0), tab.fill(128, 0), tab.fill(0, 1)) == ("#000000", "#800000", None)
    assert fills(lambda level: round(level / 255, 3))[127] == 126


def test_a_mask_sets_what_it_names_clears_what_is_missing_and_keeps_the_rest(api, tab):
    format = {"backgroundColor": RED, "textFormat": {"bold": True, "italic": True}}
    api.batch(update_cells([[{**text("a"), "note": "n", "userEnteredFormat": format}]], "*"))
    fields = "userEnteredValue,userEnteredFormat/textFormat(bold)"
    api.batch(update_cells([[{**text("b"), "note": "not masked"}]], fields))
    assert (tab.value(0, 0), tab.note(0, 0)) == ("b", "n")
    assert tab.format(0, 0) == PLAIN._replace(fill="#ff0000", italic=True)


def test_update_cells_clears_the_rest_of_a_range_but_not_of_a_start(api):
    api.put("A1", [[1, 2, 3], [4, 5, 6]])
    api.batch(update_cells([[text("a")]], "userEnteredValue"))
    assert api.values("A:C") == [["a", 2, 3], [4, 5, 6]]
    api.batch(update_cells([[text("b")]], "userEnteredValue", range=span("A1:B2")))
    assert api.values("A:C") == [["b", "", 3], ["", "", 6]]


def test_only_a_formula_value_is_a_formula(api, tab):
    formula = {"userEnteredValue": {"formulaValue": '="a"'}}
    api.batch(update_cells([[text('="a"'), formula]], "userEnteredValue"))
    assert [tab.entered(0, 0), tab.entered(0, 1)] == ['="a"', Formula('="a"', "a")]


def test_rows_with_equal_formats_share_them_until_one_changes(api, tab):
    api.batch(paint("A1:Z1000", backgroundColor=RED))
    assert len({id(row) for row in tab.formats.rows}) == 1
    api.batch(paint("B2", backgroundColor={}))
    assert [tab.fill(row, 1) for row in range(3)] == ["#ff0000", "#000000", "#ff0000"]


def test_a_border_replaces_the_one_that_faces_it_and_none_erases_it(api, tab):
    api.batch(borders("A1:B2", innerVertical="DOTTED", innerHorizontal="SOLID"))
    assert tab.format(0, 0) == PLAIN._replace(right=Border("DOTTED"), bottom=Border("SOLID"))
    assert tab.format(1, 1) == PLAIN._replace(left=Border("DOTTED"), top=Border("SOLID"))
    api.batch(borders("B1", left="DOUBLE", bottom="NONE"))
    assert tab.format(0, 1) == PLAIN._replace(left=Border("DOUBLE"))
    assert (tab.format(0, 0).right, tab.format(1, 1).top) == (None, None)


def test_pasting_tiles_cells_and_merges_over_a_multiple(api, tab):
    api.put("A1", [["x"], ["", "", "", "old"]])
    api.batch(merge("A1:B1"), paint("A1", backgroundColor=RED), paste("A1:B1", "A1:D2"))
    assert tab.merges == [area(a1) for a1 in ("A1:B1", "C1:D1", "A2:B2", "C2:D2")]
    assert api.values("A:D") == [["x", "", "x"]] * 2
    assert tab.fill(1, 2) == "#ff0000"


def test_pasting_into_a_smaller_range_copies_the_whole_source(api):
    api.put("A1", [[1, 2], [3, 4]])
    api.batch(paste("A1:B2", "D1"))
    assert api.values("D:E") == [[1, 2], [3, 4]]


def test_what_a_shrinking_grid_loses_does_not_come_back(api, tab):
    api.put("A1", [[1, 2, 3], [4], [5]])
    api.batch(merge("D4:E5"), resize("ROWS", 2, 3, 50), paint("C1", backgroundColor=RED))
    api.batch(set_grid(rowCount=2, columnCount=2), set_grid(rowCount=9, columnCount=9))
    assert api.values("Sheet1") == [[1, 2], [4]]
    assert (tab.merges, tab.row_height(2), tab.fill(0, 2)) == ([], 21, None)


def test_a_move_counts_places_as_they_were_before_it(api, book):
    move = {"updateSheetProperties": {"properties": {"sheetId": 0, "index": 2}, "fields": "index"}}
    api.batch(add_sheet(1, "b"), add_sheet(2, "c"), move)
    assert [tab.id for tab in book.tabs] == [1, 0, 2]


def test_a_paste_of_values_takes_results_without_formats_or_merges(api, book):
    tab = book.tabs[0]
    by_hand.type_into(book, tab, 0, 0, '="007"')
    api.batch(merge("A1:B1"), paint("A1", backgroundColor=RED))
    api.batch(paste("A1:B1", "A3", pasteType="PASTE_VALUES"))
    assert api.cells("A3:B3", "userEnteredValue,userEnteredFormat") == [
        [{"userEnteredValue": {"stringValue": "007"}}]
    ]
    assert len(tab.merges) == 1


def test_a_batch_can_return_a_range_as_it_leaves_it(api):
    api.put("A1", [["x", "y"]])
    body = {"requests": [paste("A1:B1", "A2")], "responseRanges": ["A2"]}
    fields = "updatedSpreadsheet.sheets.data.rowData.values.formattedValue"
    assert api.send("POST", ":batchUpdate", body, fields=fields).json() == {}
    body["includeSpreadsheetInResponse"] = True
    (sheet,) = api.send("POST", ":batchUpdate", body, fields=fields).json()["updatedSpreadsheet"][
        "sheets"
    ]
    assert sheet == {"data": [{"rowData": [{"values": [{"formattedValue": "x"}]}]}]}
