"""Lists as DataFrames, in whichever library the caller has."""

import sys
from collections.abc import Sequence
from datetime import datetime, timedelta
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal, get_args

from som_sheets.errors import RefusalError
from som_sheets.segments.lists import Cell, ListColumn
from som_sheets.tables.values.calendar import EPOCH
from som_sheets.tables.values.cells import EXACT_INTEGERS
from som_sheets.text import number_text

Library = Literal["pandas", "polars"]
_LIBRARIES: tuple[Library, ...] = get_args(Library)
_PANDAS_TYPES = {int: "int64", float: "float64", datetime: "datetime64[us]", str: None}
_FIRST_DAY, _LAST_DAY = (datetime.min - EPOCH).days, (datetime.max - EPOCH).days


def library_of(table: object) -> Library | None:
    """A library that has not been imported has made no frame, so none is imported here."""
    imported = (name for name in _LIBRARIES if sys.modules.get(name))
    return next((name for name in imported if isinstance(table, sys.modules[name].DataFrame)), None)


def is_frame(table: object) -> bool:
    return library_of(table) is not None


def checked_library(name: Library | None) -> Library | None:
    if name is not None and name not in _LIBRARIES:
        raise RefusalError("invalid_request", 'frames is "pandas" or "polars".')
    return name


def frame_of(columns: Sequence[ListColumn], library: Library | None, index: Any = None) -> Any:
    """Blanks are nulls. `index` is for pandas."""
    wanted = [library] if library else _LIBRARIES
    installed = next((name for name in wanted if find_spec(name)), None)
    if installed is None:
        raise RefusalError(
            "no_frames",
            f"A DataFrame needs {' or '.join(wanted)}: run `pip install {wanted[0]}`. Without "
            "one, print the result, or save it as csv or xlsx.",
        )
    module = import_module(installed)
    series = {}
    for column in columns:
        kind, values = _typed(column)
        if installed == "polars":
            series[column.header] = module.Series(values, dtype=kind)
        else:
            dtype = "Int64" if kind is int and None in values else _PANDAS_TYPES[kind]
            series[column.header] = module.Series(values, dtype=dtype)
    frame = module.DataFrame(series)
    return frame if index is None or installed == "polars" else frame.set_axis(index)


def _typed(column: ListColumn) -> tuple[type, list[Any]]:
    """One type for the column: text, if it has any."""
    cells: list[Any] = [None if cell == "" or cell != cell else cell for cell in column.cells]
    known = [cell for cell in cells if cell is not None]
    if not (known or column.is_real) or not set(map(type, known)) <= {int, float}:
        return str, list(map(_text, cells))
    if column.is_date and _FIRST_DAY <= min(known) <= max(known) <= _LAST_DAY:
        return datetime, [None if day is None else _moment(day) for day in cells]
    are_whole = all(cell % 1 == 0 and abs(cell) < EXACT_INTEGERS for cell in known)
    kind = int if are_whole and not column.is_real else float
    return kind, [None if cell is None else kind(cell) for cell in cells]


def _text(cell: Cell) -> str | None:
    if cell is None:
        return None
    return number_text(cell) if isinstance(cell, float) else str(cell)


def _moment(serial: float) -> datetime:
    return EPOCH + timedelta(milliseconds=round(serial * 86_400_000))
