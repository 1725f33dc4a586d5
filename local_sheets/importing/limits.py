"""How much a file may hold. Each check runs before the memory would be spent."""

from local_sheets.importing.errors import FileError
from local_sheets.workbook import MAX_CELLS, MAX_COLUMNS

MAX_ROWS = 1_000_000
MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 600_000_000
MAX_LINE = 2_000_000


def too_large(cause: str) -> FileError:
    return FileError("too_large", f"{cause} Save only the rows and columns that you need.")


def check_extent(height: int, width: int) -> None:
    """Empty cells count, as they do in a spreadsheet."""
    for count, limit, things in (
        (height, MAX_ROWS, "rows"),
        (width, MAX_COLUMNS, "columns"),
        (height * width, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise too_large(
                f"The file reaches at least row {height:,} and column {width:,}, which is past "
                f"the limit of {limit:,} {things}."
            )


def check_total(cells: int) -> None:
    if cells > MAX_CELLS:
        raise too_large(f"The workbook is past the limit of {MAX_CELLS:,} cells.")
