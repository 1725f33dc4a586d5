from dataclasses import replace

import numpy as np
import pytest

from som_sheets.drawing.layout import UnitLayout
from som_sheets.segments.report.borders import strokes
from som_sheets.segments.report.painting import Shading
from som_sheets.segments.result import Overlay
from som_sheets.shapes import MapShape
from tests.som_sheets.segments.report.made_up import amounts, made_up, shares, with_outcome
from tests.som_sheets.segments.report.reader import darkness

GAPS, COUNTS = "Gaps to neighbours (U-matrix)", "Rows in each cell"
SHAPES = [
    ("rectangular", (3, 5)),
    ("rectangular", (1, 10)),
    ("rectangular", (10, 1)),
    ("hexagonal-torus", (4, 5)),
    ("ring", (12,)),
    ("sphere", (42,)),
    ("block", (2, 3, 3)),
]


@pytest.mark.parametrize(("shape", "size"), SHAPES)
def test_a_unit_is_in_the_same_place_in_every_picture(tabs_of, shape, size):
    layout = UnitLayout(MapShape(name=shape, size=size).lattice)
    units, marked = np.arange(len(layout.cells)), 7
    peak = (units == marked) * 1.0
    analysis = made_up(
        shape,
        size,
        columns=1,
        winners=np.append(units, marked),
        u_matrix=peak,
        planes=[amounts("Spend", peak, 3)],
        overlays=[Overlay(amounts("Left", peak, 3, "rate"), None)],
    )
    tabs = tabs_of(with_outcome(analysis, per_unit=peak))
    pictures = [tabs["Maps"].units(title, layout) for title in (GAPS, COUNTS, "Spend", "Left")]
    for cells in *pictures, tabs["Outcome"].overview_units(layout):
        assert np.argmax(list(map(darkness, cells))) == marked
    report = tabs["Report"]
    chips = {it.id: report.at(report.find(it.name).row, 1).fill for it in analysis.segments}
    for cells in report.overview_units(layout), tabs["Maps"].units("Segments", layout):
        assert [cell.fill for cell in cells] == [chips[each] for each in analysis.unit_segments]


@pytest.mark.parametrize("size", [(6, 8), (14, 30), (22, 41)])
def test_the_numbers_along_the_map_are_those_of_the_codebook(tabs_of, size):
    analysis = made_up(size=size, columns=1)
    tabs = tabs_of(analysis)
    report, codebook = tabs["Report"], tabs["Codebook"].table("Unit row")
    cells = report.overview_units(UnitLayout(analysis.lattice))
    rows = {
        (report.at(cell.row, cells[0].column - 1).text, str(number))
        for cell, number in zip(cells, codebook["Unit row"], strict=True)
    }
    columns = {
        (report.at(cells[0].row - 1, cell.column).text, str(number))
        for cell, number in zip(cells, codebook["Unit column"], strict=True)
    }
    for pairs in rows, columns:
        shown = [(text, number) for text, number in pairs if text]
        assert len(shown) >= 3
        assert all(text == number for text, number in shown)


def test_twenty_segments_each_have_their_number_on_their_own_ground(tabs_of):
    analysis = made_up(size=(14, 14), count=20, rows=2000)
    cells = tabs_of(analysis)["Report"].overview_units(UnitLayout(analysis.lattice))
    pairs = zip(cells, analysis.unit_segments, strict=True)
    assert {(cell.text, own) for cell, own in pairs if cell.text} == {
        (str(n), n) for n in range(1, 21)
    }


@pytest.mark.parametrize("seed", range(20))
def test_boxes_painted_in_order_give_every_cell_its_colour(seed):
    random = np.random.default_rng(seed)
    classes = random.integers(-1, 5, random.integers(1, 12, 2)).repeat(seed % 3 + 1, axis=0)
    classes = classes.repeat(seed % 9 + 1, axis=1)
    canvas = np.full(classes.shape, -1)
    for box, colour in Shading(classes, range(5)).boxes:
        canvas[box.row : box.end_row, box.column : box.end_column] = colour
    assert (canvas == classes).all()


