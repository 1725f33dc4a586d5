"""What each row looks like, measured against the bulk of the table."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.layout.totals import named_like_totals
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import AMOUNT, EMPTY, NUMBER, WORD, Kinds, Style
from som_sheets.tables.values.numbers import LARGEST

POINTED_SHARE = 0.25  # of the largest table's cells, for the cursor to pick another
CLOSING_ROWS = 3  # such as a total and a note
_SHORTEST_RUN = 4  # rows of a table, with its header
_SPACED_RUNS = 5  # More that are all short are one table with empty rows for spacing.
_USUALLY_FILLED = 0.8
_COMPARED_COLUMNS = 50


class Outline:
    """A value column holds mostly numbers, dates or ticks. A run is rows between empty ones."""

    def __init__(self, columns: Sequence[Cells], first_chosen: int, cursor: int | None) -> None:
        self.columns = columns
        self.kinds = kinds = np.array([cells.kinds for cells in columns])  # (n_columns, n_rows)
        self.filled_down = _filled_down(columns, kinds > EMPTY)
        kinds[:, self.filled_down] = EMPTY
        self.width = _count(kinds > EMPTY)
        self.run_starts, run_ends = stretches(self.width > 0)
        self.bulk = self._bulk(run_ends, first_chosen, cursor)
        self.usual_width = float(np.median(self.width[self.bulk]))
        self.types = _commonest(kinds[:, self.bulk])
        is_valued = (self.types > WORD)[:, None]
        suits = is_valued & ((kinds == self.types[:, None]) | (kinds == NUMBER))
        self.values = _count(suits)  # cells that suit their value column
        could_name = is_valued & (kinds >= WORD) & ~suits & ~self._stand_ins()
        self.names = _count(could_name)  # cells that could only name theirs

    def _bulk(self, ends: Indices, first_chosen: int, cursor: int | None) -> Indices:
        """Rows that are surely data: the lower part of the largest run, or of the cursor's."""
        before = np.r_[0, np.cumsum(self.width)]
        starts = np.clip(self.run_starts, first_chosen, ends)
        sizes = before[ends] - before[starts]
        is_pointed = (starts <= cursor) & (cursor < ends) if cursor is not None else False
        is_table = (sizes >= POINTED_SHARE * sizes.max()) & (ends - starts >= _SHORTEST_RUN)
        run = np.where(is_pointed & is_table, np.inf, sizes).argmax()
        rows = np.arange(self.run_starts[run], ends[run])
        if len(rows) < _SHORTEST_RUN and len(ends) > _SPACED_RUNS:
            rows = np.flatnonzero(self.width)
        return rows[(len(rows) + 1) // 3 :]

    def _stand_ins(self) -> Flags:
        """Cells such as "unknown" or "65+", which are names only above all words and values."""
        styles = Style.MARKED | Style.NO_NUMBER
        found = np.array([cells.spread(cells.of_style(styles), False) for cells in self.columns])
        tops = (self.kinds == WORD).argmax(axis=1)
        found[np.arange(len(found)), tops] &= self.values[tops] > 0
        return found

    @cached_property
    def figures(self) -> Floats:
        """(n_columns_of_numbers, n_rows), with NaN where a cell has no number."""
        chosen = list(compress(self.columns, np.isin(self.types, (NUMBER, AMOUNT))))
        figures = np.array([cells.figures() for cells in chosen])
        return figures.clip(-LARGEST, LARGEST, figures).reshape(len(chosen), len(self.width))

    @cached_property
    def total_names(self) -> Indices:
        has_names = np.count_nonzero(self.kinds == WORD, axis=1) > 1  # besides a header
        has_names[0] = True
        return named_like_totals(list(compress(self.columns, has_names)))

    def run_start(self, rows: Indices | int) -> Indices:
        return np.asarray(self.run_starts[np.searchsorted(self.run_starts, rows, "right") - 1])

    def texts(self, row: int) -> list[str]:
        """Of the columns that have data."""
        return row_texts(compress(self.columns, self.types), row)

    def recurs(self, row: int) -> float:
        """The share of the row's texts that their columns repeat more than the row is repeated."""
        columns = self.columns[:_COMPARED_COLUMNS]
        chosen = [cells for cells in columns if cells.kinds[row] not in (EMPTY, NUMBER)]
        counts = np.array([np.count_nonzero(it.codes[row:] == it.codes[row]) for it in chosen])
        return float(np.mean(counts > len(self.copies(row)) + 1)) if chosen else 0

    def copies(self, row: int) -> Indices:
        """Later rows that say the same."""
        rows = row + 1 + np.flatnonzero(self.width[row + 1 :] == self.width[row])
        for cells in self.columns:
            if not len(rows):
                break
            same = (cells.numbers[rows] == cells.numbers[row]) | np.isnan(cells.numbers[row])
            rows = rows[same & (cells.codes[rows] == cells.codes[row])]
        return rows


def stretches(flags: Flags) -> tuple[Indices, Indices]:
    """Where each stretch of true flags starts and ends."""
    edges = np.flatnonzero(np.diff(np.r_[False, flags, False]))
    return edges[::2], edges[1::2]


def places(flags: Flags) -> Indices | slice:
    """Of the true flags: a slice where possible, since a view takes no time or memory."""
    starts, ends = stretches(flags)
    return slice(starts[0], ends[0]) if len(starts) == 1 else np.flatnonzero(flags)


def row_texts(columns: Iterable[Cells], row: int) -> list[str]:
    return [" ".join(cells.text(row).split()) for cells in columns]


def _commonest(kinds: Kinds) -> Kinds:
    """Each column's kind. Blanks do not count, and a tie goes to the values."""
    order = np.array([EMPTY, *range(NUMBER, AMOUNT + 1), WORD], np.int8)
    counts = [np.count_nonzero(kinds == kind, axis=1) * (kind > EMPTY) for kind in order]
    return np.asarray(order[np.argmax(counts, axis=0)])


def _count(cells: Flags) -> NDArray[np.int32]:
    return np.asarray(cells.sum(axis=0, dtype=np.int32))


def _filled_down(columns: Sequence[Cells], filled: Flags) -> Flags:
    """Rows below the data in which only formulas show: each a constant, or a count of rows."""
    found, rows = np.zeros(filled.shape[1], bool), np.flatnonzero(filled.any(axis=0))
    for last in rows[::-1][: CLOSING_ROWS + 1].tolist():
        shown = filled[:, last]
        if np.count_nonzero(~shown) < 2 or (shown != filled[:, last - 1]).any():
            continue
        alike = (shown == filled[:, :last].T).all(axis=1)
        for cells in compress(columns, shown):
            steps = cells.figures()[last] - cells.figures()[:last]
            is_same = (cells.codes[:last] == cells.codes[last]) & np.isnan(steps) | (steps == 0)
            alike &= is_same | (steps == last - np.arange(last))
        first = last - int(np.argmin(np.r_[alike[::-1], False]))
        inputs = filled[~shown][:, rows[rows < first]]
        lacking = np.count_nonzero(inputs.sum(axis=1) > _USUALLY_FILLED * inputs.shape[1])
        if last - first >= 2 and lacking >= max(2, shown.sum() / 2):
            found[first : last + 1] = True
            break
    return found
