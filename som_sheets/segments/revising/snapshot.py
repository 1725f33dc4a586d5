"""The mapped rows' values and units, saved so that a result reopens without its source.

It holds no labels and no ignored columns. Placing never reads it.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pydantic import Field

from som_sheets import saved
from som_sheets.schemas import Message
from som_sheets.segments.model import Model
from som_sheets.segments.revising.packing import Layout, packed, unpacked
from som_sheets.segments.rows import labels
from som_sheets.tables.arrays import Floats, Indices, Value
from som_sheets.tables.model import Column, LeftOut, SourceRows, Table
from som_sheets.tables.options import Role, Transform
from som_sheets.tables.ranges import Range
from som_sheets.tables.recipe import Holds
from som_sheets.tables.transactions.customers import RECENCY, SPEND, TENURE
from som_sheets.tables.transactions.schemas import Reconciliation
from som_sheets.text import number_text

_WARNING = "SOM Sheets keeps the mapped rows’ values here. Please do not edit this tab."
_ALWAYS_USED = SPEND, RECENCY, TENURE  # of a roll-up: figures and names need them even if ignored
_CHECKED_LABELS = 64
_NO_ROWS = np.empty(0, np.intp)


class Snapshot(NamedTuple):
    table: Table  # Its labels and ignored columns are empty, and so is its `source`.
    winners: Indices
    left_out_label: str | None  # the column that names the rows that were left out
    label_checks: dict[str, list[int]]


class _SavedColumn(Message):
    """The fields of a `Column`, but for its rows."""

    name: str
    letter: str
    role: Role
    reason: str
    holds: Holds
    trained: bool
    levels: list[str] = Field(default_factory=list)
    pattern: str | None = None
    transform: Transform | None = None
    weight: float = 1.0
    ordered: int = 0
    rule: str = ""
    is_unnamed: bool = False
    is_chosen: bool = False
    is_outcome: bool = False
    event: str = ""


class _Head(Message):
    """The fields of a `Table`, and how the arrays that follow are laid out."""

    title: str
    header_row: int | None
    area: Range
    rows_read: int
    decisions: list[str]
    notices: list[str]
    filtered_rows: int
    reconciliation: Reconciliation | None
    columns: list[_SavedColumn]
    line_columns: list[_SavedColumn]
    left_out_label: str | None
    label_checks: dict[str, list[int]]
    map_id: str
    n_rows: int
    stored: list[int]  # the columns whose values or codes follow the source rows and the units
    layouts: list[Layout]
    with_ticks: list[int]  # the columns whose ticks come next, as bits
    left_out: list[tuple[str, int, list[Layout]]]  # last, each reason's rows


def snapshot_cells(table: Table, winners: Indices, model: Model) -> list[str | int]:
    """Column A of the tab, from the top."""
    stored = {at: column for at, column in enumerate(table.columns) if _is_used(column)}
    arrays = [np.diff(table.source_rows, prepend=0), winners, *map(_numbers, stored.values())]
    blocks = list(packed(arrays))
    ticks = {at: np.packbits(it.ticks) for at, it in stored.items() if it.ticks is not None}
    left_out = [each for each in table.left_out if len(each.rows)]
    row_blocks = [list(packed([np.diff(each.rows, prepend=0)])) for each in left_out]
    source = table.source
    head = _Head(
        title=table.title,
        header_row=table.header_row,
        area=table.area,
        rows_read=table.rows_read,
        decisions=list(table.decisions),
        notices=list(table.notices),
        filtered_rows=table.filtered_rows,
        reconciliation=table.reconciliation,
        columns=[_saved(column, at in stored) for at, column in enumerate(table.columns)],
        line_columns=[_saved(column, False) for column in table.line_columns],
        left_out_label=None if source.label is None else source.names[source.label],
        label_checks={column.name: label_check(column.cells) for column in labels(table)},
        map_id=model.map_id,
        n_rows=len(winners),
        stored=list(stored),
        layouts=[layout for layout, _ in blocks],
        with_ticks=list(ticks),
        left_out=[
            (each.reason, len(each.rows), [layout for layout, _ in own])
            for each, own in zip(left_out, row_blocks, strict=True)
        ],
    )
    data = [data for _, data in blocks] + [bits.tobytes() for bits in ticks.values()]
    data += [data for own in row_blocks for _, data in own]
    return saved.with_data_to_cells(_WARNING, head, data)


def read_snapshot(cells: Mapping[int, object], model: Model) -> Snapshot | None:
    """None if it is damaged, or belongs to another map."""
    found = saved.with_data_from_cells(_Head, cells)
    if not found or found[0].map_id != model.map_id:
        return None
    head, data = found
    (steps, winners, *arrays), data = unpacked(
        head.layouts, data, 2 + len(head.stored), head.n_rows
    )
    columns = [Column(**dict(each)) for each in head.columns]
    for at, numbers in zip(head.stored, arrays, strict=True):
        if columns[at].holds == "category":
            columns[at] = replace(columns[at], codes=numbers.astype(np.intp))
        else:
            columns[at] = replace(columns[at], values=numbers)
    for at in head.with_ticks:
        size = head.n_rows * len(columns[at].levels)
        bits = np.frombuffer(data, np.uint8, -(-size // 8))
        ticks = np.unpackbits(bits, count=size).view(bool).reshape(head.n_rows, -1)
        columns[at], data = replace(columns[at], ticks=ticks), data[len(bits) :]
    left_out = []
    for reason, count, layouts in head.left_out:
        (row_steps,), data = unpacked(layouts, data, 1, count)
        left_out.append(LeftOut(reason, row_steps.astype(np.intp).cumsum()))
    table = Table(
        title=head.title,
        header_row=head.header_row,
        area=head.area,
        columns=columns,
        source_rows=steps.astype(np.intp).cumsum(),
        rows_read=head.rows_read,
        left_out=left_out,
        decisions=head.decisions,
        notices=head.notices,
        recipe=model.recipe,
        source=no_source(),
        filtered_rows=head.filtered_rows,
        reconciliation=head.reconciliation,
        line_columns=[Column(**dict(each)) for each in head.line_columns],
    )
    return Snapshot(table, winners.astype(np.intp), head.left_out_label, head.label_checks)


def label_check(cells: Sequence[Value]) -> list[int]:
    """Four bits of a checksum for each of a few rows, or -1 for an empty cell.

    That tells nothing of a label, but shows whether the column has been sorted on its own.
    """
    some = cells[:: len(cells) // _CHECKED_LABELS + 1]
    texts = (each if isinstance(each, str) else number_text(each) for each in some)
    return [zlib.crc32(text.encode(errors="replace")) % 16 if text else -1 for text in texts]


def no_source() -> SourceRows:
    return SourceRows([], [], _NO_ROWS, _NO_ROWS)


def _is_used(column: Column) -> bool:
    is_needed = not column.letter and column.name in _ALWAYS_USED
    has_values = column.values is not None or column.codes is not None
    return has_values and (is_needed or column.role not in ("label", "ignore"))


def _numbers(column: Column) -> Floats | Indices:
    numbers = column.codes if column.values is None else column.values
    assert numbers is not None
    return numbers


def _saved(column: Column, with_levels: bool) -> _SavedColumn:
    levels: Sequence[str] = column.levels if with_levels else ()
    fields = {name: getattr(column, name) for name in _SavedColumn.model_fields}
    return _SavedColumn(**fields | {"levels": list(levels)})
