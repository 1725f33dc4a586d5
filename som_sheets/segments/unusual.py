"""Rows that lie far from their unit, and why."""

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.encoding import CategoryCode, Code, Encoding, by_name
from som_sheets.segments.result import Placement, UnusualRow
from som_sheets.tables.model import Column
from som_sheets.tables.words import fold

_FEWEST_LISTED, _MOST_LISTED = 5, 10
_ON_ITS_UNIT = 0.005  # a distance that reads as 0.00


def unusual_distance(distances: Floats, encoding: Encoding) -> float:
    """Tukey's rule for far outliers, Q3 + 3 IQR, but no less than one flag's difference."""
    lower, upper = np.quantile(distances, [0.25, 0.75])
    one_flag = np.median([code.weight for code in encoding.codes])
    return float(max(upper + 3 * (upper - lower), one_flag))


def _furthest(distances: Floats, among: Flags, count: int) -> Indices:
    rows = np.flatnonzero(among)
    if len(rows) > count:
        rows = rows[distances[rows] >= np.partition(distances[rows], -count)[-count]]
    return rows[np.argsort(-distances[rows], kind="stable")[:count]]


def most_unusual(encoded: EncodedTable, codebook: Floats, placement: Placement) -> list[UnusualRow]:
    count = int(placement.unusual.sum().clip(_FEWEST_LISTED, _MOST_LISTED))
    furthest = _furthest(placement.distances, placement.distances > _ON_ITS_UNIT, count)
    parts, columns = list(encoded.encoding.parts()), by_name(encoded.table.columns)
    starts = [features.start for _, features in parts]
    listed = []
    for row in furthest.tolist():
        unit = codebook[placement.winners[row]]
        squares = np.add.reduceat(np.nan_to_num(encoded.features[row] - unit) ** 2, starts)
        code, features = parts[squares.argmax()]
        value, expected = _values(code, columns[fold(code.name)], row, unit[features])
        distance = float(placement.distances[row])
        listed.append(UnusualRow(row, distance, code.name, code.kind == "date", value, expected))
    return listed


def _values(code: Code, column: Column, row: int, unit: Floats) -> tuple[float | str, float | str]:
    if isinstance(code, CategoryCode):
        assert column.codes is not None
        own = [column.codes[row]] if column.ticks is None else np.flatnonzero(column.ticks[row])
        value = ", ".join(column.levels[int(level)] for level in own)
        commonest = code.names[code.decode(unit).argmax()]
        return value, "Mixed" if commonest == value else commonest  # Its own level barely leads.
    assert column.values is not None
    typical = np.clip(code.decode(unit), np.nanmin(column.values), np.nanmax(column.values))
    return float(column.values[row]), float(typical)
