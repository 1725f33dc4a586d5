"""A result's or a placement's tabs as columns of cells."""

from collections.abc import Sequence

from sheets_adapter import Box, Spreadsheet, Tab
from sheets_adapter.values import EncodedColumn, Part, Stored, read_blocks
from som_sheets.segments.listed_rows import ListedRows, list_columns
from som_sheets.segments.model import Model
from som_sheets.segments.titles import KINDS, ROWS
from som_sheets.tables import limits
from som_sheets.tables.values.cells import Cells

_MOST_BYTES = 200_000_000  # more than any result has
_LONG_BYTES = 1_500_000  # of one column

Columns = list[Sequence[Stored]]


def rows_tab(sheet: Spreadsheet, group: int | None) -> Tab | None:
    return next((it for it in sheet.tabs if it.group == group and it.kind == KINDS[ROWS]), None)


def listed_rows(sheet: Spreadsheet, tab: Tab | None, model: Model) -> ListedRows | None:
    """One request. None if the tab is gone, or no longer a list of rows."""
    if tab is None:
        return None
    (columns,) = read_cells(sheet, [(tab, Box(0, 0, tab.rows, tab.columns))], serials=True)
    return ListedRows.of(list_columns(columns), model)


def read_cells(
    sheet: Spreadsheet, parts: Sequence[Part], *, serials: bool = False
) -> list[Columns]:
    blocks = read_blocks(sheet, parts, serials=serials, most_bytes=_MOST_BYTES)
    if blocks is None:
        raise limits.too_large("This result’s tabs have grown too large to read.")
    return [list(map(_decoded, block)) for block in blocks]


def _decoded(column: EncodedColumn) -> Sequence[Stored]:
    """As arrays, a long column takes a fraction of the room, and a short one only more time."""
    return Cells.of(column.decode()) if column.size > _LONG_BYTES else column.decode()
