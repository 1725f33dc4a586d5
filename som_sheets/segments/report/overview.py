"""The top of Report and Outcome: findings on the left, and a map on the right.

The findings stand over the wide columns of the tables below. The map has narrow columns of its
own, which the tables use only for the overflow of their last text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil

from sheets_adapter import Box, Line, Style
from som_sheets.segments.report.page import BODY, CAPTION, LEFT, MARGIN, WIDTH, Page, font_of
from som_sheets.segments.report.painting import AXIS_HEIGHT, AXIS_WIDTH, MapPainter, Shading
from som_sheets.segments.report.scales import ACCENT, PANEL
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Analysis

MAP_WIDTH = 300
TABLE_WIDTH = WIDTH - MARGIN - MAP_WIDTH - AXIS_WIDTH
_LARGEST_CELL, _SMALLEST_CELL = 44, 2
_LEGIBLE_CELL = 14
_KEY_HEIGHT, _FILLER_HEIGHT = 16, 4
_SPACING = 7  # the least between two findings


def overview_page(tiles: Tiles, widths: Sequence[int]) -> Page:
    """`widths` are those of the tables' columns, before the one that runs on below the map."""
    cell = max(_SMALLEST_CELL, min(MAP_WIDTH // tiles.columns, _LARGEST_CELL // tiles.span))
    rest = WIDTH - MARGIN - sum(widths) - AXIS_WIDTH - cell * tiles.columns
    return Page([*widths, AXIS_WIDTH, *[cell] * tiles.columns, max(_SMALLEST_CELL, rest)])


def draw_overview(
    page: Page,
    analysis: Analysis,
    tiles: Tiles,
    wordings: Sequence[Sequence[str]],
    room: int,
    shading: Shading | None = None,
) -> Box:
    """In `room` pixels of height, if that can be done. Returns the row for the map's key.

    `wordings` has the findings, headline first, and then any shorter ways to say them.
    Without a shading, the map is that of the segments.
    """
    left = len(page.widths) - 1 - tiles.columns
    width, pixels = page.widths[left], page.pixels(LEFT, left - 1)
    square = round(width * tiles.span * (0.87 if tiles.span > 1 else 1))
    square = max(square, min(_LEGIBLE_CELL, round(1.5 * square)))  # so that a cell holds a number
    tallest = max(min(square, (room - AXIS_HEIGHT - _KEY_HEIGHT) // tiles.rows), _SMALLEST_CELL)
    tallest = max(tallest, min(12, 120 // tiles.rows))
    layouts: list[tuple[int, int, Sequence[str], list[Style], list[int], list[int]]] = []
    for findings, headline, size in _looks(wordings):
        styles = [replace(BODY, size=headline, bold=True, ink=ACCENT)]
        styles += [replace(BODY, size=size)] * (len(findings) - 1)
        needs = [
            font_of(style).height(text, pixels) - 4 + _SPACING
            for text, style in zip(findings, styles, strict=True)
        ]
        for height in range(tallest, ceil(tallest * 0.8) - 1, -2):
            heights, ends = _share_rows(needs, [AXIS_HEIGHT, *[height] * tiles.rows, _KEY_HEIGHT])
            layouts.append((max(sum(heights), room), len(layouts), findings, styles, heights, ends))
        if min(layouts)[0] == room:
            break
    *_, findings, styles, heights, ends = min(layouts)

    card = page.rows(*heights)._replace(columns=left - 1 - LEFT)
    padded = card._replace(column=0, columns=card.end_column)
    page.picture.style(padded, Style(fill=PANEL))
    page.picture.border(padded, Line("solid_thick", ACCENT), ["left"])
    for text, style, start, end in zip(findings, styles, [0, *ends], ends, strict=False):
        page.paragraph(card._replace(row=card.row + start, rows=end - start), text, style)

    painter, top = MapPainter(page, analysis, tiles, width, heights[1]), card.row + 1
    most = len(analysis.segments) if shading is None else 10  # Report names them all.
    shading = shading or painter.segments
    shading.paint(page.picture, top, left)
    painter.rule(top, left)
    painter.outline(top, left)
    painter.number_rows(top, left)
    painter.number_columns(top, [left])
    painter.number_segments(top, left, shading, most)
    key = Box(top + tiles.rows, left, 1, tiles.columns + 1)
    page.picture.style(key, replace(CAPTION, size=8, valign="bottom"))
    return key


def _looks(wordings: Sequence[Sequence[str]]) -> Iterator[tuple[Sequence[str], int, int]]:
    """From the roomiest, with the sizes of the headline and the rest."""
    for findings in wordings:
        yield from ((findings, headline, 10) for headline in (12, 11, 10))
    for findings in wordings:
        yield from ((findings, headline, 9) for headline in (10, 9))


def _share_rows(needs: Sequence[int], heights: list[int]) -> tuple[list[int], list[int]]:
    """The map's rows, with more below if need be, and the row at which each text ends."""

    def ends_with(spare: int) -> list[int]:
        ends, row = [], 0
        for need in needs:
            left = need + spare
            while left > 0:
                left -= heights[row] if row < len(heights) else _FILLER_HEIGHT
                row += 1
            ends.append(row)
        return ends

    for spare in 24, 18, 12, 8, 4, 0:
        if (ends := ends_with(spare))[-1] <= len(heights):
            break
    if ends[-1] <= len(heights):
        return heights, ends
    # Below the map, each text needs only one row.
    mapped, extra = len(heights), [end for end in ends if end > len(heights)]
    fillers = [(end - start) * _FILLER_HEIGHT for start, end in pairwise([mapped, *extra])]
    return heights + fillers, [*ends[: -len(extra)], *range(mapped + 1, mapped + len(extra) + 1)]
