from datetime import date, datetime

import pytest

from local_sheets import by_hand
from local_sheets.cells import CellError, Formula, NumberFormat
from local_sheets.display import display
from tests.local_sheets.client import (
    Client,
    add_sheet,
    area,
    mark,
    merge,
    paint,
    refusal,
    resize,
    span,
)

ROW = [1.5, "007", True, None, date(2020, 1, 2), CellError("#N/A", "No match."), Formula("=1+1", 2)]


@pytest.mark.parametrize(
    ("render", "dates", "expected"),
    [
        ("FORMATTED_VALUE", None, ["1.5", "007", "TRUE", "", "1/2/2020", "#N/A", "2"]),
        ("UNFORMATTED_VALUE", None, [1.5, "007", True, "", 43832, "#N/A (No match.)", 2]),
        (
            "FORMULA",
            "FORMATTED_STRING",
            [1.5, "007", True, "", "1/2/2020", "#N/A (No match.)", "=1+1"],
        ),
    ],
)
def test_render_options(api, book, render, dates, expected):
    by_hand.add_tab(book, "Data", [ROW])
    assert api.values("Data", render, dateTimeRenderOption=dates) == [expected]
    assert api.values("Data!E1:F", render, dateTimeRenderOption=dates) == [expected[4:6]]


def test_text_follows_the_locale_and_numbers_do_not(sheets):
    book = sheets.create("Umsatz", "de_DE")
    api = Client(sheets, book, sheets.token(book))
    tab = by_hand.add_tab(book, "Data", [[1234.5, 1.5, datetime(2020, 1, 2, 6, 5)]])
    by_hand.set_number_format(book, tab, area("A1"), NumberFormat("NUMBER", "#,##0.0"))
    assert api.values("Data", "FORMATTED_VALUE") == [["1.234,5", "1,5", "02.01.2020 6:05:00"]]
    assert api.values("Data!A1:B1", dateTimeRenderOption="FORMATTED_STRING") == [[1234.5, 1.5]]


@pytest.mark.parametrize(
    ("value", "kind", "pattern", "expected"),
    [
        (2.675, "NUMBER", "0.00", "2.68"),
        (-1234567.5, "NUMBER", "#,##0", "-1,234,568"),
        (0.5, "NUMBER", "0.0##", "0.5"),
        (7, "NUMBER", "000", "007"),
        (-2, "NUMBER", "+0.0;−0.0", "−2.0"),
        (12345, "NUMBER", "0.00E+00", "1.23E+04"),
        (0.2565, "PERCENT", "0.0%", "25.7%"),
        (5, "CURRENCY", "", "$5.00"),
        (43831, "DATE", "yyyy-mm-dd", "2020-01-01"),
        (43831.76, "DATE_TIME", "d mmm yy hh:mm", "1 Jan 20 18:14"),
    ],
)
def test_number_patterns(value, kind, pattern, expected):
    assert display(value, NumberFormat(kind, pattern), "en_US") == expected


def test_columns_are_read_and_written_as_ragged_lists(api):
    api.put("B1", [[1, 2, 3], [], ["", 4]], majorDimension="COLUMNS")
    assert api.values("A:D") == [["", 1], ["", 2, "", 4], ["", 3]]
    assert api.values("A:Z", majorDimension="COLUMNS") == [[], [1, 2, 3], [], ["", 4]]


def test_raw_values_stay_as_sent_while_null_skips_and_empty_text_clears(api, tab):
    api.put("A1", [["=1+1", "007", 3.0, "gone", "kept"]])
    api.put("D1", [["", None, False]])
    assert repr(api.values("1:1")) == repr([["=1+1", "007", 3, "", "kept", False]])
    assert tab.entered(0, 3) is None


def test_clearing_values_keeps_formats(api, tab):
    api.put("A1", [[1, 2]])
    api.batch(paint("A1", backgroundColor={}))
    api.send("POST", "/values/A1:clear")
    assert (api.values("1:1"), tab.fill(0, 0)) == ([["", 2]], "#000000")


@pytest.mark.parametrize(
    ("a1", "values", "expected"),
    [
        ("A1:B1", [[1], [2]], "tried writing to row [2]"),
        ("A1:A1", [[1, 2]], "tried writing to column [B]"),
        ("A1000", [[1], [2]], "exceeds grid limits"),
        ("A1001", [[1]], "exceeds grid limits"),
        ("Other!A1", [[1]], "Unable to parse range: Other!A1"),
        ("Sheet1!A0", [[1]], "Unable to parse range"),
        ("A1", [[1, [2]]], "Invalid values"),
        ("A1", [1], "each row must be a list"),
        ("A1", [[1], ["x" * 50_001]], "maximum of 50000 characters"),
    ],
)
def test_one_bad_range_stops_a_whole_batch_of_values(api, a1, values, expected):
    data = [{"range": "C3", "values": [[1]]}, {"range": a1, "values": values}]
    reply = api.send("POST", "/values:batchUpdate", {"valueInputOption": "RAW", "data": data})
    assert expected in refusal(reply)
    assert api.values("Sheet1") is None


