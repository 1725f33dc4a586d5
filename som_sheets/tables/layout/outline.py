"""What each row looks like, measured against the bulk of the table."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import (
    AMOUNT,
    DATE,
    EMPTY,
    FLAG,
    MARKED,
    NUMBER,
    TIME,
    WORD,
    Style,
)

_VALUE_KINDS = (NUMBER, DATE, FLAG, TIME, AMOUNT)
_CLOSING_ROWS = 3  # such as a total and a note
_USUALLY_FILLED = 0.8


class Outline:
    """A value column is one that holds mostly numbers, dates or ticks."""

    def __init__(self, columns: Sequence[Cells], first_chosen: int, cursor: int | None) -> None:
        self.columns = columns
        self.kinds = np.array([cells.kinds for cells in columns])  # (n_columns, n_rows)
        self.filled_down = _filled_down(columns, self.kinds > EMPTY)
        self.kinds[:, self.filled_down] = EMPTY
        self.width = np.count_nonzero(self.kinds, axis=0)
        # Runs are stretches of rows between empty ones.
        edges = np.flatnonzero(np.diff(np.r_[False, self.width > 0, False]))
        self.run_starts, self.run_ends = edges[::2], edges[1::2]
        self.bulk = self._bulk(first_chosen, cursor)
        self.usual_width = float(np.median(self.width[self.bulk]))
        self.types = np.array([_type(kinds[self.bulk]) for kinds in self.kinds])
        self.values = np.zeros(len(self.width), np.intp)  # cells that suit their value column
        self.names = np.zeros(len(self.width), np.intp)  # cells that could only name theirs
        for cells, kinds, kind in zip(columns, self.kinds, self.types, strict=True):
            if kind > WORD:
                suits = (kinds == kind) | (kinds == NUMBER)
                self.values += suits
                self.names += (kinds >= WORD) & ~suits & ~_stand_ins(cells)

    def _bulk(self, first_chosen: int, cursor: int | None) -> Indices:
        """Rows that are surely data: the lower part of the largest run, or of the cursor's."""
        before = np.r_[0, np.cumsum(self.width)]
        starts = np.clip(self.run_starts, first_chosen, self.run_ends)
        sizes = before[self.run_ends] - before[starts]
        run = int(sizes.argmax())
        if cursor is not None and cursor < len(self.width) and self.width[cursor]:
            pointed = self.run_of(cursor)
            if sizes[pointed] >= sizes[run] / 4 and self.run_ends[pointed] - starts[pointed] > 3:
                run = int(pointed)
        rows = np.arange(self.run_starts[run], self.run_ends[run])
        if len(rows) < 4 and len(self.run_starts) > 5:  # Empty rows are only spacing here.
            rows = np.flatnonzero(self.width)
        return rows[(len(rows) + 1) // 3 :]

    def run_of(self, rows: Indices | int) -> Indices:
        return np.asarray(np.searchsorted(self.run_starts, rows, "right") - 1)

    def texts(self, row: int) -> list[str]:
        return row_texts(self.columns, row)

    def recurs(self, row: int) -> float:
        """The share of the row's texts that their columns repeat more than the row is repeated."""
        counts = [
            int(np.count_nonzero(cells.codes[row:] == cells.codes[row]))
            for cells in self.columns[:50]
            if cells.kinds[row] not in (EMPTY, NUMBER)
        ]
        copies = len(self.copies(row)) + 1
        return float(np.mean(np.array(counts) > copies)) if counts else 0

    def copies(self, row: int) -> Indices:
        """Later rows that say the same."""
        rows = row + 1 + np.flatnonzero(self.width[row + 1 :] == self.width[row])
        for cells in self.columns:
            same = (cells.numbers[rows] == cells.numbers[row]) | np.isnan(cells.numbers[row])
            rows = rows[same & (cells.codes[rows] == cells.codes[row])]
        return rows


def _type(kinds: np.ndarray) -> int:
    counts = np.bincount(kinds, minlength=AMOUNT + 1)
    kind = max(_VALUE_KINDS, key=counts.__getitem__)
    if counts[kind] and counts[kind] >= counts[WORD]:
        return kind
    return WORD if counts[WORD] else EMPTY


def row_texts(columns: Sequence[Cells], row: int) -> list[str]:
    return [" ".join(cells.text(row).split()) for cells in columns]


def _stand_ins(cells: Cells) -> Flags:
    """Cells such as "unknown" or "<5", which are neither plain values nor names."""
    styles = cells.texts.styles
    marked = cells.spread(np.isin(styles, MARKED), False)
    marked[(cells.codes >= 0).argmax()] = (
        False  # Above all other text, "65+" is more likely a name.
    )
    # "x" and "*" also make good headers, so only longer spellings count here.
    return np.asarray(marked | cells.where(lambda text: len(text) > 2, styles == Style.NO_NUMBER))


def _filled_down(columns: Sequence[Cells], filled: Flags) -> Flags:
    """Rows below the data in which only formulas show: each a constant, or a count of rows."""
    found = np.zeros(filled.shape[1], bool)
    rows = np.flatnonzero(filled.any(axis=0))
    for last in rows[: -_CLOSING_ROWS - 2 : -1].tolist():
        pattern = filled[:, last]
        if (
            np.count_nonzero(~pattern) < 2
            or (pattern != filled[:, max(0, last - 2) : last].T).any()
        ):
            continue
        alike = (pattern == filled[:, :last].T).all(axis=1)
        for cells in compress(columns, pattern):
            figures = cells.figures()
            steps = figures[last] - figures[:last]
            is_same = (
                cells.codes[:last] == cells.codes[last] if np.isnan(figures[last]) else steps == 0
            )
            alike &= is_same | (steps == last - np.arange(last))
        first = last - int(np.argmin(np.r_[alike[::-1], False]))
        inputs = filled[~pattern][:, rows[rows < first]]
        lacking = np.count_nonzero(inputs.sum(axis=1) > _USUALLY_FILLED * inputs.shape[1])
        if last - first >= 2 and lacking >= max(2, pattern.sum() / 2):
            found[first : last + 1] = True
            break
    return found
