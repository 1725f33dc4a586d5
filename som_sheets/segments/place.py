"""Scoring a table against a saved model, as every interface does it."""

from collections.abc import Iterator

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.segments.encode import encode_with
from som_sheets.segments.encoding import CategoryCode, Encoding, by_name, level_counts
from som_sheets.segments.model import Model
from som_sheets.segments.result import Decision, PlacedTable
from som_sheets.tables.model import Table
from som_sheets.tables.words import fold
from som_sheets.text import listed_names


def place(table: Table, model: Model, result_title: str) -> PlacedTable:
    """`table` was read with the model's recipe."""
    encoding = model.encoding
    encoded = encode_with(encoding, table)
    is_blank = np.asarray(np.isnan(encoded.features).all(axis=0))
    missing = [code.name for code, features in encoding.parts() if is_blank[features.start]]
    if len(missing) == len(encoding.codes):
        raise RefusalError(
            "no_matching_columns",
            f"This table has no values in the result's columns: {listed_names(missing)}. "
            "Give its columns those headers, or choose another result.",
        )
    notices = [Decision("missing_columns", missing)] if missing else []
    notices += _new_levels(encoding, table)
    return PlacedTable(encoded.table, model.place(encoded), notices, result_title)


def _new_levels(encoding: Encoding, table: Table) -> Iterator[Decision]:
    named = by_name(table.columns)
    for code in encoding.codes:
        if isinstance(code, CategoryCode) and (column := named.get(fold(code.name))):
            counts = level_counts(column)
            new = np.flatnonzero((code.slots(column) < 0) & (counts > 0))
            if len(new):
                levels = [column.levels[level] for level in new.tolist()]
                yield Decision("new_levels", levels, int(counts[new].sum()), code.name)
