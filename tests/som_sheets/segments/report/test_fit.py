"""Nothing is clipped or hidden, whatever the table, and a result stays cheap to send."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from sheets_adapter.bodies import encode, size_of
from sheets_adapter.drawing import draw
from som_sheets.segments.report import draw_report
from som_sheets.segments.report.page import broken
from som_sheets.text import Font
from tests.som_sheets.segments.report.made_up import made_up, with_outcome
from worksheets.a1 import Area
from worksheets.text_fit import broken_lines, font_of, merges_by_cell

QUESTION = "WHICH of these, in the last twelve months, made you come back to the Museumsgebäude? "
CASES = {
    "three rows": {"size": (2, 2), "rows": 3, "columns": 1, "count": 2},
    "one segment": {"count": 1},
    "long headers": {"header": QUESTION * 3, "columns": 12},
    "long names": {"row_names": [f"{QUESTION}{row}" for row in range(90)]},
    "eight segments": {"size": (17, 25), "count": 8, "rows": 7000, "groups": 3},
    "the largest default": {"size": (22, 41), "count": 8, "rows": 9000, "groups": 3},
    "many segments": {"size": (12, 12), "count": 30, "rows": 900, "groups": 20},
    "largest map": {"size": (100, 100), "count": 30, "rows": 2000, "columns": 1},
    "hexagons": {"shape": "hexagonal", "size": (9, 11), "count": 6},
    "large sphere": {"shape": "sphere", "size": (1442,), "columns": 1},
    "one row": {"size": (1, 50)},
    "one column": {"size": (5000, 1)},
    "long line": {"shape": "line", "size": (5000,)},
    "thin slices": {"shape": "block", "size": (200, 2, 2)},
}


def assert_has_room(report, cell, merges):
    tab, area = report.tab, Area(cell.row, cell.column, cell.row + 1, cell.column + 1)
    look = tab.format(cell.row, cell.column)
    width, height = report.size(merges.get((cell.row, cell.column), area))
    lines = broken_lines(cell.text, look, width)
    if len(cell.text) > 3:  # A number may be cut in the last sliver of a segment.
        assert len(lines) * (look.font_size or 10) * 1.55 <= height, cell.text
    if look.wrap == "WRAP" or (look.horizontal == "CENTER" and isinstance(cell.value, str)):
        return
    if isinstance(cell.value, str):  # It runs over the empty cells beside it.
        for column in count(cell.column + 1):
            if column >= tab.column_count or tab.value(cell.row, column) is not None:
                break
            width += tab.column_width(column)
    assert max(map(font_of(look).getlength, lines)) <= width - 2, cell.text


@pytest.mark.parametrize("case", CASES)
def test_every_text_has_room_with_few_merges_and_no_paste(tabs_of, sheets, case):
    analysis = with_outcome(made_up(**CASES[case]))
    tabs = tabs_of(analysis)
    for name, report in tabs.items():
        merges = merges_by_cell(report.tab)
        for cell in report.texts[: 200 if name == "Codebook" else None]:
            assert_has_room(report, cell, merges)
            merge = merges.get((cell.row, cell.column))
            assert not merge or (merge.top, merge.left) == (cell.row, cell.column)
        if name not in ("Profiles", "Codebook"):
            assert report.size(report.tab.used_area())[0] <= 910
    if len(analysis.segments) <= 8 and case != "long headers":
        assert tabs["Report"].size(tabs["Report"].tab.used_area())[1] <= 560
    assert sum(len(report.tab.merges) for report in tabs.values()) <= 100
    assert not any(b"copyPaste" in exchange.body for exchange in sheets.log)


def test_japanese_counts_a_full_em_a_character_and_wraps_without_spaces():
    assert Font(9).lines("食料" * 10, 130) == 3
    lines = broken("食料" * 30, Font(9), 130)
    assert "".join(lines) == "食料" * 30
    assert max(map(len, lines)) * 12 <= 130


def test_shortening_keeps_the_end_that_tells_headers_apart():
    short = Font().fit(f"{QUESTION * 2} aged 18 to 24", 200, lines=2)
    assert short.startswith("WHICH of these")
    assert short.endswith("18 to 24")


def bytes_of(analysis):
    tabs = draw_report(analysis)
    return sum(size_of(list(draw(tab.picture, 2**31 - 1))) + len(encode(tab.table)) for tab in tabs)


@pytest.mark.parametrize(
    ("case", "limit"),
    [
        ({"size": (19, 19), "rows": 5000, "columns": 20, "count": 6, "overlays": []}, 500_000),
        ({"size": (100, 100), "rows": 50_000, "columns": 229, "count": 20}, 3_500_000),
        ({"size": (41, 41), "rows": 50_000, "columns": 229, "count": 30}, 2_500_000),
        (
            {"shape": "hexagonal", "size": (33, 33), "rows": 9000, "columns": 40, "count": 30},
            1_900_000,
        ),
    ],
)
def test_requests_stay_within_their_budget(case, limit):
    assert bytes_of(made_up(**case)) < limit


def test_ragged_borders_and_many_overlays_stay_within_two_batches():
    analysis = made_up("hexagonal", (33, 33), rows=9000, columns=40, count=30)
    random = np.random.default_rng(0)
    strays = random.integers(1, 31, 33 * 33)
    ragged = np.where(random.random(33 * 33) < 0.15, strays, analysis.unit_segments)
    assert bytes_of(replace(analysis, unit_segments=ragged, overlays=analysis.overlays * 8)) < 3e6
