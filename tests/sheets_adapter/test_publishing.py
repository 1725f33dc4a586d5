import time

import pytest

from local_sheets import Fault, by_hand
from sheets_adapter import Client, NewTab, Picture, SheetsError, Spreadsheet, Timeouts, publish
from tests.fixtures import SHORT_TIMEOUTS

SHORT = [["key", "value"], ["007", 1.5], ["=1+1", None]]
LONG = [[row, f"={row}" + "x" * 900] for row in range(3000)]


def result(table, painted_rows=1):
    picture = Picture()
    picture.block(0, 0, [["Report"] * 100] * painted_rows, fills=[[0x123456] * 100] * painted_rows)
    return [
        NewTab("report", picture, "Report"),
        NewTab("rows", Picture(), "Rows", frozen_rows=1, table=table),
        NewTab("model", Picture(), "Model", hidden=True),
    ]


def visible(book):
    return [tab.title for tab in book.tabs if not tab.hidden]


def rows_of(book, title, table):
    return [
        [book.tab(title).entered(row, column) for column in (0, 1)] for row in range(len(table))
    ]


def another(sheets, book, timeouts=SHORT_TIMEOUTS):
    spreadsheet = Spreadsheet(Client(book.id, sheets.token(book), sheets.url, timeouts))
    spreadsheet.read_tabs()
    return spreadsheet


@pytest.mark.parametrize(
    ("table", "painted_rows", "writes"), [(SHORT, 1, 1), (LONG, 1, 4), (SHORT, 400, 4)]
)
def test_tabs_appear_whole_in_the_last_request(
    spreadsheet, sheets, book, table, painted_rows, writes
):
    seen = []
    sheets.inject(Fault(always=True, before=lambda: seen.append(visible(book))))
    publish(spreadsheet, "SOM", result(table, painted_rows))
    assert seen == [["Sheet1"]] * writes
    assert visible(book) == ["Sheet1", "SOM Report", "SOM Rows"]
    assert rows_of(book, "SOM Rows", table) == table
    assert book.tab("SOM Report").fill(painted_rows - 1, 99) == "#123456"
    assert max(len(exchange.body) for exchange in sheets.log) <= 2_000_000
    assert [tab.kind for tab in spreadsheet.read_tabs()] == [None, "report", "rows", "model"]


@pytest.mark.parametrize(("table", "nth"), [(SHORT, 1), (LONG, 1), (LONG, 2), (LONG, 4)])
def test_a_write_that_landed_but_answered_503_lands_once(spreadsheet, sheets, book, table, nth):
    fault = sheets.inject(Fault(503, nth=nth, landed=True))
    tabs = publish(spreadsheet, "SOM", result(table))
    assert fault.hits == 1
    assert [tab.title for tab in tabs] == [tab.title for tab in book.tabs[1:]]
    assert [tab.title for tab in tabs] == ["SOM Report", "SOM Rows", "SOM Model"]
    assert rows_of(book, "SOM Rows", table) == table


@pytest.mark.parametrize(("table", "nth"), [(SHORT, 1), (LONG, 1), (LONG, 2), (LONG, 4)])
def test_a_rival_that_finishes_first_gets_the_first_titles(spreadsheet, sheets, book, table, nth):
    rival, theirs = another(sheets, book), [["theirs", 1]] * len(table)

    def overtake():
        rival.read_tabs()
        publish(rival, "SOM", result(theirs))

    sheets.inject(Fault(nth=nth, before=overtake))
    tabs = publish(spreadsheet, "SOM", result(table))
    assert tabs[1].title == "SOM 2 Rows"
    assert rows_of(book, "SOM 2 Rows", table) == table
    assert rows_of(book, "SOM Rows", table) == theirs


def test_abandoned_tabs_are_cleared_once_their_run_must_be_over(
    spreadsheet, sheets, book, monkeypatch
):
    sheets.inject(Fault("expired", nth=2))
    with pytest.raises(SheetsError):
        publish(spreadsheet, "SOM", result(LONG))
    assert visible(book) == ["Sheet1"]
    unfinished = set(book.tabs[1:])
    users_copy = by_hand.duplicate(book, book.tabs[1])

    publish(another(sheets, book), "SOM", result(SHORT))
    assert len(unfinished & set(book.tabs)) == 3  # For all it knows, that run is alive.

    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    publish(another(sheets, book), "SOM", result(SHORT))
    assert not unfinished & set(book.tabs)
    assert users_copy in book.tabs
    assert len(book.tabs) == 2 + 2 * 3


@pytest.mark.parametrize(("kind", "code"), [(429, "quota"), ("no answer", "sheets_unavailable")])
def test_an_endless_refusal_or_silence_ends_with_a_message(sheets, book, kind, code):
    brief = Timeouts(job=0.5, answer=0.1, retries=600, first_wait=0.005, longest_wait=0.2)
    spreadsheet = Spreadsheet(Client(book.id, sheets.token(book), sheets.url, brief))
    sheets.inject(Fault(kind, always=True))
    with pytest.raises(SheetsError) as caught:
        spreadsheet.read_tabs()
    assert caught.value.code in (code, "deadline")


@pytest.mark.parametrize("table", [SHORT, LONG])
@pytest.mark.parametrize("limit", [10_000_000, 20_000_000])
def test_only_google_says_when_a_spreadsheet_is_full(spreadsheet, book, monkeypatch, table, limit):
    monkeypatch.setattr("local_sheets.workbook.MAX_CELLS", limit)
    by_hand.insert_rows(book, book.tabs[0], 0, limit // 26 - 1500)
    spreadsheet.read_tabs()
    publish(spreadsheet, "SOM", result(SHORT))
    by_hand.insert_rows(book, book.tabs[0], 0, 400)
    before = list(book.tabs)
    with pytest.raises(SheetsError, match=f"past {limit:,} cells"):
        publish(spreadsheet, "Another", result(table))
    assert book.tabs == before


def test_a_result_that_fills_the_spreadsheet_is_not_refused_when_resent(spreadsheet, sheets, book):
    by_hand.insert_rows(book, book.tabs[0], 0, 10_000_000 // 26 - 1100)
    sheets.inject(Fault(503, landed=True))
    assert len(publish(spreadsheet, "SOM", result(SHORT))) == len(book.tabs) - 1
