"""What a person does in the spreadsheet, outside the API. Rows and columns count from zero.

Each function is one atomic change and raises SheetsError where Sheets would refuse.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import product

from local_sheets import grid
from local_sheets.a1 import Area
from local_sheets.cells import (
    ERROR_TYPES,
    PLAIN,
    CellError,
    Format,
    NumberFormat,
    Value,
)
from local_sheets.display import DATE_TYPES, LOCALES
from local_sheets.workbook import Tab, Workbook, check_text, new_id
from worksheets.cells import EPOCH, entered_formula, stored_number

Importable = Value | date | time | timedelta

_DAY = timedelta(days=1)
_DATE_FORMATS: dict[type, Format] = {
    date: Format(number=NumberFormat("DATE")),
    datetime: Format(number=NumberFormat("DATE_TIME")),
    time: Format(number=NumberFormat("TIME")),
    timedelta: Format(number=NumberFormat("TIME")),
}
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")


def type_into(book: Workbook, tab: Tab, row: int, column: int, text: str) -> None:
    """Type a number, TRUE, FALSE, a formula or text; a leading ' forces text, "" empties."""
    with book.change(tab):
        grid.check_inside(tab, Area(row, column, row + 1, column + 1))
        tab.values.write(row, column, [[typed(text, book.locale, tab.format(row, column))]])


def typed(text: str, locale: str, format: Format = PLAIN) -> Value:
    """A plain text cell keeps all but a formula as typed. Others read what their format shows."""
    check_text(text)
    if text.startswith("'"):
        return text[1:]
    if text.startswith("=") and len(text) > 1:
        return entered_formula(text)
    if format.is_plain_text:
        return text or None
    if text.upper() in ("TRUE", "FALSE"):
        return text.upper() == "TRUE"
    if text in ERROR_TYPES:
        return CellError(text)
    number = _number(text.strip(), locale)
    if number is None and format.number:
        read = _date if format.number.type in DATE_TYPES else _amount
        number = read(text.strip(), locale)
    return text or None if number is None else stored_number(number)


def _number(text: str, locale: str) -> float | None:
    marks = LOCALES[locale]
    number = text.replace(marks.decimal, ".")
    is_number = marks.thousands not in text and _NUMBER.fullmatch(number)
    return float(number) if is_number and math.isfinite(float(number)) else None


def _amount(text: str, locale: str) -> float | None:
    """With a currency sign, marks for thousands or a percent sign."""
    bare = re.sub(r"^(-?)[$€£¥] ?| ?[$€£¥%]$", r"\1", text)
    thousands = rf"(?<=\d){re.escape(LOCALES[locale].thousands)}(?=\d{{3}}(?!\d))"
    number = _number(re.sub(thousands, "", bare), locale)
    return float(Decimal(repr(number)) / 100) if number and text.endswith("%") else number


def _date(text: str, locale: str) -> float | None:
    """In the locale's order or as ISO 8601. A time may follow, or stand alone."""
    local = re.sub(r"(\w)\1*", r"%\1", LOCALES[locale].date).replace("%y", "%Y")
    for day, clock in product((local, "%Y-%m-%d", ""), ("", "%H:%M", "%H:%M:%S")):
        with suppress(ValueError):
            moment = datetime.strptime(text, f"{day} {clock}".strip() or "%H:%M")
            return (moment - (EPOCH if day else moment.replace(hour=0, minute=0, second=0))) / _DAY
    return None


def set_note(book: Workbook, tab: Tab, row: int, column: int, note: str) -> None:
    with book.change(tab):
        grid.check_inside(tab, Area(row, column, row + 1, column + 1))
        tab.notes.write(row, column, [[note or None]])


def set_number_format(book: Workbook, tab: Tab, area: Area, number: NumberFormat) -> None:
    with book.change(tab):
        grid.check_inside(tab, area)
        tab.restyle(area, number=number)


def add_tab(book: Workbook, title: str, rows: Iterable[Sequence[Importable]] = ()) -> Tab:
    """Add a last tab that holds the rows from A1, on a grid of at least 1000 × 26 if that fits.

    Text stays text. Dates and times become serial numbers with a date format. Give an error as
    `CellError("#N/A")` and a formula with its result as `Formula("=SUM(A:A)", 12)`.
    """
    tab = Tab(new_id(), title)
    formats = cache(lambda *kinds: list(map(_DATE_FORMATS.get, kinds)))  # Like rows share a list.
    for row in rows:
        # Fractions are the commonest cells, and need no work.
        tab.values.rows.append([x if type(x) is float and x % 1 > 0 else _imported(x) for x in row])
        tab.formats.rows.append(formats(*map(type, row)))
    height, width = tab.values.extent()
    # A large import gets no spare cells, which would count towards the workbook's cell limit.
    tab.row_count = max(height, 1000 if width <= 1000 else 1)
    tab.column_count = max(width, 26 if height <= 10_000 else 1)
    with book.change():
        return book.add(tab)


