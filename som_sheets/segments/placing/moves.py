"""Where rows were and are, who is new, and who has stopped buying."""

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.segments.scores import cross_table
from som_sheets.segments.encoding import by_name
from som_sheets.segments.listed_rows import numbers, taken
from som_sheets.segments.lists import column_cells
from som_sheets.segments.placing.changes import Lapsed, Moves
from som_sheets.segments.placing.earlier import Matches
from som_sheets.tables.model import Table
from som_sheets.tables.transactions.customers import RECENCY, SPEND
from som_sheets.tables.words import fold


def previous_segments(matches: Matches) -> Indices:
    """For each of the table's rows; 0 where there is none."""
    return np.append(matches.rows.segments * matches.is_sound, 0)[matches.lines]


def moves_of(matches: Matches, segments: Indices, has_lapsed: Flags) -> Moves:
    rows, previous = matches.rows, previous_segments(matches)
    count = len(rows.model.segment_names)
    is_absent = ~np.isin(np.arange(len(rows)), matches.lines) & ~has_lapsed
    is_absent &= np.array(matches.keys, bool)

    def sizes(ids: Indices) -> Indices:
        return np.bincount(ids - 1, minlength=count)

    return Moves(
        matches.key,
        cross_table(previous, segments - 1, (count + 1, count))[1:],
        sizes(segments[matches.is_new]),
        sizes(rows.segments[has_lapsed & matches.is_sound]),
        sizes(rows.segments[is_absent & matches.is_sound]),
    )


def lapsed_of(
    table: Table, matches: Matches | None, earlier_last_day: int | None
) -> tuple[Lapsed | None, Flags]:
    """Those whom the table's history or the earlier list has, and the list's lines among them.

    One who is missing although the list has a purchase inside the window has not lapsed: the
    table leaves that customer out.
    """
    own, window = _from_history(table), table.window
    if not (matches and window):
        return _by_spend(own), np.zeros(len(matches.rows) if matches else 0, bool)
    rows, size = matches.rows, len(matches.rows)
    recency, spend = (
        numbers(it.cells) if (it := rows.column(name)) else np.full(size, np.nan)
        for name in (RECENCY, SPEND)
    )
    last_days = (np.nan if earlier_last_day is None else earlier_last_day) - recency
    is_placed = np.isin(np.arange(size), matches.lines)
    has_lapsed = ~is_placed & ~(last_days >= window.first_day) & np.array(matches.keys, bool)
    places = {key: line for line, key in enumerate(matches.keys) if key}
    ids = next(iter(own.labels.values()), [])
    own_lines = np.array([places.get(it, -1) for it in rows.keys(ids, matches.key)], np.intp)
    known, others = own_lines >= 0, np.flatnonzero(own_lines < 0)
    has_lapsed[own_lines[known]] = True
    last_days[own_lines[known]] = np.fmax(last_days[own_lines[known]], own.last_days[known])

    lines = np.flatnonzero(has_lapsed)
    labels = {}
    listed = {name: taken(it, lines).cells for name, it in rows.copies(labels=True).items()}
    found = {fold(name): cells for name, cells in own.labels.items()}
    for former, cells in listed.items():
        name = table.columns[0].name if former == matches.key else former  # It may be renamed.
        theirs = found.get(fold(name), [None] * len(own))
        labels[name] = [*cells, *(theirs[at] for at in others.tolist())]
    lapsed = Lapsed(
        labels,
        np.r_[(rows.segments * matches.is_sound)[lines], np.zeros_like(others)],
        np.r_[last_days[lines], own.last_days[others]],
        np.r_[spend[lines], own.spend[others]],
    )
    return _by_spend(lapsed), has_lapsed


def _from_history(table: Table) -> Lapsed:
    columns = by_name(table.lapsed)
    labels = {it.name: list(column_cells(it)) for it in table.lapsed if it.role == "label"}
    size = len(next(iter(labels.values()), []))

    def figure(name: str) -> Floats:
        column = columns.get(fold(name))
        return numbers(column_cells(column)) if column else np.full(size, np.nan)

    last_days = (table.window.last_day if table.window else 0) - figure(RECENCY)
    return Lapsed(labels, np.zeros(size, np.intp), last_days, figure(SPEND))


def _by_spend(lapsed: Lapsed) -> Lapsed | None:
    if not len(lapsed):
        return None
    order = np.lexsort((-lapsed.last_days, -lapsed.spend))
    labels = {name: [cells[at] for at in order.tolist()] for name, cells in lapsed.labels.items()}
    return Lapsed(labels, lapsed.previous[order], lapsed.last_days[order], lapsed.spend[order])
