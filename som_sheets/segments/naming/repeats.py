"""Columns that measure one thing, such as logins, sessions and page views."""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Floats
from som_core.outcomes.scores import ranks
from som_core.related import related_sets
from som_sheets.tables.model import Column

_MOST_ROWS = 2000


def repeats(columns: Sequence[Column], effects: Floats | None = None) -> list[list[int]]:
    """Sets of indices, by rank correlation. In each, the column most like the others is first.

    Categories without an order are compared by their `effects`, (n_columns, n_rows), if given.
    """
    if len(columns) < 2:
        return []
    n_rows = len(columns[0].blank_rows())
    rows = slice(None, None, n_rows // _MOST_ROWS + 1)
    ranked = np.array([_ranks(column, rows) for column in columns])
    for at, column in enumerate(columns):
        if effects is not None and column.codes is not None and not ranked[at].any():
            # The mean by level, since both columns of a product share its effect row by row.
            levels = column.codes[rows] + 1
            sums, sizes = np.bincount(levels, effects[at, rows]), np.bincount(levels)
            ranked[at] = (sums / np.maximum(sizes, 1))[levels]
    associations = abs(_correlations(ranked))
    found = []
    for members in related_sets(associations, ranked.shape[1]):
        likeness = associations[np.ix_(members, members)].sum(axis=1).round(9)
        found.append(members[np.argsort(-likeness, kind="stable")].tolist())
    return found


def _ranks(column: Column, rows: slice) -> Floats:
    """Around 0, which a blank has, and every row of a category without an order."""
    if column.values is not None:
        values = column.values[rows]
    else:
        assert column.codes is not None
        codes, is_pair = column.codes[rows], len(column.levels) == 2
        count = (2 if is_pair else column.ordered) * (column.ticks is None)
        values = np.where((codes >= 0) & (codes < count), codes, np.nan)
    known, found = ~np.isnan(values), np.zeros(len(values))
    if known.any():
        found[known] = ranks(values[known]) - (known.sum() - 1) / 2
    return found


def _correlations(series: Floats) -> Floats:
    centred = series - series.mean(axis=1, keepdims=True)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-30)
    return np.asarray(centred @ centred.T)
