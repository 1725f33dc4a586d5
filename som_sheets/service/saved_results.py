"""A spreadsheet's result as it is reopened, in three reads: tabs, hidden tabs, lists."""

from collections.abc import Sequence
from typing import NamedTuple

from sheets_adapter import Box, Tab
from sheets_adapter.errors import stale_read
from sheets_adapter.values import Stored
from som_sheets import saved
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import JobRequest
from som_sheets.segments import titles
from som_sheets.segments.listed_rows import (
    HEADER_ROWS,
    PLACE_HEADERS,
    ListedRows,
    copy_headers,
    find_headers,
    lines_of,
    list_columns,
)
from som_sheets.segments.model import REMEDY, Model
from som_sheets.segments.result import Analysis
from som_sheets.segments.revising.reopening import SavedResult, reopened
from som_sheets.segments.revising.snapshot import read_snapshot
from som_sheets.service.jobs.results import ResultTabs, find_result, results
from som_sheets.service.list_source import read_cells

_MOST_RANGES = 12  # that an address has room for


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
    labels, rows = found.snapshot.label_checks.keys(), found.rows
    if not (rows and rows.copies(labels=True).keys() >= labels):
        return not labels
    return bool((lines_of(found.snapshot.table.source_rows, rows.source_rows) >= 0).all())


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
    blocks = dict(zip((tab.kind for tab, _ in parts), read_cells(run.sheet, parts), strict=True))

    def first_column(tab: Tab | None) -> dict[int, Stored]:
        return dict(enumerate(next(iter(blocks.pop(tab.kind)), []))) if tab else {}

    model = saved.from_cells(Model, first_column(result.model), REMEDY)
    snapshot = read_snapshot(first_column(hidden), model)
    top, places = find_headers(blocks[rows.kind]) if rows else (0, {})
    if snapshot:
        copies = copy_headers(model, places)
        labels = [copies[name] for name in snapshot.label_checks if name in copies]
        places = {it: places[it] for it in (*PLACE_HEADERS, *labels) if labels and it in places}

    boxes = _boxes(rows, top, sorted(places.values())) if rows else []
    parts = [(rows, box) for box in boxes if rows]
    if left_out and with_left_out:
        parts.append((left_out, Box(0, 0, left_out.rows, left_out.columns)))
    found = read_cells(run.sheet, parts, serials=not snapshot)
    columns = {
        at: cells
        for box, block in zip(boxes, found, strict=False)
        for at, cells in enumerate(block, box.column)
    }
    if any(list(columns.get(at, ())[:1]) != [header] for header, at in places.items()):
        raise stale_read()
    return SavedResult(
        result.shown.title.removesuffix(f" {titles.REPORT}"),
        model,
        snapshot,
        ListedRows.of(list_columns([columns[at] for at in places.values()]), model),
        list_columns(found[-1]) if len(found) > len(boxes) else [],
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
