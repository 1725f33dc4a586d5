"""The labels of a reopened result, and its rows that were left out, from its lists."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from som_core.arrays import Indices
from som_sheets.errors import RefusalError
from som_sheets.segments import lists
from som_sheets.segments.listed_rows import ListedRows, lines_of, numbers
from som_sheets.segments.lists import ListColumn
from som_sheets.segments.revising.snapshot import Snapshot, label_check
from som_sheets.tables.arrays import Value
from som_sheets.tables.model import Column, LeftOut, SourceRows, Table
from som_sheets.tables.values.cells import Cells
from som_sheets.text import counted, quoted


def in_source_order(rows: ListedRows) -> ListedRows:
    rows = rows.take(rows.source_rows.argsort(kind="stable"))
    if not np.diff(rows.source_rows).all():
        raise spoilt("has several lines for one source row")
    return rows


def spoilt(fault: str) -> RefusalError:
    return RefusalError(
        "rows_changed",
        f"This result’s Rows tab {fault}. Undo the change to it, or map the table again.",
    )


def with_labels(snapshot: Snapshot, rows: ListedRows | None) -> Table:
    """Labels come from Rows alone, so that a user who deletes them there has deleted them."""
    table, notices, labels = snapshot.table, [], {}
    if rows and snapshot.label_checks and rows.copies(labels=True):
        rows = in_source_order(rows)
        lines = lines_of(table.source_rows, rows.source_rows)
        if (rows.units[lines] != snapshot.winners)[lines >= 0].any():
            raise spoilt("no longer matches the map, as after sorting only some of its columns")
        if lost := np.count_nonzero(lines < 0):
            notices = [f"No name or id for {counted(int(lost), 'row')}: Rows had lost the lines."]
        labels = {name: _cells(it, lines) for name, it in rows.copies(labels=True).items()}
    elif snapshot.label_checks:
        notices = ["The rows have no names or ids, since the Rows tab no longer held them."]

    def labelled(column: Column) -> Column:
        if cells := labels.get(column.name):
            now, before = np.array([label_check(cells), snapshot.label_checks[column.name]])
            if 2 * np.count_nonzero((now != before) & (now >= 0)) > np.count_nonzero(now >= 0):
                raise spoilt(f"has other cells under {quoted(column.name)} than were mapped")
            return replace(column, cells=cells)
        return replace(column, role="ignore", reason="It was not in the revised result’s Rows tab.")

    columns = [labelled(it) if it.role == "label" else it for it in table.columns]
    return replace(table, columns=columns, notices=list(dict.fromkeys([*table.notices, *notices])))


def with_left_out_labels(table: Table, name: str | None, left_out: Sequence[ListColumn]) -> Table:
    """They stand in for the source, which is all that the Left out tab needs of it."""
    if name is None:
        return table
    (header,) = lists.free_headers([name], (lists.SOURCE_ROW, lists.REASON))
    rows = np.unique(np.concatenate([table.source_rows[:0], *(it.rows for it in table.left_out)]))
    if (labels := _listed(left_out, header, rows) if len(rows) else []) is None:
        return table
    return replace(table, source=SourceRows([name], [Cells.of(labels)], rows, rows, label=0))


def listed_left_out(left_out: Sequence[ListColumn]) -> list[LeftOut]:
    found = numbers(next((it.cells for it in left_out if it.header == lists.SOURCE_ROW), []))
    rows = np.unique(found[(found >= 1) & (found < 2**31)].astype(np.intp))
    reasons = np.array(list(map(str, _listed(left_out, lists.REASON, rows) or ())), object)
    return [LeftOut(reason, rows[reasons == reason]) for reason in dict.fromkeys(reasons)]


def _listed(columns: Sequence[ListColumn], header: str, rows: Indices) -> list[Value] | None:
    """The cells of those source rows. None if the list has no such header."""
    by_header = {column.header: column for column in columns}
    if header not in by_header:
        return None
    return _cells(by_header[header], lines_of(rows, numbers(by_header[lists.SOURCE_ROW].cells)))


def _cells(column: ListColumn, lines: Indices) -> list[Any]:
    """Line -1 is blank."""
    return list(np.fromiter([*column.cells, ""], object, len(column.cells) + 1)[lines])
