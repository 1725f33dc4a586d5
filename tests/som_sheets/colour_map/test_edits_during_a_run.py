"""Someone edits the tab after a run has read it."""

from itertools import product

import pytest

from local_sheets import Fault, by_hand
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


TYPED = {"F7": "#010203", "G7": "mine", "H8": "", "A3": "teal", "A9": "7"}


def type_all(book, tab):
    for name, text in TYPED.items():
        type_into(book, tab, name, text)


@pytest.mark.parametrize("lost_reply", [None, 503, "drop"])
@pytest.mark.parametrize(
    ("job", "nth"), [*((job, 1) for job in JOBS), ("animated", 4), ("animated", 6)]
)
def test_what_is_typed_in_the_moment_of_a_write_is_put_back(
    service, sheets, book, tab, job, nth, lost_reply
):
    typed = []

    def edit():
        type_all(book, tab)
        typed.extend(value(tab, name) for name in TYPED)

    landed = bool(lost_reply)
    sheets.inject(Fault(lost_reply, before=edit, on="write", nth=nth, landed=landed))
    name, options = JOBS[job]
    reply = service.post(name, tab_id=tab.id, **options).json
    assert [value(tab, name) for name in TYPED] == typed
    is_last = job != "animated" or nth == 6
    told = reply["notices"][-1] if is_last else reply["error"]["message"]
    assert "A3, F7, G7, H8 and A9" in told


def test_the_next_run_starts_from_a_colour_that_was_put_back(service, sheets, book, tab):
    sheets.inject(Fault(before=lambda: EDITS["colour"](book, tab), on="write"))
    service.run("train")
    reply = service.run("step", colour="#010203")
    assert (reply["steps"], reply["winner"]["cell"]) == (1001, "F7")
    assert reply["notices"] == ["It started from 1 colour of yours: #010203 in F7."]


@pytest.mark.parametrize(("job", "nth"), [*((job, 1) for job in JOBS), ("animated", 3)])
@pytest.mark.parametrize("edit", [it for it in EDITS if "insert" in it or "delete" in it])
def test_a_shift_in_the_moment_of_a_write_loses_no_value(
    service, sheets, book, tab, job, nth, edit
):
    def values():
        cells = product(range(tab.row_count), range(tab.column_count))
        return {cell: it for cell in cells if (it := tab.value(*cell)) is not None}

    after = []
    shift = EDITS[edit]
    sheets.inject(
        Fault(before=lambda: (shift(book, tab), after.append(values())), on="write", nth=nth)
    )
    name, options = JOBS[job]
    assert "inserted or deleted" in service.post(name, tab_id=tab.id, **options).text
    assert [values()] == after


def test_undoing_such_a_shift_lets_the_map_go_on(service, sheets, book, tab):
    sheets.inject(Fault(before=lambda: EDITS["rows inserted"](book, tab), on="write"))
    assert service.post("train").status_code == 409
    by_hand.delete_rows(book, tab, 5, 2)
    reply = service.run("train")
    assert (reply["steps"], reply["notices"]) == (1000, [])
    again = service.tab(service.run("initialize", seed=4))
    assert reply["colours"] == service.run("train", tab_id=again.id)["colours"]


def test_the_hidden_tab_keeps_no_remark(service, book, tab):
    service.run("train", animate=True)
    (hidden,) = (it for it in book.tabs if it.hidden)
    stored = {it for row in hidden.values.rows for it in row if isinstance(it, str)}
    assert any(it.startswith("#") for it in stored)
    assert not any("remark" in it for it in stored)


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
