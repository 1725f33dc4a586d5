"""One worksheet in memory. Rows and columns count from zero."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from worksheets.a1 import Area
from worksheets.cells import PLAIN, Border, Format, Formula, Layer, Result, Value

ROW_HEIGHT = 21
COLUMN_WIDTH = 100


@dataclass(frozen=True)
class Metadata:
    """Developer metadata: what a program notes about a sheet, unseen by its users."""

    id: int
    key: str
    value: str


@dataclass(eq=False)
class Sheet:
    id: int
    title: str
    row_count: int = 1000
    column_count: int = 26
    hidden: bool = False
    colour: str | None = None
    frozen_rows: int = 0
    frozen_columns: int = 0
    hide_gridlines: bool = False
    values: Layer[Value] = field(default_factory=Layer, repr=False)
    formats: Layer[Format] = field(default_factory=Layer, repr=False)
    notes: Layer[str] = field(default_factory=Layer, repr=False)
    merges: list[Area] = field(default_factory=list, repr=False)
    row_heights: dict[int, int] = field(default_factory=dict, repr=False)  # pixels, where set
    column_widths: dict[int, int] = field(default_factory=dict, repr=False)
    hidden_rows: set[int] = field(default_factory=set, repr=False)
    hidden_columns: set[int] = field(default_factory=set, repr=False)
    filtered_rows: set[int] = field(default_factory=set, repr=False)  # hidden by the filter
    filter: Area | None = None
    # For each column that the filter tests: the texts that it lets through.
    filter_values: dict[int, frozenset[str]] = field(default_factory=dict, repr=False)
    metadata: list[Metadata] = field(default_factory=list)

    @property
    def grid(self) -> Area:
        return Area(0, 0, self.row_count, self.column_count)

    @property
    def layers(self) -> tuple[Layer[Any], ...]:
        return self.values, self.formats, self.notes

    def entered(self, row: int, column: int) -> Value:
        """What was put in the cell: a Formula stays a Formula."""
        return self.values.get(row, column)

    def value(self, row: int, column: int) -> Result:
        """What the cell holds, None when empty; a formula gives its result, a date its serial."""
        value = self.entered(row, column)
        return value.result if isinstance(value, Formula) else value

    def format(self, row: int, column: int) -> Format:
        return self.formats.get(row, column) or PLAIN

    def fill(self, row: int, column: int) -> str | None:
        return self.format(row, column).fill

    def note(self, row: int, column: int) -> str | None:
        return self.notes.get(row, column)

    def alignment(self, row: int, column: int) -> str:
        """LEFT, CENTER or RIGHT: the format's, or else what Sheets gives that kind of value."""
        value = self.value(row, column)
        if chosen := self.format(row, column).horizontal:
            return chosen
        if value is None or isinstance(value, str):
            return "LEFT"
        return "RIGHT" if type(value) in (int, float) else "CENTER"

    def row_height(self, row: int) -> int:
        """Pixels; 0 for a hidden row."""
        hidden = row in self.hidden_rows or row in self.filtered_rows
        return 0 if hidden else self.row_heights.get(row, ROW_HEIGHT)

    def column_width(self, column: int) -> int:
        """Pixels; 0 for a hidden column."""
        return 0 if column in self.hidden_columns else self.column_widths.get(column, COLUMN_WIDTH)

    def used_area(self) -> Area:
        """From A1 to the last value, format, note or merge. Walks every row."""
        corners = [layer.extent() for layer in self.layers]
        corners += [(merge.bottom, merge.right) for merge in self.merges]
        return Area(0, 0, max(row for row, _ in corners), max(column for _, column in corners))

    def restyle(self, area: Area, **fields: Any) -> None:
        """Set these fields of Format in every cell of the area, and keep the others."""

        def restyled(old: Format | None) -> Format | None:
            new = (old or PLAIN)._replace(**fields)
            return None if new == PLAIN else new

        if area.height and area.width and self.grid.covers(area):
            self.formats.change(area, restyled)

    def set_borders(self, area: Area, borders: Mapping[str, Border | None]) -> None:
        """By side, innerHorizontal or innerVertical. An edge replaces its neighbour's border."""
        top, left, bottom, right = area
        edges = {
            "top": (area._replace(bottom=top + 1), "bottom", -1, 0),
            "bottom": (area._replace(top=bottom - 1), "top", 1, 0),
            "left": (area._replace(right=left + 1), "right", 0, -1),
            "right": (area._replace(left=right - 1), "left", 0, 1),
        }
        for side, (edge, facing, down, across) in edges.items():
            if side in borders:
                self.restyle(edge, **{side: borders[side]})
                self.restyle(edge.moved(down, across), **{facing: None})
        if "innerHorizontal" in borders:
            self.restyle(area._replace(bottom=bottom - 1), bottom=borders["innerHorizontal"])
            self.restyle(area._replace(top=top + 1), top=borders["innerHorizontal"])
        if "innerVertical" in borders:
            self.restyle(area._replace(right=right - 1), right=borders["innerVertical"])
            self.restyle(area._replace(left=left + 1), left=borders["innerVertical"])

    def copy(self) -> Self:
        """An independent sheet that shares its row lists with this one."""
        return type(self)(**{name: copy.copy(item) for name, item in vars(self).items()})
