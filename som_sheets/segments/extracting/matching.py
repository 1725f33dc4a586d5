"""Finding a result's rows in their source as it is now: sorted, extended or edited."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from som_core.arrays import Flags, Indices
from som_sheets.errors import RefusalError
from som_sheets.segments.encode import encode_with
from som_sheets.segments.encoding import by_name
from som_sheets.segments.listed_rows import ListedRows
from som_sheets.segments.lists import DISTANCE, column_cells
from som_sheets.tables.model import Table
from som_sheets.tables.values.keys import is_counter, keys_of
from som_sheets.tables.words import fold
from som_sheets.text import counted, listed, short

_Mark = str | tuple[str, ...]  # a row's key, or else all that is known of it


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
    table, before, now = _fingerprints(rows, table)
    columns = by_name(table.columns)
    key = next((name for name in rows.key_names() if fold(name) in columns), None)
    old: list[_Mark] = list(before)
    new: list[_Mark] = list(now)
    shown: Sequence[object] = [f"row {row}" for row in rows.source_rows.tolist()]
    if key and (listed_keys := rows.column(key)):
        old_keys = rows.own_keys(key)
        unique = {it for it, count in Counter(old_keys).items() if count == 1 and it}
        new_keys = rows.keys(column_cells(columns[fold(key)]), key)
        old = [it if it in unique else mark for it, mark in zip(old_keys, before, strict=True)]
        new = [it if it in unique else mark for it, mark in zip(new_keys, now, strict=True)]
        shown = [cell or row for cell, row in zip(listed_keys.cells, shown, strict=True)]

    found, is_ambiguous = _paired(old, rows.source_rows, new, table.source_rows)
    of_all = f"{{:,}} of the {counted(len(chosen), 'selected row')}"
    if len(doubtful := chosen[is_ambiguous[chosen]]):
        cause = f"{short(key)} now repeats" if key else "It has no id, and other rows are the same"
        cause += f" for {of_all.format(len(doubtful))}"
        raise no_match(table.title, cause, [shown[at] for at in doubtful])
    if len(lost := chosen[found[chosen] < 0]):
        cause = "It lacks" if key else "It has no id, and no row has the values of"
        cause += f" {of_all.format(len(lost))}"
        raise no_match(table.title, cause, [shown[at] for at in lost])
    changed = [at for at in chosen.tolist() if before[at] != now[found[at]]]
    if key and is_counter(old_keys) and _have_moved(before, now, found):
        raise no_match(table.title, f"{short(key)} only counts the rows, and they have moved")
    return table.source_rows[found[chosen]], len(changed)


def _have_moved(before: Sequence[_Mark], now: Sequence[_Mark], found: Indices) -> bool:
    """A counter may be a formula, or typed anew. Then its rows' values stand at other numbers."""
    is_changed = [at >= 0 and before[line] != now[at] for line, at in enumerate(found.tolist())]
    changed = np.flatnonzero(is_changed).tolist()
    elsewhere = {now[found[line]] for line in changed}
    return 2 * len(changed) > len(before) or any(before[line] in elsewhere for line in changed)


def _fingerprints(rows: ListedRows, table: Table) -> tuple[Table, list[_Mark], list[_Mark]]:
    """What the list tells of each row, and the same of the table's rows.

    Where it leaves trained columns out, the row's unit and its distance from it stand for them.
    """
    model, copies = rows.model, rows.copies(labels=True) | rows.copies(labels=False)
    ticked = {column.name for column in rows.recipes if column.separator}  # in no fixed order
    before, now = [], []
    if any(code.name not in copies or code.name in ticked for code in model.encoding.codes):
        encoded = encode_with(model.encoding, table)
        if not len(encoded.features):
            raise no_match(table.title, "It has none of the columns that were mapped")
        table, placement = encoded.table, model.place(encoded)
        before.append(keys_of(rows.units.tolist()))
        now.append(keys_of(placement.winners.tolist()))
        if distances := rows.by_header.get(DISTANCE):
            before.append(keys_of(distances.cells))
            now.append(keys_of(placement.distances.round(2).tolist()))
    columns, labels = by_name(table.columns), rows.copies(labels=True)
    for name, copy in copies.items():
        if fold(name) in columns and name not in ticked:
            keys = keys_of(copy.cells)
            if name not in labels or not is_counter(keys):
                before.append(keys)
                now.append(keys_of(column_cells(columns[fold(name)])))
    if not before:
        raise no_match(table.title, "It has none of the columns that were mapped")
    return table, list(zip(*before, strict=True)), list(zip(*now, strict=True))


def _paired(
    old: Sequence[_Mark], old_rows: Indices, new: Sequence[_Mark], new_rows: Indices
) -> tuple[Indices, Flags]:
    """Each old row's place among the new ones or -1, and whether several might be it.

    Rows with one mark pair off in order. More of them than before do only if none has moved.
    """
    places, lines = defaultdict(list), defaultdict(list)
    for at, mark in enumerate(new):
        places[mark].append(at)
    for line in np.argsort(old_rows, kind="stable").tolist():
        lines[old[line]].append(line)
    found, is_ambiguous = np.full(len(old), -1), np.zeros(len(old), bool)
    for mark, own in lines.items():
        candidates = places.get(mark, [])
        if len(candidates) > len(own):
            unmoved = set(old_rows[own].tolist()) if isinstance(mark, tuple) else set()
            candidates = [at for at in candidates if new_rows[at] in unmoved]
            is_ambiguous[own] = len(candidates) < len(own)
        if len(candidates) == len(own):
            for line, at in zip(own, candidates, strict=True):
                found[line] = at
    return found, is_ambiguous
