"""Jobs and edits in random order. Whatever a person wrote must still be there."""

import random
from typing import get_args

import pytest

from local_sheets import by_hand
from local_sheets.a1 import Area
from som_sheets.shapes import ShapeName


def remarks(book):
    cells = (
        (tab.id, row, column, item)
        for tab in book.tabs
        for layer in (tab.values, tab.notes)
        for row, items in enumerate(layer.rows)
        for column, item in enumerate(items)
    )
    return {cell for cell in cells if "remark" in str(cell[3])}


def edit(book, tab, rng):
    row = rng.randrange(rng.choice([16, tab.row_count - 2]))
    column = rng.randrange(rng.choice([16, tab.column_count - 2]))
    area = Area(row, column, row + 2, column + 2)
    if merge := next(
        (merge for merge in tab.merges if merge.covers(Area(row, column, row + 1, column + 1))),
        None,
    ):
        row, column = merge.top, merge.left
    kind = rng.choices(["text", "formula", "note", "clear", "merge", "shift"], [4, 2, 4, 2, 1, 1])[
        0
    ]
    if kind == "note":
        by_hand.set_note(book, tab, row, column, "remark")
    elif kind == "shift":
        rng.choice([by_hand.insert_rows, by_hand.delete_rows])(book, tab, row)
    elif kind != "merge":
        typed = {"text": "remark", "formula": '="remark"', "clear": ""}[kind]
        by_hand.type_into(book, tab, row, column, typed)
    elif not any(map(area.overlaps, tab.merges)):
        by_hand.merge(book, tab, area)


@pytest.mark.parametrize("seed", range(10, 20))
def test_no_remark_or_note_is_lost(service, book, seed):
    rng = random.Random(seed)
    tab = service.tab(service.run("initialize", rows=4))
    for _ in range(10):
        edit(book, tab, rng)
        job, options = rng.choice(
            [
                ("step", {}),
                ("train", {"steps": 2}),
                (
                    "initialize",
                    {"shape": rng.choice(get_args(ShapeName)), "rows": rng.choice([2, 6])},
                ),
            ]
        )
        before = remarks(book)
        reply = service.post(job, tab_id=tab.id, **options).json
        assert remarks(book) == before
        if "error" in reply:
            assert reply["error"]["code"] in ("not_a_colour", "cell_in_the_way", "map_moved")
        else:
            tab = service.tab(reply)
