"""The rows that the user skips or keeps, now or in the result that a table is placed on."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Flags
from som_sheets.tables.options import TableOptions
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.words import fold

Checksums = NDArray[np.uint64]

ROW_SPAN = re.compile(r" *([1-9][0-9]{0,8})(?: *: *([0-9]{1,9}))? *")


class UserRows(NamedTuple):
    skipped: Flags
    kept: Flags
    skipped_checksums: list[int]
    kept_checksums: list[int]


def user_rows(
    columns: Sequence[SourceColumn], body: Flags, options: TableOptions, like: TableRecipe | None
) -> UserRows:
    skipped = _named(options.skip_rows, columns, body, "skip")
    kept = _named(options.keep_rows, columns, body, "keep")
    if like and (like.skipped_rows or like.kept_rows):
        names = {fold(each.name) for each in like.columns}
        both = _checksums([each for each in columns if fold(each.name) in names] or columns)
        was_skipped, was_kept = (
            np.isin(both, np.array(saved, np.uint64)).any(axis=0)
            for saved in (like.skipped_rows, like.kept_rows)
        )
        return UserRows(skipped | (was_skipped & ~kept), kept | was_kept, [], [])
    if not (skipped.any() or kept.any()):
        return UserRows(skipped, kept, [], [])
    # The recipe lists the columns that have a header or data, and the others add nothing here.
    of_cells, with_number = _checksums(
        [each for each in columns if _is_listed(each, body, skipped)]
    )

    def saved(chosen: Flags) -> list[int]:
        """A row that has a twin among the others is known by its number too."""
        has_twin = np.isin(of_cells, of_cells[body & ~chosen])
        return sorted(set(np.where(has_twin, with_number, of_cells)[chosen & body].tolist()))

    return UserRows(skipped, kept, saved(skipped), saved(kept))


def _is_listed(column: SourceColumn, body: Flags, skipped: Flags) -> bool:
    return not column.is_unnamed or bool(column.cells.kinds[body & ~skipped].any())


def _named(
    names: Sequence[int | str], columns: Sequence[SourceColumn], body: Flags, verb: str
) -> Flags:
    chosen = np.zeros(len(body), bool)
    wanted = {}
    for place, name in enumerate(names, 1):
        if span := ROW_SPAN.fullmatch(str(name)):
            first, last = sorted([int(span[1]), int(span[2] or span[1])])
            rows = slice(*np.searchsorted(columns[0].rows, [first, last + 1]))
            chosen[rows] = True
            if not body[rows].any():
                raise RefusalError(
                    "no_such_row",
                    f"The table has no row {span[0].strip()} to {verb}.",
                    options=[f"{verb}_rows"],
                )
        else:
            wanted[fold(str(name))] = place
    missing = dict(wanted)
    for cells in (each.cells for each in columns) if wanted else ():
        found = cells.where(lambda text: fold(text) in wanted) & body
        chosen |= found
        for text in cells.take(np.flatnonzero(found)).used()[1]:
            missing.pop(fold(text), None)
    if missing:
        raise RefusalError(
            "no_such_row",
            f"No cell of the table matches entry {min(missing.values())} of the rows to {verb}. "
            "Give a cell's whole text, or a row number.",
            options=[f"{verb}_rows"],
        )
    return chosen


def _checksums(columns: Sequence[SourceColumn]) -> Checksums:
    """(2, n_rows): of each row's cells, in any column order, and of those with its number."""
    total = np.zeros(len(columns[0].rows), np.uint64)
    for column in columns:
        cells, figures = column.cells, column.cells.figures() + 0.0
        of_texts = np.array(
            [zlib.crc32(it.strip().encode()) for it in cells.texts.strings], np.uint64
        )
        bits = np.where(np.isnan(figures), cells.spread(of_texts, 0), figures.view(np.uint64))
        total += _mixed(bits ^ np.uint64(zlib.crc32(fold(column.name).encode()))) * (bits > 0)
    return np.array([total, _mixed(total + columns[0].rows.astype(np.uint64))])


def _mixed(bits: Checksums) -> Checksums:
    """The finalizer of SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
