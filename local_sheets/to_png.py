"""A picture of a tab's cells, drawn without a browser."""

import io
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, product, takewhile

from PIL import Image, ImageDraw

from local_sheets.a1 import Area
from local_sheets.cells import Border
from local_sheets.workbook import Tab
from worksheets.text_fit import (
    PAD_X,
    PAD_Y,
    broken_lines,
    fitted_height,
    font_of,
    line_height,
    merges_by_cell,
)

MAX_PIXELS = 8000  # on each side; the rest of a longer tab is left out
GRIDLINE = "#e2e2e2"

_DASHES = {"DASHED": 3, "DOTTED": 1}

Box = tuple[int, int, int, int]


def to_png(tab: Tab) -> bytes:
    """The used cells from A1, one pixel for each of the sheet's."""
    layout = _Layout(tab)
    image = Image.new("RGB", (layout.xs[-1] + 2, layout.ys[-1] + 2), "white")
    draw = ImageDraw.Draw(image)
    blocks = list(layout.blocks())
    if not tab.hide_gridlines:
        for block in blocks:
            draw.rectangle(layout.box(block), outline=GRIDLINE)
    for block in blocks:
        if fill := tab.fill(block.top, block.left):
            draw.rectangle(layout.box(block), fill)
    for block in blocks:
        _draw_text(image, layout, block)
    for row, column in layout.cells():
        _draw_borders(draw, layout, row, column)
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()


class _Layout:
    """Where each cell is, in pixels."""

    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        used = tab.used_area()
        self.merge_at = merges_by_cell(tab)
        self.xs = _edges(map(tab.column_width, range(tab.column_count)))
        self.ys = _edges(fitted_height(tab, row, self.merge_at) for row in range(used.bottom or 1))
        # Columns past the used ones stay only as far as text runs into them.
        reach = self.xs[min(max(used.right, 1), len(self.xs) - 1)]
        for row, column in product(range(len(self.ys) - 1), range(len(self.xs) - 1)):
            if self.overflows(row, column) and tab.alignment(row, column) == "LEFT":
                font = font_of(tab.format(row, column))
                length = max(map(font.getlength, tab.display(row, column).split("\n")))
                reach = max(reach, self.xs[column] + int(length) + PAD_X)
        del self.xs[bisect_right(self.xs, reach - 1) + 1 :]

    def cells(self) -> Iterator[tuple[int, int]]:
        rows = filter(self.tab.row_height, range(len(self.ys) - 1))
        return product(rows, filter(self.tab.column_width, range(len(self.xs) - 1)))

    def block(self, row: int, column: int) -> Area:
        """The merge that the cell is part of, or the cell alone."""
        return self.merge_at.get((row, column)) or Area(row, column, row + 1, column + 1)

    def blocks(self) -> Iterator[Area]:
        return iter(dict.fromkeys(self.block(*cell) for cell in self.cells()))

    def box(self, area: Area) -> Box:
        right, bottom = min(area.right, len(self.xs) - 1), min(area.bottom, len(self.ys) - 1)
        return self.xs[area.left], self.ys[area.top], self.xs[right], self.ys[bottom]

    def overflows(self, row: int, column: int) -> bool:
        return (
            isinstance(self.tab.value(row, column), str)
            and self.tab.format(row, column).wrap in (None, "OVERFLOW_CELL")
            and (row, column) not in self.merge_at
        )

    def room(self, block: Area, spare_left: float, spare_right: float) -> Area:
        """The block, widened over empty neighbours until its text has the pixels that it lacks."""
        row, left, _, right = block

        def is_free(column: int) -> bool:
            inside = 0 <= column < len(self.xs) - 1 and (row, column) not in self.merge_at
            return inside and self.tab.entered(row, column) is None

        if self.overflows(row, left):
            while self.xs[block.left] - self.xs[left] < spare_left and is_free(left - 1):
                left -= 1
            while self.xs[right] - self.xs[block.right] < spare_right and is_free(right):
                right += 1
        return block._replace(left=left, right=right)


def _edges(sizes: Iterator[int]) -> list[int]:
    return list(takewhile(lambda edge: edge <= MAX_PIXELS, accumulate(sizes, initial=0)))


def _draw_text(image: Image.Image, layout: _Layout, block: Area) -> None:
    tab, row, column = layout.tab, block.top, block.left
    if not (text := tab.display(row, column)):
        return
    format = tab.format(row, column)
    left, top, right, bottom = layout.box(block)
    font, step, lines = (
        font_of(format),
        line_height(format),
        broken_lines(text, format, right - left),
    )
    across = {"LEFT": 0, "CENTER": 0.5, "RIGHT": 1}[tab.alignment(row, column)]
    down = {"TOP": 0, "MIDDLE": 0.5, "BOTTOM": 1}[format.vertical or "BOTTOM"]
    spare = [right - left - 2 * PAD_X - font.getlength(line) for line in lines]
    lacking = -min(spare) - PAD_X
    start, _, end, _ = layout.box(layout.room(block, lacking * across, lacking * (1 - across)))
    # Drawn on a mask of the room's size, which cuts off what does not fit.
    mask = Image.new("L", (end - start, bottom - top))
    y = PAD_Y + max(0, bottom - top - 2 * PAD_Y - step * len(lines)) * down + step / 2
    for number, line in enumerate(lines):
        x = left - start + PAD_X + spare[number] * across
        ImageDraw.Draw(mask).text((round(x), round(y + number * step)), line, 255, font, "lm")
    image.paste(format.ink or "black", (start, top), mask)


def _draw_borders(draw: ImageDraw.ImageDraw, layout: _Layout, row: int, column: int) -> None:
    format, block = layout.tab.format(row, column), layout.block(row, column)
    left, top, right, bottom = layout.box(Area(row, column, row + 1, column + 1))
    sides = (
        (format.top, row == block.top, (left, top, right, top)),
        (format.bottom, row == block.bottom - 1, (left, bottom, right, bottom)),
        (format.left, column == block.left, (left, top, left, bottom)),
        (format.right, column == block.right - 1, (right, top, right, bottom)),
    )
    for border, is_outer, line in sides:
        if border and is_outer:
            _draw_line(draw, border, line)


def _draw_line(draw: ImageDraw.ImageDraw, border: Border, line: Box) -> None:
    left, top, right, bottom = line
    if dash := _DASHES.get(border.style):
        points = product(range(left, right + 1), range(top, bottom + 1))
        draw.point([(x, y) for x, y in points if (x + y) // dash % 2], border.colour)
        return
    before, after = border.width // 2, (border.width - 1) // 2
    draw.rectangle((left - before, top - before, right + after, bottom + after), border.colour)
    if border.style == "DOUBLE":
        draw.line(line, "white")
