"""Nothing is clipped or hidden, whatever the table, and the report stays cheap to send."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import ImageFont

from sheets_adapter.bodies import size_of
from sheets_adapter.drawing import draw
from som_sheets.segments.report import draw_report
from som_sheets.text import Font
from tests.som_sheets.segments.report.made_up import made_up

QUESTION = "WHICH of these, in the last twelve months, made you come back to the Museumsgebäude? "
CASES = {
    "tiny": {"size": (2, 2), "rows": 9, "columns": 1, "count": 2},
    "long headers": {"header": QUESTION * 3, "columns": 12},
    "long names": {"row_names": [f"{QUESTION}{row}" for row in range(90)]},
    "many segments": {"size": (12, 12), "count": 20, "rows": 900},
    "hexagons": {"shape": "hexagonal", "size": (9, 11), "count": 6},
    "large sphere": {"shape": "sphere", "size": (1442,), "columns": 1},
    "one row": {"size": (1, 50)},
    "long line": {"shape": "line", "size": (5000,)},
    "thin slices": {"shape": "block", "size": (200, 2, 2)},
}


@cache
def arial(size, bold):
    try:
        return ImageFont.truetype(
            f"LiberationSans-{'Bold' if bold else 'Regular'}.ttf", size * 4 / 3
        )
    except OSError:
        pytest.skip("Liberation Sans, which has Arial's widths, is not installed")


def lines_needed(text, font, room):
    count = 0
    for paragraph in text.split("\n"):
        count, line = count + 1, ""
        for word in paragraph.split():
            assert font.getlength(word) <= room, word
            if font.getlength(f"{line} {word}".strip()) > room:
                count, line = count + 1, ""
            line = f"{line} {word}"
    return count


@pytest.mark.parametrize("case", CASES)
def test_every_text_has_room_and_the_page_keeps_its_width(report_of, case):
    analysis = made_up(**CASES[case])
    report = report_of(analysis)
    tab = report.tab
    assert 1100 <= report.size(tab.used_area())[0] <= 1300
    for cell in report.texts:
        look = tab.format(cell.area.top, cell.area.left)
        if look.wrap == "WRAP":
            width, height = report.size(cell.area)
            lines = lines_needed(cell.text, arial(look.font_size, look.bold), width - 6)
            assert lines * look.font_size * 1.6 <= height, cell.text
    # A value under a merge, or one written over, would be missing here.
    written = [
        value
        for block in draw_report(analysis).blocks
        for row in block.values or []
        for value in row
        if value not in (None, "")
    ]
    assert len(set(report.texts)) == len(written)


def test_japanese_counts_a_full_em_a_character_and_wraps_without_spaces():
    assert Font(9).lines("食料" * 10, 130) == 3


def test_shortening_keeps_the_end_that_tells_headers_apart():
    short = Font().fit(f"{QUESTION * 2} aged 18 to 24", 200, lines=2)
    assert short.startswith("WHICH of these")
    assert short.endswith("18 to 24")


@pytest.mark.parametrize(
    ("case", "limit"),
    [
        ({"size": (19, 19), "rows": 5000, "columns": 20, "count": 6, "overlays": []}, 1_200_000),
        ({"size": (100, 100), "rows": 50_000, "columns": 229, "count": 20}, 3_500_000),
        ({"size": (41, 41), "rows": 50_000, "columns": 229, "count": 30}, 3_500_000),
        (
            {"shape": "hexagonal", "size": (33, 33), "rows": 9000, "columns": 40, "count": 30},
            3_500_000,
        ),
    ],
)
def test_requests_stay_within_their_budget(case, limit):
    assert size_of(list(draw(draw_report(made_up(**case)), 2**31 - 1))) < limit


def test_ragged_borders_and_many_overlays_stay_within_two_batches():
    analysis = made_up("hexagonal", (33, 33), rows=9000, columns=40, count=30)
    random = np.random.default_rng(0)
    strays = random.integers(1, 31, 33 * 33)
    ragged = np.where(random.random(33 * 33) < 0.15, strays, analysis.unit_segments)
    analysis = replace(analysis, unit_segments=ragged, overlays=analysis.overlays * 8)
    assert size_of(list(draw(draw_report(analysis), 2**31 - 1))) < 3_500_000
