"""Someone edits the tab after a run has read it."""

import json
import random
from typing import get_args

import pytest

from local_sheets import Fault, by_hand
from local_sheets.api.batch import batch_update
from som_sheets.colour_map.geometry import Geometry
from som_sheets.colour_map.schemas import MapOptions
from som_sheets.colour_map.state import ColourMap
from som_sheets.shapes import ShapeName
from tests.som_sheets.colour_map.cells import codes, contents, position, type_into, value

JOBS = {
    "step": ("step", {}),
    "still": ("train", {}),
    "animated": ("train", {"animate": True}),
    "restart": ("initialize", {}),
}


def shift_columns(book, tab, first, count):
    """Insert so many columns, or with a negative count delete them."""
    with book.change(tab):
        for layer in tab.layers:
            layer.rows = [
                [*row[:first], *[None] * count, *row[first - min(count, 0) :]] for row in layer.rows
            ]
        tab.column_count += count


EDITS = {
    "colour": lambda book, tab: type_into(book, tab, "F7", "#010203"),
    "text": lambda book, tab: type_into(book, tab, "F7", "mine"),
    "sample": lambda book, tab: type_into(book, tab, "A3", "teal"),
    "figure": lambda book, tab: type_into(book, tab, "A9", "=A8"),
    "rows deleted above": lambda book, tab: by_hand.delete_rows(book, tab, 0, 2),
    "row deleted inside": lambda book, tab: by_hand.delete_rows(book, tab, 12),
    "rows inserted": lambda book, tab: by_hand.insert_rows(book, tab, 5, 2),
    "column inserted": lambda book, tab: shift_columns(book, tab, 4, 1),
    "column deleted": lambda book, tab: shift_columns(book, tab, 13, -1),
}


@pytest.fixture
def tab(service, book):
    tab = service.tab(service.run("initialize", seed=4))
    for name in "A11", "A12", "B13", "N5":
        type_into(book, tab, name, f"remark in {name}")
    return tab


def edit_before(sheets, tab, edit, **when):
    """Returns a list that gets the tab's contents after the edit."""
    after = []
    sheets.inject(Fault(before=lambda: (edit(), after.append(contents(tab))), **when))
    return after


@pytest.mark.parametrize(
    ("job", "nth", "edit"),
    [
        *(("animated", 5, edit) for edit in EDITS),
        *(
            (job, nth, edit)
            for job, nth in [*((job, 3) for job in JOBS), ("animated", 8)]
            for edit in ("text", "rows deleted above")
        ),
    ],
)
def test_the_run_stops_and_writes_nothing_more(service, sheets, book, tab, job, nth, edit):
    after = edit_before(sheets, tab, lambda: EDITS[edit](book, tab), on="read", nth=nth)
    name, options = JOBS[job]
    response = service.post(name, tab_id=tab.id, **options)
    assert (response.status_code, response.json["error"]["code"]) == (409, "changed")
    assert "stopped" in response.json["error"]["message"]
    assert [contents(tab)] == after


@pytest.mark.parametrize("kind", [429, 503])
def test_a_write_that_is_sent_again_looks_again(service, sheets, book, tab, kind):
    after = edit_before(sheets, tab, lambda: EDITS["text"](book, tab), kind=kind, on="write")
    assert "F7" in service.post("step").json["error"]["message"]
    assert [contents(tab)] == after


def test_the_next_run_learns_the_colour_that_stopped_this_one(service, sheets, book, tab):
    edit_before(sheets, tab, lambda: EDITS["colour"](book, tab), on="read", nth=6)
    assert "step 100 because someone edited F7" in service.post("train", animate=True).text
    reply = service.run("step", colour="#010203")
    assert (reply["steps"], reply["winner"]["cell"]) == (101, "F7")


def test_a_colour_that_was_learnt_and_is_typed_again_stops_the_run(service, sheets, book, tab):
    EDITS["colour"](book, tab)
    edit_before(sheets, tab, lambda: EDITS["colour"](book, tab), on="read", nth=5)
    assert service.post("train", animate=True).status_code == 409
    assert value(tab, "F7") == "#010203"


def test_remarks_notes_and_a_new_title_do_not_stop_it(service, sheets, book, tab):
    def edit():
        type_into(book, tab, "E30", "mine")
        by_hand.set_note(book, tab, *position("D4"), "a note")
        by_hand.rename(book, tab, "Renamed")

    edit_before(sheets, tab, edit, on="read", nth=5)
    reply = service.run("train", animate=True)
    assert (reply["frames"], reply["tabs"][0]["title"]) == (5, "Renamed")
    assert codes(tab) == reply["colours"]
    assert (value(tab, "E30"), tab.note(*position("D4"))) == ("mine", "a note")


