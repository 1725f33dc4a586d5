"""Where the parts of the colour map's tab lie, and how large its cells are.

    read-outs | the map, from C3 | panel: errors and the last step
    ----------+------------------+--------------------------------
    strip:      learning curve   | stages

The panel has to share the map's rows, and the curve its columns. The stages need small square
cells, so they lie where the panel's columns meet the strip's rows. Sizes are in pixels, and with
up to 120 units a side everything fits a window of 1280 × 800.
"""

from collections.abc import Collection
from math import ceil

from sheets_adapter import Box, Picture
from som_sheets.drawing.layout import UnitLayout
from som_sheets.shapes import MapShape

Cell = tuple[int, int]  # row and column

SAMPLE: Cell = (2, 0)
READ_OUTS = Box(2, 0, 8, 2)
LEGIBLE_ROW = 12  # the least that holds a line of text
PANEL_WIDTH, STAGE_SIDE = 440, 88

_MAP_HEIGHT, MAP_WIDTH = 484, 528
_LARGEST_UNIT, _SMALLEST_UNIT = 44, 4
# Three lines of the panel's text would just miss one such row, and waste most of two.
_AWKWARD_SIDES = range(35, 40)
_GAP = 16
_DEFAULT_HEIGHT, _DEFAULT_WIDTH = 21, 100


class Geometry:
    def __init__(self, shape: MapShape, taken: Collection[Cell] = ()) -> None:
        """The panel and the strip move past the columns and rows that hold `taken` cells."""
        self.shape = shape
        self.layout = layout = UnitLayout(shape.lattice)
        self.map = layout.box(2, 2)

        side = min(_MAP_HEIGHT // layout.rows, MAP_WIDTH * layout.span // layout.columns)
        side = _AWKWARD_SIDES.start - 1 if side in _AWKWARD_SIDES else side
        side = max(_SMALLEST_UNIT, min(_LARGEST_UNIT, side))
        self.column_width = max(2, min(side // layout.span, MAP_WIDTH // layout.columns))
        self.unit_width = self.column_width * layout.span
        self.row_height = max(_SMALLEST_UNIT, self.unit_width)
        if layout.rows == 1:
            self.row_height = _LARGEST_UNIT
        elif layout.rows * LEGIBLE_ROW <= _MAP_HEIGHT:  # A flat map keeps the read-outs legible.
            self.row_height = max(self.row_height, LEGIBLE_ROW)
        # A small map is padded with rows and columns of the same size, for the panel and the curve.
        self.padded_map = self.map._replace(
            rows=max(layout.rows, _MAP_HEIGHT // self.row_height),
            columns=max(layout.columns, _MAP_HEIGHT // self.column_width),
        )

        # The side of a cell of the stages, and so the width of the panel's columns.
        self.pitch = 8 if max(layout.rows, layout.columns) * 8 <= STAGE_SIDE else 4
        self._panel_columns = PANEL_WIDTH // self.pitch
        self._strip_rows = 2 + STAGE_SIDE // self.pitch  # with captions above and below
        self._taken_columns = {column for _, column in taken}
        self.panel_column = _first_free(
            self._taken_columns, self.padded_map.end_column + 1, self._panel_columns
        )
        self.strip_row = _first_free(
            {row for row, _ in taken}, self.padded_map.end_row, self._strip_rows
        )

    @property
    def panel(self) -> Box:
        return Box(0, self.panel_column, self.strip_row, self._panel_columns)

    @property
    def strip(self) -> Box:
        return Box(self.strip_row, 0, self._strip_rows, self.panel.end_column)

    @property
    def has_room_for_dots(self) -> bool:
        """On smaller cells, marking every weak pull would hide the colours."""
        return self.unit_width >= 20

    def unit_cells(self) -> list[Cell]:
        return [(row, column) for row, column in (self.layout.cells + self.map[:2]).tolist()]

    def in_panel(self, row: int, rows: int = 1, left: int = 0, width: int = PANEL_WIDTH) -> Box:
        """`left` and `width` are pixels, in multiples of 8."""
        return Box(row, self.panel_column + left // self.pitch, rows, width // self.pitch)

    def rows_for(self, least: int, wanted: int) -> int:
        """How many of the map's rows make a line of about `wanted` pixels."""
        return max(ceil(least / self.row_height), wanted // self.row_height)

    def size_cells(self, picture: Picture) -> None:
        padded, strip = self.padded_map, self.strip
        picture.size_rows(0, 1, 28)
        picture.size_rows(1, 1, 18)
        picture.size_rows(padded.row, padded.rows, self.row_height)
        picture.size_rows(strip.row, strip.rows, self.pitch)
        picture.size_rows(strip.row, 1, 18)
        picture.size_rows(strip.end_row - 1, 1, 14)
        picture.size_columns(0, 1, 80)
        picture.size_columns(1, 1, 144)
        picture.size_columns(padded.column, padded.columns, self.column_width)
        for column in set(range(padded.end_column, self.panel_column)) - self._taken_columns:
            picture.size_columns(column, 1, _GAP if column == padded.end_column else self.pitch)
        picture.size_columns(self.panel_column, self._panel_columns, self.pitch)

    def erase(self, picture: Picture) -> None:
        """The sizes and formats of all but the map. Values stay."""
        panel, strip, padded = self.panel, self.strip, self.padded_map
        picture.erase(panel, values=False)
        picture.erase(strip, values=False)
        reset_sizes(picture, padded._replace(columns=padded.columns + 1))
        reset_sizes(picture, Box(strip.row, panel.column, strip.rows, panel.columns))


def reset_sizes(picture: Picture, box: Box) -> None:
    picture.size_rows(box.row, box.rows, _DEFAULT_HEIGHT)
    picture.size_columns(box.column, box.columns, _DEFAULT_WIDTH)


def _first_free(taken: Collection[int], start: int, length: int) -> int:
    """The first index from `start` that begins a run of `length` free ones."""
    for index in sorted(taken):
        if start <= index < start + length:
            start = index + 1
    return start
