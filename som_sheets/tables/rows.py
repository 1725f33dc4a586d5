"""Which rows below the header are data."""

import re
from collections.abc import Sequence

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.cells import AMOUNT, EMPTY, NUMBER, WORD, Cells
from som_sheets.tables.decisions import DecisionLog, rows_named
from som_sheets.tables.layout import Layout
from som_sheets.tables.model import Flags, Floats, Indices, LeftOut
from som_sheets.tables.numbers import LARGEST, TextNumbers
from som_sheets.tables.outline import Outline
from som_sheets.tables.totals import find_totals, named_like_totals
from som_sheets.tables.words import fold


def sort_out(
    layout: Layout,
    numbers: Indices,
    skip: Sequence[int | str],
    keep: Sequence[int | str],
    account: DecisionLog,
) -> tuple[Indices, list[LeftOut]]:
    """The positions of the data, and the other rows that are not empty.

    `numbers` are the sheet's row numbers, by position.
    """
    outline = layout.outline
    left = np.zeros(len(numbers), bool)
    left[layout.start : layout.end] = outline.width[layout.start : layout.end] > 0
    kept = _named_rows(keep, outline.columns, numbers, left, "keep")
    skipped = _named_rows(skip, outline.columns, numbers, left, "skip")
    left_out = []

    def leave(chosen: Flags, reason: str) -> None:
        if (chosen := chosen & left).any():
            left_out.append(LeftOut(reason, numbers[chosen]))
            left[chosen] = False

    if layout.header is not None:
        leave(_repeated_headers(outline, layout.header) & ~kept, "the header again")
    leave(_notes(outline, left) & ~kept, "a note, or a name without values")
    named, totals = _totals(outline, np.flatnonzero(left))
    leave(totals & ~kept, "a total or average of other rows")
    leave(_footer(outline, left) & ~kept, "a closing line unlike the rows above")
    leave(skipped, "skipped as asked")
    if 0 < np.count_nonzero(doubtful := named & left & ~kept) <= 10:
        account.decide(
            f"The name in {rows_named(numbers[doubtful])} suggests a total but the figures do "
            "not, so it is read as data. Leave it out if it is one."
        )
    return np.flatnonzero(left), left_out


def _named_rows(
    names: Sequence[int | str], columns: Sequence[Cells], numbers: Indices, body: Flags, verb: str
) -> Flags:
    chosen = np.zeros(len(numbers), bool)
    wanted = {}
    for place, name in enumerate(names, 1):
        if span := re.fullmatch(r" *([0-9]{1,9})(?: *: *([0-9]{1,9}))? *", str(name)):
            first, last = sorted([int(span[1]), int(span[2] or span[1])])
            rows = slice(*np.searchsorted(numbers, [first, last + 1]))
            chosen[rows] = True
            if not body[rows].any():
                raise RefusalError(
                    "no_such_row", f"The table has no row {span[0].strip()} to {verb}."
                )
        else:
            wanted[fold(str(name))] = place
    missing = dict(wanted)
    for cells in columns if wanted else ():
        folded = list(map(fold, cells.texts))
        found = cells.where([text in wanted for text in folded]) & body
        chosen |= found
        for code in np.unique(cells.codes[found]):
            missing.pop(folded[code], None)
    if missing:
        raise RefusalError(
            "no_such_row",
            f"No cell of the table matches entry {min(missing.values())} of the rows to {verb}. "
            "Give a cell's whole text, or a row number.",
        )
    return chosen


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
        _figures(cells, rows)
        for cells, kind in zip(outline.columns, outline.types, strict=True)
        if kind in (NUMBER, AMOUNT)
    ]
    gaps = (outline.kinds[outline.types == WORD] == EMPTY)[:1, rows].any(axis=0)
    named[rows] = names > 0
    unnamed = gaps & (gaps.mean() < 0.34)
    totals[rows] = find_totals(np.array(figures), names, unnamed)
    return named, totals


def _figures(cells: Cells, rows: Indices) -> Floats:
    figures = cells.numbers
    if np.isin(cells.text_kinds, (NUMBER, AMOUNT)).any():
        texts = TextNumbers(cells.texts)
        figures = np.fmax(figures, cells.spread(texts.values(texts.proven_mark()), np.nan))
    return np.clip(figures[rows], -LARGEST, LARGEST)