def test_a_note_added_before_cells_are_merged_stops_a_change_of_shape(service, sheets, book, tab):
    after = edit_before(sheets, tab, lambda: by_hand.set_note(book, tab, 2, 5, "x"), nth=4)
    assert service.post("initialize", tab_id=tab.id, shape="hexagonal", rows=4).status_code == 409
    assert [contents(tab)] == after


def test_a_frame_whose_read_fails_is_dropped(service, sheets, tab):
    sheets.inject(Fault(503, on="read", nth=4))
    assert service.run("train", animate=True)["frames"] == 4


def test_a_frame_that_landed_unanswered_is_not_taken_for_an_edit(service, sheets, tab):
    sheets.inject(Fault(503, on="write", nth=2, landed=True))
    assert service.run("train", animate=True)["steps"] == 1000


@pytest.mark.parametrize("seed", range(12))
def test_what_is_typed_after_the_last_look_stays(service, sheets, book, seed):
    rng = random.Random(seed)
    made = MapOptions(shape=rng.choice(get_args(ShapeName)), rows=rng.choice([4, 6]))
    tab = service.tab(service.run("train", map=made.model_dump(exclude_none=True), steps=2))
    name, options = JOBS[list(JOBS)[seed % len(JOBS)]]
    cells = rng.sample(Geometry(ColourMap.random(made).shape).unit_cells(), 3)
    if name == "initialize":
        options = made.model_dump(exclude_none=True)
    else:
        cells += map(position, ["A3", "A7", "A10"])
    typed = {cell: rng.choice(["#010203", "teal", "mine", '="x"']) for cell in cells}

    def edit():
        for cell, text in typed.items():
            by_hand.type_into(book, tab, *cell, text)

    sheets.inject(Fault(before=edit, on="write", nth=3 if options.get("animate") else 1))
    service.post(name, tab_id=tab.id, **options)
    assert {cell: tab.value(*cell) for cell in typed} == {
        cell: text.strip('="') for cell, text in typed.items()
    }


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("edit", ["rows deleted above", "row deleted inside", "column deleted"])
def test_a_deletion_after_the_last_look_fails_the_batch(service, sheets, book, tab, job, edit):
    after = edit_before(sheets, tab, lambda: EDITS[edit](book, tab), on="write")
    name, options = JOBS[job]
    assert "stopped" in service.post(name, tab_id=tab.id, **options).json["error"]["message"]
    assert [contents(tab)] == after


def test_deleting_spare_rows_does_not_stop_it(service, sheets, book, tab):
    edit_before(sheets, tab, lambda: by_hand.delete_rows(book, tab, tab.row_count - 2), on="write")
    reply = service.run("train", animate=True)
    assert (reply["frames"], codes(tab)) == (5, reply["colours"])


@pytest.mark.parametrize("size", [{"rows": 90, "columns": 3}, {"rows": 3, "columns": 120}])
@pytest.mark.parametrize("added", [1, 500])
def test_growing_the_tab_cuts_off_nothing_added_meanwhile(service, sheets, book, tab, size, added):
    corner = tab.row_count + 100 + added, tab.column_count + 100 + added

    def edit():
        tab.row_count, tab.column_count = corner[0] + 1, corner[1] + 1
        by_hand.type_into(book, tab, *corner, "mine")

    for name in "A11", "A12", "B13", "N5":
        type_into(book, tab, name, "")
    sheets.inject(Fault(before=edit, on="write"))
    service.run("initialize", tab_id=tab.id, **size)
    assert b"appendDimension" in sheets.log[-1].body
    assert tab.value(*corner) == "mine"


@pytest.mark.parametrize("lands_before_read", [5, 6, 8])
def test_a_frame_that_lands_after_later_ones_leaves_no_old_code(
    service, sheets, book, tab, lands_before_read
):
    def land_late():
        body = next(sent.body for sent in sheets.log if sent.status == 503)
        with book.lock:
            batch_update(book, json.loads(body))

    sheets.inject(Fault(503, on="write"))
    sheets.inject(Fault(before=land_late, on="read", nth=lands_before_read))
    reply = service.run("train", animate=True)
    assert codes(tab) == reply["colours"]
    assert service.run("step")["notices"] == []


def test_a_merge_over_the_last_cell_does_not_stop_it(service, book, tab):
    by_hand.merge(book, tab, tab.grid._replace(top=tab.row_count - 2, left=tab.column_count - 2))
    assert service.run("train", animate=True)["frames"] == 5
