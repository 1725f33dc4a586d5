"""One spreadsheet for the length of one job: its tabs, its cells, and batches that land once."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple
from urllib.parse import quote_plus

import orjson

from sheets_adapter.bodies import Json, batch_body
from sheets_adapter.client import Client
from sheets_adapter.errors import SheetsError, failure, stale_read
from sheets_adapter.geometry import Box
from sheets_adapter.housekeeping import tidy
from sheets_adapter.picture import Value
from sheets_adapter.tabs import Tab, delete_request, parse_tab

_PROPERTIES = "properties(sheetId,title,hidden,gridProperties(rowCount,columnCount))"
_MARKS = "developerMetadata(metadataKey,metadataValue)"
_MERGES = ",merges,basicFilter.range"
_ENTRIES = "sheets(properties.sheetId,data.rowData.values(userEnteredValue,note))"
_RETURNED = {"fields": f"updatedSpreadsheet({_ENTRIES})", "prettyPrint": "false"}
_REPLANS = 4
_MOST_ADDRESS = 8000  # characters of ranges in one request


class Entry(NamedTuple):
    """What someone put into a cell."""

    value: Value
    is_formula: bool
    note: str | None


Entries = dict[tuple[int, int], Entry]  # by row and column; empty cells are left out


class Spreadsheet:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.tabs: list[Tab] = []  # as last read
        self.added_ids: set[int] = set()  # of the tabs that this job has tried to add
        self._is_tidied = False
        self._knows_merges = False
        self._last_entries: tuple[object, list[Entries]] | None = None
        self._first_listed: dict[int, Tab] = {}
        self._unconfirmed: dict[int, Tab] = {}  # read by title and size, which may have changed

    def read_tabs(self, *, merges: bool = False) -> list[Tab]:
        """One request. Every job starts with it, since writes are planned against the list."""
        reply = self.client.get("", fields=f"sheets({_PROPERTIES},{_MARKS}{_MERGES * merges})")
        self.tabs = [parse_tab(sheet) for sheet in reply["sheets"]]
        self._knows_merges, self._unconfirmed = merges, {}
        self._first_listed = {tab.id: tab for tab in self.tabs} | self._first_listed
        return self.tabs

    def tab(self, tab_id: int | None) -> Tab | None:
        return next((tab for tab in self.tabs if tab.id == tab_id), None)

    def as_first_listed(self, tab: Tab) -> Tab:
        return self._first_listed.get(tab.id, tab)

    def range_to_read(self, tab: Tab, box: Box) -> str:
        """Values are asked for by title and place, so trust them only after `confirm_reads`."""
        self._unconfirmed[tab.id] = tab
        return tab.range(box)

    def trust_reads(self) -> None:
        """For cells whose own content has shown them to be the right ones, and whole."""
        self._unconfirmed = {}

    def confirm_reads(self) -> None:
        """Raise unless the tabs that were read are as they were listed. At most one request."""
        tabs, self._unconfirmed = list(self._unconfirmed.values()), {}
        if tabs:
            fields = f"sheets({_PROPERTIES}{_MERGES * self._knows_merges})"
            ranges = [tab.range() for tab in tabs]
            is_short = len(per_address(ranges)) == 1  # Otherwise all tabs are listed.
            reply = self.client.get("", ranges=ranges if is_short else [], fields=fields)
            if not {*map(_outline, tabs)} <= {_outline(parse_tab(it)) for it in reply["sheets"]}:
                raise stale_read()

    def read_entries(self, *tabs: Tab, briefly: bool = False) -> list[Entries]:
        """One request, for small tabs. It sees notes, and formulas that show nothing.

        Of a companion it reads the state, in the first column. If nothing has changed since the
        last such read, the same list is returned.
        """
        ranges = [tab.range() + "!A:A" * tab.is_companion for tab in tabs]
        query = {"ranges": ranges, "fields": _ENTRIES}
        client = self.client
        content = client.get_briefly("", **query) if briefly else client.get_bytes("", inf, **query)
        source = content, [tab.id for tab in tabs]
        if not self._last_entries or self._last_entries[0] != source:
            self._last_entries = source, self._parsed_entries(orjson.loads(content), tabs)
        return self._last_entries[1]

    def read_box(self, tab: Tab, box: Box) -> Entries:
        """Rows and columns count from the box's corner."""
        reply = self.client.get("", ranges=[tab.range(box)], fields=_ENTRIES)
        return self._parsed_entries(reply, [tab])[0]

    @staticmethod
    def _parsed_entries(reply: Json, tabs: Sequence[Tab]) -> list[Entries]:
        found = {sheet.get("properties", {}).get("sheetId", 0): sheet for sheet in reply["sheets"]}
        if any(tab.id not in found for tab in tabs):  # Another tab has taken the title.
            raise failure("changed")
        return [_entries(found[tab.id]["data"][0]) for tab in tabs]

    def commit(
        self,
        plan: Callable[[], Iterable[bytes]],
        landed: Callable[[], bool],
        check: Callable[[], object] = tuple,
        returning: str | None = None,
    ) -> Entries | None:
        """Send one atomic batch. `check` runs before each attempt, and raises to call it off.

        The batch must fail if it is sent again after landing. A refusal therefore means that it
        has landed, or that someone else changed the tabs; the fresh list tells which. `plan` and
        `landed` judge by `self.tabs`. Returns the cells of the range `returning`, unless the reply
        was lost.
        """
        tabs_before, query = self.tabs, _RETURNED if returning else {}
        refused = reply = None
        for _ in range(_REPLANS):
            body = batch_body(plan(), returning)
            if refused and refused[0] == body:
                raise refused[1]
            try:
                check()
                reply = self.client.post(":batchUpdate", body, check, **query)
                break
            except SheetsError as error:
                if error.code not in ("refused", "changed", "spreadsheet_full"):
                    raise
                refused = body, error
            self.read_tabs()
            if landed():
                break
        else:
            raise failure("changed")
        if not self._is_tidied:
            self._is_tidied = True
            tidy(self.client, tabs_before)
        return _returned(reply) if reply and returning else None

    def write_briefly(self, requests: Iterable[bytes], returning: str) -> Entries:
        """One short attempt at a batch. Returns the cells of that range."""
        body = batch_body(requests, returning)
        return _returned(self.client.post_briefly(":batchUpdate", body, **_RETURNED))

    def delete(self, tabs: Sequence[Tab]) -> None:
        self.commit(
            lambda: [delete_request(tab) for tab in tabs if self.tab(tab.id)],
            lambda: not any(self.tab(tab.id) for tab in tabs),
        )


def per_address(ranges: Sequence[str]) -> list[slice]:
    """The ranges in stretches that each fit into the address of one request."""
    starts, room = [], 0
    for at, each in enumerate(ranges):
        size = len(f"&ranges={quote_plus(each)}")
        if size > room:
            starts.append(at)
            room = _MOST_ADDRESS
        room -= size
    return [slice(*ends) for ends in pairwise([*starts, len(ranges)])]


def _outline(tab: Tab) -> tuple[object, ...]:
    return tab.id, tab.title, tab.rows, tab.columns, frozenset(tab.merges), tab.has_filter


def _returned(reply: bytearray) -> Entries:
    return _entries(orjson.loads(reply)["updatedSpreadsheet"]["sheets"][0]["data"][0])


def _entries(grid: Json) -> Entries:
    entries = {}
    for row, cells in enumerate(grid.get("rowData", [])):
        for column, cell in enumerate(cells.get("values", [])):
            if cell:
                entered = cell.get("userEnteredValue", {})
                error = entered.get("errorValue")
                value = f"#{error['type']}" if error else next(iter(entered.values()), None)
                entries[row, column] = Entry(value, "formulaValue" in entered, cell.get("note"))
    return entries
