"""A DataFrame, a path or a Sheet as a table."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from som_sheets.errors import RefusalError
from som_sheets.python.frames import Library, library_of
from som_sheets.python.sheets import Sheet, sheet_grid
from som_sheets.segments.files import source_grid
from som_sheets.tables.files import FileOptions
from som_sheets.tables.grid import Grid
from som_sheets.tables.model import Table
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table
from som_sheets.tables.recipe import TableRecipe


@dataclass(frozen=True)
class Origin:
    """What a result must know of where it came from."""

    library: Library | None = None  # for its frames
    files: tuple[Path, ...] = ()  # that were read, and are never written over
    frame_length: int | None = None
    index: Any = None  # a pandas frame's
    has_source: bool = True  # False for a result that was loaded, and its revisions


def read_source(
    source: Any,
    options: TableOptions,
    of_file: FileOptions,
    library: Library | None,
    like: TableRecipe | None = None,
) -> tuple[Table, Origin]:
    grid, origin = read_cells(source, options, of_file, library)
    return read_table(grid, options, like=like), origin


def read_cells(
    source: Any, options: TableOptions, of_file: FileOptions, library: Library | None
) -> tuple[Grid, Origin]:
    if own_library := library_of(source):
        from som_sheets.tables.frames import grid_of

        _refuse_given(of_file, "a DataFrame", "tab", "encoding", "separator")
        _refuse_given(options, "a DataFrame, whose names are its header", "header_row")
        grid, index = grid_of(source), source.index if own_library == "pandas" else None
        origin = Origin(library or own_library, (), len(source), index)
    elif isinstance(source, Sheet):
        _refuse_given(of_file, "a Sheet", "encoding", "separator")
        grid, origin = sheet_grid(source, options, of_file.tab), Origin(library)
    elif isinstance(source, str) and "/spreadsheets/" in source and "://" in source:
        message = "For a Google spreadsheet, give som_sheets.Sheet(address, credentials)."
        raise RefusalError("invalid_request", message)
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        grid, origin = source_grid(path, of_file, options), Origin(library, (path.absolute(),))
    else:
        raise RefusalError(
            "invalid_request",
            "The table must be a pandas or polars DataFrame, a path or a Sheet, not "
            f"{type(source).__name__}. Make a DataFrame of it; of a LazyFrame, with collect().",
        )
    return grid, origin


def _refuse_given(options: object, source: str, *names: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise RefusalError("invalid_request", f"{name} does not apply to {source}.")
