"""Finding a result's rows in their source as it is now: sorted, extended or edited."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from som_core.arrays import Flags, Indices
from som_sheets.errors import RefusalError
from som_sheets.segments.encode import encode_with
from som_sheets.segments.encoding import by_name
from som_sheets.segments.listed_rows import ListedRows, short_keys
from som_sheets.segments.lists import DISTANCE, Cell, column_cells
from som_sheets.tables.model import Column, Table
from som_sheets.tables.values.keys import is_counter
from som_sheets.tables.values.texts import distinct
from som_sheets.tables.words import fold
from som_sheets.text import counted, listed, short


def no_match(title: str, cause: str, examples: Sequence[object] = ()) -> RefusalError:
    some = f": {listed(short(str(each)) for each in examples)}" if examples else ""
    return RefusalError(
        "source_changed",
        f"{short(title)} no longer matches this result. {cause}{some}. Undo that change, or map "
        "the table again.",
        options=["tab"],
    )


def matched_rows(rows: ListedRows, chosen: Indices, table: Table) -> tuple[Indices, int]:
    """The chosen lines' row numbers in the table, and how many have other values by now.

    A row goes by its key where the result has one that is its alone, and else by its values.
    """
    table, prints = _fingerprints(rows, table)
    columns, count = by_name(table.columns), len(rows)
    key = next((name for name in rows.key_names() if fold(name) in columns), None)
    marks, is_key = prints, np.zeros(len(prints), bool)
    if key:
        new_keys = rows.keys(column_cells(columns[fold(key)]), key)
        codes = distinct(chain([""], rows.own_keys(key), new_keys))[1][1:]
        is_key = (codes > 0) & (np.bincount(codes[:count], minlength=len(codes) + 1)[codes] == 1)
        marks = np.where(is_key, len(prints) + codes, prints)

    def shown(lines: Indices) -> list[object]:
        ids = rows.column(key) if key else None
        return [(ids and ids.cells[at]) or f"row {rows.source_rows[at]}" for at in lines.tolist()]

    found, is_ambiguous = _paired(marks, is_key, rows.source_rows, table.source_rows)
    of_all = f"{{:,}} of the {counted(len(chosen), 'selected row')}"
    if len(doubtful := chosen[is_ambiguous[chosen]]):
        cause = f"{short(key)} now repeats" if key else "It has no id, and other rows are the same"
        cause += f" for {of_all.format(len(doubtful))}"
        raise no_match(table.title, cause, shown(doubtful))
    if len(lost := chosen[found[chosen] < 0]):
        cause = "It lacks" if key else "It has no id, and no row has the values of"
        cause += f" {of_all.format(len(lost))}"
        raise no_match(table.title, cause, shown(lost))
    before, after = prints[:count], prints[count:][found]
    is_changed = (found >= 0) & (before != after)
    # A counter may be a formula, or typed anew. Then its rows' values stand at other numbers.
    have_moved = is_changed.mean() > 0.5 or np.isin(before[is_changed], after[is_changed]).any()
    if key and have_moved and is_counter(rows.own_keys(key)):
        raise no_match(table.title, f"{short(key)} only counts the rows, and they have moved")
    return table.source_rows[found[chosen]], int(is_changed[chosen].sum())


def _fingerprints(rows: ListedRows, table: Table) -> tuple[Table, Indices]:
    """A number for each line and then each of the table's rows, equal where all listed values are.

    Where the list leaves trained columns out, a row's unit and its distance from it stand for them.
    """
    model, labels = rows.model, rows.copies(labels=True)
    copies = labels | rows.copies(labels=False)
    ticked = {column.name for column in rows.recipes if column.separator}  # in no fixed order
    pairs: list[tuple[Sequence[Cell], Sequence[Cell] | Column]] = []
    if any(code.name not in copies or code.name in ticked for code in model.encoding.codes):
        encoded = encode_with(model.encoding, table)
        if not len(encoded.features):
            raise no_match(table.title, "It has none of the columns that were mapped")
        table, placement = encoded.table, model.place(encoded)
        del encoded
        pairs.append((rows.units.tolist(), placement.winners.tolist()))
        if distances := rows.by_header.get(DISTANCE):
            pairs.append((distances.cells, placement.distances.round(2).tolist()))
    columns = by_name(table.columns)
    for name, copy in copies.items():
        counts_rows = name in labels and is_counter(rows.own_keys(name))
        if fold(name) in columns and name not in ticked and not counts_rows:
            pairs.append((copy.cells, columns[fold(name)]))
    if not pairs:
        raise no_match(table.title, "It has none of the columns that were mapped")
    prints = np.zeros(len(rows) + len(table.source_rows), np.intp)
    for listed_cells, now in pairs:
        both = listed_cells, column_cells(now) if isinstance(now, Column) else now
        codes = distinct(chain.from_iterable(map(short_keys, both)))[1]
        prints = np.unique(prints * len(prints) + codes, return_inverse=True)[1]
    return table, prints


def _paired(
    marks: Indices, is_key: Flags, old_rows: Indices, new_rows: Indices
) -> tuple[Indices, Flags]:
    """Each old row's place among the new ones or -1, and whether several might be it.

    `marks` are those of the old rows and then of the new. Rows with one mark pair off in order.
    More of them than before do only if none has moved, and the mark is no key.
    """
    old, new = np.split(marks, [len(old_rows)])
    before, now = (np.bincount(each, minlength=marks.max() + 1) for each in (old, new))
    has_stayed = np.isin(new << 32 | new_rows, old << 32 | old_rows) & ~is_key[len(old) :]
    is_candidate = (now <= before)[new] | has_stayed
    is_paired = np.bincount(new[is_candidate], minlength=len(before)) == before
    lines, places = np.lexsort((old_rows, old)), new.argsort(kind="stable")
    found = np.full(len(old), -1)
    found[lines[is_paired[old[lines]]]] = places[(is_candidate & is_paired[new])[places]]
    return found, ((now > before) & ~is_paired)[old]
