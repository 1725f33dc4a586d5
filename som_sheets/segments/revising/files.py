"""A result in an xlsx file, as it is reopened."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from som_sheets.errors import RefusalError
from som_sheets.output import shown
from som_sheets.segments import titles
from som_sheets.segments.files import SavedModel
from som_sheets.segments.listed_rows import ListedRows, list_columns
from som_sheets.segments.revising.reopening import SavedResult
from som_sheets.segments.revising.snapshot import read_snapshot
from som_sheets.tables.files import FileOptions, read_file, sheet_titles
from som_sheets.tables.grid import Grid
from som_sheets.tables.options import TableOptions
from som_sheets.tables.values.cells import Cells


def saved_result(path: Path, found: SavedModel) -> SavedResult:
    def sheet(suffix: str) -> list[Cells]:
        title = titles.sibling_title(found.sheet_title, suffix)
        return list(read_file(path, FileOptions(tab=title)).columns) if title in present else []

    present = sheet_titles(path)
    column = dict(enumerate(next(iter(sheet(titles.SNAPSHOT)), ())))
    return SavedResult(
        shown(path.name),
        found.model,
        read_snapshot(column, found.model),
        ListedRows.of(list_columns(list(map(_with_days, sheet(titles.ROWS)))), found.model),
        list_columns(list(map(_with_days, sheet(titles.LEFT_OUT)))),
    )


def _with_days(cells: Cells) -> Cells:
    """Dates as their serials, as Rows was given them."""
    if cells.serials is None:
        return cells
    return replace(cells.with_numbers(cells.serials), serials=None)


def other_sheets(path: Path, options: TableOptions) -> Iterator[tuple[Grid, TableOptions]]:
    """Those that may hold the mapped table, in a download of a whole spreadsheet."""
    ours = tuple(f" {suffix}" for suffix in titles.KINDS)
    for title in sheet_titles(path):
        if not (title.startswith(titles.RESULT_NAME) and title.endswith(ours)):
            with suppress(RefusalError):
                yield read_file(path, FileOptions(tab=title)), options
