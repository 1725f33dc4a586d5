"""Rows of text to rows of typed cells, decided column by column."""

from collections.abc import Iterable
from functools import cache
from itertools import repeat, zip_longest
from operator import call

from local_sheets.cells import ERROR_TYPES, CellError, Format, Layer, NumberFormat, Value
from local_sheets.errors import SheetsError
from local_sheets.importing import limits
from local_sheets.importing.column import Column, Reader, Reading
from local_sheets.importing.dates import DATE_ORDER, Dates
from local_sheets.importing.doubts import name_columns, settle
from local_sheets.importing.errors import FileError
from local_sheets.importing.numbers import DECIMAL_MARK, Numbers
from local_sheets.workbook import MAX_CELL_TEXT, check_text

_BLOCK_ROWS = 500
_WORDS: dict[str, Value] = {
    "": None,
    **dict.fromkeys(("TRUE", "True", "true"), True),
    **dict.fromkeys(("FALSE", "False", "false"), False),
    **{code: CellError(code) for code in ERROR_TYPES},
}
_WORD_READERS: dict[str, Reader] = dict.fromkeys(_WORDS, _WORDS.__getitem__)


def columns_of(rows: list[list[str]]) -> list[Column]:
    """Empties `rows`, so that the fields are not held twice."""
    width = max(map(len, rows))
    limits.check_extent(len(rows), width)
    pieces: list[list[str]] = [[] for _ in range(width)]
    for start in range(0, len(rows), _BLOCK_ROWS):
        block = zip_longest([""] * width, *rows[start : start + _BLOCK_ROWS], fillvalue="")
        for column, fields in zip(pieces, block, strict=True):
            column.append("\0".join(map(str.strip, fields[1:])))
    rows.clear()
    return [Column(index, "\0".join(column)) for index, column in enumerate(pieces)]


def typed(
    columns: list[Column],
    separator: str,
    decimal: str | None,
    date_order: str | None,
    notices: list[str],
) -> tuple[Layer[Value], Layer[Format]]:
    for column in columns:
        _check_lengths(column)
    numbers = [Numbers(column, separator) for column in columns]
    dates = [Dates(column, date_order) for column in columns]
    marks = settle(DECIMAL_MARK, [found.evidence for found in numbers], decimal, notices)
    orders = settle(DATE_ORDER, [found.evidence for found in dates], date_order, notices)
    if mixed := [at for at, found in enumerate(numbers) if len(found.currencies) > 1]:
        notices.append(f"{name_columns(mixed)}: amounts in different currencies are not converted.")
    if bare := [at for at, found in enumerate(numbers) if found.lacks_percent_signs]:
        notices.append(
            f"{name_columns(bare)}: some cells lack the % of the others, and 45 is 100 times 45%. "
            "Add the sign if they are percentages."
        )
    if short := [at for at, found in enumerate(dates) if found.has_short_years]:
        notices.append(f"{name_columns(short)}: years of two digits were read as 1930 to 2029.")

    values: list[Iterable[Value]] = []
    formats: dict[int, Iterable[NumberFormat | None]] = {}
    for at, column in enumerate(columns):
        reading = Reading(dict(_WORD_READERS))
        numbers[at].add_to(reading, marks[at])
        dates[at].add_to(reading, orders[at])
        readers = map(reading.readers.get, column.shapes(), repeat(str))
        read = list(map(call, readers, column.texts()))
        values.append(column.spread(read))
        if reading.formats:
            shown = zip(read, map(reading.formats.get, column.shapes()), strict=True)
            formats[at] = column.spread([None if type(v) is str else it for v, it in shown])
    return Layer(list(map(list, zip(*values, strict=True)))), _format_layer(formats)


def _check_lengths(column: Column) -> None:
    longest = max(column.shape_counts, key=len)
    try:
        check_text(longest)
    except SheetsError:
        raise FileError(
            "too_large",
            f"Cell {column.cell(column.example(longest))} has more than the {MAX_CELL_TEXT:,} "
            "characters that a cell can hold. Shorten it.",
        ) from None


def _format_layer(columns: dict[int, Iterable[NumberFormat | None]]) -> Layer[Format]:
    """Rows with the same formats share one list."""

    @cache
    def row(kinds: tuple[NumberFormat | None, ...]) -> list[Format | None]:
        placed = {at: Format(number=kind) for at, kind in zip(columns, kinds, strict=True) if kind}
        return [placed.get(at) for at in range(max(placed, default=-1) + 1)]

    return Layer(list(map(row, zip(*columns.values(), strict=True))))
