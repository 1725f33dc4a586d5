"""A text file's cells as a spreadsheet would store them."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Value
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.body import read_body
from som_sheets.tables.options import DateOrder, DecimalMark, TableOptions
from som_sheets.tables.values.calendar import EPOCH
from som_sheets.tables.values.columns import SourceColumn, read_values
from som_sheets.tables.values.forms import DATE, FLAG, NUMBER, TIME
from som_sheets.tables.values.reporting import report_notation

Stored = Value | date | time | None
_KINDS = {"numbers": NUMBER, "checkboxes": FLAG, "dates": DATE, "times": TIME}


class StoredColumn(NamedTuple):
    cells: list[Stored]
    unit: str  # a currency, "%" or ""


def stored_columns(
    grid: Grid, date_order: DateOrder | None = None, decimal_mark: DecimalMark | None = None
) -> tuple[list[StoredColumn], list[str]]:
    """Also gives notices. What could be read in two ways stays text, to be asked about later."""
    options = TableOptions(date_order=date_order, decimal_mark=decimal_mark, blank_codes=[])
    log = DecisionLog()
    stored = [StoredColumn([cell or None for cell in cells], "") for cells in grid.columns]
    try:
        body = read_body(grid, options, None, DecisionLog())
    except RefusalError:  # No table was found, so no column can be settled.
        return stored, list(grid.notices)
    columns = read_values(body.columns, options, grid.usual_mark, {}, {})
    report_notation(columns, log)
    for column in columns:
        if column.content in _KINDS and not column.doubt:
            stored[column.place] = _typed(column, stored[column.place].cells)
    return stored, [*grid.notices, *log.notices]


def _typed(column: SourceColumn, cells: list[Stored]) -> StoredColumn:
    kinds, values, kind = column.cells.kinds, column.values, _KINDS[column.content]
    chosen = (kinds == kind) & ~np.isnan(values)
    if kind == TIME and (values >= 24).any():  # durations
        return StoredColumn(cells, "")
    has_times = kind == DATE and (values[chosen] % 1).any()
    for row, value in zip(column.rows[chosen].tolist(), values[chosen].tolist(), strict=True):
        if kind == DATE:
            moment: datetime = EPOCH + timedelta(seconds=round(value * 86_400, 3))
            value = moment if has_times else moment.date()
        elif kind == TIME:
            value = (EPOCH + timedelta(seconds=round(value * 3600, 3))).time()
        cells[row - 1] = bool(value) if kind == FLAG else value
    return StoredColumn(cells, column.notation.unit if NUMBER in kinds else "")
