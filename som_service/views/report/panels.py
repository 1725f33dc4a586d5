"""Maps side by side, each with its title, caption and legend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sheets_adapter import EVERY_EDGE, Box, Line, Style, Value
from sheets_adapter.picture import Side
from som_core.arrays import Indices
from som_service.views.colours import WHITE, inks
from som_service.views.layout import GAP
from som_service.views.report.legends import Legend, draw_legends
from som_service.views.report.page import CAPTION, LEFT, SUBHEADING, Page, font_of
from som_service.views.report.scales import INK, RULE
from som_service.views.report.tables import merge_pieces
from som_service.views.report.tiles import Tiles

T = TypeVar("T")
GUTTER = 20  # the least between two panels, in pixels
_TITLE_LINES = 4
_LEAST_RULED_PIXELS = 11  # Smaller tiles would drown in lines between them.


@dataclass(frozen=True)
class Frame:
    """The size of the panels in a band."""

    tiles: Tiles
    per_band: int
    slot: int  # page columns that a panel may use
    stretch: int  # page columns for each of the tiles' columns
    tile_width: int
    tile_height: int

    @classmethod
    def fitted(cls, page: Page, tiles: Tiles, per_band: int, height: int) -> "Frame":
        """As many panels in a band as there is room for, up to `per_band`."""
        gutter = page.across(GUTTER)
        per_band = max(1, min(per_band, (page.columns + gutter) // (tiles.columns + gutter)))
        slot = (page.columns + gutter) // per_band - gutter
        stretch = max(1, slot // tiles.columns)
        width = stretch * tiles.span * page.column_pixels
        square = width if tiles.span == 1 else width * 0.87
        tile_height = max(min(square, height / tiles.rows), 5, 36 / tiles.rows)
        return cls(tiles, per_band, slot, stretch, width, round(tile_height))

    @property
    def columns(self) -> int:
        return self.tiles.columns * self.stretch


class Plate(NamedTuple):
    """Words over several tiles. The box counts in the tiles' rows and columns."""

    box: Box
    text: str
    style: Style


@dataclass(frozen=True)
class Panel:
    """Each layer has one item for each tile."""

    title: str
    caption: str
    fills: Sequence[int | None]
    legend: Legend
    values: Sequence[Value] | None = None
    value_size: int = 9
    notes: Sequence[str | None] | None = None
    plates: Sequence[Plate] = ()


def draw_panels(page: Page, frame: Frame, panels: Sequence[Panel], small: bool = False) -> None:
    pitch = (page.columns - frame.slot) // max(1, frame.per_band - 1)
    title = replace(SUBHEADING, size=9 if small else 11, valign="bottom")
    pixels = frame.slot * page.column_pixels
    for first in range(0, len(panels), frame.per_band):
        band = panels[first : first + frame.per_band]
        lefts = [LEFT + index * pitch for index in range(len(band))]
        page.rows(18 if first else 6)
        titles = [font_of(title).fit(panel.title, pixels, _TITLE_LINES) for panel in band]
        _write_across(page, lefts, frame.slot, titles, title)
        captions = [panel.caption for panel in band]
        _write_across(page, lefts, frame.slot, captions, replace(CAPTION, valign="top"))
        page.rows(3)
        rows = page.rows(*[frame.tile_height] * frame.tiles.rows)
        for left, panel in zip(lefts, band, strict=True):
            _paint(page, frame, rows._replace(column=left, columns=frame.columns), panel, small)
        draw_legends(page, lefts, frame.columns, [panel.legend for panel in band])


def _write_across(
    page: Page, lefts: Sequence[int], columns: int, texts: Sequence[str], style: Style
) -> None:
    pixels = columns * page.column_pixels
    row = page.rows(max(font_of(style).height(text, pixels) for text in texts)).row
    for left, text in zip(lefts, texts, strict=True):
        page.write(Box(row, left, 1, columns), text, style)


def _paint(page: Page, frame: Frame, box: Box, panel: Panel, small: bool) -> None:
    picture, tiles, stretch = page.picture, frame.tiles, frame.stretch

    def on_page(part: Box) -> Box:
        column, columns = box.column + part.column * stretch, part.columns * stretch
        return Box(box.row + part.row, column, part.rows, columns)

    plated = np.zeros(tiles.at.shape, dtype=bool)
    for plate in panel.plates:
        plated[plate.box.row : plate.box.end_row, plate.box.column : plate.box.end_column] = True
    firsts = _merge_tiles(page, box, np.where(plated, GAP, tiles.at).repeat(stretch, axis=1))

    def spread(layer: Sequence[T | None] | None) -> list[list[T | None]] | None:
        if layer is None:
            return None
        items = [*layer, None]  # GAP picks the last.
        return [[items[tile] for tile in row] for row in firsts]

    ink = None
    if panel.values:
        ink = inks([WHITE if fill is None else fill for fill in panel.fills])
        look = Style(size=panel.value_size, align="center", valign="middle", wrap="wrap")
        picture.style(box, look)
    layers = {"fills": spread(panel.fills), "inks": spread(ink)}
    picture.block(box.row, box.column, spread(panel.values), notes=spread(panel.notes), **layers)
    for plate in panel.plates:
        area = on_page(plate.box)
        page.write(area, plate.text, plate.style)
        # Blocks are drawn after styles, so the map's block would clear a style's fill.
        picture.block(area.row, area.column, fills=[[plate.style.fill]])
    if not small and min(frame.tile_width, frame.tile_height) >= _LEAST_RULED_PIXELS:
        picture.border(box, Line("solid", WHITE), EVERY_EDGE)
    picture.border(box, Line("solid", RULE))
    line = Line("solid" if small else "solid_medium", INK)
    for part, side in _segment_borders(tiles, plated):
        picture.border(on_page(part), line, [side])


def _merge_tiles(page: Page, box: Box, at: Indices) -> list[list[int]]:
    """Make one cell of each tile. Returns `at` with each tile in its first cell only."""
    firsts = np.diff(at, axis=1, prepend=GAP) != 0
    if not firsts[at != GAP].all():
        for row, places in enumerate(at.tolist(), box.row):
            pieces = [(tile, len(list(run))) for tile, run in groupby(places)]
            spans = [span for tile, n in pieces for span in ([1] * n if tile == GAP else [n])]
            merge_pieces(page, row, box.column, spans)
    grid: list[list[int]] = np.where(firsts, at, GAP).tolist()
    return grid


def _segment_borders(tiles: Tiles, plated: NDArray[np.bool_]) -> Iterator[tuple[Box, Side]]:
    """A merged cell's edge has one style, so a border beside a plate goes on the other cell."""
    at = np.where(tiles.at == GAP, 0, tiles.segments[tiles.at])

    def lines(at: Indices, plated: NDArray[np.bool_]) -> Iterator[tuple[int, int, int, int]]:
        parts = (at[:-1] != at[1:]) & (at[:-1] > 0) & (at[1:] > 0)
        for after, mask in enumerate((parts & ~plated[:-1], parts & plated[:-1])):
            ends = np.argwhere(np.diff(mask, axis=1, prepend=False, append=False))
            for line, start, _, stop in ends.reshape(-1, 4).tolist():
                yield line + after, start, stop - start, after

    for row, column, length, after in lines(at, plated):
        yield Box(row, column, 1, length), "top" if after else "bottom"
    for column, row, length, after in lines(at.T, plated.T):
        yield Box(row, column, length, 1), "left" if after else "right"
