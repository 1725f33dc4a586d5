"""One spreadsheet for the length of one job: its tabs, its cells, and batches that land once."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sheets_adapter.bodies import Json, batch_body
from sheets_adapter.client import Client
from sheets_adapter.errors import SheetsError, failure
from sheets_adapter.picture import Value
from sheets_adapter.tabs import Tab, delete_request, parse_tab

_TAB_FIELDS = (
    "properties(sheetId,title,hidden,gridProperties(rowCount,columnCount)),"
    "developerMetadata(metadataKey,metadataValue)"
)
_REPLANS = 4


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

    def read_tabs(self, *, merges: bool = False) -> list[Tab]:
        """One request. Every job starts with it, since writes are planned against the list."""
        reply = self.client.get(
            "", fields=f"sheets({_TAB_FIELDS}{',merges,basicFilter.range' * merges})"
        )
        self.tabs = [parse_tab(sheet) for sheet in reply["sheets"]]
        return self.tabs

    def tab(self, tab_id: int | None) -> Tab | None:
        return next((tab for tab in self.tabs if tab.id == tab_id), None)

    def read_entries(self, *tabs: Tab) -> list[Entries]:
        """One request, for small tabs. It sees notes, and formulas that show nothing."""
        reply = self.client.get(
            "",
            ranges=[tab.range() for tab in tabs],
            fields="sheets(properties.sheetId,data.rowData.values(userEnteredValue,note))",
        )
        found = {sheet.get("properties", {}).get("sheetId", 0): sheet for sheet in reply["sheets"]}
        if any(tab.id not in found for tab in tabs):  # Another tab has taken the title.
            raise failure("changed")
        return [_entries(found[tab.id]["data"][0]) for tab in tabs]

    def commit(self, plan: Callable[[], Iterable[bytes]], landed: Callable[[], bool]) -> None:
        """Send one atomic batch, and clear abandoned tabs with it.

        The batch must fail if it is sent again after landing. A refusal therefore means that it
        has landed, or that someone else changed the tabs; the fresh list tells which. Both
        callbacks judge by `self.tabs`.
        """
        refused = None
        for _ in range(_REPLANS):
            stale = self._stale_tabs()
            body = batch_body([*map(delete_request, stale), *plan()])
            if refused and refused[0] == body:
                raise refused[1]
            try:
                self.client.post(":batchUpdate", body)
            except SheetsError as error:
                if error.code not in ("refused", "changed"):
                    raise
                refused = body, error
            else:
                self.tabs = [tab for tab in self.tabs if tab not in stale]
                return
            self.read_tabs()
            if landed():
                return
        raise failure("changed")

    def delete(self, tabs: Sequence[Tab]) -> None:
        def remaining() -> list[Tab]:
            stale = self._stale_tabs()  # `commit` deletes these by itself.
            return [tab for tab in tabs if self.tab(tab.id) not in (None, *stale)]

        self.commit(
            lambda: map(delete_request, remaining()),
            lambda: not any(self.tab(tab.id) for tab in tabs),
        )

    def _stale_tabs(self) -> list[Tab]:
        """Unfinished tabs whose run is over, and companions whose visible tabs are all gone.

        One that a user has unhidden is theirs to delete.
        """
        now = time.time()
        served = {tab.group for tab in self.tabs if not tab.is_companion}
        return [
            tab
            for tab in self.tabs
            if tab.hidden
            and ((tab.abandoned_at or now) < now or (tab.is_companion and tab.group not in served))
        ]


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