@pytest.mark.parametrize("number", [b"NaN", b"Infinity", b"1e999"])
def test_numbers_that_json_lacks_are_refused(api, number):
    reply = api.send("PUT", "/values/A1", b'{"values":[[%s]]}' % number, valueInputOption="RAW")
    assert "Invalid JSON payload" in refusal(reply)


@pytest.mark.parametrize("title", ["Q1 '25", "a!b", "顧客", "a//b:clear", "B2"])
def test_awkward_titles_reach_their_tab(api, book, title):
    by_hand.add_tab(book, title, [["here"]])
    quoted = "'" + title.replace("'", "''") + "'"
    assert api.values(quoted) == api.values(f"{quoted.lower()}!A1:ZZ9999") == [["here"]]


def test_a_bare_title_that_looks_like_a_cell_is_a_cell_of_the_first_tab(api, book):
    by_hand.add_tab(book, "A1", [["tab"]])
    api.put("Sheet1!A1", [["cell"]])
    assert api.values("A1") == [["cell"]]


def test_grid_data_tells_what_was_entered_from_what_shows(api, book):
    by_hand.add_tab(book, "Data", [[Formula('=""', ""), CellError("#DIV/0!")], [], [None, 0]])
    assert api.cells("Data", "userEnteredValue.formulaValue,effectiveValue,formattedValue") == [
        [
            {"userEnteredValue": {"formulaValue": '=""'}, "effectiveValue": {"stringValue": ""}},
            {
                "userEnteredValue": {},
                "effectiveValue": {"errorValue": {"type": "DIVIDE_BY_ZERO"}},
                "formattedValue": "#DIV/0!",
            },
        ],
        None,
        [{}, {"userEnteredValue": {}, "effectiveValue": {"numberValue": 0}, "formattedValue": "0"}],
    ]


def test_row_and_column_metadata_show_sizes_and_what_is_hidden(api, book, tab):
    api.put("A1", [[1]] * 4)
    api.batch(resize("COLUMNS", 0, 1, 30))
    by_hand.hide_rows(book, tab, [2])
    by_hand.hide_rows(book, tab, [3], by_filter=True)
    fields = (
        "sheets.data(startRow,startColumn,rowMetadata(hiddenByUser,hiddenByFilter),columnMetadata)"
    )
    assert api.get(ranges="A2:B4", fields=fields)["sheets"][0]["data"] == [
        {
            "startRow": 1,
            "rowMetadata": [{}, {"hiddenByUser": True}, {"hiddenByFilter": True}],
            "columnMetadata": [{"pixelSize": 30}, {"pixelSize": 100}],
        }
    ]


def test_ranges_drop_other_tabs_and_merges(api):
    api.batch(add_sheet(5, "Other"), merge("A1:B1"), merge("A9:B9"))
    (sheet,) = api.get(ranges="Sheet1!A1:C3")["sheets"]
    assert [{"sheetId": 0, **found} for found in sheet["merges"]] == [span("A1:B1")]
    assert "data" not in sheet
    assert "data" in api.get(includeGridData="true")["sheets"][0]


def test_metadata_and_filter_are_read_from_their_tab(api):
    only_rows = {"sheetId": 5, "endRowIndex": 3}
    api.batch(add_sheet(5, "Ours"), mark(5), {"setBasicFilter": {"filter": {"range": only_rows}}})
    reply = api.get(fields="sheets(developerMetadata(metadataKey,location),basicFilter)")
    entry = {"metadataKey": "k", "location": {"locationType": "SHEET", "sheetId": 5}}
    ours = {"developerMetadata": [entry], "basicFilter": {"range": span("A1:Z3", 5)}}
    assert reply == {"sheets": [{}, ours]}


def test_replies_are_indented_unless_asked_otherwise(api):
    assert "\n" in api.send("GET").text
    assert "\n" not in api.send("GET", prettyPrint="false").text


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"key": "x"}, "does not know the query parameter 'key'"),
        ({"fields": "sheets.charts"}, "does not know the field 'sheets.charts'"),
        ({"fields": "sheets(properties"}, "Invalid field selection"),
        ({"fields": ["sheets", "properties"]}, "Invalid value"),
        ({"includeGridData": "yes"}, "TYPE_BOOL"),
        ({"ranges": "'Gone'"}, "Unable to parse range"),
    ],
)
def test_unknown_queries_are_refused(api, query, expected):
    assert expected in refusal(api.send("GET", **query))
