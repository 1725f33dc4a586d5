"""A saved result as an analysis again, to explore or to revise. Nothing is trained."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from som_core.arrays import Indices
from som_sheets.errors import RefusalError
from som_sheets.segments import lists
from som_sheets.segments.describe import described
from som_sheets.segments.encode import encode_with
from som_sheets.segments.fit import FittedMap, fitted_at, fitted_with
from som_sheets.segments.listed_rows import ListedRows, numbers
from som_sheets.segments.measures import Measures
from som_sheets.segments.model import Model
from som_sheets.segments.result import Analysis
from som_sheets.segments.revising import recovery
from som_sheets.segments.revising.edits import revised_on
from som_sheets.segments.revising.from_units import analysis_of_units
from som_sheets.segments.revising.labels import (
    in_source_order,
    listed_left_out,
    spoilt,
    with_labels,
    with_left_out_labels,
)
from som_sheets.segments.revising.options import Edits
from som_sheets.segments.revising.snapshot import Snapshot
from som_sheets.tables.grid import Grid
from som_sheets.tables.model import Table
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table

Sources = Iterable[tuple[Grid, TableOptions]]  # where the mapped table may be; read on demand


class SavedResult(NamedTuple):
    """As a spreadsheet or a workbook holds it."""

    title: str
    model: Model
    snapshot: Snapshot | None  # None in format 1, and where it is missing or damaged
    rows: ListedRows | None  # With a snapshot, only its labels are needed.
    left_out: list[lists.ListColumn]


def reopened(saved: SavedResult) -> tuple[Analysis, Model]:
    """Without the source. Where the rows' values are not known, `Analysis.has_values` says so."""
    model = saved.model
    if fitted := _fitted(saved, ()):
        analysis, named = described(fitted, model, dict(enumerate(model.names, 1)))
        return analysis, named.model_copy(update={"measures": _measures(fitted, model)})
    rows = _required_rows(saved)
    winners, listed = rows.units, rows.by_header.get(lists.DISTANCE)
    if len(set(model.unit_segments[winners])) < len(model.segment_names):
        raise spoilt("has lost all the lines of a segment")
    distances = numbers(listed.cells) if listed else np.zeros(len(winners))
    table = recovery.listed_table(saved.title, rows, [])
    return analysis_of_units(table, model, winners, np.nan_to_num(distances)), model


def revised_result(saved: SavedResult, edits: Edits, sources: Sources) -> tuple[Analysis, Model]:
    """`sources` are looked at only if neither a snapshot nor Rows has the rows' values."""
    if not (fitted := _fitted(saved, sources)):
        raise RefusalError(
            "no_source",
            "This result does not hold its rows’ values, and no table was found that gives the "
            "same rows. Name the table as it was mapped, or map it again.",
            options=["tab", "range", "header_row"],
        )
    model = saved.model.model_copy(update={"measures": _measures(fitted, saved.model)})
    return revised_on(fitted, model, edits, saved.title)


def _measures(fitted: FittedMap, model: Model) -> Measures:
    return model.measures or Measures(quality=fitted.quality, n_rows=len(fitted.winners))


def _fitted(saved: SavedResult, sources: Sources) -> FittedMap | None:
    model, measures = saved.model, saved.model.measures or Measures()
    if snapshot := saved.snapshot:
        table, winners = with_labels(snapshot, saved.rows), snapshot.winners
        table = with_left_out_labels(table, snapshot.left_out_label, saved.left_out)
    elif found := _recovered(saved, sources):
        table, winners = found
    else:
        return None
    quality = measures.quality or fitted_with(model, encode_with(model.encoding, table), 0).quality
    return fitted_at(model, table, winners, quality, measures.seed)


def _recovered(saved: SavedResult, sources: Sources) -> tuple[Table, Indices] | None:
    model, rows = saved.model, _required_rows(saved)
    listed = recovery.listed_table(saved.title, rows, listed_left_out(saved.left_out))
    if found := recovery.verified(listed, rows):
        return found
    for grid, options in sources:
        with suppress(RefusalError):
            if found := recovery.verified(read_table(grid, options, model.recipe), rows):
                return found
    return None


def _required_rows(saved: SavedResult) -> ListedRows:
    if saved.rows:
        return in_source_order(saved.rows)
    raise RefusalError(
        "no_rows",
        "This result’s rows are not known: its Rows tab is gone or has lost its headers, and it "
        "has no sound hidden copy. Map the table again. New rows can still be placed on it.",
    )
