"""A table as it was read. Every array has one entry for each row that is to be mapped."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from som_sheets.tables.arrays import Flags, Floats, Indices, Value
from som_sheets.tables.options import Role, Transform
from som_sheets.tables.ranges import Range
from som_sheets.tables.recipe import Holds, TableRecipe
from som_sheets.tables.transactions.period import Window
from som_sheets.tables.transactions.schemas import Reconciliation, Suggestion
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import EMPTY


@dataclass(frozen=True, eq=False)
class Column:
    """`holds` tells which fields are filled, whatever the role:

    number    `values`
    date      `values`, as days since 1899-12-30, with the time of day as a fraction
    category  `codes` and `levels`, and `ticks` where a cell may hold several levels
    text      `cells`

    A label holds text, and an overlay anything but text. An ignored column holds what it would
    hold if it were used.
    """

    name: str  # distinct within the table, also when case and spaces are set aside
    letter: str  # in the source; "" for a column that a roll-up computed
    role: Role
    reason: str  # why it has the role, as a short sentence
    holds: Holds
    trained: bool  # false for labels, overlays, ignored columns and timestamps
    values: Floats | None = None  # finite, or NaN for a blank
    codes: Indices | None = None  # into `levels`, or -1 for a blank; with ticks, the first level
    levels: Sequence[str] = ()  # match those of two tables by `words.tidy`, then by `words.fold`
    ticks: Flags | None = None  # (n_rows, n_levels)
    cells: Sequence[Value] = ()  # as in the source, made on demand; "" for an empty one
    pattern: str | None = None  # a number pattern that suits the values, such as "#,##0.00"
    transform: Transform | None = None  # the user's choice; None leaves it to the encoding
    weight: float = 1.0
    ordered: int = 0  # how many of the first levels lie on a scale, such as Never to Always
    rule: str = ""  # the name of the rule that gave the role
    is_unnamed: bool = False  # It has no header, and goes by its letter.
    is_chosen: bool = False  # The user gave it a role or a weight.
    is_outcome: bool = False  # the overlay that the user wants explained
    event: str = ""  # of an outcome: the level whose rate is told, where a roll-up has settled it

    def blank_rows(self) -> Flags:
        if self.values is not None:
            return np.isnan(self.values)
        if self.codes is not None:
            return self.codes < 0
        return np.asarray(self._cells().kinds == EMPTY)

    @property
    def blanks(self) -> int:
        return int(np.count_nonzero(self.blank_rows()))

    def take(self, rows: Indices) -> "Column":
        """Those rows, with only the levels that they use."""
        if self.values is not None:
            return replace(self, values=self.values[rows])
        if self.codes is None:
            return replace(self, cells=self._cells().take(rows))
        codes, ticks = self.codes[rows], self.ticks
        used = np.bincount(codes + 1, minlength=len(self.levels) + 1)[1:] > 0
        if ticks is not None:
            used = np.asarray(ticks[rows].any(axis=0))
            ticks = ticks[rows][:, used]
        codes = np.append(np.cumsum(used) - 1, -1)[codes]
        levels, ordered = list(compress(self.levels, used)), int(used[: self.ordered].sum())
        return replace(self, codes=codes, levels=levels, ticks=ticks, ordered=ordered)

    def _cells(self) -> Cells:
        return self.cells if isinstance(self.cells, Cells) else Cells.of(self.cells)


@dataclass(frozen=True, eq=False)
class LeftOut:
    """Source rows that are not mapped, all for one reason."""

    reason: str  # a few words, such as "a total of other rows"
    rows: Indices  # the source's own numbers, counted from 1, ascending


@dataclass(frozen=True, eq=False)
class SourceRows:
    """Every row that was read, whether it is mapped or not, with its cells as they were."""

    names: Sequence[str]
    columns: Sequence[Cells]
    rows: Indices  # the source's own numbers, ascending
    leading_rows: Indices  # for each: its own number or, after a roll-up, its customer's first line
    label: int | None = None  # the column that names the rows best

    def labels(self, rows: Indices) -> list[Value]:
        """What those rows are called; "" without a label."""
        if self.label is None:
            return [""] * len(rows)
        return list(self.columns[self.label].take(np.searchsorted(self.rows, rows)))


class AddedTable(NamedTuple):
    """A history. Its lines come after the table's own, numbered on from them."""

    title: str
    offset: int  # what was added to its own row numbers


@dataclass(frozen=True, eq=False)
class Table:
    """Without a roll-up, `rows_read` is `len(source_rows)` plus all the rows in `left_out`.

    After a roll-up a row is a customer: `columns` are the customers' features, led by the label,
    `source_rows` are their first lines, and `left_out` lists lines.
    """

    title: str  # of the tab or the file
    header_row: int | None  # counted from 1; of two header rows, the one with the names
    area: Range  # the rows below the header, in the columns that were read
    columns: Sequence[Column]  # in the source's order, ignored ones included
    source_rows: Indices  # the source's own numbers, counted from 1, ascending
    rows_read: int  # rows of the area that are not empty
    left_out: Sequence[LeftOut]
    decisions: Sequence[str]  # sentences for the report, besides each column's reason
    notices: Sequence[str]  # the few that the user should see at once
    recipe: TableRecipe
    source: SourceRows
    filtered_rows: int = 0  # rows of data that a filter hides, whether they are mapped or not
    suggestion: Suggestion | None = None
    reconciliation: Reconciliation | None = None
    line_columns: Sequence[Column] = ()  # after a roll-up: the source's columns, without values
    # Where a roll-up is read as a saved one was:
    window: Window | None = None
    rows_outside: Indices = field(default_factory=lambda: np.empty(0, np.intp))  # of the window
    lapsed: Sequence[Column] = ()  # like `columns`, of those who bought only before the window
    added: Sequence[AddedTable] = ()

    @property
    def outcome(self) -> Column | None:
        return next((column for column in self.columns if column.is_outcome), None)

    def members(self) -> Indices:
        """For each row of `source`, its place among the mapped rows, or -1."""
        leading = self.source.leading_rows
        places = np.searchsorted(self.source_rows, leading)
        return np.where(np.isin(leading, self.source_rows), places, -1)

    def without(self, rows: Flags, reason: str) -> "Table":
        """Those of its rows are left out."""
        kept = np.flatnonzero(~rows)
        return replace(
            self,
            columns=[column.take(kept) for column in self.columns],
            source_rows=self.source_rows[kept],
            left_out=[*self.left_out, LeftOut(reason, self.source_rows[rows])],
        )
