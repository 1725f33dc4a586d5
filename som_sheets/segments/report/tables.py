"""Tables on the page's narrow columns. Numbers stay numbers, so they can be copied and charted."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Literal, NamedTuple, TypeVar

from sheets_adapter import Box, Line, Style, Value
from som_sheets.drawing.colours import MUTED
from som_sheets.segments.report.page import BODY, LEFT, Page
from som_sheets.segments.report.scales import INK, PANEL, RULE
from som_sheets.text import Font

T = TypeVar("T")
_HEADER_FONT, _BODY_FONT = Font(9, bold=True), Font(10)
_MOST_LINES = 12
_SPACING = 6


class TableColumn(NamedTuple):
    """One of a table's columns."""

    title: str
    pixels: float | None = None  # None takes the rest of the page.
    align: Literal["left", "center", "right"] = "left"
    pattern: str | None = None
    fill: int | None = None  # of the title


class TableCell(NamedTuple):
    value: Value
    fill: int | None = None
    pattern: str | None = None


TableRow = list[Value | TableCell]


def draw_table(page: Page, columns: Sequence[TableColumn], rows: Sequence[TableRow]) -> Box:
    """Returns the box of the rows below the header."""
    given = [page.across(column.pixels) if column.pixels else 0 for column in columns]
    spans = [span or page.columns - sum(given) for span in given]
    *starts, end = accumulate(spans, initial=LEFT)
    widths = [span * page.column_pixels for span in spans]
    header = [TableCell(column.title, column.fill or PANEL) for column in columns]
    body = [
        [cell if isinstance(cell, TableCell) else TableCell(cell) for cell in row] for row in rows
    ]
    lines = [_fitted(header, widths, _HEADER_FONT)]
    lines += [_fitted(row, widths, _BODY_FONT) for row in body]
    box = page.rows(*(height for _, height in lines))._replace(columns=end - LEFT)

    def spread(items: Sequence[T | None]) -> list[T | None]:
        row: list[T | None] = [None] * (starts[-1] - LEFT + 1)
        for start, item in zip(starts, items, strict=True):
            row[start - LEFT] = item
        return row

    picture = page.picture
    values = [spread([cell.value for cell in row]) for row, _ in lines]
    fills = [spread([cell.fill for cell in row]) for row, _ in lines]
    picture.block(box.row, LEFT, values, fills=fills)
    for row in range(box.row, box.end_row):
        merge_pieces(page, row, LEFT, spans)
    for column, start in zip(columns, starts, strict=True):
        look = replace(
            BODY, align=column.align, valign="middle", wrap="wrap", number=column.pattern
        )
        picture.style(Box(box.row, start, box.rows), look)
    for row, cells in enumerate(body, box.row + 1):
        for cell, start in zip(cells, starts, strict=True):
            if cell.pattern:
                picture.style(Box(row, start), Style(number=cell.pattern))
    picture.style(box._replace(rows=1), Style(size=9, bold=True, ink=INK))
    picture.border(box, Line("solid", RULE), ["innerHorizontal", "bottom"])
    picture.border(box._replace(rows=1), Line("solid", MUTED), ["bottom"])
    return box._replace(row=box.row + 1, rows=box.rows - 1)


def merge_pieces(page: Page, row: int, column: int, spans: Sequence[int]) -> None:
    """Merge side-by-side pieces of a row, in few requests where they are equally wide."""
    for span, run in groupby(spans):
        columns = span * len(list(run))
        if span > 1:
            page.picture.merge(Box(row, column, 1, columns), every=span)
        column += columns


def _fitted(
    row: Sequence[TableCell], widths: Sequence[int], font: Font
) -> tuple[list[TableCell], int]:
    """The row with endless text cut short, and its height."""
    cells, height = [], font.line + 4
    for cell, width in zip(row, widths, strict=True):
        if isinstance(cell.value, str):
            text = cell.value
            if len(text) > width * _MOST_LINES or font.lines(text, width) > _MOST_LINES:
                text = font.fit(text, width, _MOST_LINES)
            cell, height = cell._replace(value=text), max(height, font.height(text, width))
        cells.append(cell)
    return cells, height + _SPACING
