"""The map with each row's name on its unit, for a small table."""

import numpy as np

from sheets_adapter import Box, Line, Style, Value
from som_sheets.drawing.colours import WHITE
from som_sheets.drawing.layout import GAP
from som_sheets.segments.report.page import LEFT, Page
from som_sheets.segments.report.painting import Shading, draw_lines, segment_lines
from som_sheets.segments.report.scales import INK, paler, segment_colours
from som_sheets.segments.report.tiles import Tiles, first_rows
from som_sheets.segments.result import Analysis
from som_sheets.text import PADDING, Font, short

_MOST_ROWS, _FEW_ROWS = 1000, 120  # Beyond the first, a map of names is a wall of text.
_LEAST_WIDTH, _MOST_WIDTH = 56, 84  # of a tile, in pixels
_LONGEST_NAME = 200  # characters: more than any tile holds


def draw_label_map(page: Page, analysis: Analysis, cell_width: int) -> None:
    """A tile is a block of the page's narrow cells, over which each name runs on its own row."""
    if not 0 < len(analysis.row_names or ()) <= _MOST_ROWS:
        return
    names = [short(str(name), _LONGEST_NAME, keep_end=True) for name in analysis.row_names or ()]
    font, columns = Font(8).suiting("".join(names)), len(page.widths) - LEFT - 1
    usual = np.quantile([font.width(name) for name in names], 0.9) + PADDING
    least = np.clip(usual, _LEAST_WIDTH, _MOST_WIDTH)
    for across in range(int(columns * cell_width / least), 0, -1):
        tiles = Tiles(analysis, across, down=24)
        wide = columns // tiles.columns  # the page's columns for each of the tiles'
        if wide * tiles.span * cell_width >= least:
            break
    most_lines = max(2, (60 if len(names) <= _FEW_ROWS else 36) // tiles.rows)
    lines = min(int(tiles.hits.max()), most_lines, 12)
    caption = "Each row’s name in its cell, on its segment’s colour."
    caption += f" Each cell here joins up to {tiles.sizes.max()} units." * (not tiles.are_units)
    caption += " The Rows tab lists them all." * int(tiles.hits.max() > lines)
    page.section("Who is where", caption)

    # Each row of tiles is as high as its fullest one needs.
    hits = np.where(tiles.at == GAP, 0, tiles.hits[tiles.at])
    heights = hits.max(axis=1).clip(1, lines)
    tops = (np.cumsum(heights) - heights).tolist()
    top, left = page.rows(*[font.line + 2] * heights.sum()).row, LEFT + 1
    box = Box(top, left, int(heights.sum()), wide * tiles.columns)
    segments = tiles.segment_at.repeat(heights, axis=0).repeat(wide, axis=1)
    colours = paler(segment_colours(analysis), 0.5).tolist()
    Shading(segments - 1, colours).paint(page.picture, top, left)

    texts: list[list[Value]] = [[None] * box.columns for _ in range(box.rows)]
    members = first_rows(tiles.of_unit[analysis.placement.winners], tiles.hits, lines)
    firsts = np.unique(tiles.at, return_index=True)[1][-len(members) :].tolist()
    for first, rows, count in zip(firsts, members, tiles.hits.tolist(), strict=True):
        row, column = divmod(first, tiles.columns)
        start = left + column * wide
        pixels = page.pixels(start, start + wide * tiles.span)
        words = [font.fit(names[each], pixels) for each in rows]
        if count > lines:
            words[-1] = f"+{count - lines + 1} more"
        for line, text in enumerate(words, tops[row]):
            texts[line][column * wide] = text
    page.picture.block(top, left, texts, style=Style(ink=INK, size=font.size, valign="middle"))

    white = Line("solid", WHITE)
    for row in tops[1:]:
        page.picture.border(box._replace(row=top + row, rows=1), white, ["top"])
    for column in range(wide, box.columns, wide) if tiles.span == 1 else ():
        page.picture.border(box._replace(column=left + column, columns=1), white, ["left"])
    draw_lines(page.picture, top, left, segment_lines(analysis, segments))
