"""What a result's Rows and Left out tabs tell, however their user has sorted or added to them."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.errors import RefusalError
from som_sheets.segments import lists
from som_sheets.segments.model import Model
from som_sheets.segments.revising.snapshot import Snapshot, label_check
from som_sheets.tables.arrays import Value
from som_sheets.tables.model import Column, LeftOut, SourceRows, Table
from som_sheets.tables.values.cells import Cells
from som_sheets.text import counted, quoted

HEADER_ROWS = 20  # A user may have put remarks above the header.
PLACE_HEADERS = lists.SOURCE_ROW, lists.UNIT_ROW, lists.UNIT_COLUMN

ListCells = Mapping[str, Sequence[Value]]  # by header: the cells below it; empty ones may be cut


def find_headers(top: Sequence[Sequence[Value]]) -> tuple[int, dict[str, int]]:
    """From the first cells of each column: the header's row, and each header's first column."""
    rows = (list(cells).index(lists.SOURCE_ROW) for cells in top if lists.SOURCE_ROW in cells)
    if (row := min(rows, default=None)) is None:
        return 0, {}
    headers = [(str(cells[row]), at) for at, cells in enumerate(top) if row < len(cells)]
    return row, dict(reversed(headers))


def copy_headers(model: Model, names: Sequence[str]) -> dict[str, str]:
    """The header that each of these columns has in Rows."""
    ours = [lists.SOURCE_ROW, *lists.RESULT_HEADERS]
    ours += [lists.GROUP] * bool(model.measures) + [lists.PREDICTED] * bool(model.guide)
    return dict(zip(names, lists.free_headers(names, ours), strict=True))


@dataclass(frozen=True, eq=False)
class Lines:
    """A list's lines that have a source row, in the order of those."""

    cells: ListCells
    places: Indices  # in the list
    source_rows: Indices

    @classmethod
    def of(cls, cells: ListCells) -> "Lines":
        rows = _numbers(cells.get(lists.SOURCE_ROW, ()))
        places = np.flatnonzero((rows >= 1) & (rows < 2**31) & (rows == np.floor(rows)))
        places = places[rows[places].argsort(kind="stable")]
        return cls(cells, places, rows[places].astype(np.intp))

    def numbers(self, header: str) -> Floats:
        """NaN for all that is no number."""
        found = _numbers(self.cells[header])
        return np.append(found, np.nan)[np.minimum(self.places, len(found))]

    def values(self, header: str, rows: Indices) -> list[Value]:
        """Of those source rows; "" for one that has no line."""
        cells, at = self.cells[header], self.find(rows)
        places = np.where(at < 0, len(cells), np.append(self.places, 0)[at].clip(max=len(cells)))
        found: list[Value] = np.fromiter([*cells, ""], object, len(cells) + 1)[places].tolist()
        return found

    def find(self, rows: Indices) -> Indices:
        """Each one's line, or -1."""
        if np.array_equal(rows, self.source_rows):
            return np.arange(len(rows))
        at = np.searchsorted(self.source_rows, rows)
        return np.where(np.append(self.source_rows, -1)[at] == rows, at, -1)

    def units(self, model: Model) -> Indices:
        """-1 for a line that names no unit of the map."""
        known = lists.unit_places(model)
        grid = np.full(known.max(axis=0) + 2, -1)
        grid[tuple(known.T)] = np.arange(len(known))
        down, across = (
            np.nan_to_num(self.numbers(header)).clip(0, size - 1).astype(np.intp)
            for header, size in zip(PLACE_HEADERS[1:], grid.shape, strict=True)
        )
        return grid[down, across]


def row_lines(cells: ListCells) -> Lines | None:
    """None for a Rows tab that is gone, or has lost its headers or all its lines."""
    lines = Lines.of(cells) if cells.keys() >= set(PLACE_HEADERS) else None
    if not lines or not len(lines.places):
        return None
    if not np.diff(lines.source_rows).all():
        raise spoilt("has several lines for one source row")
    return lines


def spoilt(fault: str) -> RefusalError:
    return RefusalError(
        "rows_changed",
        f"This result’s Rows tab {fault}. Undo the change to it, or map the table again.",
    )


def with_labels(snapshot: Snapshot, model: Model, lines: Lines | None) -> Table:
    """Labels come from Rows alone, so that a user who deletes them there has deleted them."""
    table, winners, names = snapshot.table, snapshot.winners, list(snapshot.label_checks)
    headers = copy_headers(model, names)
    found = {name: it for name, it in headers.items() if lines and it in lines.cells}
    notices = []
    if lines and found:
        at = lines.find(table.source_rows)
        if (lines.units(model)[at] != winners)[at >= 0].any():
            raise spoilt("no longer matches the map, as after sorting only some of its columns")
        if lost := np.count_nonzero(at < 0):
            notices = [f"No name or id for {counted(int(lost), 'row')}: Rows had lost the lines."]
    elif names:
        notices = ["The rows have no names or ids, since the Rows tab no longer held them."]

    def labelled(column: Column) -> Column:
        if lines and column.name in found:
            cells = lines.values(found[column.name], table.source_rows)
            now, before = np.array([label_check(cells), snapshot.label_checks[column.name]])
            if 2 * np.count_nonzero((now != before) & (now >= 0)) > np.count_nonzero(now >= 0):
                raise spoilt(f"has other cells under {quoted(column.name)} than were mapped")
            return replace(column, cells=cells)
        return replace(column, role="ignore", reason="It was not in the revised result’s Rows tab.")

    columns = [labelled(it) if it.role == "label" else it for it in table.columns]
    return replace(table, columns=columns, notices=list(dict.fromkeys([*table.notices, *notices])))


def with_left_out_labels(table: Table, name: str | None, cells: ListCells) -> Table:
    """They stand in for the source, which is all that the Left out tab needs of it."""
    if name is None:
        return table
    (header,) = lists.free_headers([name], (lists.SOURCE_ROW, lists.REASON))
    rows = np.unique(np.concatenate([table.source_rows[:0], *(it.rows for it in table.left_out)]))
    if len(rows) and header not in cells:
        return table
    labels = Cells.of(Lines.of(cells).values(header, rows) if len(rows) else [])
    return replace(table, source=SourceRows([name], [labels], rows, rows, label=0))


def listed_left_out(cells: ListCells) -> list[LeftOut]:
    if lists.REASON not in cells:
        return []
    lines = Lines.of(cells)
    rows = np.unique(lines.source_rows)
    reasons = np.array(list(map(str, lines.values(lists.REASON, rows))), object)
    return [LeftOut(reason, rows[reasons == reason]) for reason in dict.fromkeys(reasons)]


def _numbers(cells: Sequence[Value]) -> Floats:
    if isinstance(cells, Cells):
        return cells.numbers
    try:
        return np.frombuffer(array("d", cells))  # type: ignore[type-var]
    except TypeError:
        return np.array([np.nan if isinstance(it, str) else it for it in cells], float)
