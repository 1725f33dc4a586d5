"""The Maps tab: the segments, gaps and counts, the rows' names, the overlays and the planes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sheets_adapter import Box, Picture, Style, Value
from som_sheets.drawing.layout import GAP
from som_sheets.segments.report.findings import named, overlay_sentences
from som_sheets.segments.report.label_map import draw_label_map
from som_sheets.segments.report.page import (
    BODY,
    CAPTION,
    LEFT,
    MARGIN,
    WIDTH,
    Page,
    broken,
    font_of,
)
from som_sheets.segments.report.painting import AXIS_HEIGHT, AXIS_WIDTH, MapPainter, Shading
from som_sheets.segments.report.planes import (
    KEY_FONT,
    Chosen,
    Panel,
    column_panels,
    draw_key,
    overlay_panels,
)
from som_sheets.segments.report.scales import COUNTS, GAPS, ColourScale
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Analysis
from som_sheets.text import PADDING, Font, listed

_PANEL_TITLE = replace(BODY, size=9, bold=True, valign="bottom")
_TITLE_LINES = 3
_LARGEST_CELL, _SMALLEST_CELL, _TALLEST_MAP = 24, 4, 300
_MOST_PLANE_LINES = 40  # Lines on every plane of a larger map would double the bytes.
_EDGES = {
    "torus": "Opposite edges are joined: a segment that leaves one side comes back on the other.",
    "ring": "The two ends are joined.",
    "sphere": "It is a globe laid flat, so the left and right edges are joined.",
    "block": "It is a block cut into slices: a cell also touches its twin in the next slice.",
}


class _Bands:
    """Maps side by side, each in a slot of columns that starts with one for the rows' numbers."""

    def __init__(self, analysis: Analysis, tiles: Tiles) -> None:
        room = WIDTH - MARGIN
        third = room // 3 - AXIS_WIDTH
        width = max(_SMALLEST_CELL, min(_LARGEST_CELL // tiles.span, third // tiles.columns))
        square = round(width * tiles.span * (0.87 if tiles.span > 1 else 1))
        height = max(min(square, _TALLEST_MAP // tiles.rows), _SMALLEST_CELL, 24 // tiles.rows)
        self.columns = max(tiles.columns, third // width)
        slot = [AXIS_WIDTH, *[width] * self.columns]
        self.per_band = max(1, room // sum(slot))
        self.page = Page(slot * self.per_band)
        self.painter = MapPainter(self.page, analysis, tiles, width, height)

    def draw(self, panels: Sequence[Panel], *, in_full: bool) -> list[Box]:
        """`in_full` adds the axes, and leaves the lines to the caller. Returns the maps' places."""
        page, painter, places = self.page, self.painter, []
        lined = not in_full and len(painter.lines) * len(panels) <= _MOST_PLANE_LINES
        for first in range(0, len(panels), self.per_band):
            band = panels[first : first + self.per_band]
            lefts = [LEFT + 1 + slot * (self.columns + 1) for slot in range(len(band))]
            self._draw_titles(band, lefts)
            page.rows(*[AXIS_HEIGHT] * in_full)
            top = page.rows(*[painter.height] * painter.tiles.rows).row
            keys = page.rows(3, KEY_FONT.suiting("".join(each.key for each in band)).line)
            page.picture.style(keys, replace(CAPTION, size=KEY_FONT.size, valign="middle"))
            for left, panel in zip(lefts, band, strict=True):
                panel.shading.paint(page.picture, top, left)
                draw_key(page, keys.row + 1, left, left + self.columns, panel)
                if lined:
                    painter.outline(top, left)
                places.append(Box(top, left, *painter.tiles.at.shape))
            if in_full and not first:
                painter.number_rows(top, lefts[0])
            if in_full:
                painter.number_columns(top, lefts)
        return places

    def _draw_titles(self, band: Sequence[Panel], lefts: Sequence[int]) -> None:
        font = font_of(_PANEL_TITLE).suiting("".join(panel.title for panel in band))
        pixels = self.columns * self.painter.width + AXIS_WIDTH
        titles = [broken(panel.title, font, pixels, _TITLE_LINES) for panel in band]
        lines = max(map(len, titles))
        box = self.page.rows(font.line + 14, *[font.line] * (lines - 1))
        for line in range(lines):
            pairs = zip(lefts, titles, strict=True)
            texts: dict[int, Value] = {
                left: own[line - lines] for left, own in pairs if lines - line <= len(own)
            }
            self.page.across(box.row + line, texts, _PANEL_TITLE)


def draw_maps(analysis: Analysis, tiles: Tiles) -> Picture:
    bands = _Bands(analysis, tiles)
    page, painter = bands.page, bands.painter
    page.title("Maps", _introduction(analysis, tiles))
    segments = Panel("Segments", painter.segments, "Numbered as in Report", has_ramp=False)
    first, gaps, last = bands.draw([segments, _gaps(analysis, tiles), _counts(tiles)], in_full=True)
    painter.number_segments(first.row, first.column, painter.segments)
    painter.outline(gaps.row, gaps.column)
    _write_counts(painter, last)
    draw_label_map(page, analysis, painter.width)
    if analysis.overlays:
        chosen = overlay_panels(analysis, tiles)
        page.section(
            "Overlays",
            "These columns played no part in making the map, so a pattern here is one that the "
            "other columns can explain.",
        )
        shown = len(analysis.overlays) - chosen.left_out
        names = [segment.name for segment in analysis.segments]
        for overlay in analysis.overlays[:shown]:
            page.lines(overlay_sentences(overlay, names), replace(BODY, size=9))
        bands.draw(chosen.panels, in_full=False)
        if others := [named(overlay.summary.name) for overlay in analysis.overlays[shown:]]:
            page.lines(f"There is no room to draw {listed(others)}: see the Codebook tab.")
    chosen = column_panels(analysis, tiles)
    page.section("Column by column", _about_planes(analysis, chosen))
    bands.draw(chosen.panels, in_full=False)
    return page.finish()


def _introduction(analysis: Analysis, tiles: Tiles) -> str:
    sentences = [
        "Each row sits in one cell, and rows that are alike sit close together. Every picture "
        "shows the same map. Darker is more, and white is no rows or no value. The "
        "numbers along the edges are “Unit row” and “Unit column” in Rows and Codebook.",
        _EDGES.get(analysis.shape.name.removeprefix("hexagonal-"), ""),
        "" if tiles.are_units else f"To fit, each cell joins up to {tiles.sizes.max()} units.",
    ]
    return " ".join(filter(None, sentences))


def _about_planes(analysis: Analysis, chosen: Chosen) -> str:
    text = "The drivers of the outcome come first. " * bool(analysis.outcome)
    text += (
        "Columns with the same pattern go together. A category has a map of each level’s share of "
        "rows, drawn once if several columns share it. Values are smoothed over neighbouring cells."
    )
    if chosen.left_out:
        total = len(analysis.planes)
        text += f" These are the {total - chosen.left_out} most telling of {total:,} columns."
    if not chosen.is_whole:
        text += " Not every level has room."
    if chosen.left_out or not chosen.is_whole:
        text += " To see any other, map the table again with that column as an overlay."
    return text


def _gaps(analysis: Analysis, tiles: Tiles) -> Panel:
    gaps = tiles.mean(analysis.u_matrix)
    scale = ColourScale.over(gaps, GAPS)
    shading = Shading.of(tiles, scale.classes(gaps), scale.colours)
    return Panel("Gaps to neighbours (U-matrix)", shading, "alike to unlike")


def _counts(tiles: Tiles) -> Panel:
    hits = np.where(tiles.hits > 0, tiles.hits, np.nan)
    scale = ColourScale.over(hits, COUNTS)
    key = scale.range_in(lambda count: f"{count:,.0f}")
    return Panel("Rows in each cell", Shading.of(tiles, scale.classes(hits), scale.colours), key)


def _write_counts(painter: MapPainter, box: Box) -> None:
    """Where they fit. The Codebook tab always has them."""
    tiles, font = painter.tiles, Font(7)
    if font.width(str(tiles.hits.max())) + PADDING > painter.width or font.line > painter.height:
        return
    counts = np.where(tiles.at == GAP, 0, tiles.hits[tiles.at]).tolist()
    look = Style(size=font.size, align="center", valign="middle")
    values = [[count or None for count in row] for row in counts]
    painter.page.picture.block(box.row, box.column, values, style=look)
