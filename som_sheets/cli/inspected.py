"""`inspect --out`: a file's cells as a spreadsheet would store them, saved as a workbook."""

from pathlib import Path

import numpy as np

from som_sheets.tables.grid import Grid
from som_sheets.tables.options import TableOptions
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import FLAG, TIME
from som_sheets.tables.values.storing import stored_columns
from som_sheets.workbooks import save_sheets, unit_format
from worksheets.a1 import Area
from worksheets.cells import Format, NumberFormat, Value
from worksheets.sheet import Sheet

_DATE, _MOMENT, _TIME = (
    Format(number=NumberFormat("NUMBER", pattern))
    for pattern in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss")
)


def save_cells(path: Path, grid: Grid, options: TableOptions) -> None:
    columns, units = list(grid.columns), [""] * len(grid.columns)
    if grid.is_text:
        stored, _ = stored_columns(grid, options.date_order, options.decimal_mark)
        columns, units = [Cells.of_objects(it.cells) for it in stored], [it.unit for it in stored]
    sheet = Sheet(0, grid.title, len(grid.rows), len(columns))
    sheet.merges = [Area(*merge) for merge in grid.merges]
    values, formats = zip(*map(_layers, columns, units), strict=True)
    sheet.values.write(0, 0, list(map(list, zip(*values, strict=True))))
    sheet.formats.write(0, 0, list(map(list, zip(*formats, strict=True))))
    save_sheets(path, [sheet])


def _layers(cells: Cells, unit: str) -> tuple[list[Value], list[Format | None]]:
    """The column's values, with dates as serial numbers, and their formats."""
    values: list[Value] = [None if cell == "" else cell for cell in cells]
    formats = [Format(number=unit_format(unit)) if unit else None] * len(values)
    for row in np.flatnonzero(cells.kinds == FLAG).tolist():
        values[row] = cells.text(row).strip().upper() == "TRUE"
    if cells.serials is not None:
        for row in np.flatnonzero(cells.is_stored_date).tolist():
            values[row] = serial = float(cells.serials[row])
            formats[row] = _TIME if cells.kinds[row] == TIME else _MOMENT if serial % 1 else _DATE
    return values, formats
