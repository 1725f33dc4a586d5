"""One spreadsheet for the length of one job: its tabs, its cells, and batches that land once."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sheets_adapter.bodies import Json, batch_body
from sheets_adapter.client import Client
from sheets_adapter.errors import SheetsError, failure
from sheets_adapter.housekeeping import tidy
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
        self.added_ids: set[int] = set()  # of the tabs that this job has tried to add
        self._is_tidied = False

    def read_tabs(self, *, merges: bool = False) -> list[Tab]:
        """One request. Every job starts with it, since writes are planned against the list."""
        reply = self.client.get(
            "", fields=f"sheets({_TAB_FIELDS}{',merges,basicFilter.range' * merges})"
        )
        self.tabs = [parse_tab(sheet) for sheet in reply["sheets"]]
        return self.tabs

    def tab(self, tab_id: int | None) -> Tab | None:
        return next((tab for tab in self.tabs if tab.id == tab_id), None)

    def read_entries(self, *tabs: Tab, briefly: bool = False) -> list[Entries]:
        """One request, for small tabs. It sees notes, and formulas that show nothing."""
        reply = (self.client.get_briefly if briefly else self.client.get)(
            "",
            ranges=[tab.range() for tab in tabs],
            fields="sheets(properties.sheetId,data.rowData.values(userEnteredValue,note))",
        )
        found = {sheet.get("properties", {}).get("sheetId", 0): sheet for sheet in reply["sheets"]}
        if any(tab.id not in found for tab in tabs):  # Another tab has taken the title.
            raise failure("changed")
        return [_entries(found[tab.id]["data"][0]) for tab in tabs]

    def commit(
        self,
        plan: Callable[[], Iterable[bytes]],
        landed: Callable[[], bool],
        check: Callable[[], object] = tuple,
    ) -> None:
        """Send one atomic batch. `check` runs before each attempt, and raises to call it off.

        The batch must fail if it is sent again after landing. A refusal therefore means that it
        has landed, or that someone else changed the tabs; the fresh list tells which. `plan` and
        `landed` judge by `self.tabs`.
        """
        tabs_before = self.tabs
        refused = None
        for _ in range(_REPLANS):
            body = batch_body(plan())
            if refused and refused[0] == body:
                raise refused[1]
            try:
                check()
                self.client.post(":batchUpdate", body, before_resend=check)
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

    def delete(self, tabs: Sequence[Tab]) -> None:
        self.commit(
            lambda: [delete_request(tab) for tab in tabs if self.tab(tab.id)],
            lambda: not any(self.tab(tab.id) for tab in tabs),
        )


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
