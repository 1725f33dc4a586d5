"""A picture of cells, in no particular spreadsheet's words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from sheets_adapter.colours import Colour
from sheets_adapter.geometry import Box

Value = str | float | int | bool | None  # Text is always literal; None and NaN leave a blank.
Side = Literal["top", "bottom", "left", "right", "innerHorizontal", "innerVertical"]
LineStyle = Literal["solid", "solid_medium", "solid_thick", "dashed", "dotted", "double", "none"]
OUTLINE: tuple[Side, ...] = ("top", "bottom", "left", "right")
EVERY_EDGE: tuple[Side, ...] = (*OUTLINE, "innerHorizontal", "innerVertical")

T = TypeVar("T")
Grid = Sequence[Sequence[T | None]]


@dataclass(frozen=True)
class Style:
    """What is None stays as it is."""

    fill: Colour | None = None
    ink: Colour | None = None
    size: int | None = None  # points
    bold: bool | None = None
    italic: bool | None = None
    align: Literal["left", "center", "right"] | None = None
    valign: Literal["top", "middle", "bottom"] | None = None
    wrap: Literal["wrap", "clip"] | None = None  # By default, text runs over empty neighbours.
    number: str | None = None  # a pattern such as "0.00", "0%", "yyyy-mm-dd" or "@" for text
    number_type: str | None = None  # Google's, such as "TIME"; by default the pattern tells


class Line(NamedTuple):
    style: LineStyle = "solid"
    colour: Colour = 0x000000


class Block(NamedTuple):
    """Cells that differ from each other. A layer that is None is left alone."""

    box: Box
    values: Grid[Value] | None
    fills: Grid[Colour] | None
    inks: Grid[Colour] | None
    notes: Grid[str] | None


@dataclass
class Picture:
    """Drawn in the order of the fields below, whatever the order of the calls."""

    unmerged: list[Box] = field(default_factory=list)
    erased: list[tuple[Box, bool]] = field(default_factory=list)
    merges: list[tuple[Box, int | None]] = field(default_factory=list)
    row_heights: list[tuple[range, int]] = field(default_factory=list)
    column_widths: list[tuple[range, int]] = field(default_factory=list)
    grounds: list[tuple[Box, Colour]] = field(default_factory=list)
    styles: list[tuple[Box, Style]] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    formulas: list[tuple[Box, str]] = field(default_factory=list)
    borders: list[tuple[Box, Line, Sequence[Side]]] = field(default_factory=list)
    filter: Box | None = None

    def unmerge(self, box: Box) -> None:
        self.unmerged.append(box)

    def erase(self, box: Box, *, values: bool = True) -> None:
        """Remove formats, and values unless told otherwise. Notes stay."""
        self.erased.append((box, values))

    def merge(self, box: Box, every: int | None = None) -> None:
        """Merge the box whole, or into pieces `every` columns wide."""
        self.merges.append((box, every))

    def size_rows(self, first: int, count: int, pixels: int) -> None:
        self.row_heights.append((range(first, first + count), pixels))

    def size_columns(self, first: int, count: int, pixels: int) -> None:
        self.column_widths.append((range(first, first + count), pixels))

    def ground(self, box: Box, colour: Colour) -> None:
        """Replace the cells' whole format by a fill, which is cheaper to send than a style."""
        self.grounds.append((box, colour))

    def style(self, box: Box, style: Style) -> None:
        self.styles.append((box, style))

    def block(
        self,
        row: int,
        column: int,
        values: Grid[Value] | None = None,
        *,
        fills: Grid[Colour] | None = None,
        inks: Grid[Colour] | None = None,
        notes: Grid[str] | None = None,
        style: Style | None = None,
    ) -> Box:
        """Write layers of equal shape, in which None clears a cell's value, fill, ink or note."""
        layer = values or fills or inks or notes or [[]]
        box = Box(row, column, len(layer), max(map(len, layer)))
        self.blocks.append(Block(box, values, fills, inks, notes))
        if style:
            self.style(box, style)
        return box

    def text(self, row: int, column: int, value: Value, style: Style | None = None) -> None:
        self.block(row, column, [[value]], style=style)

    def formula(self, row: int, column: int, formula: str) -> None:
        """Never pass a user's text."""
        self.formulas.append((Box(row, column), formula))

    def border(self, box: Box, line: Line, sides: Sequence[Side] = OUTLINE) -> None:
        self.borders.append((box, line, sides))

    def extent(self) -> tuple[int, int]:
        """The rows and columns that a tab needs to hold this picture."""
        boxes = [box for box, _ in (*self.erased, *self.merges, *self.styles, *self.formulas)]
        boxes += self.unmerged + [box for box, _ in self.grounds]
        boxes += [block.box for block in self.blocks] + [box for box, _, _ in self.borders]
        rows = [box.end_row for box in boxes] + [span.stop for span, _ in self.row_heights]
        columns = [box.end_column for box in boxes] + [span.stop for span, _ in self.column_widths]
        return max(rows, default=1), max(columns, default=1)
