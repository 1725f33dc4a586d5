"""The palette's tab: main colours, then the picture and the learning, then the map.

Every column is one pixel of the previews wide. The sections lie below each other, so each has
row heights of its own, and whatever holds text is merged across.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sheets_adapter import Box, Line, Picture, Style, Value, hex_code
from som_core import Lattice
from som_core.arrays import Flags
from som_sheets.drawing.colours import MUTED, WHITE, inks, unpack
from som_sheets.drawing.layout import GAP, UnitLayout
from som_sheets.errors import RefusalError
from som_sheets.palette.pixels import CLEAR, Pixels
from som_sheets.palette.schemas import MainColour
from som_sheets.palette.training import Palette, winners

_PIXEL = 5  # the side of a preview's cell on the screen
_LEFT, _WIDTH, _GUTTER = 3, 220, 3  # in columns
_UNIT_COLUMNS, _WIDEST_UNIT = 11, 22
_UNITS_ACROSS = _WIDTH // _UNIT_COLUMNS
_UNIT_HEIGHT = 36
_CARDS_ACROSS, _FEWEST_CARDS = 10, 4  # to a line; fewer leave the rest of it empty
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _NARROWEST_PREVIEW = 60, 74, 30
_STAGE_SIDE, _THINNEST_STAGE, _STAGE_CAPTION_ROWS, _STAGES_ACROSS = 20, 3, 4, 3
_FLAT = 7  # times as wide as high
# Past these, a tab runs out of columns or the merges need a further request.
_MAX_UNITS_ACROSS, _MAX_RUNS = 1000, 1000

_INK, _RULE = 0x202124, Line("solid", 0xDADCE0)
_TITLE = Style(size=18, bold=True, ink=_INK, valign="bottom")
_HEADING = Style(size=11, bold=True, ink=_INK, valign="middle")
_CAPTION = Style(size=9, ink=MUTED, valign="middle")
_CODE = Style(size=9, ink=_INK, fill=0xF8F9FA, valign="middle", wrap="wrap")
_SWATCH = Style(size=8, align="center", valign="middle", wrap="clip")
_SHARE = "A share counts every pixel that is nearer to this colour than to the others."
_ACCENT = " An accent is listed for being vivid, and may cover far less."
_TERMS = (
    "The recipe is how the map learns, and an epoch is one pass over the picture. OKLab measures "
    "how different two colours look: black to white is 1."
)
_CODE_CHARACTERS = 170  # to a line


def _is_pale(colours: ArrayLike) -> Flags:
    """Such a colour needs an outline on the white page."""
    return np.asarray(unpack(colours).min(axis=-1) >= 0xE0)


class PaletteView:
    def __init__(self, lattice: Lattice) -> None:
        """Refuses a map that cannot be drawn, so make the view before the work."""
        self.layout = UnitLayout(lattice)
        self._is_folded = self.layout.rows == 1 and lattice.n_units > _UNITS_ACROSS
        if self._is_folded:
            places = np.divmod(np.arange(lattice.n_units), _UNITS_ACROSS)
            lattice = replace(lattice, positions=np.column_stack(places).astype(float))
        self._map = UnitLayout(lattice)
        self._runs = list(self._map.runs(self._map.box(0, 0)))
        if len(self._runs) > _MAX_RUNS or self._map.columns / self._map.span > _MAX_UNITS_ACROSS:
            message = "This map is too long and thin for a palette's tab. Choose more even sides."
            raise RefusalError("bad_size", message)
        self._picture = Picture()
        self._row = 0

    def draw(self, title: str, subtitle: str, pixels: Pixels, palette: Palette) -> Picture:
        picture = self._picture
        picture.text(self._rows(42), _LEFT, title, _TITLE)
        picture.text(self._rows(22), _LEFT, subtitle, _CAPTION)
        picture.text(self._rows(18), _LEFT, _TERMS, _CAPTION)
        self._main_colours(palette.main)
        self._previews(pixels, palette)
        self._swatches(palette)
        picture.size_columns(0, picture.extent()[1], _PIXEL)
        return picture

    def _rows(self, pixels: int, count: int = 1) -> int:
        """Take the next rows, and return the first."""
        self._picture.size_rows(self._row, count, pixels)
        self._row += count
        return self._row - count

    def _heading_row(self) -> int:
        self._rows(10)
        return self._rows(28)

    def _main_colours(self, main: Sequence[MainColour]) -> None:
        picture = self._picture
        heading, has_accents = self._heading_row(), any(colour.accent for colour in main)
        picture.text(heading, _LEFT, "Main colours", _HEADING)
        meaning = _SHARE + _ACCENT * has_accents
        picture.text(heading, _LEFT + _WIDTH - 1, meaning, replace(_CAPTION, align="right"))
        across = -(-len(main) // -(-len(main) // _CARDS_ACROSS))
        edges = np.linspace(_LEFT, _LEFT + _WIDTH + 1, max(across, _FEWEST_CARDS) + 1)
        spans = list(pairwise(edges.round().astype(int).tolist()))[:across]
        for first in range(0, len(main), across):
            top = self._rows(64)
            self._rows(20, 2 + has_accents)
            self._rows(6)
            for (start, end), colour in zip(spans, main[first:], strict=False):
                self._card(Box(top, start, 1, end - start - 1), colour)

        fills = [colour.number for colour in main]
        ends = np.cumsum([colour.share for colour in main]) * _WIDTH
        bar = np.take(fills, np.searchsorted(ends, np.arange(_WIDTH) + 0.5))
        picture.border(picture.block(self._rows(12), _LEFT, fills=[bar.tolist()]), _RULE)
        self._rows(6)
        codes = ", ".join(colour.hex for colour in main)
        css = " ".join(f"--colour-{n}: {colour.hex};" for n, colour in enumerate(main, 1))
        for label, text in (("Copy as a list", codes), ("Copy as CSS", css)):
            row = self._rows(7 + 15 * -(-len(text) // _CODE_CHARACTERS))
            picture.text(row, _LEFT, label, _CAPTION)
            self._merged(Box(row, _LEFT + 18, 1, _WIDTH - 18), text, _CODE)

    def _card(self, box: Box, colour: MainColour) -> None:
        fill = colour.number
        face = Style(fill=fill, ink=inks([fill])[0], size=11, bold=True, valign="bottom")
        share = replace(_CAPTION, ink=_INK, size=10, align="left", number="0.0%")
        channels = "rgb({}, {}, {})".format(*unpack(fill))
        self._merged(box, colour.hex, face)
        self._merged(box._replace(row=box.row + 1), colour.share, share)
        self._merged(box._replace(row=box.row + 2), channels, replace(_CAPTION, size=8))
        if colour.accent:
            remark = f"Accent, covers {colour.coverage:.1%}"
            self._merged(
                box._replace(row=box.row + 3), remark, replace(_CAPTION, size=8, bold=True)
            )
        if _is_pale(fill):
            self._picture.border(box, _RULE)

    def _merged(self, box: Box, value: Value, style: Style) -> None:
        self._picture.merge(box)
        self._picture.text(box.row, box.column, value, style)

    def _previews(self, pixels: Pixels, palette: Palette) -> None:
        picture, heading = self._picture, self._heading_row()
        preview = pixels.preview(_PREVIEW_ROWS, _PREVIEW_COLUMNS)
        units = winners(preview, palette.colours)
        redrawn = np.where(units == GAP, CLEAR, palette.colours[units])
        column, backdrop = _LEFT, None if pixels.backdrop == WHITE else pixels.backdrop
        for title, grid in (("Picture", preview), ("In the map’s colours", redrawn)):
            picture.text(heading, column, title, _HEADING)
            fills = [[backdrop if fill == CLEAR else fill for fill in row] for row in grid.tolist()]
            picture.block(self._row, column, fills=fills)
            column += max(preview.shape[1], _NARROWEST_PREVIEW) + _GUTTER
        picture.text(heading, column, "The map as it learns", _HEADING)
        self._rows(_PIXEL, max(len(preview), self._stages(palette, column)))

    def _stages(self, palette: Palette, left: int) -> int:
        """Small maps in two lines, or flat ones below each other. Returns the rows they take."""
        is_flat = self.layout.columns >= _FLAT * self.layout.rows * self.layout.span
        to_a_line, side = (
            (1, _STAGES_ACROSS * _STAGE_SIDE) if is_flat else (_STAGES_ACROSS, _STAGE_SIDE)
        )
        frames = palette.frames()
        count = min(len(frames), 2 * _STAGES_ACROSS)
        for place, stage in enumerate(np.linspace(0, len(frames) - 1, count).round().astype(int)):
            fills = self.layout.thumbnail(frames[stage].colours, *self.layout.thumbnail_size(side))
            if self.layout.span > 1:  # Square cells cannot show half steps.
                fills = [row[1::2] for row in fills]
            fills *= _THINNEST_STAGE if len(fills) == 1 else 1
            height = len(fills) + _STAGE_CAPTION_ROWS + 1
            line, across = divmod(place, to_a_line)
            row, column = self._row + line * height, left + across * (_STAGE_SIDE + _GUTTER)
            box = self._picture.block(row, column, fills=fills)
            if _is_pale(frames[stage].colours).mean() > 0.25:
                self._picture.border(box, _RULE)
            caption = Box(box.end_row, column, _STAGE_CAPTION_ROWS, _STAGE_SIDE)
            self._merged(caption, frames[stage].caption, _CAPTION)
        return caption.end_row - self._row

    def _swatches(self, palette: Palette) -> None:
        picture, layout, colours = self._picture, self._map, palette.colours
        title = "Map, read line by line" if self._is_folded else "Map"
        heading = self._heading_row()
        picture.text(heading, _LEFT, title, _HEADING)
        longest = max(layout.rows, layout.columns / layout.span)
        pitch = min(_WIDEST_UNIT, max(_UNIT_COLUMNS, int(_WIDTH / longest)))  # Small maps stretch.
        top = self._rows(_UNIT_HEIGHT, layout.rows)
        width = layout.columns * pitch // layout.span
        picture.style(Box(top, _LEFT, layout.rows, width), _SWATCH)
        for row, start, _, length in self._runs:
            first, columns = start * pitch // layout.span, length // layout.span * pitch
            picture.merge(Box(top + row, _LEFT + first, 1, columns), every=pitch)

        rows, starts = layout.cells[:, 0], layout.cells[:, 1] * pitch // layout.span

        def spread(per_unit: Sequence[int | str | None]) -> list[list[Any]]:
            grid = np.full((layout.rows, width), None)
            grid[rows, starts] = per_unit
            return list(grid.tolist())

        fills = colours.tolist()
        codes = spread([hex_code(fill) for fill in fills])
        picture.block(top, _LEFT, codes, fills=spread(fills), inks=spread(inks(colours)))
        if all(main.number in fills for main in palette.main):
            legend = replace(_CAPTION, align="right")
            picture.text(heading, _LEFT + _WIDTH - 1, "Main colours are outlined", legend)
            for main in palette.main:
                unit = fills.index(main.number)
                box = Box(top + int(rows[unit]), _LEFT + int(starts[unit]), 1, pitch)
                picture.border(box, Line("solid_medium", inks([main.number])[0] or _INK))
