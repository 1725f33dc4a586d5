"""A person edits the spreadsheet just before each request of each job.

The job must then do what it does on the spreadsheet before the edit, or after it.
"""

import datetime

import pytest

from local_sheets import Fault, LocalSheets, by_hand
from local_sheets.a1 import Area
from sheets_adapter import bands
from som_sheets import samples
from tests.every_job import RUNS, TABLE
from tests.fixtures import Caller

OTHER = "Other table"
ROWS = 60


def titles(book):
    return [tab.title for tab in book.tabs]


def customers(seed):
    header, *rows = samples.customers(seed)[: ROWS + 1]
    day = datetime.date(2025, 1, 1)
    dated = [[*row, day + datetime.timedelta(n * 7 % 50)] for n, row in enumerate(rows)]
    return [[*header, "Joined"], *dated]


def add_table(book, title, seed):
    """With no spare rows, so that an insertion pushes rows past the size that was listed."""
    tab = by_hand.add_tab(book, title, customers(seed))
    by_hand.delete_rows(book, tab, ROWS + 1, tab.row_count - ROWS - 1)
    return tab


def swap(book, *pair):
    if not set(pair) <= set(titles(book)):
        return
    first, second = map(book.tab, pair)
    for tab, title in [(first, "Swapping"), (second, pair[0]), (first, pair[1])]:
        by_hand.rename(book, tab, title)


def swap_titles(book):
    swap(book, TABLE, OTHER)
    swap(book, "Colour map", "Colour map 2")
    swap(book, "Segments Rows", "Segments 2 Rows")


def in_lists(edit):
    return lambda book: [edit(book, book.tab(title)) for title in (TABLE, "Segments 2 Rows")]


EDITS = {
    "insert": in_lists(lambda book, tab: by_hand.insert_rows(book, tab, 1, 30)),
    "delete": in_lists(lambda book, tab: by_hand.delete_rows(book, tab, 5, 10)),
    "sort": in_lists(lambda book, tab: by_hand.sort_rows(book, tab, 2)),
    "swap": swap_titles,
    "rename": lambda book: by_hand.rename(book, book.tab(TABLE), "Renamed"),
}


class Stage:
    """Two tables, a result of each, and two colour maps."""

    def __init__(self, sheets):
        self.sheets, self.book = sheets, sheets.create("Edited")
        self.caller = Caller(sheets, self.book, sheets.token(self.book))
        self.table = add_table(self.book, TABLE, 1)
        add_table(self.book, OTHER, 2)
        for seed, title in enumerate((OTHER, TABLE)):
            self.caller.run("initialize", **RUNS["initialize"] | {"seed": seed})
            self.caller.run("analyze", **RUNS["analyze"] | {"tab": title, "rows": 3})
        self.start = [tab.copy() for tab in self.book.tabs]

    def outcome(self, job, options, edit=None, nth=1):
        """The reply and the values of the tabs that it names, or the code of its error."""
        self.book.tabs = [tab.copy() for tab in self.start]
        self.sheets.log.clear()
        self.sheets.inject(Fault(nth=nth, before=edit and (lambda: edit(self.book))))
        reply = self.caller.post(job, **options).json
        self.sheets.clear_faults()
        if "error" in reply:
            return reply["error"]["code"]
        ids = [tab["id"] for tab in reply.pop("tabs")]
        cells = [self.book.tab(each).values.rows for each in ids if each in self.ids()]
        return without_titles(repr((reply | {"api": None}, cells)))

    def ids(self):
        return {tab.id for tab in self.book.tabs}


def without_titles(text):
    """A tab is the same tab under a new title."""
    for title in (TABLE, OTHER, "Renamed", "Colour map 2", "Colour map"):
        text = text.replace(title, "TITLE")
    return text


@pytest.fixture(scope="module")
def stage():
    with LocalSheets(quota=None) as sheets:
        yield Stage(sheets)


def by_id(stage, options):
    """As the menu names a tab."""
    options = dict(options)
    if title := options.pop("tab", None):
        options["tab_id"] = next(tab.id for tab in stage.start if tab.title == title)
    return options | ({"rows": 3} if "rows" in options else {})


def check_every_gap(stage, job, options, edit):
    allowed = [stage.outcome(job, options, edit), stage.outcome(job, options)]
    requests = len(stage.sheets.log)
    assert allowed[1].startswith("("), allowed[1]
    for nth in range(2, requests + 1):
        found = stage.outcome(job, options, edit, nth)
        assert any(found == each for each in allowed), (nth, found[:300])


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("job", [job for job in RUNS if job != "check"])
def test_a_job_sees_the_spreadsheet_before_an_edit_or_after_it(stage, job, edit):
    options = by_id(stage, RUNS[job]) | ({"animate": False} if job == "train" else {})
    check_every_gap(stage, job, options, EDITS[edit])


def retype_first_and_last(book):
    for row in (1, ROWS):
        by_hand.type_into(book, book.tab(TABLE), row, 1, "77")


@pytest.mark.parametrize("edit", [*EDITS.values(), retype_first_and_last])
def test_bands_come_from_one_moment(stage, monkeypatch, edit):
    options = by_id(stage, RUNS["analyze"])
    whole = stage.outcome("analyze", options)
    requests = len(stage.sheets.log)
    monkeypatch.setattr(bands, "BAND_CELLS", 26 * 25)
    assert stage.outcome("analyze", options) == whole
    assert len(stage.sheets.log) == requests + 4
    check_every_gap(stage, "analyze", options, edit)


@pytest.mark.parametrize("options", [{"range": "A1:H41"}, {"header_row": 1}, {"skip_rows": [9]}])
def test_row_numbers_are_not_trusted_after_an_insertion(stage, options):
    options = options | {"tab_id": stage.table.id}
    assert stage.outcome("analyze", options, EDITS["insert"], nth=2) == "changed"


def test_a_filter_and_its_rows_come_from_one_moment(stage, monkeypatch):
    stage.book.tabs = [tab.copy() for tab in stage.start]
    by_hand.hide_rows(stage.book, stage.book.tab(TABLE), range(1, 20), by_filter=True)
    monkeypatch.setattr(stage, "start", stage.book.tabs)

    def sort_and_filter_again(book):
        by_hand.sort_rows(book, book.tab(TABLE), 2)
        by_hand.hide_rows(book, book.tab(TABLE), range(30, 40), by_filter=True)

    options = by_id(stage, RUNS["analyze"]) | {"visible_only": True}
    check_every_gap(stage, "analyze", options, sort_and_filter_again)


def test_a_merge_made_after_the_listing_is_seen(service, sheets, book):
    tab = add_table(book, TABLE, 1)
    sheets.inject(Fault(nth=2, before=lambda: by_hand.merge(book, tab, Area(1, 6, 9, 7))))
    during = service.run("inspect", tab=TABLE)
    assert during | {"api": None} == service.run("inspect", tab=TABLE) | {"api": None}


def test_a_tab_that_never_stops_changing_is_refused(service, sheets, book):
    tab = add_table(book, TABLE, 1)
    sheets.inject(Fault(always=True, before=lambda: by_hand.insert_rows(book, tab, 1)))
    response = service.post("analyze", tab=TABLE)
    assert (response.status_code, response.json["error"]["code"]) == (409, "changed")
    assert titles(book) == ["Sheet1", TABLE]
