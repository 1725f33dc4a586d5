"""Finding our results and colour maps in a workbook that has no marks on its tabs.

Version 0.1 saved none, and neither does Google's download. The hidden state tabs lead to the rest.
"""

import re
from collections.abc import Sequence

from local_sheets import Tab
from local_sheets.workbook import new_id
from sheets_adapter import Tab as MarkedTab
from sheets_adapter import hex_code
from sheets_adapter.tabs import finished_mark
from som_sheets import saved
from som_sheets.errors import RefusalError
from som_sheets.segments.titles import KINDS, SHOWN, SNAPSHOT, sibling_title
from worksheets.sheet import Metadata

_NARROW_PIXELS, _FINE_GRID_COLUMNS = 30, 20
_MAP_SEARCH_ROWS = 400
# The lists of a result, by their kind and their first header. Its other tabs are pages.
_FIRST_HEADERS = {
    "rows": "Source row",
    "left-out": "Source row",
    "profiles": "Column",
    "codebook": "Unit row",
}


def mark_our_tabs(tabs: Sequence[Tab]) -> None:
    """A tab must also look like ours, since Remove deletes what is marked."""
    if any(tab.metadata for tab in tabs):
        return
    for tab in tabs:
        if re.fullmatch(r"Palette( \d+)?", tab.title) and _looks_like("palette", tab):
            _mark({"palette": tab})
        elif re.fullmatch(r"Placed( \d+)? Rows", tab.title):
            _mark(_by_title(tabs, tab.title.removesuffix("Rows")))
    states = [tab for tab in tabs if _holds_state(tab)]
    for state in states:
        if state.title.endswith(" Model") and (found := _result_tabs(tabs, state)):
            rows = _unmarked(states, sibling_title(state.title, SNAPSHOT))
            _mark(found | {"model": state} | ({KINDS[SNAPSHOT]: rows} if rows else {}))
    maps = [tab for tab in states if tab.title.endswith(" state")]
    for find in _map_by_title, _map_by_colours:
        for state in maps:
            if not state.metadata and (shown := find(tabs, state)):
                _mark({"colour-map": shown, "colour-map-state": state})


def _holds_state(tab: Tab) -> bool:
    """A remark, the format's number, a count of parts and then the parts: see saved.py."""
    return [type(tab.value(row, 0)) for row in range(4)] == [str, int, int, str]


def _mark(by_kind: dict[str, Tab]) -> None:
    """As one group, which is known by its first tab."""
    for kind, tab in by_kind.items():
        group = next(iter(by_kind.values())).id
        marked = MarkedTab(
            tab.id, tab.title, kind=kind, group=group, is_companion=_holds_state(tab)
        )
        tab.metadata = [Metadata(new_id(), *finished_mark(marked))]


def _unmarked(tabs: Sequence[Tab], title: str) -> Tab | None:
    return next((tab for tab in tabs if tab.title == title and not tab.metadata), None)


def _by_title(tabs: Sequence[Tab], stem: str) -> dict[str, Tab]:
    named = {KINDS[ending]: _unmarked(tabs, stem + ending) for ending in SHOWN}
    return {kind: tab for kind, tab in named.items() if tab and _looks_like(kind, tab)}


def _result_tabs(tabs: Sequence[Tab], model: Tab) -> dict[str, Tab]:
    """A report that was renamed still stands just before the result's other tabs."""
    found = _by_title(tabs, model.title.removesuffix("Model"))
    before = tabs[: tabs.index(model)][::-1]
    others = (tab for tab in before if tab not in found.values() and not _looks_like("rows", tab))
    report = next(others, None)
    if "report" not in found and report and not report.metadata and _looks_like("report", report):
        return {"report": report} | found
    return found


def _looks_like(kind: str, tab: Tab) -> bool:
    from som_sheets.segments.report.page import MARGIN, TITLE_HEIGHT

    if kind in _FIRST_HEADERS:
        return tab.frozen_rows == 1 and tab.value(0, 0) == _FIRST_HEADERS[kind]
    narrow = sum(width < _NARROW_PIXELS for width in tab.column_widths.values())
    is_fine = bool(tab.merges) and narrow >= _FINE_GRID_COLUMNS  # a palette, or a report of 0.1
    # Sizes change by a pixel or two on their way through an xlsx.
    gaps = tab.column_width(0) - MARGIN, tab.row_height(0) - TITLE_HEIGHT
    is_page = kind != "palette" and max(map(abs, gaps)) <= 2
    return tab.hide_gridlines and (is_fine or is_page)


def _map_by_title(tabs: Sequence[Tab], state: Tab) -> Tab | None:
    tab = _unmarked(tabs, state.title.removesuffix(" state"))
    return tab if tab and _colour_codes(tab) else None


def _map_by_colours(tabs: Sequence[Tab], state: Tab) -> Tab | None:
    """The first tab that shows most of the state's colours."""
    from som_sheets.colour_map.state import ColourMap

    column = {row: state.value(row, 0) for row in range(len(state.values.rows))}
    try:
        codes = set(map(hex_code, saved.from_cells(ColourMap, column, "").colours.tolist()))
    except RefusalError:
        return None
    unmarked = (tab for tab in tabs if not tab.metadata)
    return next((tab for tab in unmarked if 2 * len(codes & _colour_codes(tab)) > len(codes)), None)


def _colour_codes(tab: Tab) -> set[str]:
    """Of the cells that hold the code of their own fill."""
    return {
        value
        for row, values in enumerate(tab.values.rows[:_MAP_SEARCH_ROWS])
        for column, value in enumerate(values)
        if isinstance(value, str) and value == tab.fill(row, column)
    }
