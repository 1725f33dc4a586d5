"""The mapped rows of a result without a snapshot: from its Rows tab, or else from its source.

Either is taken only if it gives each listed row the unit and the distance that Rows has for it.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from som_core.arrays import Indices
from som_core.features import fit_scale
from som_sheets.errors import RefusalError
from som_sheets.segments import lists
from som_sheets.segments.encode import encode_with
from som_sheets.segments.encoding import NumberCode, by_name
from som_sheets.segments.listed_rows import ListedRows, lines_of, mapped_columns, numbers
from som_sheets.segments.model import Model, distances_to
from som_sheets.segments.revising.snapshot import no_source
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.model import Column, LeftOut, Table
from som_sheets.tables.options import TableOptions
from som_sheets.tables.ranges import Range
from som_sheets.tables.recipe import ColumnRecipe
from som_sheets.tables.roles.assigning import assign_roles
from som_sheets.tables.roles.building import build
from som_sheets.tables.roles.choices import ColumnChoice
from som_sheets.tables.transactions.schemas import LineTotal, Reconciliation
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.columns import SourceColumn, read_values
from som_sheets.tables.words import fold

_ROUNDING = 0.006  # Rows gives distances to two decimals.
_NEAR_TIES = 0.001  # the share of rows that may now find another unit, as near as their own


def listed_table(title: str, lines: ListedRows, left_out: list[LeftOut]) -> Table:
    """With the columns that Rows holds. The reading of the source is not known."""
    model, rows = lines.model, lines.source_rows
    roll_up = model.recipe.roll_up
    unknown = LineTotal(code="all", what="", lines=0, amount=None)
    return Table(
        title=f"the rows of {title}",
        header_row=None,
        area=Range(int(rows[0]) - 1, 0, int(rows[-1]), len(model.recipe.columns)),
        columns=list(_listed_columns(lines)),
        source_rows=rows,
        rows_read=len(rows) + sum(len(each.rows) for each in left_out),
        left_out=left_out,
        decisions=[f"The rows’ values were taken from the Rows tab of {title}."],
        notices=[],
        recipe=model.recipe,
        source=no_source(),
        reconciliation=Reconciliation(**dict(roll_up), groups=len(rows), source=unknown, parts=[])
        if roll_up
        else None,
    )


def _listed_columns(lines: ListedRows) -> Iterator[Column]:
    recipe = lines.model.recipe
    places = {each.name: at for at, each in enumerate(recipe.columns)}
    for saved in mapped_columns(lines.model):
        if recipe.roll_up and (saved.name, saved.holds) == (recipe.outcome, "category"):
            continue  # Which of its levels is the event was settled on the lines.
        if copy := lines.column(saved.name):
            cells = Cells.of_objects(copy.cells)
            source = SourceColumn(saved.name, places.get(saved.name, 0), cells, lines.source_rows)
            if column := _column(source, saved):
                letter = column.letter if not recipe.roll_up else ""
                yield replace(column, letter=letter, is_outcome=saved.name == recipe.outcome)


def _column(source: SourceColumn, saved: ColumnRecipe) -> Column | None:
    """Rows has plain numbers, and a cell's several levels with commas between them."""
    plain = {"blank_codes": (), "separator": saved.separator and ",", "blank_is_no": False}
    known = {saved.name: saved.model_copy(update=plain)}
    wanted = {saved.name: saved.holds} if saved.holds in ("number", "date") else {}
    try:
        read = read_values([source], TableOptions(), "point", wanted, known)
        (found,) = assign_roles(read, {}, known).values()
        return build(read[0], found, ColumnChoice(), DecisionLog(), is_text=False)
    except RefusalError:
        return None


def has_values(table: Table, model: Model) -> bool:
    needed = [code.name for code in model.encoding.codes]
    needed += [model.recipe.outcome or ""] * bool(model.guide)
    return by_name(table.columns).keys() >= set(map(fold, needed))


def verified(table: Table, lines: ListedRows) -> tuple[Table, Indices] | None:
    """The mapped rows and their units. The table may have gained rows, and Rows lost lines."""
    model = lines.model
    if not has_values(table, model) or (model.guide and not table.outcome):
        return None
    table = encode_with(model.encoding, table).table
    if not _is_whole(table, model):
        is_new = lines_of(table.source_rows, lines.source_rows) < 0
        if is_new.all() or not is_new.any():
            return None
        table = table.without(is_new, "added since the table was mapped")
        if not _is_whole(table, model):
            return None
    encoded, at = encode_with(model.encoding, table), lines_of(table.source_rows, lines.source_rows)
    rows, units = np.flatnonzero(at >= 0), lines.units[at[at >= 0]]
    if len(rows) < len(lines):
        return None
    winners = model.place(encoded).winners
    if np.count_nonzero(winners[rows] != units) > _NEAR_TIES * len(rows):
        return None
    winners[rows] = units
    if lists.DISTANCE in lines.by_header:
        distances = distances_to(model.codebook, units, encoded.features[rows])
        listed = numbers(lines.by_header[lists.DISTANCE].cells)[at[rows]]
        if not np.allclose(distances, listed, rtol=1e-5, atol=_ROUNDING):
            return None
    sizes = np.bincount(model.unit_segments[winners], minlength=len(model.segment_names) + 1)
    return (table, winners) if sizes[1:].all() else None


def _is_whole(table: Table, model: Model) -> bool:
    """The saved means of the columns serve as a checksum of the rows."""
    n_rows = model.measures and model.measures.n_rows
    if n_rows and n_rows != len(table.source_rows):
        return False
    named = by_name(table.columns)
    for code in model.encoding.codes:
        if isinstance(code, NumberCode) and code.kind != "flag":
            values = named[fold(code.name)].values
            if values is None or not len(values := values[~np.isnan(values)]):
                return False
            centre = fit_scale(values, log=code.scale.knee is not None).centre
            if abs(centre - code.scale.centre) > 1e-9 * (code.scale.spread + abs(centre)):
                return False
    return True
