"""Columns of numbers in few bytes, without loss: whole numbers of a decimal unit where they are."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from som_sheets.tables.arrays import Floats, Indices

_BLOCK_CELLS = 4096  # Short columns are packed together, so that a wide table is quick too.
_MOST_DECIMALS, _GLANCE = 9, 200
_LARGEST = 2.0**52
_AS_FLOATS = 8  # bytes

Layout = tuple[int, int, int]  # of a block: bytes for each value, decimals, and the least value


def packed(columns: Sequence[Floats | Indices]) -> Iterator[tuple[Layout, bytes]]:
    """Block by block. The columns are equally long, and NaN is a blank."""
    step = _columns_a_block(len(columns[0]))
    for at in range(0, len(columns), step):
        block: NDArray[Any] = columns[at] if step == 1 else np.concatenate(columns[at : at + step])
        yield _packed(block)


def unpacked(
    layouts: Sequence[Layout], data: memoryview, n_columns: int, length: int
) -> tuple[list[Floats], memoryview]:
    """The columns, and the rest of the data."""
    columns: list[Floats] = []
    for width, decimals, least in layouts:
        size = min(_columns_a_block(length), n_columns - len(columns)) * length
        wide = np.zeros((size, 8), np.uint8)
        wide[:, :width] = np.frombuffer(data, np.uint8, size * width).reshape(size, width)
        values, data = wide.view("<f8").ravel(), data[size * width :]
        if width != _AS_FLOATS:
            steps = wide.view("<i8").ravel()
            values = (steps + least) / 10.0**decimals
            if width:
                values[steps == 256**width - 1] = np.nan
        columns += list(values.reshape(-1, length))
    return columns, data


def _columns_a_block(length: int) -> int:
    return max(1, _BLOCK_CELLS // length)


def _packed(values: Floats | Indices) -> tuple[Layout, bytes]:
    """All bits set is a blank."""
    if not (found := _in_decimal_units(values)):
        return (_AS_FLOATS, 0, 0), values.astype("<f8", copy=False).tobytes()
    whole, decimals = found
    least, most = int(np.fmin.reduce(whole)), int(np.fmax.reduce(whole))
    blanks = np.isnan(whole)
    if least == most and not blanks.any():
        return (0, decimals, least), b""
    width = next(size for size in count(1) if most - least < 256**size - 1)
    steps = whole - least
    steps[blanks] = -1
    wide = steps.astype("<i8", copy=False)
    if width in (1, 2, 4):
        return (width, decimals, least), wide.astype(f"<i{width}").tobytes()
    return (width, decimals, least), wide.view(np.uint8).reshape(-1, 8)[:, :width].tobytes()


def _in_decimal_units(values: Floats | Indices) -> tuple[Floats | Indices, int] | None:
    """A few rows suggest the number of decimals, and all rows must bear it out."""
    if values.dtype.kind == "i":
        return values, 0
    size = max(np.fmax.reduce(values), -np.fmin.reduce(values))
    witnesses = values[:: len(values) // _GLANCE + 1]
    for decimals in range(_MOST_DECIMALS + 1):
        scale = 10.0**decimals
        if not size < _LARGEST / scale:
            break
        if not (abs(np.rint(witnesses * scale) / scale - witnesses) > 0).any():
            whole = np.rint(values * scale)
            restored = whole / scale
            witnesses = values[(restored < values) | (restored > values)]
            if not len(witnesses):
                return whole, decimals
    return None
