from dataclasses import replace

import numpy as np
import pytest

from som_sheets.drawing.layout import UnitLayout
from som_sheets.segments.report.borders import bent_strokes, strokes
from som_sheets.segments.result import Overlay
from som_sheets.shapes import MapShape
from tests.som_sheets.segments.report.made_up import amounts, made_up, shares
from tests.som_sheets.segments.report.reader import darkness

GAPS, COUNTS, NAMES = "Gaps between neighbours (U-matrix)", "Rows in each cell", "Who is where"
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
def test_a_unit_is_in_the_same_place_in_every_picture(report_of, shape, size):
    layout = UnitLayout(MapShape(name=shape, size=size).lattice)
    units, marked = np.arange(len(layout.cells)), 7
    peak = (units == marked) * 1.0
    analysis = made_up(
        shape,
        size,
        columns=1,
        winners=np.append(units, marked),
        row_names=[*map(str, units), "Twin"],
        u_matrix=peak,
        planes=[amounts("Spend", peak, 3)],
        overlays=[Overlay(amounts("Churn", peak, 3, "rate"), None)],
    )
    report = report_of(analysis)
    for title in (GAPS, COUNTS, "Spend", "Churn"):
        assert np.argmax([darkness(cell) for cell in report.units(title, layout)]) == marked
    assert report.units(NAMES, layout)[marked].text == "7\nTwin"
    segment = analysis.unit_segments[marked]
    assert report.units(COUNTS, layout)[marked].note == f"2 rows, segment {segment}\n7\nTwin"
    chips = {each.id: report.line(each.name)[0].fill for each in analysis.segments}
    painted = [cell.fill for cell in report.units("Segment map", layout)]
    assert painted == [chips[segment] for segment in analysis.unit_segments]


def test_segments_are_named_on_their_own_ground(report_of):
    analysis = made_up()
    report = report_of(analysis)
    cells = report.units("Segment map", UnitLayout(analysis.lattice))
    for segment in analysis.segments:
        under = [cell.text == f"{segment.id}\n{segment.name}" for cell in cells]
        assert set(analysis.unit_segments[under]) == {segment.id}


def test_twenty_segments_each_have_their_number_on_the_map(report_of):
    places, _ = report_of(made_up(size=(14, 14), count=20, rows=2000)).map("Segment map")
    numbers = {cell.text.split("\n")[0] for row in places for cell in row}
    assert numbers - {""} == set(map(str, range(1, 21)))


@pytest.mark.parametrize("seed", range(5))
def test_borders_run_between_segments_and_nowhere_else(seed):
    random = np.random.default_rng(seed)
    segments = random.integers(1, 4, (4, 5)).repeat(2, axis=0).repeat(2, axis=1)
    for drawn in (bent_strokes(segments), strokes(segments, random.random((8, 10)) < 0.3)):
        level, upright = np.zeros((9, 10), bool), np.zeros((8, 11), bool)
        for box, sides in drawn:
            across, down = slice(box.column, box.end_column), slice(box.row, box.end_row)
            level[box.row, across] |= "top" in sides
            level[box.end_row, across] |= "bottom" in sides
            upright[down, box.column] |= "left" in sides
            upright[down, box.end_column] |= "right" in sides
        assert (level == np.pad(np.diff(segments, axis=0) != 0, ((1, 1), (0, 0)))).all()
        assert (upright == np.pad(np.diff(segments, axis=1) != 0, ((0, 0), (1, 1)))).all()


def test_empty_units_look_empty(report_of):
    analysis = made_up(rows=30)
    report = report_of(analysis)
    empty = report.line("No rows")[-1].area
    swatch = report.at(empty.top, empty.left - 1).fill
    for title in (COUNTS, NAMES, "Kind"):
        cells = report.units(title, UnitLayout(analysis.lattice))
        assert [cell.fill == swatch for cell in cells] == list(analysis.hits == 0)


def test_notes_give_source_rows_where_there_are_no_names(report_of):
    analysis = made_up(size=(2, 2), count=2, winners=np.array([0, 1, 2] + [3] * 4), row_names=None)
    report = report_of(analysis)
    note = report.units(COUNTS, UnitLayout(analysis.lattice))[3].note
    assert note.split("\n")[1:] == ["Row 9", "Row 10", "Row 11", "…"]
    assert NAMES not in report.words


def test_a_pooled_map_counts_every_row_and_says_that_it_is_pooled(report_of):
    report = report_of(made_up(size=(60, 60), rows=3000, columns=1))
    places, _ = report.map(COUNTS)
    notes = [cell.note for cell in {cell for row in places for cell in row} if cell.note]
    assert sum(int(note.split()[0]) for note in notes) == 3000
    assert "each cell here joins up to 4" in report.words


@pytest.mark.parametrize(
    ("kind", "logged", "low", "high", "legend"),
    [
        ("number", False, 2000, 6000, ["2,000", "4,000", "6,000"]),
        ("number", True, 10, 1000, ["10", "100", "1,000"]),
        ("number", False, 0.0012, 0.0034, ["0.00120", "0.00230", "0.00340"]),
        ("number", False, 1990, 2020, ["1990", "2005", "2020"]),
        ("number", False, 2e12, 4e12, ["2.00E+12", "3.00E+12", "4.00E+12"]),
        ("number", False, 7, 7, ["7 everywhere"]),
        ("rate", False, 0.21, 0.77, ["20%", "50%", "80%"]),
        ("date", False, 45658, 45688, ["2025-01-01", "2025-01-16", "2025-01-31"]),
    ],
)
def test_legends_are_in_the_columns_own_units(report_of, kind, logged, low, high, legend):
    plane = amounts("Spend", np.linspace(low, high, 12), 3, kind, logged)
    assert report_of(made_up(size=(3, 4), columns=1, planes=[plane])).legend("Spend") == legend


def test_one_huge_gap_does_not_wash_out_the_others(report_of):
    analysis = made_up(u_matrix=np.append(np.linspace(0, 1, 47), 1e6))
    cells = report_of(analysis).units(GAPS, UnitLayout(analysis.lattice))
    assert darkness(cells[40]) - darkness(cells[0]) > 100


def test_a_level_that_leads_everywhere_is_shown_as_a_share(report_of):
    country = shares("Country", ["UK", "France", "Spain"], np.zeros(48, int), 3)
    french = np.linspace(0, 0.3, 48)
    country = replace(
        country, per_unit=np.column_stack([0.8 - french / 2, french, 0.2 - french / 2])
    )
    report = report_of(made_up(columns=1, planes=[country]))
    assert "Share of rows with “France”" in report.words


def test_a_later_answer_on_a_scale_is_darker(report_of):
    answers = shares("Cooks", ["Never", "Sometimes", "Always", "Unsure"], np.arange(4), 3)
    plane = replace(answers, ordered=3)
    report = report_of(made_up(size=(1, 4), columns=1, planes=[plane]))
    (places,), _ = report.map("Cooks")
    never, sometimes, always, unsure = dict.fromkeys(map(darkness, places))
    assert unsure < never < sometimes < always
    assert "No answer on the scale" in report.words
