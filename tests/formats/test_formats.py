"""Workbooks as each format saved them. Never edit one: add a file for a new format.

They hold made-up tables, and the tabs' values and marks. The reports' cells are left out.
The xlsx is a download, made by version 0.1, of a workbook with a tab of each kind.
"""

import json
from pathlib import Path

import pytest

from local_sheets import by_hand
from local_sheets.a1 import Area
from local_sheets.cells import NumberFormat
from local_sheets.workbook import Tab
from som_sheets import saved
from worksheets.sheet import Metadata


@pytest.fixture(params=range(1, saved.FORMAT + 1), autouse=True)
def stored(request, book):
    load_format(book, request.param)


def load_format(book, number):
    book.tabs.clear()
    for kept in json.loads(Path(__file__).with_name(f"format-{number}.json").read_bytes()):
        tab = book.add(Tab(kept["id"], kept["title"], *kept["grid"], hidden=kept["hidden"]))
        tab.values.rows = kept["values"]
        tab.metadata = [Metadata(*entry) for entry in kept["metadata"]]
        tab.merges = [Area(*merge) for merge in kept["merges"]]
        for column in kept["date_columns"]:
            dates = Area(1, column, len(kept["values"]), column + 1)
            by_hand.set_number_format(book, tab, dates, NumberFormat("DATE"))


def test_a_saved_colour_map_goes_on_where_it_stopped(service, book):
    tab = book.tab("Colour map")
    shown = tab.value(3, 5)
    reply = service.run("step", colour=shown)
    assert (reply["winner"]["cell"], reply["steps"], reply["seed"]) == ("F4", 401, 7)
    assert reply["notices"] == []  # No cell is taken for one that the user typed.
    assert service.tab(service.run("initialize", tab_id=tab.id)) is tab


@pytest.mark.parametrize(("source", "result"), [("People", "Segments"), ("Sales", "Segments 2")])
def test_a_saved_model_places_its_rows_as_it_did(service, book, source, result):
    def outcome(tab):
        header, *rows = tab.values.rows
        names = "Source row", "Segment", "Segment name", "Unit row", "Unit column", "Distance"
        return [[row[header.index(name)] for name in names] for row in rows]

    placed = service.tab(service.run("place", tab=source, result=result))
    assert outcome(placed) == outcome(book.tab(f"{result} Rows"))


@pytest.mark.parametrize("stored", range(2, saved.FORMAT + 1), indirect=True)
def test_a_saved_outcome_is_predicted_as_it_was(service, book, stored):
    placed = service.tab(service.run("place", tab="Customers", result="Segments 3"))
    assert "Predicted" in placed.values.rows[0]
    before = book.tab("Placed Rows").values.rows
    assert [row[: len(before[0])] for row in placed.values.rows] == before


def test_a_model_of_a_newer_format_is_refused(service, book):
    by_hand.type_into(book, book.tab("Segments Model"), 1, 0, str(saved.FORMAT + 1))
    assert service.refusal("place", tab="People", result="Segments")["code"] == "newer_format"


@pytest.mark.parametrize(("source", "result"), [("People", "Segments"), ("Sales", "Segments 2")])
def test_a_saved_result_is_revised_without_its_source(service, book, source, result):
    def columns(tab):
        return {header: cells for header, *cells in zip(*tab.values.rows, strict=True)}

    cells = book.tab(source).values.rows
    kept, cells[:] = list(cells), []
    reply = service.run("revise", result=result, split=[2], rename={"1": "Mine"})
    cells[:] = kept
    old, new = columns(book.tab(f"{result} Rows")), columns(service.tab(reply, 1))
    for header in old.keys() - {"Segment", "Segment name", "Group"}:
        assert new[header] == old[header]
    assert [name == "Mine" for name in new["Segment name"]] == [it == 1 for it in old["Segment"]]
    assert max(new["Segment"]) == max(old["Segment"]) + 1
    assert (reply["segments"][0]["spend"] is None) == (source == "People")
    placed = columns(service.tab(service.run("place", tab=source)))
    assert placed["Segment name"] == new["Segment name"]


@pytest.mark.parametrize(("source", "result"), [("People", "Segments"), ("Sales", "Segments 2")])
def test_a_saved_result_lists_a_segment_from_its_source(service, book, source, result):
    header, *rows = book.tab(f"{result} Rows").values.rows
    reply = service.run("extract", result=result, segments=[1])
    assert reply["source"]["title"] == source
    own, *lines = service.tab(reply).values.rows
    expected = [row[1] for row in rows if row[header.index("Segment")] == 1]
    assert [line[own.index(header[1])] for line in lines] == expected