def _imported(item: Importable) -> Value:
    if isinstance(item, str):
        return check_text(item) or None
    if isinstance(item, float):
        return stored_number(float(item)) if math.isfinite(item) else CellError("#NUM!")
    if type(item) is int:
        return stored_number(item)
    if isinstance(item, datetime):
        item = item.replace(tzinfo=None) - EPOCH
    elif isinstance(item, date):
        return item.toordinal() - EPOCH.toordinal()
    elif isinstance(item, time):
        item = datetime.combine(EPOCH, item, None) - EPOCH
    if isinstance(item, timedelta):
        return stored_number(item / _DAY)
    if not isinstance(item, Value):
        raise TypeError(f"A cell cannot hold a {type(item).__name__}.")
    return item


def rename(book: Workbook, tab: Tab, title: str) -> None:
    with book.change(tab):
        book.check_title(tab, title)
        tab.title = title


def duplicate(book: Workbook, tab: Tab) -> Tab:
    """Copy a tab with its developer metadata: the harder case for code that looks for its tabs."""
    with book.change():
        twin = tab.copy()
        twin.id, twin.title = new_id(), book.free_title(f"Copy of {tab.title}")
        twin.metadata = [replace(entry, id=new_id()) for entry in tab.metadata]
        twin.protected = False
        return book.add(twin, book.tabs.index(tab) + 1)


def delete(book: Workbook, tab: Tab) -> None:
    with book.change():
        book.remove(tab)


def protect(book: Workbook, tab: Tab) -> None:
    """Refuse every change to the tab that comes through the API."""
    with book.change(tab):
        tab.protected = True


def merge(book: Workbook, tab: Tab, area: Area) -> None:
    with book.change(tab):
        grid.check_inside(tab, area)
        grid.merge(tab, area, [area])


def hide_rows(book: Workbook, tab: Tab, rows: Iterable[int], *, by_filter: bool = False) -> None:
    with book.change(tab):
        if by_filter:
            tab.filter = tab.filter or tab.used_area()
        (tab.filtered_rows if by_filter else tab.hidden_rows).update(rows)


def insert_rows(book: Workbook, tab: Tab, before: int, count: int = 1) -> None:
    with book.change(tab):
        book.check_size(tab, tab.row_count + count, tab.column_count)
        for layer in tab.layers:
            layer.rows[before:before] = [[]] * count
        _renumber(tab, lambda row: row + count if row >= before else row)
        tab.row_count += count


def delete_rows(book: Workbook, tab: Tab, first: int, count: int = 1) -> None:
    with book.change(tab):
        grid.check_inside(tab, Area(first, 0, first + count, 1))
        book.check_size(tab, tab.row_count - count, tab.column_count)
        for layer in tab.layers:
            del layer.rows[first : first + count]
        _renumber(
            tab, lambda row: row if row < first else row - count if row >= first + count else None
        )
        tab.row_count -= count


def _renumber(tab: Tab, new_row: Callable[[int], int | None]) -> None:
    """Carry all that is kept by row number along with the rows; None is a deleted row."""

    def kept(rows: Iterable[int]) -> list[int]:
        return [new for row in rows if (new := new_row(row)) is not None]

    def moved(area: Area) -> Area | None:
        rows = kept(range(area.top, area.bottom))
        return area._replace(top=rows[0], bottom=rows[-1] + 1) if rows else None

    tab.hidden_rows, tab.filtered_rows = set(kept(tab.hidden_rows)), set(kept(tab.filtered_rows))
    tab.row_heights = {new: size for row, size in tab.row_heights.items() for new in kept([row])}
    tab.merges = [new for area in tab.merges if (new := moved(area)) and new.height * new.width > 1]
    tab.filter = tab.filter and moved(tab.filter)


def sort_rows(
    book: Workbook, tab: Tab, column: int, *, first: int = 1, descending: bool = False
) -> None:
    """Sort the rows from `first` down: numbers before text, and blanks last either way."""

    def rank(row: int) -> tuple[bool, float, str]:
        value = tab.value(row, column)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return False, value, ""
        return True, 0, tab.display(row, column).lower()

    with book.change(tab):
        rows = range(first, len(tab.values.rows))
        filled = [row for row in rows if tab.value(row, column) is not None]
        order = sorted(filled, key=rank, reverse=descending)
        order += [row for row in rows if tab.value(row, column) is None]
        for layer in tab.layers:
            layer.grow(rows.stop)
            layer.rows[first : rows.stop] = [layer.rows[row] for row in order]
