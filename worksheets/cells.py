"""What a cell can hold, and the sparse grid that stores it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, NamedTuple, TypeVar

from worksheets.a1 import Area

EPOCH = datetime(1899, 12, 30)  # A date is the number of days since.
SIDES = ("top", "bottom", "left", "right")
ERROR_TYPES = {
    "#ERROR!": "ERROR",
    "#NULL!": "NULL_VALUE",
    "#DIV/0!": "DIVIDE_BY_ZERO",
    "#VALUE!": "VALUE",
    "#REF!": "REF",
    "#NAME?": "NAME",
    "#NUM!": "NUM",
    "#N/A": "N_A",
}


@dataclass(frozen=True, slots=True)
class CellError:
    """An error such as `CellError("#N/A")`; the code is a key of ERROR_TYPES."""

    code: str
    message: str = ""


NOT_EVALUATED = CellError("#ERROR!", "The test spreadsheet does not evaluate formulas.")

Result = str | int | float | bool | CellError | None


@dataclass(frozen=True, slots=True)
class Formula:
    """A formula as typed, with the result that it shows. Nothing is ever recalculated."""

    text: str
    result: Result


Value = Result | Formula


def stored_number(number: float) -> float:
    """A number as Sheets keeps it: a double, which reads back without a point when whole."""
    double = float(number)
    return int(double) if double.is_integer() and abs(double) < 1e15 else double


def entered_formula(text: str) -> Formula:
    """A formula with its result: only a quoted literal such as ="" is evaluated."""
    if literal := re.fullmatch(r'="((?:[^"]|"")*)"', text):
        return Formula(text, literal[1].replace('""', '"'))
    return Formula(text, NOT_EVALUATED)


class Border(NamedTuple):
    style: str  # SOLID, SOLID_MEDIUM, SOLID_THICK, DOUBLE, DASHED or DOTTED
    colour: str = "#000000"

    @property
    def width(self) -> int:
        """Pixels."""
        return {"SOLID_MEDIUM": 2, "SOLID_THICK": 3, "DOUBLE": 3}.get(self.style, 1)


class NumberFormat(NamedTuple):
    type: str  # NUMBER, PERCENT, CURRENCY, DATE, TIME, DATE_TIME or TEXT
    pattern: str = ""


class Format(NamedTuple):
    """How a cell looks. None means not set; colours are "#rrggbb"; words are Google's."""

    fill: str | None = None
    ink: str | None = None
    bold: bool | None = None
    italic: bool | None = None
    font_size: int | None = None  # points; 10 when not set
    horizontal: str | None = None  # LEFT, CENTER, RIGHT; see Sheet.alignment
    vertical: str | None = None  # TOP, MIDDLE, BOTTOM (when not set)
    wrap: str | None = None  # OVERFLOW_CELL (when not set), CLIP, WRAP
    number: NumberFormat | None = None
    top: Border | None = None
    bottom: Border | None = None
    left: Border | None = None
    right: Border | None = None

    @property
    def is_plain_text(self) -> bool:
        return self.number is not None and self.number.type == "TEXT"


PLAIN = Format()

T = TypeVar("T")


class Layer(Generic[T]):
    """One thing per cell (values, formats or notes), kept as ragged rows with None for nothing.

    A row list is replaced and never changed. So equal rows can be one list, and a copy of the
    layer costs one pointer a row.
    """

    def __init__(self, rows: Sequence[list[T | None]] = ()) -> None:
        self.rows = list(rows)

    def __copy__(self) -> "Layer[T]":
        return Layer(self.rows)

    def get(self, row: int, column: int) -> T | None:
        if row < len(self.rows) and column < len(self.rows[row]):
            return self.rows[row][column]
        return None

    def read(self, area: Area) -> list[list[T | None]]:
        """The ragged rows inside the area; rows past the last stored one are left out."""
        return [row[area.left : area.right] for row in self.rows[area.top : area.bottom]]

    def write(self, top: int, left: int, block: Sequence[list[T | None]]) -> None:
        """Put ragged rows at a position. The layer may keep the lists: do not change them."""
        self.grow(top + len(block))
        rows = self.rows
        for index, new in enumerate(block, top):
            old = rows[index]
            if left == 0 and len(old) <= len(new):
                rows[index] = new
            elif new:
                rows[index] = _spliced(old, left, new)

    def change(self, area: Area, change: Callable[[T | None], T | None]) -> None:
        """Replace each item in the area with `change(item)`, once for rows that are shared."""
        self.grow(area.bottom)
        before = self.rows[area.top : area.bottom]
        changed: dict[int, list[T | None]] = {}
        for row in before:
            if id(row) not in changed:
                items = [change(item) for item in row[area.left : area.right]]
                items += [change(None)] * (area.width - len(items))
                changed[id(row)] = _spliced(row, area.left, items)
        self.rows[area.top : area.bottom] = [changed[id(row)] for row in before]

    def fill(self, area: Area, item: T | None) -> None:
        if item is None:
            self.clear(area)
        else:
            self.change(area, lambda _: item)

    def clear(self, area: Area) -> None:
        for index in range(area.top, min(area.bottom, len(self.rows))):
            row = self.rows[index]
            if len(row) > area.right:
                blanks: list[T | None] = [None] * area.width
                self.rows[index] = _spliced(row, area.left, blanks)
            elif len(row) > area.left:
                self.rows[index] = row[: area.left]

    def grow(self, row_count: int) -> None:
        self.rows += [[]] * (row_count - len(self.rows))

    def extent(self) -> tuple[int, int]:
        """How many rows and columns it takes to hold all that is not None."""
        height = width = 0
        for number, row in enumerate(self.rows, 1):
            if length := len(trimmed(row)):
                height, width = number, max(width, length)
        return height, width


def trimmed(items: list[T | None]) -> list[T | None]:
    """The list without the None items at its end; the same list if it has none."""
    length = len(items)
    while length and items[length - 1] is None:
        length -= 1
    return items if length == len(items) else items[:length]


def _spliced(row: list[T | None], left: int, items: list[T | None]) -> list[T | None]:
    return [*row[:left], *[None] * (left - len(row)), *items, *row[left + len(items) :]]
