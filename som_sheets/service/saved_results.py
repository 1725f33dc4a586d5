"""A spreadsheet's result as it is reopened, in three reads: tabs, hidden tabs, lists."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from sheets_adapter import Box, Tab
from sheets_adapter.errors import stale_read
from sheets_adapter.values import Stored, read_blocks
from som_sheets import saved
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import JobRequest
from som_sheets.segments import titles
from som_sheets.segments.model import REMEDY, Model
from som_sheets.segments.result import Analysis
from som_sheets.segments.revising.reopening import SavedResult, needed_headers, reopened
from som_sheets.segments.revising.saved_lists import HEADER_ROWS, Lines, ListCells, find_headers
from som_sheets.segments.revising.snapshot import read_snapshot
from som_sheets.service.jobs.results import ResultTabs, find_result, results
from som_sheets.service.schemas import TableRequest
from som_sheets.service.sheet_source import read_grid
from som_sheets.tables import limits
from som_sheets.tables.grid import Grid
from som_sheets.tables.options import TableOptions
from som_sheets.tables.words import fold

_MOST_BYTES = 200_000_000  # more than any result has
_MOST_RANGES = 12  # that an address has room for
_MOST_SEARCHED = 12  # tabs, for the table that was mapped

Columns = list[list[Stored]]


class Reopened(NamedTuple):
    tabs: ResultTabs
    analysis: Analysis
    model: Model


def reopen(run: Run, request: JobRequest, wanted: str | int | None) -> Reopened:
    """To explore. The source is not read."""
    tabs = chosen_result(run, request, wanted)
    found = read_result(run, tabs, with_left_out=False)
    analysis, model = reopened(found)
    if _has_every_line(found):  # Reopening has checked them against the snapshot.
        run.sheet.trust_reads()
    return Reopened(tabs, analysis, model)


def _has_every_line(found: SavedResult) -> bool:
    if not found.snapshot:
        return False
    needed = needed_headers(found.model, found.snapshot)
    if not needed or not found.rows.keys() >= set(needed):
        return not needed
    return bool((Lines.of(found.rows).find(found.snapshot.table.source_rows) >= 0).all())


def chosen_result(run: Run, request: JobRequest, wanted: str | int | None) -> ResultTabs:
    """By default the one that the active tab belongs to, or else the newest."""
    run.begin("reading")
    tabs, active = run.sheet.read_tabs(merges=True), run.named_tab(request)
    in_view = (it.model.id for it in results(tabs) if active and it.model.group == active.group)
    return find_result(tabs, next(in_view, None) if wanted is None else wanted)


def read_result(run: Run, result: ResultTabs, *, with_left_out: bool = True) -> SavedResult:
    by_kind = {tab.kind: tab for tab in run.sheet.tabs if tab.group == result.model.group}
    hidden, rows, left_out = (
        by_kind.get(titles.KINDS[it]) for it in (titles.SNAPSHOT, titles.ROWS, titles.LEFT_OUT)
    )
    parts = [(tab, Box(0, 0, tab.rows, 1)) for tab in (result.model, hidden) if tab]
    parts += [(rows, _top(rows))] if rows else []
    blocks = dict(zip((tab.kind for tab, _ in parts), _read(run, parts), strict=True))

    def first_column(tab: Tab | None) -> dict[int, Stored]:
        return dict(enumerate(next(iter(blocks.pop(tab.kind)), []))) if tab else {}

    model = saved.from_cells(Model, first_column(result.model), REMEDY)
    snapshot = read_snapshot(first_column(hidden), model)
    top, places = find_headers(blocks[rows.kind]) if rows else (0, {})
    if snapshot:
        places = {it: places[it] for it in needed_headers(model, snapshot) if it in places}

    boxes = _boxes(rows, top, sorted(places.values())) if rows else []
    parts = [(rows, box) for box in boxes if rows]
    if left_out and with_left_out:
        parts.append((left_out, Box(0, 0, left_out.rows, left_out.columns)))
    found = _read(run, parts, serials=not snapshot)
    columns = {
        at: cells
        for box, block in zip(boxes, found, strict=False)
        for at, cells in enumerate(block, box.column)
    }
    listed = {header: columns.get(at, []) for header, at in places.items()}
    if any(cells[:1] != [header] for header, cells in listed.items()):
        raise stale_read()
    return SavedResult(
        result.shown.title.removesuffix(f" {titles.REPORT}"),
        model,
        snapshot,
        {header: cells[1:] for header, cells in listed.items()},
        _by_header(found[-1]) if len(found) > len(boxes) else {},
    )


def _top(tab: Tab) -> Box:
    return Box(0, 0, min(tab.rows, HEADER_ROWS), tab.columns)


def _boxes(tab: Tab, top: int, places: Sequence[int]) -> list[Box]:
    """Those columns from their header down, with neighbours in one box."""
    firsts = [at for at in places if at - 1 not in places]
    lasts = [at for at in places if at + 1 not in places]
    if len(firsts) > _MOST_RANGES:
        firsts, lasts = firsts[:1], lasts[-1:]
    return [Box(top, a, tab.rows - top, b - a + 1) for a, b in zip(firsts, lasts, strict=True)]


def _by_header(columns: Columns) -> ListCells:
    row, places = find_headers([cells[:HEADER_ROWS] for cells in columns])
    return {header: columns[at][row + 1 :] for header, at in places.items()}


def _read(run: Run, parts: Sequence[tuple[Tab, Box]], *, serials: bool = False) -> list[Columns]:
    blocks = read_blocks(run.sheet, parts, serials=serials, most_bytes=_MOST_BYTES) if parts else []
    if blocks is None:
        raise limits.too_large("This result’s tabs have grown too large to read.")
    return [[column.decode() for column in block] for block in blocks]


def possible_sources(
    run: Run, request: TableRequest, result: ResultTabs, model: Model
) -> Iterator[tuple[Grid, TableOptions]]:
    """The tab that is named or was mapped, and then those that have the result's headers."""
    theirs = [tab for tab in run.sheet.tabs if not (tab.kind or tab.abandoned_at) and tab.rows]
    first = [tab for tab in theirs if tab is run.named_tab(request)]
    first += [tab for tab in theirs if tab.id == result.model.source_id and tab not in first]

    def with_headers() -> Iterator[Tab]:
        others = [tab for tab in theirs if tab not in first][:_MOST_SEARCHED]
        names = {fold(each.name) for each in model.recipe.columns}
        for tab, top in zip(others, _read(run, [(it, _top(it)) for it in others]), strict=True):
            found = {fold(str(cell)) for cells in top for cell in cells}
            if 2 * len(names & found) > len(names) or not model.recipe.has_header:
                yield tab

    saved_options = model.settings.options if model.settings else {}
    layout = {it: getattr(request, it) or saved_options.get(it) for it in ("range", "header_row")}
    for tabs in first, with_headers():
        for tab in tabs:
            asked = request.model_copy(update=layout | {"tab": None, "tab_id": tab.id})
            with suppress(RefusalError):
                yield read_grid(run, asked), asked
