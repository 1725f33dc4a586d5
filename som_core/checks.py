"""Input is checked here, once. The rest of the engine trusts its arguments."""

import sys
from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from som_core import frames
from som_core.arrays import Floats
from som_core.frames import ColumnNames

LARGEST = 1e100  # Sums of squares of larger numbers could overflow.
_TOO_LARGE = f"is infinite or beyond ±{LARGEST:g}. Correct it, or mark it as missing with NaN."

T = TypeVar("T")


def whole_number(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of {least} or more, not {value!r}.")
    return int(value)


def radii(first: object, final: object, defaults: tuple[float, float]) -> tuple[float, float]:
    """The first and the final radius. A default is limited by the other radius, if given."""
    given = [
        None if value is None else _radius(name, value)
        for name, value in (("radius", first), ("final_radius", final))
    ]
    widest = given[0] or max(defaults[0], given[1] or 0)
    narrowest = given[1] or min(defaults[1], widest)
    if narrowest > widest:
        raise ValueError(f"final_radius ({final}) must not be larger than radius ({first}).")
    return widest, narrowest


def one_of(name: str, value: object, choices: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return choices[value]


def table(
    name: str, values: ArrayLike, n_features: int | None = None, names: ColumnNames | None = None
) -> Floats:
    """A 2-D array of floats, copied only if it is not one already.

    A DataFrame's columns are put in the order of `names`.
    """
    given = frames.column_names(values)
    if given and names:
        frames.check_same_columns(name, given, names)
    array = _from_frame(name, values, names or given) if given else _numbers(name, values)
    if array.ndim != 2 or array.shape[1] == 0:
        raise ValueError(
            f"{name} must have the shape (rows, columns), with at least one column, not "
            f"{array.shape}. Use reshape(-1, 1) for one column or reshape(1, -1) for one row."
        )
    if n_features not in (None, array.shape[1]):
        raise ValueError(f"{name} must have {n_features} columns, not {array.shape[1]}.")
    return array


def training_table(values: ArrayLike) -> Floats:
    array = table("data", values)
    if len(array) < 2:
        raise ValueError(f"A map needs at least 2 rows to learn from, and data has {len(array)}.")
    return array


def codebook(
    name: str,
    values: ArrayLike,
    n_units: int,
    n_features: int | None = None,
    names: ColumnNames | None = None,
) -> Floats:
    array = np.ascontiguousarray(table(name, values, n_features, names), float)
    if len(array) != n_units:
        raise ValueError(f"{name} needs one row for each of {n_units} units, not {len(array)}.")
    if not np.abs(array).max() <= LARGEST:
        row, column = np.argwhere(~(np.abs(array) <= LARGEST))[0]
        raise ValueError(f"{name}[{row}, {column}] is missing, infinite or beyond ±{LARGEST:g}.")
    return array


def usable_rows(rows: Floats, numbers: ArrayLike) -> None:
    """Refuse rows that have no winner. `numbers` are their places in the caller's data."""
    huge = np.abs(rows) > np.float64(LARGEST)
    if huge.any():
        row, column = np.argwhere(huge)[0]
        raise ValueError(f"data[{np.asarray(numbers)[row]}, {column}] {_TOO_LARGE}")
    empty = np.isnan(rows).all(axis=1)
    if empty.any():
        raise ValueError(
            f"data[{np.asarray(numbers)[empty.argmax()]}] has only missing values. "
            "Leave the row out."
        )


def weights(values: ArrayLike | None, n_rows: int) -> Floats | None:
    if values is None:
        return None
    array = _numbers("weights", values).astype(float, copy=False)
    if array.shape != (n_rows,):
        raise ValueError(f"weights needs one number for each of {n_rows} rows, not {array.shape}.")
    valid = (array >= 0) & (array <= LARGEST)
    if not valid.all():
        raise ValueError(f"weights[{valid.argmin()}] must be a finite number of 0 or more.")
    if n_rows and not array.any():
        raise ValueError("All weights are zero. At least one row must count.")
    return array


def _radius(name: str, value: object) -> float:
    if not isinstance(value, Real) or not 0.01 <= float(value) <= 1e6:
        raise ValueError(f"{name} must be a number from 0.01 to 1,000,000, not {value!r}.")
    return float(value)


def _from_frame(name: str, frame: Any, names: ColumnNames) -> Floats:
    """Column by column, since converting a whole frame can turn dates into numbers."""
    columns = []
    for key in names:
        column = _numbers(f"The column {key!r} of {name}", frame[key], "")
        if column.ndim != 1:
            raise ValueError(f"The column {key!r} of {name} must hold one number a row.")
        huge = np.abs(column) > np.float64(LARGEST)
        if huge.any():
            raise ValueError(f"{name}[{huge.argmax()}, {key!r}] {_TOO_LARGE}")
        columns.append(column)
    return np.column_stack(columns)


def _numbers(name: str, values: ArrayLike, how: str = ", in rows of equal length") -> Floats:
    # Asking for the mask first spares plain arrays the import of numpy.ma.
    if hasattr(values, "mask") and isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(float), np.nan)
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" and (pandas := sys.modules.get("pandas")):
            array = np.where(pandas.isna(array), np.nan, array)  # NumPy cannot convert pandas.NA.
        if array.dtype.kind in "biufO":
            return array if array.dtype in (np.float32, np.float64) else array.astype(float)
    except (TypeError, ValueError):
        pass  # NumPy's own message would quote the caller's values.
    raise ValueError(f"{name} must hold only numbers{how}.")
