"""Tables of ordinary cells: one value a cell and no merge, so they sort, chart and copy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

from sheets_adapter import Box, Line, Style, Value
from som_sheets.drawing.colours import inks
from som_sheets.segments.report.page import LEFT, Page, broken
from som_sheets.segments.report.scales import PANEL, RULE
from som_sheets.text import Font

HEADER = Style(fill=PANEL, size=9, bold=True, valign="middle")
_MOST_LINES = 24


class TableColumn(NamedTuple):
    title: str
    cells: Sequence[Value]
    pattern: str | None = None  # Only a column of figures has one.
    pixels: int = 0  # for a page that takes its widths from the table


@dataclass(frozen=True)
class TextTable:
    """Its columns are the page's, from the left."""

    columns: Sequence[TableColumn]
    size: int = 9
    figures: Literal["right", "center"] = "right"
    bold: int | None = None  # the index of a column
    runs_on: bool = False  # The last column's text runs over the rest of the page.
    is_even: bool = False  # All rows are as high, so that sorting cuts no text off.
    most_lines: int = _MOST_LINES
    chips: Sequence[int] = ()  # the colours of the first column's cells

    def fitted(self, widths: Sequence[int]) -> tuple[list[list[Value]], list[int]]:
        """The rows, header first, and their heights. `widths` are the page's after its margin."""
        count = len(self.columns)
        rooms = [*widths[: count - 1], sum(widths[count - 1 : None if self.runs_on else count])]
        rows: list[list[Value]] = [[column.title for column in self.columns]]
        rows += map(list, zip(*(column.cells for column in self.columns), strict=True))
        heights = []
        for number, row in enumerate(rows):
            height, most = Font(self.size).line + 7, self.most_lines if number else 3
            for index, (text, room) in enumerate(zip(row, rooms, strict=True)):
                if isinstance(text, str):
                    font = Font(self.size, index == self.bold) if number else Font(9, bold=True)
                    runs_on = self.runs_on and index == count - 1
                    row[index], lines = _fit(text, font, room, most, runs_on)
                    height = max(height, lines * font.suiting(text).line + 2)
            heights.append(height)
        if self.is_even:
            heights[1:] = [max(heights[1:])] * (len(rows) - 1)
        return rows, heights

    def draw(self, page: Page, spare: int = 0) -> Box:
        """Each row is `spare` pixels higher than it must be. Returns the rows below the header."""
        rows, heights = self.fitted(page.widths[LEFT:])
        picture, box = page.picture, page.rows(*(height + spare for height in heights))
        cells = picture.block(box.row, LEFT, rows)
        box = box if self.runs_on else cells
        look, last = Style(size=self.size, valign="middle"), cells.end_column - 1
        picture.style(
            cells._replace(columns=cells.columns - self.runs_on), replace(look, wrap="wrap")
        )
        if self.runs_on:
            picture.style(cells._replace(column=last, columns=1), look)
        picture.style(box._replace(rows=1), HEADER)
        first = LEFT
        for pattern, run in groupby(column.pattern for column in self.columns):
            columns = Box(box.row, first, box.rows, len(list(run)))
            first = columns.end_column
            if pattern:
                picture.style(columns, Style(align=self.figures, number=pattern))
        picture.border(box, Line("solid", RULE), ["innerHorizontal", "bottom"])
        if self.bold is not None:
            picture.style(cells._replace(column=LEFT + self.bold, columns=1), Style(bold=True))
        if self.chips:
            draw_chips(page, box.row + 1, LEFT, self.chips)
        return box._replace(row=box.row + 1, rows=box.rows - 1)


def draw_chips(page: Page, row: int, column: int, colours: Sequence[int]) -> None:
    """Colour a column of segments' numbers."""
    fills, ink = [[colour] for colour in colours], [[each] for each in inks(colours)]
    page.picture.block(row, column, fills=fills, inks=ink, style=Style(bold=True, align="center"))


def _fit(text: str, font: Font, pixels: int, most: int, runs_on: bool) -> tuple[str, int]:
    """The text, cut short if it is endless, and its lines."""
    if runs_on:
        lines = broken(text, font, pixels, most)
        return " \n".join(lines), len(lines)  # Excel shows these on one line, hence the space.
    if len(text) > pixels * most or (count := font.lines(text, pixels)) > most:
        text = font.fit(text, pixels, most)
        count = font.lines(text, pixels)
    return text, count
