"""An Excel file as a workbook."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from local_sheets import formulas, grid
from local_sheets.errors import SheetsError
from local_sheets.workbook import MAX_CELLS, MAX_COLUMNS, MAX_TITLE, Tab, Workbook, new_id
from worksheets.xlsx import XlsxError
from worksheets.xlsx.reading import read_xlsx

_MARGIN = 3  # columns beside a wide tab whose size was not saved
_Size = tuple[int, int]


class Loaded(NamedTuple):
    active_id: int  # the tab that the file opens on
    left_out: list[str]  # kinds of things in the file that a tab has no place for
    as_values: int  # formulas that would break without those things, and keep only their results


def load_xlsx(book: Workbook, path: Path) -> Loaded:
    """Put the file's sheets in place of the book's tabs, or raise SheetsError and change nothing.

    The archive is unpacked as it comes, so check the size of a stranger's file first.
    """
    try:
        contents = read_xlsx(path, MAX_CELLS)
    except XlsxError as error:
        raise SheetsError(str(error)) from None
    tabs = [Tab(**vars(sheet)) for sheet in contents.sheets]
    with book.change():
        book.tabs = []
        for tab, size in zip(tabs, _grid_sizes(tabs), strict=True):
            tab.title = book.free_title(tab.title[:MAX_TITLE] or "Sheet")
            tab.metadata = [replace(entry, id=new_id()) for entry in tab.metadata]
            grid.crop(tab, *size)
            tab.frozen_rows *= tab.frozen_rows < tab.row_count
            tab.frozen_columns *= tab.frozen_columns < tab.column_count
            book.add(tab)
        cells = formulas.with_results(book) if contents.left_out else ()
        broken = [cell for cell in cells if formulas.precedents(book, cell) is None]
        for tab, row, column, formula in broken:
            tab.values.write(row, column, [[formula.result]])
    return Loaded(contents.active.id, contents.left_out, len(broken))


def _grid_sizes(tabs: list[Tab]) -> list[_Size]:
    """Empty cells count towards the book's limit, so the largest tabs give up theirs first."""
    choices = [_sizes(tab) for tab in tabs]
    while sum(_cells(sizes[0]) for sizes in choices) > MAX_CELLS // 2:
        if not (reducible := [sizes for sizes in choices if len(sizes) > 1]):
            break
        max(reducible, key=lambda sizes: _cells(sizes[0]) - _cells(sizes[-1])).pop(0)
    return [sizes[0] for sizes in choices]


def _sizes(tab: Tab) -> list[_Size]:
    """From the roomiest to the least that loses no value or note."""
    least = _larger(tab.values.extent(), tab.notes.extent(), (1, 1))
    used = tab.used_area()
    looks = _larger(least, (used.bottom, used.right))
    spare = tab.row_count, tab.column_count if least[0] <= max(10_000, tab.row_count) else 1
    margin = looks[0], min(looks[1] + _MARGIN * (looks[1] > tab.column_count), MAX_COLUMNS)
    sizes = [_larger(margin, spare), _larger(least, spare), looks, least]
    return sorted(set(sizes), key=_cells, reverse=True)


def _larger(*sizes: _Size) -> _Size:
    return max(rows for rows, _ in sizes), max(columns for _, columns in sizes)


def _cells(size: _Size) -> int:
    return size[0] * size[1]
