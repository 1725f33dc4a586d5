"""Which of a table's rows can be mapped, and what they are called."""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Floats
from som_sheets.tables.arrays import Value
from som_sheets.tables.model import Column, Table


def mappable(table: Table, features: Floats) -> tuple[Table, Floats]:
    """A row with no value at all has no place on the map, so it is listed as left out."""
    kept = ~np.asarray(np.isnan(features).all(axis=1))
    if kept.all():
        return table, features
    return table.without(~kept, "no value that the map can use"), features[kept]


def labels(table: Table) -> list[Column]:
    return [column for column in table.columns if column.role == "label"]


def row_names(table: Table) -> Sequence[Value] | None:
    """From the label that reads best: varied, and in words where there is a choice."""

    def readability(column: Column) -> tuple[bool, bool]:
        texts = [str(cell)[:200] for cell in column.cells[:200]]
        joined = "".join(texts)
        return len(set(texts)) > len(texts) / 2, sum(map(str.isalpha, joined)) > len(joined) / 2

    best = max(labels(table), key=readability, default=None)
    return best.cells if best else None
