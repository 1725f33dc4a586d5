"""Drawing again on a tab of ours whose state lives in a hidden companion tab.

Every redraw replaces the companion by one with a new id, and every frame writes to the old id.
Google has no revision check, but this makes one: a batch that was planned against an earlier
state (a rival run, a late frame, a resent write) names a tab that is gone and fails whole.

A person's edit changes no id. So each batch first backs up the values that it may draw over, and
its reply holds them: an edit that came after the caller's last read can be put back.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from sheets_adapter.bodies import encode
from sheets_adapter.drawing import draw, paste_values
from sheets_adapter.errors import failure
from sheets_adapter.geometry import Box
from sheets_adapter.picture import Picture
from sheets_adapter.publishing import planned
from sheets_adapter.spreadsheet import Entries, Spreadsheet
from sheets_adapter.tabs import (
    NewTab,
    Tab,
    add_request,
    delete_request,
    mark_finished,
)


@dataclass(frozen=True)
class Redrawing:
    picture: Picture
    state: NewTab  # the companion's, in its first column
    private: Collection[tuple[int, int]] = ()  # the user's cells, which the backup leaves out

    @cached_property
    def area(self) -> Box:
        return Box(0, 0, *self.picture.extent())

    @property
    def backup(self) -> Box:
        """Its place in the companion."""
        return self.area._replace(column=1)

    def requests(self, tab: Tab, companion: Tab) -> Iterator[bytes]:
        left_out = Picture()
        for row, column in sorted(cell for cell in self.private if self.area.holds(*cell)):
            left_out.text(row, self.backup.column + column, None)
        rows = max(self.state.picture.extent()[0], self.backup.end_row)
        yield from grown(tab, self.area.end_row, self.area.end_column)
        yield from grown(companion, rows, self.backup.end_column)
        yield paste_values(self.area, tab.id, self.backup, companion.id)
        yield from draw(left_out, companion.id)
        yield from draw(self.picture, tab.id)
        yield from draw(self.state.picture, companion.id)


def redraw(
    spreadsheet: Spreadsheet,
    tab: Tab,
    companion: Tab,
    drawing: Redrawing,
    check: Callable[[], object] = tuple,
) -> tuple[Tab, Entries]:
    """Returns the new companion and the backup. `check` runs before each attempt, and may raise."""
    successor, backup = drawing.state, drawing.backup
    next_companion = replace(planned(successor, tab.id), title=companion.title)
    rows = max(next_companion.rows, backup.end_row)
    next_companion = replace(next_companion, rows=rows, columns=backup.end_column)
    spreadsheet.added_ids.add(successor.id)

    def plan() -> Iterator[bytes]:
        current = spreadsheet.tab(tab.id)
        if not current or not spreadsheet.tab(companion.id):
            raise failure("changed")
        yield delete_request(companion)
        yield add_request(next_companion, successor)
        yield mark_finished(next_companion)
        yield from drawing.requests(current, next_companion)

    def landed() -> bool:
        return spreadsheet.tab(successor.id) is not None

    covered = spreadsheet.commit(plan, landed, check, next_companion.range(backup))
    if not landed():  # Further writes are planned against the list.
        rows, columns = map(max, drawing.area[2:], (tab.rows, tab.columns))
        larger = replace(spreadsheet.tab(tab.id) or tab, rows=rows, columns=columns)
        others = [other for other in spreadsheet.tabs if other.id not in (tab.id, companion.id)]
        spreadsheet.tabs = [*others, larger, next_companion]
    if covered is None:
        covered = spreadsheet.read_box(next_companion, backup)
    return next_companion, covered


def show_frame(spreadsheet: Spreadsheet, tab: Tab, companion: Tab, drawing: Redrawing) -> Entries:
    """Draw a whole intermediate state, with one brief attempt. Returns the backup."""
    requests = drawing.requests(spreadsheet.tab(tab.id) or tab, companion)
    return spreadsheet.write_briefly(requests, companion.range(drawing.backup))


def grown(tab: Tab, rows: int, columns: int) -> Iterator[bytes]:
    """By appending, since setting a size would cut off what was added after the tab was listed."""
    for dimension, length in ("ROWS", rows - tab.rows), ("COLUMNS", columns - tab.columns):
        if length > 0:
            more = {"sheetId": tab.id, "dimension": dimension, "length": length}
            yield encode({"appendDimension": more})
