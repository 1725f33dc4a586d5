"""Tabs that version 0.1 drew. The file holds its batches for Initialize, 399 steps and a Step."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from local_sheets import by_hand
from local_sheets.a1 import Area
from tests.som_sheets.colour_map.cells import contents, find, position, texts, type_into

BATCHES = json.loads(gzip.decompress(Path(__file__).with_name("first_layout.json.gz").read_bytes()))
SIZES = {"hexagonal": {"rows": 4, "columns": 5}}


@pytest.fixture(params=BATCHES)
def options(request):
    return {"shape": request.param, "seed": 7, **SIZES.get(request.param, {})}


@pytest.fixture
def tab(spreadsheet, book, options):
    for batch in BATCHES[options["shape"]]:
        spreadsheet.client.post(":batchUpdate", json.dumps(batch).encode())
    return book.tab("Colour map")


def test_it_goes_on_where_it_stopped(service, tab, options):
    reply = service.run("train", steps=600, animate=True)
    assert (service.tab(reply), reply["steps"], reply["notices"]) == (tab, 1000, [])
    service.run("initialize", **options)
    assert reply["colours"] == service.run("train")["colours"]


def test_nothing_of_the_old_layout_is_left(service, tab, options):
    service.run("initialize", tab_id=tab.id, **options)
    fresh = service.tab(service.run("initialize", **options))
    expected = contents(fresh)
    for cell, shown in contents(tab).items():
        assert shown == expected.get(cell, (None, None, fresh.format(0, 1))), cell
    assert sorted(tab.merges) == sorted(fresh.merges)


@pytest.mark.parametrize(("job", "seed"), [("step", 0), ("train", 1), ("initialize", 2)])
def test_all_that_was_typed_beside_it_stays_in_sight(service, book, tab, options, job, seed):
    rng = np.random.default_rng(seed)
    free = [cell for cell, (value, *_) in contents(tab).items() if value is None]
    beside = [(r, c) for r, c in free if r > 13 or (c > 24 and r > 1) or (c < 2 and r > 9)]
    chosen = [beside[index] for index in rng.choice(len(beside), 9, replace=False)]
    for cell, typed in zip(chosen, ["a remark", "12", "=C3"] * 2, strict=False):
        by_hand.type_into(book, tab, *cell, typed)
    for cell in [*chosen[6:], position("E3")]:
        by_hand.set_note(book, tab, *cell, "a note")
    before = {cell: (tab.entered(*cell), tab.note(*cell)) for cell in chosen}

    for _ in range(2):
        reply = service.run(job, tab_id=tab.id, **options if job == "initialize" else {})
        assert (service.tab(reply), reply["notices"]) == (tab, [])
    assert {cell: (tab.entered(*cell), tab.note(*cell)) for cell in chosen} == before
    assert tab.note(*position("E3")) == "a note"
    for row, column in chosen:
        assert tab.row_height(row) >= 21
        assert tab.column_width(column) >= 11
        assert not any(merge.covers(Area(row, column, row + 1, column + 1)) for merge in tab.merges)
    assert find(tab, "Learning curve")
    assert not any("lower fits closer" in text for text in texts(tab))


def test_the_users_merges_stay(service, book, tab):
    merges = [Area(4, 26, 6, 30), Area(15, 0, 18, 6)]
    for merge in merges:
        by_hand.merge(book, tab, merge)
    type_into(book, tab, "A16", "a long remark")
    assert service.run("step")["steps"] == 401
    assert set(merges) <= set(tab.merges)


def test_shifted_rows_are_still_noticed(service, book, tab):
    by_hand.insert_rows(book, tab, 1)
    assert service.refusal("step")["code"] == "map_moved"
