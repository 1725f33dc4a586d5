"""Scoring a table against a saved model, as every interface does it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.segments.encode import encode_with
from som_sheets.segments.encoding import CategoryCode, Encoding, by_name, level_counts
from som_sheets.segments.listed_rows import ListedRows
from som_sheets.segments.lists import UNUSUAL
from som_sheets.segments.model import Model
from som_sheets.segments.placing.changes import Changes
from som_sheets.segments.placing.drift import drift_of
from som_sheets.segments.placing.earlier import Earlier, matched
from som_sheets.segments.placing.moves import lapsed_of, moves_of, previous_segments
from som_sheets.segments.placing.periods import require_whole_period
from som_sheets.segments.result import Decision, PlacedTable
from som_sheets.tables.model import Table
from som_sheets.tables.words import fold
from som_sheets.text import listed_names


def place(
    table: Table, model: Model, result: Earlier, previous: Earlier | None = None
) -> PlacedTable:
    """`table` was read with `recipe_for` the model. It is compared with `previous`, or `result`."""
    require_whole_period(table, model)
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
    table, placement, earlier = encoded.table, model.place(encoded), previous or result
    matches, doubt = matched(table, earlier)
    last_day = model.recipe.last_day if earlier.is_result else None
    lapsed, has_lapsed = lapsed_of(table, matches, last_day)
    moves = moves_of(matches, placement.segments, has_lapsed) if matches else None
    placement = replace(placement, previous=previous_segments(matches) if matches else None)
    drift = drift_of(encoded, placement.unusual, model, _unusual_counts(result.rows))
    changes = Changes(earlier.title, moves, lapsed, drift, doubt)
    return PlacedTable(table, placement, notices, result.title, changes)


def _unusual_counts(rows: ListedRows | None) -> tuple[int, int] | None:
    column = rows.by_header.get(UNUSUAL) if rows and not rows.model.baseline else None
    return (len(column.cells), list(column.cells).count("yes")) if column else None


def _new_levels(encoding: Encoding, table: Table) -> Iterator[Decision]:
    named = by_name(table.columns)
    for code in encoding.codes:
        if isinstance(code, CategoryCode) and (column := named.get(fold(code.name))):
            counts = level_counts(column)
            new = np.flatnonzero((code.slots(column) < 0) & (counts > 0))
            if len(new):
                levels = [column.levels[level] for level in new.tolist()]
                yield Decision("new_levels", levels, int(counts[new].sum()), code.name)
