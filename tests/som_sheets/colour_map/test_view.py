"""What the learner sees, against calculations from the colours in the cells."""

import re
from typing import get_args

import numpy as np
import pytest

from local_sheets import by_hand
from local_sheets.a1 import Area
from sheets_adapter import Picture
from som_sheets.colour_map.geometry import Geometry
from som_sheets.colour_map.view import ColourMapView
from som_sheets.shapes import MapShape, ShapeName, ShapeOptions
from tests.reference import levels
from tests.som_sheets.colour_map.cells import (
    beside,
    bordered,
    codes,
    find,
    position,
    texts,
    value,
)
from worksheets.text_fit import broken_lines

WINDOW = 1280 - 46 - 15, 800 - 135 - 15  # less the headers, the bars and the scroll bars


def rgb(code):
    return levels(code)[0].astype(float)


@pytest.mark.parametrize("shape", get_args(ShapeName))
@pytest.mark.parametrize("recipe", ["smooth", "classic"])
def test_the_picture_of_a_step_is_what_happened(service, shape, recipe):
    start = service.run("initialize", shape=shape, recipe=recipe, seed=2)
    reply = service.run("step")
    tab, sample, winner = service.tab(reply), reply["sample"], reply["winner"]["cell"]

    def colours(name):
        row, column = position(name)
        return [each["colours"][row - 2][column - 2] for each in (start, reply)]

    swatches = beside(tab, "Colours")
    before, after = colours(winner)
    assert list(swatches.values()) == [
        f"Sample\n{sample}",
        f"{winner} before\n{before}",
        f"{winner} after\n{after}",
    ]
    assert [tab.fill(find(tab, "Colours")[0], at) for at in swatches] == [sample, before, after]
    assert value(tab, "A5") == pytest.approx(np.linalg.norm(rgb(sample) - rgb(before)))
    summary = tab.value(*find(tab, f"{winner} was closest"))
    far, near = map(float, re.findall(r"([\d.]+) away", summary))
    assert far == pytest.approx(value(tab, "A5"), abs=0.05)
    assert near == pytest.approx(np.linalg.norm(rgb(sample) - rgb(after)), abs=0.9)

    pulls = beside(tab, "Pull")
    assert len(pulls) == 8
    for column, place in beside(tab, "Cell and distance").items():
        before, after = colours(place.split()[0])
        shown = [tab.fill(find(tab, label)[0], column) for label in ("Before", "After")]
        assert shown == [before, after]
        pull = float(pulls[column].strip("<%")) / 100
        assert rgb(after) == pytest.approx(rgb(before) + pull * (rgb(sample) - rgb(before)), abs=3)


def test_marks_follow_the_pull_even_where_no_code_changes_and_show_on_black(service, book):
    tab = service.tab(service.run("initialize", recipe="classic"))
    for row, column in np.ndindex(11, 11):
        by_hand.type_into(book, tab, 2 + row, 2 + column, "#000000")
    by_hand.type_into(book, tab, 6, 6, "#000001")
    reply = service.run("step", colour="#000001")
    assert sum(code != "#000000" for row in codes(tab) for code in row) == 1
    assert reply["moved"] == 8
    assert bordered(tab, ["DASHED", "DOUBLE"]) == {(5 + r, 5 + c) for r, c in np.ndindex(3, 3)}
    assert tab.format(5, 5).top.colour == tab.format(6, 6).top.colour == "#ffffff"


def test_dashes_mark_half_the_winners_pull_and_dots_the_rest(service):
    tab = service.tab(service.run("initialize", rows=15, seed=1))
    reply = service.run("step", colour=tab.value(9, 9))
    radius = 0.85 * np.sqrt(15)
    squares = {(2 + r, 2 + c): (r - 7) ** 2 + (c - 7) ** 2 for r, c in np.ndindex(15, 15)}
    strong = {cell for cell, square in squares.items() if square <= 2 * np.log(2) * radius**2}
    pulled = {cell for cell, square in squares.items() if square <= (2 * radius) ** 2}
    assert bordered(tab, ["DOUBLE", "DASHED"]) == strong
    assert bordered(tab, ["DOUBLE", "DASHED", "DOTTED"]) == pulled
    assert reply["moved"] == len(pulled) - 1


@pytest.mark.parametrize("seed", range(6))
def test_the_message_the_panel_and_the_cells_give_the_same_errors(service, seed):
    tab = service.tab(service.run("initialize", seed=seed))
    before = tab.display(8, 0), tab.display(7, 0)
    reply = service.run("train", steps=40)
    after = tab.display(8, 0), tab.display(7, 0)
    assert f"from {before[0]} to {after[0]}" in reply["message"]
    order, fit = (find(tab, f"{old} → {new}") for old, new in zip(before, after, strict=True))
    assert order < fit
    assert reply["quality_before"]["topographic_error"] == float(before[0])


