"""How much room text takes in a cell: fonts, line breaks and rows that grow."""

import re
from collections.abc import Container
from contextlib import suppress
from functools import cache
from itertools import product

from PIL import ImageFont

from worksheets.a1 import Area
from worksheets.cells import Format
from worksheets.sheet import ROW_HEIGHT, Sheet

PAD_X, PAD_Y = 3, 2
_MOST_FITTED_ROWS = 500  # Measuring text is slow.
_TALLEST_ROW = 545  # as in Excel
_MOST_MEASURED_CHARACTERS = 2000

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def merges_by_cell(sheet: Sheet) -> dict[tuple[int, int], Area]:
    return {
        cell: merge
        for merge in sheet.merges
        for cell in product(range(merge.top, merge.bottom), range(merge.left, merge.right))
    }


def wrapped_row_heights(sheet: Sheet) -> dict[int, int]:
    """For the first rows that wrap their text, have no set height, and need more than the usual."""
    distinct = {id(formats): formats for formats in sheet.formats.rows}
    wrapping = {key for key, row in distinct.items() if any(x and x.wrap == "WRAP" for x in row)}
    rows = [
        row
        for row, formats in enumerate(sheet.formats.rows)
        if id(formats) in wrapping and row not in sheet.row_heights
    ]
    merged = merges_by_cell(sheet) if rows else {}
    heights = {row: fitted_height(sheet, row, merged) for row in rows[:_MOST_FITTED_ROWS]}
    return {
        row: min(pixels, _TALLEST_ROW) for row, pixels in heights.items() if pixels > ROW_HEIGHT
    }


def fitted_height(sheet: Sheet, row: int, merged: Container[tuple[int, int]]) -> int:
    """A row without a set height grows to fit the text of its unmerged cells."""
    height = sheet.row_height(row)
    if height and row not in sheet.row_heights and row < len(sheet.values.rows):
        for column in range(len(sheet.values.rows[row])):
            width, value = sheet.column_width(column), sheet.value(row, column)
            if width and value not in (None, "") and (row, column) not in merged:
                format = sheet.format(row, column)
                text = value[:_MOST_MEASURED_CHARACTERS] if isinstance(value, str) else ""
                lines = len(broken_lines(text, format, width))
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
