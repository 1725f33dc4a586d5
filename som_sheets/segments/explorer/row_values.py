"""The rows' own cells: for lists, medians, the search and the most similar rows."""

from dataclasses import asdict

import numpy as np

from som_core.features import LIMIT
from som_sheets.segments.encoding import CategoryCode, Code
from som_sheets.segments.explorer.packing import Json, exact, narrow
from som_sheets.segments.explorer.shading import number_format
from som_sheets.tables.model import Column

_SAMPLED_ROWS = 5000


def cells_of(column: Column, code: Code | None = None) -> Json:
    """With the `code` of a trained column, also what distances between rows need."""
    if column.values is not None:
        kind = "date" if column.holds == "date" else "number"
        some = column.values[:: max(1, len(column.values) // _SAMPLED_ROWS)]
        cells = {
            "numbers": exact(column.values),
            "format": number_format(some, kind, column.pattern),
        }
        if code and not isinstance(code, CategoryCode):
            cells["scale"] = asdict(code.scale) | {"weight": code.weight, "limit": LIMIT}
        return cells
    if column.codes is None:
        return {"texts": [_text(cell) for cell in column.cells]}
    return _answers(column, code if isinstance(code, CategoryCode) else None)


def size_of(cells: Json) -> int:
    """In bytes, roughly."""
    arrays = [cells.get("numbers", {}).get("stored"), cells.get("codes"), cells.get("features")]
    texts = cells.get("texts", ())
    return sum(it.nbytes for it in arrays if it is not None) + sum(map(len, texts)) + len(texts)


def _answers(column: Column, code: CategoryCode | None) -> Json:
    """Each distinct cell once. A set of ticks is one answer."""
    assert column.codes is not None
    if column.ticks is None:
        used, first, codes = np.unique(column.codes, return_index=True, return_inverse=True)
        texts = [column.levels[at] if at >= 0 else "" for at in used.tolist()]
    else:
        sets = np.packbits(column.ticks, axis=1)
        _, first, codes = np.unique(sets, axis=0, return_index=True, return_inverse=True)
        levels = np.array(column.levels, object)
        texts = [", ".join(levels[ticked]) for ticked in column.ticks[first]]
    cells: Json = {"texts": texts, "codes": narrow(codes)}
    if code:
        features = code.encode(column.take(first))
        known = ~np.isnan(features[:, 0])
        features[~known] = np.average(features[known], 0, np.bincount(codes.ravel())[known])
        cells["features"] = features.astype(np.float32)  # A blank counts as the average.
    return cells


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
