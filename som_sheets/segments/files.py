"""Results in files: saving them, and finding them again. The command line and Python share this."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from som_sheets import saved
from som_sheets.errors import RefusalError
from som_sheets.output import shown
from som_sheets.segments.csv_export import save_csv
from som_sheets.segments.lists import DISTANCE, PREDICTED, REASON, SEGMENT, SOURCE_ROW, ListColumn
from som_sheets.segments.model import REMEDY, Model
from som_sheets.segments.result import Analysis, PlacedTable
from som_sheets.segments.titles import LEFT_OUT, ROWS, SHOWN, is_name_of, sibling_title
from som_sheets.tables.files import FileOptions, is_workbook, read_file, read_sheets
from som_sheets.tables.grid import Grid
from som_sheets.tables.options import TableOptions
from som_sheets.tables.ranges import title_in

SUFFIXES = (".xlsx", ".csv")
PAGE_SUFFIX = ".html"


class SavedModel(NamedTuple):
    sheet_title: str
    model: Model


class SavedLists(NamedTuple):
    rows_title: str
    rows: list[ListColumn] | None  # None if that sheet is gone
    left_out: list[ListColumn]


def source_grid(path: Path, of_file: FileOptions, options: TableOptions) -> Grid:
    """The cells of a file that is to be mapped or placed, which a result's own sheets are not."""
    grid = read_file(path, replace(of_file, tab=title_in(options.range) or of_file.tab))
    for suffix in SHOWN:
        if grid.title.endswith(f" {suffix}") and _find_model(path, grid.title):
            raise RefusalError(
                "result_as_input",
                f'The sheet "{grid.title}" of {shown(path)} is a result of SOM Sheets, so it '
                "cannot be mapped. Give the file that holds your table, or its sheet with --tab.",
            )
    return grid


def save_result(path: Path, done: Analysis | PlacedTable, model: Model) -> list[tuple[int, str]]:
    """In the form that the path's suffix names. Returns the id and title of each visible sheet."""
    if path.suffix.lower() == ".csv":
        lapsed = done.changes.lapsed if isinstance(done, PlacedTable) else None
        save_csv(path, done.table, done.placement, model, lapsed)
        return []
    if path.suffix.lower() == PAGE_SUFFIX and isinstance(done, Analysis):
        from som_sheets.segments.explorer.page import save_page

        save_page(path, done, model)
        return []
    from som_sheets.segments.tabs import new_tabs
    from som_sheets.workbooks import save_tabs

    name, tabs = new_tabs(done, model)
    titles = save_tabs(path, name, tabs)
    return [(tab.id, title) for tab, title in zip(tabs, titles, strict=True) if not tab.hidden]


def saved_model(path: Path, name: str | None = None) -> SavedModel:
    """The workbook's result of that name, or its newest."""
    if found := _find_model(path, name):
        return found
    raise RefusalError(
        "no_result",
        f"{shown(path)} holds no {'such ' * bool(name)}result. Give the xlsx that analyze saved, "
        "or a download of the spreadsheet with the result in it.",
        404,
    )


def _find_model(path: Path, name: str | None) -> SavedModel | None:
    def candidates() -> Iterator[tuple[str, Sequence[object]]]:
        for hidden_only in (True, False):  # A model is hidden, unless its user has shown it.
            for grid in reversed(read_sheets(path, hidden_only=hidden_only)):
                if grid.columns and (name is None or is_name_of(name, grid.title)):
                    yield grid.title, grid.columns[0]

    found = saved.find_saved(Model, candidates(), REMEDY) if is_workbook(path) else None
    return SavedModel(*found) if found else None


def saved_lists(path: Path, result: SavedModel) -> SavedLists:
    title = sibling_title(result.sheet_title, ROWS)
    left_out = saved_list(path, sibling_title(result.sheet_title, LEFT_OUT), REASON)
    none_left_out = [ListColumn(SOURCE_ROW, []), ListColumn(REASON, [])]
    return SavedLists(title, saved_list(path, title, SEGMENT), left_out or none_left_out)


def saved_list(path: Path, title: str, needed: str) -> list[ListColumn] | None:
    """Lines without a source row and columns without a header are the user's own remarks."""
    try:
        grid = read_file(path, FileOptions(tab=title))
    except RefusalError as error:
        if error.code != "no_such_tab":
            raise
        return None
    columns = {cells.text(0): cells for cells in grid.columns if cells.text(0)}
    if not {SOURCE_ROW, needed} <= columns.keys():
        return None
    lines = np.flatnonzero(~np.isnan(columns[SOURCE_ROW].numbers))
    found = []
    for header, column in columns.items():
        cells = column.take(lines)
        if cells.serials is not None and (cells.is_stored_date == (cells.codes >= 0)).all():
            days = np.fmax(cells.serials, cells.numbers)
            found.append(ListColumn(header, days.tolist(), is_date=True))
        else:
            found.append(ListColumn(header, cells, is_real=header in (DISTANCE, PREDICTED)))
    return found
