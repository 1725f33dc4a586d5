"""Which rows below the header are data."""

import numpy as np

from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.decisions import DecisionLog, rows_named
from som_sheets.tables.layout.finding import Layout
from som_sheets.tables.layout.named_rows import UserRows
from som_sheets.tables.layout.outline import Outline
from som_sheets.tables.layout.totals import find_totals, named_like_totals
from som_sheets.tables.model import LeftOut
from som_sheets.tables.values.forms import AMOUNT, EMPTY, NUMBER, WORD
from som_sheets.tables.values.numbers import LARGEST


def sort_out(
    layout: Layout, numbers: Indices, user: UserRows, hidden: Flags | None, log: DecisionLog
) -> tuple[Indices, list[LeftOut]]:
    """The positions of the data, and the other rows that are not empty.

    `numbers` are the source's row numbers, by position.
    """
    outline, left, kept = layout.outline, layout.below_header(), user.kept
    left_out = []

    def leave(chosen: Flags, reason: str) -> None:
        if (chosen := chosen & left).any():
            left_out.append(LeftOut(reason, numbers[chosen]))
            left[chosen] = False

    leave(outline.filled_down & ~kept, "formulas filled down below the data")
    if layout.header is not None:
        leave(_repeated_headers(outline, layout.header) & ~kept, "the header again")
    leave(_notes(outline, left) & ~kept, "a note, or a name without values")
    named, totals = _totals(outline, np.flatnonzero(left))
    leave(totals & ~kept, "a total or average of other rows")
    leave(_footer(outline, left) & ~kept, "a closing line unlike the rows above")
    leave(user.skipped, "skipped as asked")
    if hidden is not None:
        leave(hidden, "hidden by a filter")
    if 0 < np.count_nonzero(doubtful := named & left & ~kept) <= 10:
        log.decide(
            f"The name in {rows_named(numbers[doubtful])} suggests a total but the figures do "
            "not, so it is read as data. Leave it out if it is one."
        )
    return np.flatnonzero(left), left_out


def _repeated_headers(outline: Outline, header: int) -> Flags:
    repeated = np.zeros(len(outline.width), bool)
    repeated[outline.copies(header)] = True
    if header and outline.width[header - 1] and not outline.values[header - 1]:
        repeated[np.intersect1d(outline.copies(header - 1), outline.copies(header) - 1)] = True
    return repeated


def _notes(outline: Outline, body: Flags) -> Flags:
    """Lone texts anywhere, and whatever is unlike the table below its last proper row."""
    width, values = outline.width, outline.values
    notes = np.zeros(len(width), bool)
    if outline.usual_width < 2:
        return notes
    lone = body & (width == 1) & (values == 0)
    for cells, kind in zip(outline.columns, outline.types, strict=True) if lone.any() else ():
        mine = lone & (cells.codes >= 0)
        is_answer = kind == WORD and np.isin(cells.codes[mine], cells.codes[body & ~lone])
        notes[mine] = np.logical_not(is_answer)
    has_values = bool((outline.types > WORD).any())
    proper = body & ~notes & (2 * width > outline.usual_width) & ((values > 0) | (not has_values))
    if proper.any():
        last = int(np.flatnonzero(proper)[-1])
        notes[last + 1 :] |= (values == 0)[last + 1 :] & (outline.names > 0)[last + 1 :]
        narrowest = np.percentile(width[: last + 1][(body & ~notes)[: last + 1]], 5)
        after = slice(outline.run_ends[outline.run_of(last)], None)
        notes[after] |= (width[after] < narrowest) | (values[after] == 0)
    return notes


def _footer(outline: Outline, body: Flags) -> Flags:
    """Last rows, such as a closing balance, that lack the first cell and half of the others."""
    footer: Flags = body & (2 * outline.width <= outline.usual_width)
    first = outline.kinds[(outline.types > 0).argmax()]
    footer &= first == EMPTY
    rows = np.flatnonzero(body & ~footer)
    if len(rows) < 10 or footer[: rows[-1]].any() or (first[rows] == EMPTY).any():
        return np.zeros(len(footer), bool)
    footer &= (outline.width < outline.width[rows].min()) & (footer.sum() <= 3)
    return footer


def _totals(outline: Outline, rows: Indices) -> tuple[Flags, Flags]:
    """Which rows are named like totals, and which are totals."""
    named, totals = np.zeros((2, len(outline.width)), bool)
    if not len(rows):
        return named, totals
    names = named_like_totals(outline.columns)[rows]
    figures = [
        np.clip(cells.figures()[rows], -LARGEST, LARGEST)
        for cells, kind in zip(outline.columns, outline.types, strict=True)
        if kind in (NUMBER, AMOUNT)
    ]
    gaps = (outline.kinds[outline.types == WORD] == EMPTY)[:1, rows].any(axis=0)
    named[rows] = names > 0
    unnamed = gaps & (gaps.mean() < 0.34)
    totals[rows] = find_totals(np.array(figures), names, unnamed)
    return named, totals
