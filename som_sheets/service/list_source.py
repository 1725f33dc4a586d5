"""A result's or a placement's tabs as columns of cells."""

from collections.abc import Sequence

from sheets_adapter import Box, Spreadsheet, Tab
from sheets_adapter.values import EncodedColumn, Stored, read_blocks
from som_sheets.segments.listed_rows import ListedRows, list_columns
from som_sheets.segments.lists import sampled
from som_sheets.segments.model import Model
from som_sheets.segments.titles import KINDS, ROWS
from som_sheets.tables import limits

_MOST_BYTES = 200_000_000  # more than any result has

Columns = list[list[Stored]]


def rows_tab(sheet: Spreadsheet, group: int | None) -> Tab | None:
    return next((it for it in sheet.tabs if it.group == group and it.kind == KINDS[ROWS]), None)


def listed_rows(sheet: Spreadsheet, tab: Tab | None, model: Model) -> ListedRows | None:
    """One request. None if the tab is gone, or no longer a list of rows."""
    if tab is None:
        return None
    (columns,) = read_cells(sheet, [(tab, Box(0, 0, tab.rows, tab.columns))], serials=True)
    return ListedRows.of(list_columns(columns), model)


def read_cells(
    sheet: Spreadsheet, parts: Sequence[tuple[Tab, Box]], *, serials: bool = False
) -> list[Columns]:
    blocks = read_blocks(sheet, parts, serials=serials, most_bytes=_MOST_BYTES)
    if blocks is None:
        raise limits.too_large("This result’s tabs have grown too large to read.")
    return [list(map(_decoded, block)) for block in blocks]


def _decoded(column: EncodedColumn) -> list[Stored]:
    """A text that repeats, such as a segment's name, is kept once."""
    cells = column.decode()
    texts = [cell for cell in sampled(cells) if type(cell) is str]
    if 2 * len(set(texts)) >= len(texts):
        return cells
    known: dict[Stored, Stored] = {}
    return [known.setdefault(cell, cell) if type(cell) is str else cell for cell in cells]
