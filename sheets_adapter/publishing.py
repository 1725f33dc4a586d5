"""New tabs that appear whole or not at all."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from math import ceil

from sheets_adapter.bodies import MAX_BODY_BYTES, Json, in_parts, packed, size_of
from sheets_adapter.drawing import draw
from sheets_adapter.geometry import Box
from sheets_adapter.picture import Picture, Value
from sheets_adapter.spreadsheet import Spreadsheet
from sheets_adapter.tabs import (
    NewTab,
    Tab,
    add_request,
    mark_finished,
    mark_unfinished,
    update_request,
)

_ROOM_FOR_DRAWING = MAX_BODY_BYTES - 10_000  # The rest is for making and naming tabs.
_LEAST_CELL_BYTES = 39  # what updateCells spends on a one-digit number
_CELLS_AT_ONCE, _RANGE_BYTES = 100_000, 100_000
_SPARE_ROWS, _SPARE_COLUMNS = 20, 3  # for the user's own remarks
_LATE_LANDING_SECONDS = 180  # Google works on a request for at most this long.


def publish(spreadsheet: Spreadsheet, name: str, new_tabs: Sequence[NewTab]) -> list[Tab]:
    """Add the tabs as one group, titled `name`, a number if that is taken, and their suffixes."""
    tabs = [planned(new, group=new_tabs[0].id) for new in new_tabs]
    spreadsheet.added_ids.update(tab.id for tab in tabs)
    drawings = [request for new in new_tabs for request in draw(new.picture, new.id)]
    tables = _tables_as_cells(new_tabs, room=_ROOM_FOR_DRAWING - size_of(drawings))
    if tables is None:
        content = _fill_hidden(spreadsheet, new_tabs, tabs, drawings)
    else:
        content = tables + drawings

    def plan() -> Iterator[bytes]:
        tabs[:] = _with_free_titles(spreadsheet, name, new_tabs, tabs)
        for tab, new in zip(tabs, new_tabs, strict=True):
            if tables is None:
                yield update_request(tab.id, "title,hidden", title=tab.title, hidden=tab.hidden)
            else:
                yield add_request(tab, new)
            yield mark_finished(tab)
        yield from content

    def landed() -> bool:
        listed = (spreadsheet.tab(new.id) for new in new_tabs)
        found = [tab for tab in listed if tab and tab.abandoned_at is None]
        tabs[: len(found)] = found
        return bool(found)

    spreadsheet.commit(plan, landed)
    return tabs


def planned(new: NewTab, group: int | None) -> Tab:
    """The tab that `new` will become, but for its title."""
    rows, columns = new.picture.extent()
    if new.table:
        rows, columns = max(rows, len(new.table)), max(columns, len(new.table[0]))
    if not new.hidden:
        rows += _SPARE_ROWS
        columns += 0 if new.table else _SPARE_COLUMNS
    title = f"SOM working {new.id}"
    tab = Tab(new.id, title, rows, columns, new.hidden, new.kind, group, is_companion=new.hidden)
    return replace(tab, source_id=new.source_id)


def _with_free_titles(
    spreadsheet: Spreadsheet, name: str, new_tabs: Sequence[NewTab], tabs: Sequence[Tab]
) -> list[Tab]:
    taken = {tab.title.casefold() for tab in spreadsheet.tabs}
    stems = (name if number == 1 else f"{name} {number}" for number in count(1))
    choices = ([f"{stem} {new.suffix}".strip() for new in new_tabs] for stem in stems)
    titles = next(titles for titles in choices if taken.isdisjoint(map(str.casefold, titles)))
    return [replace(tab, title=title) for tab, title in zip(tabs, titles, strict=True)]


def _tables_as_cells(new_tabs: Sequence[NewTab], room: int) -> list[bytes] | None:
    """The tables as part of an atomic batch, or None where one batch cannot hold everything."""
    tables = [new for new in new_tabs if new.table]
    if sum(len(new.table) * len(new.table[0]) for new in tables) * _LEAST_CELL_BYTES > room:
        return None
    requests: list[bytes] = []
    for new in tables:
        picture = Picture()
        picture.block(0, 0, list(new.table))
        requests += draw(picture, new.id)
    return requests if size_of(requests) <= room else None


def _fill_hidden(
    spreadsheet: Spreadsheet, new_tabs: Sequence[NewTab], tabs: Sequence[Tab], drawings: list[bytes]
) -> list[bytes]:
    """Make the tabs hidden and fill them. Returns the drawing left for the revealing batch."""
    batches = list(packed(drawings, _ROOM_FOR_DRAWING)) or [[]]
    last = batches.pop() if len(batches) > 1 else []
    client = spreadsheet.client
    abandoned_at = time.time() + client.timeouts.job + _LATE_LANDING_SECONDS

    def send(number: int, requests: list[bytes]) -> None:
        """Every batch marks the tabs once more, which tells whether it has landed."""
        requests += [mark_unfinished(tab, abandoned_at) for tab in tabs]
        spreadsheet.commit(
            lambda: requests,
            lambda: any(tab.id == tabs[0].id and tab.batches >= number for tab in spreadsheet.tabs),
        )

    pairs = zip(tabs, new_tabs, strict=True)
    batches[0][:0] = [add_request(replace(tab, hidden=True), new) for tab, new in pairs]
    for number, requests in enumerate(batches, start=1):
        send(number, requests)
    for body in raw_values(zip(tabs, (new.table for new in new_tabs), strict=True)):
        client.post("/values:batchUpdate", body)  # A late one misses: the title is gone by then.
    return last


def raw_values(tables: Iterable[tuple[Tab, Sequence[Sequence[Value]]]]) -> Iterator[bytes]:
    """RAW values stay literal too, and are several times smaller than updateCells."""
    parts = (part for tab, table in tables if table for part in _value_ranges(tab, table))
    for ranges in packed(parts, _ROOM_FOR_DRAWING):
        yield b'{"valueInputOption":"RAW","data":[' + b",".join(ranges) + b"]}"


def _value_ranges(tab: Tab, table: Sequence[Sequence[Value]]) -> Iterator[bytes]:
    """A long table is never encoded whole. Small ranges fill a batch closely."""
    request, step = partial(_value_range, tab), ceil(_CELLS_AT_ONCE / len(table[0]))
    for start in range(0, len(table), step):
        yield from in_parts(table[start : start + step], request, _RANGE_BYTES, start)


def _value_range(tab: Tab, offset: int, rows: Sequence[Sequence[Value]]) -> Json:
    return {"range": tab.range(Box(offset, 0, len(rows), len(rows[0]))), "values": rows}