@pytest.mark.parametrize("seed", range(5))
def test_borders_run_between_segments_and_nowhere_else(seed):
    segments = np.random.default_rng(seed).integers(1, 4, (4, 5)).repeat(2, 0).repeat(2, 1)
    level, upright = np.zeros((9, 10), bool), np.zeros((8, 11), bool)
    for box, sides in strokes(segments):
        across, down = slice(box.column, box.end_column), slice(box.row, box.end_row)
        level[box.row, across] |= "top" in sides
        level[box.end_row, across] |= "bottom" in sides
        upright[down, box.column] |= "left" in sides
        upright[down, box.end_column] |= "right" in sides
    assert (level == np.pad(np.diff(segments, axis=0) != 0, ((1, 1), (0, 0)))).all()
    assert (upright == np.pad(np.diff(segments, axis=1) != 0, ((0, 0), (1, 1)))).all()


def test_lines_are_thick_between_groups_only(tabs_of):
    analysis = made_up(size=(1, 12), count=4, groups=2)
    analysis = replace(analysis, unit_segments=np.repeat([1, 3, 2, 4], 3))
    report = tabs_of(analysis)["Report"]
    cells = report.overview_units(UnitLayout(analysis.lattice))
    lines = [report.tab.format(*cells[unit][:2]).right.style for unit in (2, 5, 8)]
    assert lines == ["SOLID", "SOLID_THICK", "SOLID"]


def test_empty_units_are_white_and_the_others_show_their_count(tabs_of):
    analysis = made_up(rows=30)
    maps, layout = tabs_of(analysis)["Maps"], UnitLayout(analysis.lattice)
    for title in COUNTS, "Kind: Shop":
        assert [not cell.fill for cell in maps.units(title, layout)] == list(analysis.hits == 0)
    assert [cell.value or 0 for cell in maps.units(COUNTS, layout)] == list(analysis.hits)


def test_names_of_one_unit_stand_together(tabs_of):
    names = ["Ann", "Bo", "Cy", "Di"]
    analysis = made_up(size=(2, 2), count=2, winners=np.array([0, 3, 1, 3]), row_names=names)
    ann, bo, cy, di = map(tabs_of(analysis)["Maps"].find, names)
    assert ann.row == cy.row < bo.row == di.row - 1
    assert ann.column < cy.column == bo.column == di.column


def test_only_a_map_over_a_hundred_cells_long_is_pooled_and_it_says_so(tabs_of):
    assert "joins" not in tabs_of(made_up(size=(2, 100), columns=1))["Report"].words
    assert "joins up to 2 units" in tabs_of(made_up(size=(1, 200), columns=1))["Report"].words


@pytest.mark.parametrize(
    ("kind", "logged", "low", "high", "key"),
    [
        ("number", False, 2000, 6000, "2,000 to 6,000"),
        ("number", True, 10, 1000, "10 to 1,000, log scale"),
        ("number", False, 0.0012, 0.0034, "0.00120 to 0.00340"),
        ("number", False, 1990, 2020, "1990 to 2020"),
        ("number", False, 2e12, 4e12, "2.00E+12 to 4.00E+12"),
        ("number", False, 7, 7, "7 everywhere"),
        ("rate", False, 0.21, 0.77, "20% to 80%"),
        ("date", False, 45658, 45688, "2025-01-01 to 2025-01-31"),
    ],
)
def test_keys_are_in_the_columns_own_units(tabs_of, kind, logged, low, high, key):
    plane = amounts("Spend", np.linspace(low, high, 12), 3, kind, logged)
    analysis = made_up(size=(3, 4), columns=1, planes=[plane])
    assert tabs_of(analysis)["Maps"].key("Spend", UnitLayout(analysis.lattice)) == key


def test_one_huge_gap_does_not_wash_out_the_others(tabs_of):
    analysis = made_up(u_matrix=np.append(np.linspace(0, 1, 47), 1e6))
    cells = tabs_of(analysis)["Maps"].units(GAPS, UnitLayout(analysis.lattice))
    assert darkness(cells[40]) - darkness(cells[0]) > 100


def test_every_level_has_its_own_plane_and_a_scale_has_its_average(tabs_of):
    bands = ["18-24", "25-39", "40-64", "65+", "Not given"]
    plane = replace(shares("Age", bands, np.arange(5), 3), ordered=4)
    analysis = made_up(size=(1, 5), columns=1, planes=[plane])
    maps, layout = tabs_of(analysis)["Maps"], UnitLayout(analysis.lattice)
    for unit, band in enumerate(bands):
        assert np.argmax(list(map(darkness, maps.units(f"Age: {band}", layout)))) == unit
    *ranks, off_scale = map(darkness, maps.units("Age: the average answer", layout))
    assert off_scale < ranks[0] < ranks[1] < ranks[2] < ranks[3]
