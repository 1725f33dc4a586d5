"""A tab that fills from the top. Its parts share the columns, and each sizes its own rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from sheets_adapter import Box, Picture, Style, Value
from som_sheets.drawing.colours import MUTED
from som_sheets.segments.report.scales import ACCENT
from som_sheets.text import PADDING, Font

# Pixels for cells in a window of 1280 × 800, beside an open sidebar.
WIDTH, HEIGHT = 900, 560
MARGIN, TITLE_HEIGHT = 12, 34
LEFT = 1  # the first column after the margin

TITLE = Style(ink=ACCENT, size=16, bold=True, valign="bottom")
HEADING = Style(ink=ACCENT, size=12, bold=True, valign="bottom")
BODY = Style(size=10, valign="middle")
CAPTION = Style(ink=MUTED, size=9, valign="top")

_CLAUSE_STARTS = re.compile(r"(?<= )(?=and )")
_WORDS = re.compile(r"\S{1,24}\s*")  # Japanese has no spaces, so a long "word" may break.


def font_of(style: Style) -> Font:
    return Font(style.size or 10, bool(style.bold))


def broken(text: str, font: Font, pixels: float, most: int = 99) -> list[str]:
    """As lines, for text that runs over empty cells and so cannot wrap by itself."""
    room = pixels - PADDING
    if font.width(text := " ".join(text.split())) <= room:
        return [text]
    lines, clauses = _filled(_WORDS.findall(text), font, room, most), _CLAUSE_STARTS.split(text)
    if max(map(font.width, clauses)) <= room:  # A rule reads best with whole conditions.
        lines = min(_filled(clauses, font, room, most + 1), lines, key=len)
    return [*(line.rstrip() for line in lines[:-1]), font.fit(lines[-1], pixels)]


def _filled(pieces: Sequence[str], font: Font, room: float, most: int) -> list[str]:
    lines, used = [""], 0.0
    for whole in pieces:
        for piece in whole if font.width(whole) > room else [whole]:
            if used and used + font.width(piece.rstrip()) > room and len(lines) < most:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += font.width(piece)
    return lines


class Page:
    def __init__(self, widths: Sequence[int]) -> None:
        """`widths` are those of the columns after the margin."""
        self.picture = Picture()
        self.widths = [MARGIN, *widths]
        self.heights: list[int] = []

    def pixels(self, first: int = LEFT, end: int | None = None) -> int:
        return sum(self.widths[first:end])

    def rows(self, *heights: int) -> Box:
        """Add rows of these heights."""
        self.heights += heights
        return Box(len(self.heights) - len(heights), LEFT, len(heights), len(self.widths) - LEFT)

    def lines(self, text: str, style: Style = CAPTION, most: int = 99) -> Box:
        """Text across the page, with a row for each line."""
        font = font_of(style).suiting(text)
        lines = broken(text, font, max(self.pixels(), WIDTH - MARGIN), most)
        box = self.rows(*[font.line + 2] * len(lines))
        self.picture.block(box.row, LEFT, [[line] for line in lines], style=style)
        return box

    def across(self, row: int, texts: dict[int, Value], style: Style) -> None:
        """Texts by their column, in one request."""
        first = min(texts)
        line = [texts.get(column) for column in range(first, max(texts) + 1)]
        self.picture.block(row, first, [line], style=style)

    def paragraph(self, box: Box, text: str, style: Style) -> None:
        """Text that wraps within the box."""
        self.picture.merge(box)
        self.picture.text(box.row, box.column, text, replace(style, wrap="wrap"))

    def title(self, title: str, caption: str) -> None:
        self.heights[self.lines(title, TITLE, most=1).row] = TITLE_HEIGHT
        self.heights[self.lines(caption).end_row - 1] += 5

    def section(self, heading: str, caption: str = "") -> None:
        self.heights[self.lines(heading, HEADING, most=1).row] = 44
        if caption:
            self.heights[self.lines(caption).end_row - 1] += 5

    def finish(self) -> Picture:
        for sizes, resize in (
            (self.heights, self.picture.size_rows),
            (self.widths, self.picture.size_columns),
        ):
            runs = [(pixels, len(list(run))) for pixels, run in groupby(sizes)]
            ((usual, _),) = Counter(pixels for pixels, _ in runs).most_common(1)
            resize(0, len(sizes), usual)
            first = 0
            for pixels, count in runs:
                if pixels != usual:
                    resize(first, count, pixels)
                first += count
        return self.picture
