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
from som_sheets.segments.measures import Measures
from som_sheets.segments.model import Model
from som_sheets.segments.result import Analysis
from som_sheets.segments.revising import recovery
from som_sheets.segments.revising.edits import revised_on
from som_sheets.segments.revising.from_units import analysis_of_units
from som_sheets.segments.revising.options import Edits
from som_sheets.segments.revising.saved_lists import (
    PLACE_HEADERS,
    Lines,
    ListCells,
    copy_headers,
    listed_left_out,
    row_lines,
    spoilt,
    with_labels,
    with_left_out_labels,
)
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
    rows: ListCells
    left_out: ListCells


def needed_headers(model: Model, snapshot: Snapshot) -> list[str]:
    """Of Rows. Without a snapshot, all are needed."""
    names = list(snapshot.label_checks)
    return [*PLACE_HEADERS, *copy_headers(model, names).values()] if names else []


def reopened(saved: SavedResult) -> tuple[Analysis, Model]:
    """Without the source. Where the rows' values are not known, `Analysis.has_values` says so."""
    model = saved.model
    if fitted := _fitted(saved, ()):
        analysis, named = described(fitted, model, dict(enumerate(model.names, 1)))
        return analysis, named.model_copy(update={"measures": _measures(fitted, model)})
    lines = _required_lines(saved)
    winners = lines.units(model)
    if (winners < 0).any() or len(set(model.unit_segments[winners])) < len(model.segment_names):
        raise spoilt("has lost some rows’ units")
    has_distances = lists.DISTANCE in lines.cells
    distances = lines.numbers(lists.DISTANCE) if has_distances else np.zeros(len(winners))
    table = recovery.listed_table(saved.title, model, lines, [])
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
        lines = row_lines(saved.rows) if needed_headers(model, snapshot) else None
        table, winners = with_labels(snapshot, model, lines), snapshot.winners
        table = with_left_out_labels(table, snapshot.left_out_label, saved.left_out)
    elif found := _recovered(saved, sources):
        table, winners = found
    else:
        return None
    quality = measures.quality or fitted_with(model, encode_with(model.encoding, table), 0).quality
    return fitted_at(model, table, winners, quality, measures.seed)


def _recovered(saved: SavedResult, sources: Sources) -> tuple[Table, Indices] | None:
    model, lines = saved.model, _required_lines(saved)
    listed = recovery.listed_table(saved.title, model, lines, listed_left_out(saved.left_out))
    if found := recovery.verified(listed, model, lines):
        return found
    for grid, options in sources:
        with suppress(RefusalError):
            if found := recovery.verified(read_table(grid, options, model.recipe), model, lines):
                return found
    return None


def _required_lines(saved: SavedResult) -> Lines:
    if lines := row_lines(saved.rows):
        return lines
    raise RefusalError(
        "no_rows",
        "This result’s rows are not known: its Rows tab is gone or has lost its headers, and it "
        "has no sound hidden copy. Map the table again. New rows can still be placed on it.",
    )
