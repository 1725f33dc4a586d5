"""A file as the tabs of a test spreadsheet."""

import re
from pathlib import Path
from typing import NamedTuple

from local_sheets import Workbook, by_hand
from local_sheets.a1 import Area
from local_sheets.errors import SheetsError
from local_sheets.from_xlsx import load_xlsx
from local_sheets.workbook import MAX_TITLE
from som_sheets.cli.terminal import plain
from som_sheets.cli.unmarked import mark_our_tabs
from som_sheets.errors import RefusalError
from som_sheets.tables.files import FileOptions, check_workbook, is_workbook, read_file
from som_sheets.tables.options import DateOrder, DecimalMark
from som_sheets.tables.values.storing import stored_columns
from som_sheets.text import counted, listed
from som_sheets.workbooks import unit_format


class Opened(NamedTuple):
    active_id: int
    notices: list[str]


def open_file(
    book: Workbook,
    path: Path,
    encoding: str | None = None,
    separator: str | None = None,
    date_order: DateOrder | None = None,
    decimal_mark: DecimalMark | None = None,
) -> Opened:
    """Put the file in place of a new book's empty tab. The options are for a text file."""
    book.title = _copy_title(plain(path.stem))
    try:
        if is_workbook(path):
            return _open_workbook(book, path)
        return _open_text(book, path, FileOptions(encoding, separator), date_order, decimal_mark)
    except SheetsError as error:
        raise RefusalError("unreadable_file", f"The file cannot be opened. {error}") from None


def _copy_title(stem: str) -> str:
    """A download takes the title for its name, which must never be that of the original."""
    if copy := re.fullmatch(r"SOM copy(?: (\d+))? of (.*)", stem):
        return f"SOM copy {int(copy[1] or 1) + 1} of {copy[2]}"
    return f"SOM copy of {stem}"


def _open_workbook(book: Workbook, path: Path) -> Opened:
    check_workbook(path)
    active_id, left_out, as_values = load_xlsx(book, path)
    mark_our_tabs(book.tabs)
    notice = "This is a copy with only the values, formulas, notes and basic formats"
    if left_out:
        notice += f". The file's {listed(left_out, most=len(left_out))} are not shown"
    if as_values:
        notice += f". Values stand in for {counted(as_values, 'formula')} with names or links"
    return Opened(active_id, [f"{notice}. Keep the original: a download holds only what is here."])


def _open_text(
    book: Workbook,
    path: Path,
    options: FileOptions,
    date_order: DateOrder | None,
    decimal_mark: DecimalMark | None,
) -> Opened:
    grid = read_file(path, options)
    columns, notices = stored_columns(grid, date_order, decimal_mark)
    book.tabs.clear()
    rows = zip(*(column.cells for column in columns), strict=True)
    tab = by_hand.add_tab(book, plain(grid.title)[:MAX_TITLE].strip() or "Sheet1", rows)
    for at, (cells, unit) in enumerate(columns):
        if unit and at < tab.column_count:
            area = Area(0, at, min(len(cells), tab.row_count), at + 1)
            by_hand.set_number_format(book, tab, area, unit_format(unit))
    return Opened(tab.id, notices)
