"""How much room text takes in a cell: fonts, line breaks and rows that grow."""

import re
from collections.abc import Container
from contextlib import suppress
from functools import cache
from itertools import product

from PIL import ImageFont

from worksheets.a1 import Area
from worksheets.cells import Format
from worksheets.sheet import Sheet

PAD_X, PAD_Y = 3, 2

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def merges_by_cell(sheet: Sheet) -> dict[tuple[int, int], Area]:
    return {
        cell: merge
        for merge in sheet.merges
        for cell in product(range(merge.top, merge.bottom), range(merge.left, merge.right))
    }


def fitted_height(sheet: Sheet, row: int, merged: Container[tuple[int, int]]) -> int:
    """A row without a set height grows to fit the text of its unmerged cells."""
    height = sheet.row_height(row)
    if height and row not in sheet.row_heights and row < len(sheet.values.rows):
        for column in range(len(sheet.values.rows[row])):
            width, value = sheet.column_width(column), sheet.value(row, column)
            if width and value not in (None, "") and (row, column) not in merged:
                format = sheet.format(row, column)
                lines = len(broken_lines(value, format, width)) if isinstance(value, str) else 1
                height = max(height, lines * line_height(format) + 2 * PAD_Y)
    return height


def font_of(format: Format) -> Font:
    return _load_font(format.font_size or 10, bool(format.bold), bool(format.italic))


@cache
def _load_font(points: int, bold: bool, italic: bool) -> Font:
    """Arial, as in Sheets, under its Linux, Windows and macOS names; else Pillow's own font."""
    style = ["Bold"] * bold + ["Italic"] * italic
    names = (
        f"LiberationSans-{''.join(style) or 'Regular'}.ttf",
        f"arial{('', 'bd', 'i', 'bi')[bold + 2 * italic]}.ttf",
        " ".join(["Arial", *style]) + ".ttf",
    )
    for name in names:
        with suppress(OSError):
            return ImageFont.truetype(name, points * 4 / 3)
    return ImageFont.load_default(points * 4 / 3)


def line_height(format: Format) -> int:
    return round((format.font_size or 10) * 1.6)


def broken_lines(text: str, format: Format, width: int) -> list[str]:
    if format.wrap != "WRAP":
        return text.split("\n")
    font, room, lines = font_of(format), width - 2 * PAD_X, []
    for paragraph in text.split("\n"):
        line = ""
        for word in re.findall(r"\s*\S+", paragraph):
            if line and font.getlength(line + word) > room:
                lines.append(line)
                line, word = "", word.lstrip()
            if font.getlength(line + word) <= room:
                line += word
                continue
            for letter in word:  # a word wider than the cell breaks anywhere
                if line and font.getlength(line + letter) > room:
                    lines.append(line)
                    line = ""
                line += letter
        lines.append(line)
    return lines
