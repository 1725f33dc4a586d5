"""Drawing again on a tab of ours whose state lives in a hidden companion tab.

Every redraw replaces the companion by one with a new id, and every frame writes to the old id.
Google has no revision check, but this makes one: a batch that was planned against an earlier
state (a rival run, a late frame, a resent write) names a tab that is gone and fails whole.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sheets_adapter.bodies import batch_body, encode
from sheets_adapter.drawing import draw
from sheets_adapter.errors import failure
from sheets_adapter.picture import Picture
from sheets_adapter.publishing import planned
from sheets_adapter.spreadsheet import Spreadsheet
from sheets_adapter.tabs import (
    NewTab,
    Tab,
    add_request,
    delete_request,
    mark_finished,
)


def redraw(
    spreadsheet: Spreadsheet,
    tab: Tab,
    picture: Picture,
    companion: Tab,
    successor: NewTab,
    check: Callable[[], object] = tuple,
) -> Tab:
    """Returns the new companion. `check` runs just before each attempt, and raises to stop."""
    drawings = [*draw(picture, tab.id), *draw(successor.picture, successor.id)]
    next_companion = replace(planned(successor, tab.id), title=companion.title)
    spreadsheet.added_ids.add(successor.id)

    def plan() -> Iterator[bytes]:
        current = spreadsheet.tab(tab.id)
        if not current or not spreadsheet.tab(companion.id):
            raise failure("changed")
        yield from grown(current, picture)
        yield delete_request(companion)
        yield add_request(next_companion, successor)
        yield mark_finished(next_companion)
        yield from drawings

    spreadsheet.commit(plan, lambda: spreadsheet.tab(successor.id) is not None, check)
    if not spreadsheet.tab(successor.id):  # Further writes are planned against the list.
        rows, columns = map(max, picture.extent(), (tab.rows, tab.columns))
        larger = replace(spreadsheet.tab(tab.id) or tab, rows=rows, columns=columns)
        others = [other for other in spreadsheet.tabs if other.id not in (tab.id, companion.id)]
        spreadsheet.tabs = [*others, larger, next_companion]
    return next_companion


def show_frame(
    spreadsheet: Spreadsheet,
    tab: Tab,
    picture: Picture,
    companion: Tab,
    state: Picture,
    check: Callable[[], object],
) -> None:
    """Draw a whole intermediate state, with one brief attempt."""
    tab = spreadsheet.tab(tab.id) or tab
    requests = [
        *grown(tab, picture),
        *draw(picture, tab.id),
        *grown(companion, state),
        *draw(state, companion.id),
    ]
    check()
    spreadsheet.client.post_briefly(":batchUpdate", batch_body(requests))


def grown(tab: Tab, picture: Picture) -> Iterator[bytes]:
    """By appending, since setting a size would cut off what was added after the tab was listed."""
    rows, columns = picture.extent()
    for dimension, length in ("ROWS", rows - tab.rows), ("COLUMNS", columns - tab.columns):
        if length > 0:
            more = {"sheetId": tab.id, "dimension": dimension, "length": length}
            yield encode({"appendDimension": more})
