"""A table as it was read. Every array has one entry for each row that is to be mapped."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from sheets_adapter import Box, Tab, Value
from som_sheets.schemas import Message
from som_sheets.tables.options import DateOrder, DecimalMark, Role, Transform

Holds = Literal["number", "category", "date", "text"]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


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
    letter: str  # on the source tab; "" for a column that a roll-up computed
    role: Role
    reason: str  # why it has the role, as a short sentence
    holds: Holds
    trained: bool  # false for labels, overlays, ignored columns and timestamps
    values: Floats | None = None  # finite, or NaN for a blank
    codes: Indices | None = None  # into `levels`, or -1 for a blank; with ticks, the first level
    levels: Sequence[str] = ()  # in natural order; match those of two tables by `words.fold`
    ticks: Flags | None = None  # (n_rows, n_levels)
    cells: Sequence[Value] = ()  # as in the sheet, so "007" stays "007"; "" for a blank
    blanks: int = 0
    pattern: str | None = None  # a number pattern that suits the values, such as "#,##0.00"
    transform: Transform | None = None  # the user's choice; None leaves it to the encoding
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class LeftOut:
    """Source rows that are not mapped, all for one reason."""

    reason: str  # a few words, such as "a total of other rows"
    rows: Indices  # the sheet's own numbers, counted from 1, ascending


class RollUpColumns(Message):
    """The names of the source columns that a roll-up uses, under the request's option names."""

    group_by: str
    basket: str | None = None
    amount: str | None = None
    quantity: str | None = None
    price: str | None = None
    date: str | None = None


class Suggestion(RollUpColumns):
    """An id repeats like a customer's. Sending `group_by` alone accepts all of it."""

    groups: int
    message: str


class Tally(Message):
    what: str  # "Rolled up", "No customer", "Returns"...
    lines: int
    amount: float | None  # None where the table has no amounts


class Reconciliation(RollUpColumns):
    """The lines and amounts of `parts` add up to `source`. The first part is what was mapped."""

    groups: int
    source: Tally
    parts: list[Tally]


class AmountStyle(Message):
    is_negative: bool = False  # A purchase has a minus sign.
    per_basket: bool = False  # The basket's total stands on its lines.


class ColumnRecipe(Message):
    name: str
    role: Role
    holds: Holds
    trained: bool
    separator: str | None = None  # between levels, where a cell may hold several
    blank_is_no: bool = False  # a column of ticks
    real_words: list[str] = Field(default_factory=list)  # levels such as NA beside EU
    blank_codes: list[float] = Field(default_factory=list)
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None


class TableRecipe(Message):
    """Saved with a model, so that another table is read as this one was."""

    columns: list[ColumnRecipe]  # of the source, before any roll-up
    has_header: bool = True
    roll_up: RollUpColumns | None = None
    amount_style: AmountStyle = AmountStyle()
    rolled_columns: list[ColumnRecipe] = Field(default_factory=list)
    last_day: int | None = None  # the serial from which days since a purchase were counted


@dataclass(frozen=True, eq=False)
class Table:
    """Without a roll-up, `rows_read` is `len(source_rows)` plus all the rows in `left_out`.

    After a roll-up a row is a customer: `columns` are the customers' features, led by the label,
    `source_rows` are their first lines, and `left_out` lists lines.
    """

    tab: Tab
    header_row: int | None  # counted from 1; of two header rows, the lower
    area: Box  # the rows below the header, in the columns that were read
    columns: Sequence[Column]  # in the sheet's order, ignored ones included
    source_rows: Indices  # the sheet's own numbers, counted from 1
    rows_read: int  # rows of the area that are not empty
    left_out: Sequence[LeftOut]
    decisions: Sequence[str]  # sentences for the report, besides each column's reason
    notices: Sequence[str]  # the few that the user should see at once
    recipe: TableRecipe
    suggestion: Suggestion | None = None
    reconciliation: Reconciliation | None = None
    line_columns: Sequence[Column] = ()  # after a roll-up: the source's columns, without values
