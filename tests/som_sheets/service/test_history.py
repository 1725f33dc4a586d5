"""Tabs of history are read together with the table."""

import pytest

from local_sheets import Fault, LocalSheets, by_hand
from tests.som_sheets.segments.placing.shop import as_rows, assert_rolled_up, between, sales, window
from tests.som_sheets.segments.tables import add, listed

LINES = between(sales(customers=120), last="2026-01-31")
YEAR = between(LINES, last="2025-12-31")


@pytest.fixture
def sheets():
    with LocalSheets(quota=None) as sheets:
        yield sheets


@pytest.fixture
def months(service):
    """The options that place January on the twelve months before it."""
    service.run("analyze", **add(service, as_rows(YEAR), "2025"), group_by="Customer")
    by_month = LINES.groupby(LINES["Date"].dt.strftime("%Y-%m"))
    *earlier, new = (add(service, as_rows(lines), title) for title, lines in by_month)
    return new | {"history": [each["tab_id"] for each in earlier]}


def test_twelve_tabs_cost_no_more_reads_than_one(service, sheets, months):
    def reads(history):
        sheets.log.clear()
        body = {"spreadsheet_id": service.book.id, "job": "place", **months, "history": history}
        reply = service.app.test_client().post("/v1/prepare", json=body, headers=service.headers)
        assert reply.json["problem"] is None
        return len(sheets.log)

    assert reads(months["history"]) == reads(["2025"]) == 5
    reply = service.run("place", **months)
    assert reply["api"]["reads"] == service.run("place", tab="2025")["api"]["reads"] == 6
    assert_rolled_up(listed(service, reply), window(LINES, YEAR))
    for tab_id in months["history"]:
        by_hand.hide_rows(service.book, service.book.tab(tab_id), range(2, 4), by_filter=True)
    assert reads(months["history"]) == 6


def sort(book):
    by_hand.sort_rows(book, book.tab("2025-07"), 4)


def insert(book):
    by_hand.insert_rows(book, book.tab("2025-07"), 1, 990)


def swap(book):
    july, year = book.tab("2025-07"), book.tab("Sheet1")
    for tab, title in (july, "Swapping"), (year, "2025-07"), (july, "Sheet1"):
        by_hand.rename(book, tab, title)


@pytest.mark.parametrize("edit", [sort, insert, swap])
def test_an_edit_to_one_of_them_between_any_two_reads_does_no_harm(service, sheets, months, edit):
    book, start = service.book, [tab.copy() for tab in service.book.tabs]
    for nth in range(2, 7):
        book.tabs = [tab.copy() for tab in start]
        sheets.inject(Fault(nth=nth, before=lambda: edit(book)))
        assert_rolled_up(listed(service, service.run("place", **months)), window(LINES, YEAR))
