"""Which of a table's rows an earlier list has too, and where they were."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from som_core.arrays import Flags, Indices
from som_sheets.segments.encoding import by_name
from som_sheets.segments.listed_rows import ListedRows, numbers, taken
from som_sheets.segments.lists import Cell, ListColumn, column_cells
from som_sheets.segments.placing.changes import Doubt
from som_sheets.tables.model import Table
from som_sheets.tables.values.keys import is_counter, keys_of
from som_sheets.tables.words import fold

_MOST_PAIRS, _MOST_COLUMNS = 2000, 40  # that are compared
_SURE = 4.0  # standard deviations of a sign test
_SAME_SHARE, _SOUND_SHARE = 0.8, 0.98


class Earlier(NamedTuple):
    """What a placement is compared with: the result's rows, or those of an earlier placement."""

    title: str
    rows: ListedRows | None  # None if they are gone
    is_result: bool = True


@dataclass(frozen=True, eq=False)
class Matches:
    rows: ListedRows
    key: str
    keys: list[str]  # of the earlier lines; "" where one is blank or not alone
    lines: Indices  # for each of the table's rows: its earlier line, or -1
    is_new: Flags  # A row with a blank or ambiguous key has no earlier line, and is not new either.
    is_sound: Flags  # for each earlier line: whether its segment is still its unit's


def matched(table: Table, earlier: Earlier) -> tuple[Matches | None, Doubt | None]:
    """By the first key that both have, and that names the same rows in both."""
    columns, rows = by_name(table.columns), earlier.rows
    is_rolled_up = table.reconciliation is not None
    if rows is None:
        is_labelled = any(it.role == "label" and it.rule == "saved" for it in table.columns)
        return None, "gone" if is_labelled or is_rolled_up else None
    is_sound = rows.segments == rows.model.unit_segments[rows.units]
    if not earlier.is_result and is_sound.mean() < _SOUND_SHARE:
        return None, "other_map"
    doubts: list[Doubt] = []
    for key in rows.key_names():
        column = table.columns[0] if is_rolled_up else columns.get(fold(key))
        if not column:
            continue
        if earlier.is_result and rows.is_mixed_up(key):
            return None, "mixed_up"
        old, new = _alone(rows.own_keys(key)), rows.keys(column_cells(column), key)
        places = {it: line for line, it in enumerate(old) if it}
        lines = np.array([places.get(it, -1) for it in new], np.intp)
        if lines.max() < 0:
            doubts += ["no_shared_ids"] * is_rolled_up
        elif doubt := _other_rows(table, rows, key, lines, is_counter(old) and is_counter(new)):
            doubts.append(doubt)
        else:
            baseline = rows.model.baseline if earlier.is_result else None
            is_whole = is_sound.all() and not (baseline and baseline.rows != len(rows))
            known = {"", *rows.own_keys(key)}
            is_new = np.array([it not in known for it in new])
            return Matches(rows, key, old, lines, is_new, is_sound), None if is_whole else "edited"
    return None, doubts[0] if doubts else "gone" if is_rolled_up else None


def _alone(keys: list[str]) -> list[str]:
    if len(set(keys)) == len(keys):
        return keys
    counts = Counter(keys)
    return [key if counts[key] == 1 else "" for key in keys]


def _other_rows(
    table: Table, rows: ListedRows, key: str, lines: Indices, are_counters: bool
) -> Doubt | None:
    """Why equal keys cannot be trusted to name the same rows.

    Other keys, such as names, settle it. Without any, numbers that only count the rows need the
    values to bear them out, unless the user has said that they are the customers.
    """
    own = np.flatnonzero(lines >= 0)[:_MOST_PAIRS]
    own = own[np.argsort(rows.source_rows[lines[own]], kind="stable")]
    columns = by_name(table.columns)

    def pairs(copies: dict[str, ListColumn]) -> list[tuple[Sequence[Cell], Sequence[Cell]]]:
        shared = [name for name in copies if name != key and fold(name) in columns]
        return [
            (taken(copies[name], lines[own]).cells, column_cells(columns[fold(name)].take(own)))
            for name in shared[:: len(shared) // _MOST_COLUMNS + 1]
        ]

    agreements = []
    for before, now in pairs(rows.copies(labels=True)):
        known = [it for it in zip(keys_of(before), keys_of(now), strict=True) if all(it)]
        earlier = [old for old, _ in known]
        if 2 * len(set(earlier)) > len(known) and not is_counter(earlier):
            agreements.append(np.mean([old == new for old, new in known]))
    if agreements and max(agreements) >= 0.5:
        return None
    if agreements and (are_counters or table.reconciliation):
        return "other_labels"
    if are_counters and not table.reconciliation:
        return None if _are_borne_out(pairs(rows.copies(labels=False))) else "counter"
    return None


def _are_borne_out(pairs: Sequence[tuple[Sequence[Cell], Sequence[Cell]]]) -> bool:
    """Whether in some column a row is nearer its own earlier value than its neighbour's.

    A neighbour is the yardstick, since two unrelated tables may well be sorted alike.
    """
    same = []
    for before, now in pairs:
        old, new = numbers(before), numbers(now)
        is_equal = np.array(keys_of(before)) == np.array(keys_of(now))
        if np.isnan(old).all():
            own, other = ~is_equal * 1.0, np.roll(keys_of(before), 1) != np.array(keys_of(now))
        else:
            own, other = np.abs(old - new), np.abs(np.roll(old, 1) - new)
            other = np.where(np.arange(len(old)) % 2, other, np.abs(np.roll(old, -1) - new))
        wins, losses = np.count_nonzero(own < other), np.count_nonzero(own > other)
        if wins - losses > _SURE * (wins + losses) ** 0.5 and wins > 1.5 * losses:
            return True
        same.append(is_equal.mean())
    return bool(same) and min(same) >= _SAME_SHARE
