"""How small and how large a table may be, and a file that holds one."""

from som_sheets.errors import RefusalError

MIN_ROWS = 3
MAX_ROWS = 500_000
MAX_CELLS = 5_000_000
MAX_LEVELS = 100_000  # of one category
MAX_ID_CHARACTERS = 20_000_000  # of all customers in a roll-up: 500,000 ids of 40

# A file may hold as much as a spreadsheet. Each check runs before the memory would be spent.
GRID_ROWS, GRID_COLUMNS, GRID_CELLS = 1_000_000, 18_278, 10_000_000
CELL_CHARACTERS, LINE_CHARACTERS = 50_000, 2_000_000
FILE_BYTES, UNPACKED_BYTES = 200_000_000, 600_000_000


def too_large(cause: str) -> RefusalError:
    return RefusalError("too_large", f"{cause} Take only the rows and columns that you need.", 413)


def check_table(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise too_large(
            f"The table has at least {rows:,} rows of {columns:,} columns, and the limits are "
            f"{MAX_ROWS:,} rows and {MAX_CELLS:,} cells."
        )


def check_ids(characters: int, letter: str) -> None:
    if characters > MAX_ID_CHARACTERS:
        raise too_large(
            f"The customers in column {letter} have {characters:,} characters in all, and the "
            f"limit is {MAX_ID_CHARACTERS:,}."
        )


def check_grid(height: int, width: int) -> None:
    """Empty cells count, as they do in a spreadsheet."""
    for count, limit, things in (
        (height, GRID_ROWS, "rows"),
        (width, GRID_COLUMNS, "columns"),
        (height * width, GRID_CELLS, "cells"),
    ):
        if count > limit:
            raise too_large(
                f"The file reaches at least row {height:,} and column {width:,}, which is past "
                f"the limit of {limit:,} {things}."
            )
