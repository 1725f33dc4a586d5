"""The rows that the user skips or keeps, now or in the result that a table is placed on."""

import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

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
    data = body & ~skipped
    listed = [each for each in columns if not each.is_unnamed or each.cells.kinds[data].any()]
    of_cells, with_number = _checksums(listed or columns)

    def saved(chosen: Flags) -> list[int]:
        """A row that has a twin among the others is known by its number too."""
        has_twin = np.isin(of_cells, of_cells[body & ~chosen])
        return sorted(set(np.where(has_twin, with_number, of_cells)[chosen & body].tolist()))

    return UserRows(skipped, kept, saved(skipped), saved(kept))


def _named(
    names: Sequence[int | str], columns: Sequence[SourceColumn], body: Flags, verb: str
) -> Flags:
    """The rows that numbers, spans and the texts of cells name."""
    chosen, wanted = np.zeros(len(body), bool), {}
    for place, name in enumerate(names, 1):
        if span := ROW_SPAN.fullmatch(str(name)):
            first, last = sorted([int(span[1]), int(span[2] or span[1])])
            rows = slice(*np.searchsorted(columns[0].rows, [first, last + 1]))
            chosen[rows] = True
            if not body[rows].any():
                message = f"The table has no row {span[0].strip()} to {verb}."
                raise RefusalError("no_such_row", message, options=[f"{verb}_rows"])
        else:
            wanted[fold(str(name))] = place
    missing = set(wanted)
    for cells in (each.cells for each in columns) if wanted else ():
        chosen |= (found := cells.where(lambda text: fold(text) in wanted) & body)
        missing -= set(map(fold, cells.take(np.flatnonzero(found)).used()[1]))
    if missing:
        raise RefusalError(
            "no_such_row",
            f"No cell of the table matches entry {min(wanted[it] for it in missing)} of the rows "
            f"to {verb}. Give a cell's whole text, or a row number.",
            options=[f"{verb}_rows"],
        )
    return chosen


def _checksums(columns: Sequence[SourceColumn]) -> Checksums:
    """(2, n_rows): of each row's cells, in any column order, and of those with its number."""
    total = np.zeros(len(columns[0].rows), np.uint64)
    for column in columns:
        cells, figures = column.cells, column.cells.figures() + 0.0
        sums = [zlib.crc32(text.strip().encode()) for text in cells.texts.strings]
        of_texts = cells.spread(np.array(sums, np.uint64), 0)
        bits = np.where(np.isnan(figures), of_texts, figures.view(np.uint64))
        total += _mixed(bits ^ np.uint64(zlib.crc32(fold(column.name).encode()))) * (bits > 0)
    return np.array([total, _mixed(total + columns[0].rows.astype(np.uint64))])


def _mixed(bits: NDArray[Any]) -> Checksums:
    """The finalizer of SplitMix64."""
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ (bits >> 31))
