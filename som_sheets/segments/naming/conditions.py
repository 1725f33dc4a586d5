"""What can be asked of a row, as values. A blank meets no condition."""

from math import inf
from typing import NamedTuple

import numpy as np

from som_core.arrays import Flags, Indices
from som_sheets.segments.naming.fields import Field
from som_sheets.segments.result import Mention

ALL_ROWS = slice(None)


class Interval(NamedTuple):
    """Both ends belong to it, unless `is_over` leaves out the lower one."""

    field: Field
    low: float = -inf
    high: float = inf
    is_over: bool = False
    side: int = 0  # 1 if it reaches the top of the column, and -1 the bottom

    def holds(self, rows: Indices | slice = ALL_ROWS) -> Flags:
        values = self.field.values[rows]
        if self.low == -inf:
            return values <= self.high
        above = values > self.low if self.is_over else values >= self.low
        return above if self.high == inf else above & (values <= self.high)

    @property
    def mention(self) -> Mention:
        return Mention(self.field.plane)


class Levels(NamedTuple):
    """The row has one of these levels or, if negated, none."""

    field: Field
    levels: tuple[int, ...]
    is_negated: bool = False
    side: int = 0  # as for an interval, on a scale of ordered answers

    def holds(self, rows: Indices | slice = ALL_ROWS) -> Flags:
        column = self.field.column
        assert column.codes is not None
        codes = column.codes[rows]
        if column.ticks is not None:
            has = [column.ticks[rows, level] for level in self.levels]
        else:
            has = [codes == level for level in self.levels]
        has_any: Flags = np.logical_or.reduce(has)
        return ~has_any & (codes >= 0) if self.is_negated else has_any

    @property
    def mention(self) -> Mention:
        assert self.field.slots is not None
        slots = sorted({int(self.field.slots[level]) for level in self.levels})
        return Mention(self.field.plane, slots)


Condition = Interval | Levels


def is_most(flags: Flags) -> bool:
    """Two thirds: what a name needs in order to be true."""
    return bool(3 * np.count_nonzero(flags) >= 2 * len(flags))
