"""A pandas or polars DataFrame as a grid: its names in row 1, and its rows from row 2."""

from typing import Any

import narwhals as nw
import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import limits
from som_sheets.tables.grid import Grid
from som_sheets.tables.values.cells import EXACT_INTEGERS, Cells

HEADER_ROW = 1


def grid_of(native: Any, title: str = "DataFrame") -> Grid:
    """A pandas index that has a name counts as the first columns."""
    try:
        frame = nw.from_native(native, eager_only=True)
    except nw.exceptions.DuplicateError:
        raise RefusalError(
            "same_names", "Some of the DataFrame's columns have the same name. Rename them."
        ) from None
    limits.check_table(*frame.shape)
    columns = [_cells(series) for series in frame.iter_columns()]
    if (index := nw.maybe_get_index(frame)) is not None:
        named = [name for name in index.names if name is not None and name not in frame.columns]
        levels = (index.get_level_values(name).to_series() for name in named)
        columns[:0] = [_cells(nw.from_native(level, series_only=True)) for level in levels]
    return Grid(title, columns, np.arange(len(frame) + 1) + 1, header_row=HEADER_ROW)


def _cells(series: "nw.Series[Any]") -> Cells:
    name, length = str(series.name), len(series) + 1
    missing = series.is_null().to_numpy()
    if series.dtype.is_integer() or series.dtype.is_float():
        numbers = np.full(length, np.nan)
        numbers[1:][~missing] = series.drop_nulls().to_numpy()
        if not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return Cells.of([name]).padded(length).with_numbers(numbers)
    objects = series.to_list()
    for row in np.flatnonzero(missing).tolist():
        objects[row] = None
    return Cells.of_objects([name, *objects])
