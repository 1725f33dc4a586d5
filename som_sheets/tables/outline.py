"""What each row looks like, measured against the bulk of the table."""

from collections.abc import Sequence

import numpy as np

from som_sheets.tables.cells import AMOUNT, DATE, EMPTY, FLAG, NO_NUMBER, NUMBER, TIME, WORD, Cells
from som_sheets.tables.marks import unmarked
from som_sheets.tables.model import Flags, Indices

_VALUE_KINDS = (NUMBER, DATE, FLAG, TIME, AMOUNT)


class Outline:
    """A value column is one that holds mostly numbers, dates or ticks."""

    def __init__(self, columns: Sequence[Cells], first_chosen: int, cursor: int | None) -> None:
        self.columns = columns
        self.kinds = np.array([cells.kinds() for cells in columns])  # (n_columns, n_rows)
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
        return [" ".join(cells.text(row).split()) for cells in self.columns]

    def recurs(self, row: int) -> float:
        """The share of the row's texts that their columns repeat more than the row is repeated."""
        counts = [
            int(np.count_nonzero(cells.codes[row:] == cells.codes[row]))
            for cells in self.columns[:50]
            if cells.codes[row] >= 0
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


def _stand_ins(cells: Cells) -> Flags:
    """Cells such as "unknown" or "<5", which are neither plain values nor names."""
    found = np.zeros(len(cells.texts), bool)
    for code in np.flatnonzero(cells.text_kinds == WORD)[:200]:
        text = cells.texts[code]
        # "x" and "*" also make good headers, so only longer spellings count here.
        is_no_number = len(text) > 2 and text.strip().lower() in NO_NUMBER
        # Above all other text, "65+" is more likely a name.
        found[code] = is_no_number or (code > 0 and unmarked(text) is not None)
    return cells.where(found)
