"""Maps side by side, each with its title, caption and legend."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil
from typing import NamedTuple, TypeVar

import numpy as np

from sheets_adapter import Box, Line, Style, Value
from sheets_adapter.picture import Side
from som_core.arrays import Flags
from som_sheets.drawing.colours import WHITE, inks
from som_sheets.drawing.layout import GAP
from som_sheets.segments.report.borders import bent_strokes, half_bordered, strokes
from som_sheets.segments.report.legends import Legend, draw_legends
from som_sheets.segments.report.page import CAPTION, LEFT, SUBHEADING, Page, font_of
from som_sheets.segments.report.tables import merge_pieces
from som_sheets.segments.report.tiles import Tiles

T = TypeVar("T")
GUTTER = 18  # the least between two panels, in pixels
_TITLE_LINES = 4
_CELLS_PER_RUN = 3.4  # what painting a run costs, in painted cells
_WIDEST_TILE = 240
_SEAM = 2  # pixels
_INNER: list[Side] = ["innerHorizontal", "innerVertical"]
_LEAST_RULED_PIXELS = 15  # Smaller tiles would be mostly lines.


@dataclass(frozen=True)
class PanelSize:
    """The size of the panels in a band."""

    tiles: Tiles
    per_band: int
    slot: int  # page columns that a panel may use
    stretch: int  # page columns for each of the tiles' columns
    tile_width: int
    tile_height: int
    is_small: bool = False  # with thin lines, and none between tiles

    @classmethod
    def fitted(cls, page: Page, tiles: Tiles, per_band: int, height: int) -> "PanelSize":
        """As many panels in a band as there is room for, up to `per_band`."""
        gutter = ceil(GUTTER / page.column_pixels)
        per_band = max(1, min(per_band, (page.columns + gutter) // (tiles.columns + gutter)))
        slot = (page.columns + gutter) // per_band - gutter
        widest = page.across(_WIDEST_TILE) // tiles.span
        stretch = max(1, min(slot // tiles.columns, widest))
        if stretch * tiles.columns > 0.85 * slot:
            slot = stretch * tiles.columns  # so that the last map ends at the margin
        width = stretch * tiles.span * page.column_pixels
        square = width if tiles.span == 1 else width * 0.87
        tile_height = max(min(square, height / tiles.rows), 5, 36 / tiles.rows)
        return cls(tiles, per_band, slot, stretch, width, round(tile_height))

    @property
    def columns(self) -> int:
        return self.tiles.columns * self.stretch

    @property
    def row_step(self) -> int:
        """Rows of hexagons have a thin seam between them, to carry borders of half a tile."""
        return 1 if self.is_small else self.tiles.span

    @property
    def row_heights(self) -> list[int]:
        if self.row_step == 1:
            return [self.tile_height] * self.tiles.rows
        return ([self.tile_height, _SEAM] * self.tiles.rows)[:-1]

    def on_page(self, part: Box, drawing: Box) -> Box:
        return Box(
            drawing.row + part.row * self.row_step,
            drawing.column + part.column * self.stretch,
            (part.rows - 1) * self.row_step + 1,
            part.columns * self.stretch,
        )


class Annotation(NamedTuple):
    """Words over several tiles. The box counts in the tiles' rows and columns."""

    box: Box
    text: str
    style: Style
    fill: int


@dataclass(frozen=True)
class Panel:
    """Each layer has one item for each tile."""

    title: str
    caption: str
    fills: Sequence[int]
    legend: Legend
    values: Sequence[Value] | None = None
    value_size: int = 9
    notes: Sequence[str | None] | None = None
    annotations: Sequence[Annotation] = ()


def draw_panels(page: Page, panel_size: PanelSize, panels: Sequence[Panel]) -> Box:
    """Returns the free room beside the last map, which may have no columns."""
    pitch = (page.columns - panel_size.slot) // max(1, panel_size.per_band - 1)
    title = replace(SUBHEADING, size=9 if panel_size.is_small else 11, valign="bottom")
    pixels = panel_size.slot * page.column_pixels
    for first in range(0, len(panels), panel_size.per_band):
        band = panels[first : first + panel_size.per_band]
        lefts = [LEFT + index * pitch for index in range(len(band))]
        page.rows(18 if first else 6)
        titles = [font_of(title).fit(panel.title, pixels, _TITLE_LINES) for panel in band]
        _write_across(page, lefts, panel_size.slot, titles, title)
        captions = [panel.caption for panel in band]
        _write_across(page, lefts, panel_size.slot, captions, replace(CAPTION, valign="top"))
        page.rows(3)
        rows = page.rows(*panel_size.row_heights)
        for left, panel in zip(lefts, band, strict=True):
            _paint(page, panel_size, rows._replace(column=left, columns=panel_size.columns), panel)
        draw_legends(page, lefts, panel_size.columns, [panel.legend for panel in band])
    free = len(band) * pitch if len(band) < panel_size.per_band else page.columns
    return rows._replace(column=LEFT + free, columns=page.columns - free)


