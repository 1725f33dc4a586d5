"""The settings of a run: saved with its model, and fitted to the table as it is later.

The model's tab is marked with the id of the table's tab, so the list of tabs tells whether there
is anything to read. Rows to skip or keep are saved as checksums only.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sheets_adapter import Tab
from som_sheets.drawing.state import read_state
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.segments.model import REMEDY, Model, RunSettings
from som_sheets.segments.options import AnalyzeOptions, checked
from som_sheets.service.jobs.results import ResultTabs
from som_sheets.service.schemas import AnalyzeRequest, Recalled
from som_sheets.tables.arrays import Flags
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.body import Body, read_body
from som_sheets.tables.layout.named_rows import ROW_SPAN
from som_sheets.tables.model import Table
from som_sheets.tables.options import TableOptions
from som_sheets.tables.roles.choices import Names, choices
from som_sheets.tables.transactions.customers import FEATURES
from som_sheets.tables.transactions.schemas import RollUpColumns
from som_sheets.tables.words import fold

PARTS = tuple(RollUpColumns.model_fields)  # the options that name the columns of a roll-up

_ROW_OPTIONS = {"skip_rows": "leave out", "keep_rows": "keep"}
_SET = "role", "transform", "weight"  # of a column
_MOST_RUNS = 4  # to look through for a table, where a tab holds several

Settings = dict[str, Any]  # options by name, as in a request


def settings_of(request: AnalyzeRequest, table: Table) -> RunSettings:
    """Columns go by their headers, since a letter would come to mean another column."""
    rewritten = {*_ROW_OPTIONS, "ignore", "overlay", "label", "column_settings"}
    options = request.model_dump(
        include=AnalyzeOptions.model_fields.keys() - rewritten, exclude_defaults=True
    )
    if request.range:
        options["range"] = request.range.rpartition("!")[2]  # The tab may be renamed.
    names = Names(table.line_columns or table.columns, None)
    options |= {part: names.require(options[part]) for part in PARTS if part in options}
    if table.reconciliation:
        options["group_by"] = table.reconciliation.group_by
    computed = FEATURES if table.reconciliation else ()
    if table.outcome:
        options["outcome"] = table.outcome.name
    roles = request.model_copy(update={"outcome": None})
    options["column_settings"] = [
        {"column": name} | {key: it for key in _SET if (it := getattr(choice, key)) is not None}
        for name, choice in choices(roles, names, computed).items()
    ]
    texts = {
        option: [_checksum(it) for it in map(str, entries) if not ROW_SPAN.fullmatch(it)]
        for option in _ROW_OPTIONS
        if (entries := getattr(request, option))
    }
    numbered = [option for option in texts if len(texts[option]) < len(getattr(request, option))]
    return RunSettings(options=options, row_texts=texts, numbered_rows=numbered)


def _checksum(text: str) -> int:
    return zlib.crc32(fold(text).encode())


class _Found(NamedTuple):
    layout: TableOptions
    grid: Grid
    body: Body


def recall(
    run: Run,
    runs: Sequence[ResultTabs],
    tab: Tab,
    selection: str | None,
    grid_of: Callable[[TableOptions], Grid],
) -> Recalled | None:
    """The settings of the first of `runs` that was made from this table."""
    for result in [each for each in runs if each.model.source_id == tab.id][:_MOST_RUNS]:
        try:
            model = read_state(Model, run.sheet.read_entries(result.model)[0], REMEDY)
            saved = model.settings or RunSettings()
            options = checked(AnalyzeOptions, saved.options)
        except RefusalError:
            continue  # A damaged model must not stand in the way of a new one.
        if found := _same_table(model, _layouts(options, selection), grid_of):
            layout = found.layout.model_dump(include={"range", "header_row"})
            settings = {name: it for name, it in (saved.options | layout).items() if it is not None}
            recalled = Recalled(result=result.shown.title, settings=settings)
            if options.range and not (selection or found.layout.range):
                recalled.dropped.append(f"The range {options.range} no longer holds the table.")
            _find_rows(recalled, saved, model, found)
            return recalled
    return None


def _layouts(saved: TableOptions, selection: str | None) -> Iterator[TableOptions]:
    """Where the table may be now, the likeliest first."""
    for a1 in [selection] if selection else dict.fromkeys([saved.range, None]):
        for header_row in dict.fromkeys([saved.header_row, None]):
            yield TableOptions(range=a1, header_row=header_row)


def _same_table(
    model: Model, layouts: Iterator[TableOptions], grid_of: Callable[[TableOptions], Grid]
) -> _Found | None:
    """A table is the same if most of its headers are the saved ones, or most of those are its."""
    saved = {fold(column.name) for column in model.recipe.columns}
    for layout in layouts:
        try:
            grid = grid_of(layout)
            body = read_body(grid, layout, None, DecisionLog())
        except RefusalError:
            continue
        names = {fold(column.name) for column in body.columns}
        if 2 * len(names & saved) > min(len(names), len(saved)):
            return _Found(layout, grid, body)
    return None


def _find_rows(recalled: Recalled, saved: RunSettings, model: Model, found: _Found) -> None:
    """Names the rows to skip or keep again, wherever they have moved to."""
    if not saved.row_texts:
        return
    wanted = {checksum for checksums in saved.row_texts.values() for checksum in checksums}
    texts = {
        checksum: text
        for column in (found.body.read if wanted else ())
        for text in column.cells.used()[1]
        if (checksum := _checksum(text)) in wanted
    }
    named = {
        option: [texts[it] for it in checksums if it in texts]
        for option, checksums in saved.row_texts.items()
    }
    log, recipe = DecisionLog(), model.recipe
    by_text = read_body(found.grid, found.layout.model_copy(update=named), None, log).user_rows
    by_cells = read_body(found.grid, found.layout, recipe, log).user_rows
    for option, before, now, covered in (
        ("skip_rows", recipe.skipped_rows, by_cells.skipped, by_text.skipped),
        ("keep_rows", recipe.kept_rows, by_cells.kept, by_text.kept),
    ):
        if option not in named:
            continue
        is_numbered = option in saved.numbered_rows
        spans = _spans(found.grid, now & ~covered) if is_numbered else []
        recalled.settings[option] = [*spans, *named[option]]
        if len(named[option]) < len(saved.row_texts[option]) or (
            is_numbered and now.sum() < len(before)
        ):
            recalled.dropped.append(
                f"Some of the rows to {_ROW_OPTIONS[option]} were not found, since they or the "
                "columns have changed. Name them again if they are still there."
            )


def _spans(grid: Grid, chosen: Flags) -> list[int | str]:
    rows = grid.rows[np.flatnonzero(chosen)]
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else []
    return [int(run[0]) if len(run) == 1 else f"{run[0]}:{run[-1]}" for run in runs]