def test_the_learning_curve_has_the_errors_of_the_steps_that_it_names(service):
    steps = [0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
    replies = [service.run("initialize", seed=3)]
    replies += [service.run("train", steps=int(more)) for more in np.diff(steps)]
    errors = [reply["quality"]["topographic_error"] for reply in replies]

    service.run("initialize", seed=3)
    service.run("train", steps=333)
    tab = service.tab(service.run("train", steps=667))
    assert list(beside(tab, "Steps →").values()) == [f"{step:,}" for step in steps]
    top, bottom = find(tab, "Learning curve")[0], find(tab, "Steps →")[0]
    for column, error in zip(beside(tab, "Steps →"), errors, strict=True):
        assert tab.value(top, column) == f"{error:.3f}"
        reds = [int(tab.fill(row, column)[1:3], 16) for row in range(top + 1, bottom)]
        cells = sum((0xF6 - red) / (0xF6 - 0x66) for red in reds)
        assert cells == pytest.approx(error and 1 + 10 * np.log(1 + 100 * error) / 4.615, abs=0.02)

    service.run("step")
    assert list(beside(tab, "Steps →").values()) == [*map(str, steps[:-1]), "1,001"]


@pytest.mark.parametrize(
    "options",
    [
        *({"shape": shape} for shape in get_args(ShapeName)),
        *({"rows": side} for side in (2, 13, 16, 18, 25, 40)),
        {"shape": "hexagonal", "rows": 40},
        {"shape": "sphere", "rows": 40},
        {"shape": "block", "rows": 10},
        {"shape": "line", "rows": 200},
        {"rows": 40, "columns": 3},
        {"rows": 3, "columns": 40},
    ],
)
def test_the_tab_names_its_shape_fits_the_window_and_cuts_no_text(service, options):
    replies = service.run("initialize", **options), service.run("train", steps=3)
    tab = service.tab(replies[0])
    assert options.get("shape", "rectangular").replace("-", " ") in value(tab, "A1")
    assert {code for row in replies[1]["colours"] for code in row} - {None} <= set(texts(tab))

    def size(area):
        width = sum(map(tab.column_width, range(area.left, area.right)))
        return width, sum(map(tab.row_height, range(area.top, area.bottom)))

    assert np.less_equal(size(tab.used_area()), WINDOW).all()
    row, column = find(tab, "Start")
    assert tab.row_height(row + 1) == tab.column_width(column)
    for merge in tab.merges:
        text, look = tab.display(merge.top, merge.left), tab.format(merge.top, merge.left)
        if text and look.wrap == "WRAP":
            width, height = size(merge)
            assert len(broken_lines(text, look, width)) * look.font_size * 1.6 <= height, text


@pytest.mark.parametrize("shape", ["rectangular", "hexagonal"])
def test_no_parts_overlap_at_any_size_of_cell(shape):
    for rows in [*range(2, 62), 80, 100]:
        geometry = Geometry(MapShape.chosen(ShapeOptions(shape=shape, rows=rows), 1, 1))
        picture = Picture()
        ColourMapView(geometry).prepare(picture)
        used = np.zeros(picture.extent(), int)
        for box in [geometry.map, *(box for box, _ in picture.merges)]:
            used[box.row : box.end_row, box.column : box.end_column] += 1
        assert used.max() == 1, rows


def test_one_of_anything_is_singular(service):
    service.run("initialize", rows=1, columns=2, recipe="classic")
    reply = service.run("train", steps=1)
    assert "for 1 step. " in reply["message"]
    assert find(service.tab(reply), "1 step · ")
    assert "1 neighbour along" in service.run("step")["message"]


@pytest.mark.parametrize(
    ("job", "most"), [("initialize", 60_000), ("step", 70_000), ("train", 95_000)]
)
def test_the_default_map_costs_four_small_requests(service, job, most):
    tab = service.tab(service.run("initialize", seed=1))
    api = service.run(job, tab_id=tab.id)["api"]
    assert (api["reads"], api["writes"]) == (3, 1)
    assert api["bytes_sent"] < most


@pytest.mark.parametrize("side", [80, 100])  # the largest with ink in every cell, and the largest
def test_a_step_on_a_large_map_stays_within_two_megabytes(service, side):
    service.run("initialize", rows=side, shape="hexagonal")
    assert service.run("step")["api"]["bytes_sent"] < 2_000_000


def test_a_deleted_caption_is_drawn_again(service, book):
    tab = service.tab(service.run("initialize"))
    cell = find(tab, "Learning curve")
    by_hand.type_into(book, tab, *cell, "")
    service.run("step")
    assert find(tab, "Learning curve") == cell
    assert Area(cell[0], 0, cell[0] + 1, 2) in tab.merges
