from typing import get_args

import numpy as np
import pytest

from local_sheets.a1 import Area
from som_sheets.drawing.layout import UnitLayout
from som_sheets.shapes import MapShape, ShapeName, ShapeOptions
from tests.som_sheets.colour_map.cells import bordered, codes, position, type_into


@pytest.mark.parametrize("shape", get_args(ShapeName))
def test_every_shape_is_painted_trained_and_replaced(service, shape):
    tab = service.tab(service.run("initialize", shape=shape, seed=1))
    start = service.run("step", tab_id=tab.id)
    reply = service.run("train")
    assert reply["quality"]["topographic_error"] < start["quality"]["topographic_error"] / 2

    shown = [
        [tab.fill(2 + r, 2 + c) for c in range(len(row))] for r, row in enumerate(reply["colours"])
    ]
    area = Area(2, 2, 2 + len(shown), 2 + len(shown[0]))
    merges = [merge for merge in tab.merges if merge.overlaps(area)]
    for merge in merges:
        assert (merge.height, merge.width) == (1, 2)
        shown[merge.top - 2][merge.left - 1] = shown[merge.top - 2][merge.left - 2]
    assert shown == reply["colours"]
    assert bool(merges) == (shape in ("hexagonal", "hexagonal-torus", "sphere"))

    flat = service.run("initialize", tab_id=tab.id)
    assert (codes(tab), bordered(tab, ["DOUBLE"])) == (flat["colours"], set())
    assert sorted(tab.merges) == sorted(service.tab(service.run("initialize")).merges)


@pytest.mark.parametrize("shape", ["rectangular", "hexagonal"])
@pytest.mark.parametrize(("rows", "columns"), [(5, 5), (5, 6), (6, 5), (3, 5), (10, 1)])
def test_cells_share_a_side_exactly_where_units_are_neighbours(shape, rows, columns):
    lattice = MapShape.chosen(ShapeOptions(shape=shape, rows=rows, columns=columns), 1, 1).lattice
    at = UnitLayout(lattice).unit_at
    pairs = [
        *zip(at[1:].flat, at[:-1].flat, strict=True),
        *zip(at[:, 1:].flat, at[:, :-1].flat, strict=True),
    ]
    touching = {frozenset(pair) for pair in pairs if min(pair) >= 0 and pair[0] != pair[1]}
    assert touching == set(map(frozenset, np.asarray(lattice.edges).tolist()))


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"rows": 7}, "7 × 7 map"),
        ({"shape": "hexagonal-torus"}, "12 × 11 hexagonal torus"),
        ({"shape": "line", "columns": 30}, "30-unit line"),
        ({"shape": "ring", "rows": 3, "columns": 5}, "15-unit ring"),
        ({"shape": "sphere", "rows": 13}, "162-unit sphere"),
        ({"shape": "sphere", "rows": 100}, "9,612-unit sphere"),
        ({"shape": "block", "layers": 2}, "2 × 5 × 5 block"),
    ],
)
def test_sizes_that_are_left_open_follow_the_shape(options, name):
    assert str(MapShape.chosen(ShapeOptions(**options), 11, 11)) == name


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"shape": "hexagonal-torus", "rows": 5}, "even number of rows"),
        ({"layers": 3}, "Only a block"),
        ({"shape": "block", "rows": 30}, "27,000"),
        ({"shape": "block", "rows": 1, "columns": 1, "layers": 10_000}, "wider than a tab"),
        ({"shape": "sphere", "rows": 200}, "2 to 10,000"),
    ],
)
def test_impossible_shapes_are_refused(service, options, words):
    assert words in service.refusal("initialize", **options)["message"]


def test_a_large_hexagonal_map_is_still_one_batch_within_two_megabytes(service):
    for job, options in (("initialize", {"shape": "hexagonal", "rows": 100}), ("train", {})):
        usage = service.run(job, **options)["api"]
        assert usage["writes"] == 1
        assert usage["bytes_sent"] < 2_000_000


def test_a_remark_in_a_gap_of_the_map_is_not_erased(service, book):
    tab = service.tab(service.run("initialize", shape="sphere"))
    type_into(book, tab, "C3", "mine")
    assert "Cell C3" in service.refusal("train")["message"]
    assert tab.value(*position("C3")) == "mine"
