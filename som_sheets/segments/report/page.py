"""A page that fills from the top.

All of a tab shares its columns, so they are narrow and equal: a map's unit and a line of text each
merge as many as they need. Rows are not shared, and each part sizes its own.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from sheets_adapter import Box, Line, Picture, Style, Value
from som_sheets.drawing.colours import MUTED
from som_sheets.segments.report.scales import ACCENT, INK, RULE
from som_sheets.text import Font

WIDTH = 1200  # pixels, between the margins
LEFT = 1  # the first column after the margin
_MARGIN = 24

TITLE = Style(ink=ACCENT, size=22, bold=True)
HEADING = Style(ink=ACCENT, size=14, bold=True)
SUBHEADING = Style(ink=INK, size=11, bold=True)
BODY = Style(ink=INK, size=10)
CAPTION = Style(ink=MUTED, size=9)


def font_of(style: Style) -> Font:
    return Font(style.size or 10, bool(style.bold))


class Page:
    def __init__(self, column_pixels: int) -> None:
        self.picture = Picture()
        self.column_pixels = column_pixels
        self.columns = self.across(WIDTH)
        self._heights: list[int] = []

    @property
    def width(self) -> int:
        return self.columns * self.column_pixels

    def across(self, pixels: float) -> int:
        """The number of columns nearest to this width."""
        return max(1, round(pixels / self.column_pixels))

    def rows(self, *heights: int) -> Box:
        """Add rows of these heights."""
        self._heights += heights
        return Box(len(self._heights) - len(heights), LEFT, len(heights), self.columns)

    def write(self, box: Box, text: str, style: Style) -> None:
        """Text that wraps within the box."""
        self.write_across([box], [text], style)

    def write_across(self, boxes: Sequence[Box], texts: Sequence[str], style: Style) -> None:
        """Texts in boxes that start in one row, left to right. What is between them is cleared."""
        row, left, *_ = boxes[0]
        values: list[Value] = [None] * (boxes[-1].column - left + 1)
        for box, text in zip(boxes, texts, strict=True):
            values[box.column - left] = text
            if box.rows * box.columns > 1:
                self.picture.merge(box)
        look = replace(style, wrap="wrap", valign=style.valign or "middle")
        self.picture.block(row, left, [values], style=look)

    def paragraph(self, text: str, style: Style = BODY, spacing: int = 2) -> Box:
        box = self.rows(font_of(style).height(text, self.width) + spacing)
        self.write(box, text, style)
        return box

    def section(self, heading: str, caption: str = "") -> None:
        self.rows(30)
        self.picture.border(self.paragraph(heading, HEADING, 4), Line("solid", RULE), ["bottom"])
        if caption:
            self.paragraph(caption, replace(CAPTION, size=10), spacing=10)
        self.rows(6)

    def subsection(self, heading: str, caption: str = "") -> None:
        self.rows(18)
        self.paragraph(heading, SUBHEADING)
        if caption:
            self.paragraph(caption, replace(CAPTION, valign="top"), spacing=6)

    def finish(self) -> Picture:
        self.rows(_MARGIN)
        first = 0
        for height, run in groupby(self._heights):
            count = len(list(run))
            self.picture.size_rows(first, count, height)
            first += count
        self.picture.size_columns(0, LEFT, _MARGIN)
        self.picture.size_columns(LEFT, self.columns, self.column_pixels)
        return self.picture