def _write_across(
    page: Page, lefts: Sequence[int], columns: int, texts: Sequence[str], style: Style
) -> None:
    pixels = columns * page.column_pixels
    row = page.rows(max(font_of(style).height(text, pixels) for text in texts)).row
    page.write_across([Box(row, left, 1, columns) for left in lefts], texts, style)


def _paint(page: Page, panel_size: PanelSize, box: Box, panel: Panel) -> None:
    picture, tiles = page.picture, panel_size.tiles
    annotated = np.zeros(tiles.at.shape, dtype=bool)
    for annotation in panel.annotations:
        annotated[
            annotation.box.row : annotation.box.end_row,
            annotation.box.column : annotation.box.end_column,
        ] = True
    grid = _merge_tiles(page, panel_size, box, annotated)

    if not _fill_by_runs(page, panel_size, box, panel):
        _fill_by_cells(page, box, grid, panel)
    for annotation in panel.annotations:
        area = panel_size.on_page(annotation.box, box)
        page.write(area, annotation.text, annotation.style)
        # Blocks are drawn after styles, so the map's block would clear a style's fill.
        picture.block(area.row, area.column, fills=[[annotation.fill]])
    _draw_lines(page, panel_size, box, panel.annotations, annotated)


def _fill_by_runs(page: Page, panel_size: PanelSize, box: Box, panel: Panel) -> bool:
    """Paint stretches of one colour, if the map is flat enough for that to take fewer bytes."""
    fills = np.array([*panel.fills, GAP])[panel_size.tiles.at]
    runs = np.count_nonzero(np.diff(fills, axis=1)) + len(fills)
    if panel.values or panel.notes or runs * _CELLS_PER_RUN > len(panel.fills):
        return False
    for row, colours in enumerate(fills.tolist()):
        column = 0
        for fill, run in groupby(colours):
            part = Box(row, column, 1, len(list(run)))
            column = part.end_column
            if fill != GAP:
                page.picture.style(panel_size.on_page(part, box), Style(fill=fill))
    return True


def _fill_by_cells(page: Page, box: Box, grid: list[list[int]], panel: Panel) -> None:
    def spread(layer: Sequence[T | None] | None) -> list[list[T | None]] | None:
        if layer is None:
            return None
        items = [*layer, None]  # GAP picks the last.
        return [[items[tile] for tile in row] for row in grid]

    ink = None
    if panel.values:
        ink = inks(panel.fills)
        look = Style(size=panel.value_size, align="center", valign="middle", wrap="wrap")
        page.picture.style(box, look)
    values, fills, notes = spread(panel.values), spread(panel.fills), spread(panel.notes)
    page.picture.block(box.row, box.column, values, fills=fills, inks=spread(ink), notes=notes)


def _merge_tiles(page: Page, panel_size: PanelSize, box: Box, annotated: Flags) -> list[list[int]]:
    """Make one cell of each tile. Returns the tile to paint in each of the box's cells."""
    tiles = panel_size.tiles
    at = np.full((box.rows, box.columns), GAP)
    loose = np.zeros(at.shape, dtype=bool)
    at[:: panel_size.row_step] = np.where(annotated, GAP, tiles.at).repeat(
        panel_size.stretch, axis=1
    )
    if panel_size.row_step == 1:
        loose = half_bordered(tiles.at, tiles.segment_at).repeat(panel_size.stretch, axis=1)
    painted = loose | (np.diff(at, axis=1, prepend=GAP) != 0)
    if not painted[at != GAP].all():
        for row, places in enumerate(np.where(loose, GAP, at).tolist(), box.row):
            pieces = [(tile, len(list(run))) for tile, run in groupby(places)]
            spans = [span for tile, n in pieces for span in ([1] * n if tile == GAP else [n])]
            merge_pieces(page, row, box.column, spans)
    grid: list[list[int]] = np.where(painted, at, GAP).tolist()
    return grid


def _draw_lines(
    page: Page, panel_size: PanelSize, box: Box, annotations: Sequence[Annotation], annotated: Flags
) -> None:
    segments, has_seams = panel_size.tiles.segment_at, panel_size.row_step > 1
    if (
        not panel_size.is_small
        and min(panel_size.tile_width, panel_size.tile_height) >= _LEAST_RULED_PIXELS
    ):
        rows = [box._replace(row=row, rows=1) for row in range(box.row, box.end_row, 2)]
        for ruled in rows if has_seams else [box]:
            page.picture.border(ruled, Line("solid", WHITE), _INNER[has_seams:])
        for annotation in annotations:
            page.picture.border(panel_size.on_page(annotation.box, box), Line("none"))
    line = Line("solid" if panel_size.is_small else "solid_medium")
    is_plain = not has_seams and not annotated.any()
    for part, sides in bent_strokes(segments) if is_plain else strokes(segments, annotated):
        area = panel_size.on_page(part, box)
        if has_seams and sides[0] in ("top", "bottom"):
            seam = area.row + (1 if sides == ["bottom"] else -1)
            area, sides = area._replace(row=seam), ["top"]
        page.picture.border(area, line, sides)
