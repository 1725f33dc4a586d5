"""Extract: a new tab of some of a result's rows, with all their source columns."""

import re
from functools import partial

from sheets_adapter import Tab, publish
from sheets_adapter.values import read_number_formats
from som_core.arrays import Indices
from som_sheets.drawing.state import read_state
from som_sheets.errors import Alternative, RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments.extracting.columns import Extract, chosen_lines, extract
from som_sheets.segments.extracting.tab import extract_tab
from som_sheets.segments.listed_rows import ListedRows
from som_sheets.segments.model import REMEDY, Model
from som_sheets.service.extract_schemas import ExtractReply, ExtractRequest
from som_sheets.service.list_source import listed_rows, rows_tab
from som_sheets.service.mapped_tables import layouts, tabs_with_headers
from som_sheets.service.saved_results import chosen_result
from som_sheets.service.sheet_source import read_grid
from som_sheets.text import counted, printable, short

_LONGEST_TITLE = 90  # Google allows 100 characters, and a number may follow.
_NOT_IN_TITLES = re.compile(r"[\[\]:*?/\\]")  # A download as xlsx cannot keep them.


def perform(run: Run, request: ExtractRequest) -> ExtractReply:
    result, active = chosen_result(run, request, request.result), run.named_tab(request)
    model = read_state(Model, run.sheet.read_entries(result.model)[0], REMEDY)
    rows = listed_rows(run.sheet, rows_tab(run.sheet, result.model.group), model)
    if not rows:
        message = "This result’s Rows tab is gone or has lost its headers. Map the table again."
        raise RefusalError("no_rows", message)
    chosen = chosen_lines(rows, request.units, request.segments)
    named = active if active and not active.kind and request.tab else None
    source = named or run.sheet.tab(result.model.source_id) or _found_source(run, model, active)
    found = _extracted(run, request, rows, chosen, source)
    lost = (model.measures.n_rows or 0) - len(rows) if model.measures else 0
    del rows
    new = extract_tab(found, partial(read_number_formats, run.sheet, source))

    run.begin("writing")
    (tab,) = publish(run.sheet, _title(request, model), [new])
    noun = "customer" if model.recipe.roll_up else "row"
    changed = f"Changed since the table was mapped: {counted(found.changed, noun)}. " + (
        "Their lines now give other baskets or spend. The list has the mapped figures and segments."
        if model.recipe.roll_up
        else "The list has the present values, and the segments of the mapped ones."
    )
    unlisted = f"The Rows tab has lost {counted(lost, 'line')}, which no list can include."
    return ExtractReply(
        message=f"Listed {counted(len(chosen), noun)} of {source.title} in {tab.title}.",
        tabs=TabName.of(tab),
        notices=[changed] * bool(found.changed) + [unlisted] * (lost > 0),
        rows=len(chosen),
        source=TabName.of(source)[0],
    )


def _extracted(
    run: Run, request: ExtractRequest, rows: ListedRows, chosen: Indices, source: Tab
) -> Extract:
    """From the first place where the table is found whole."""
    refusals = []
    for asked in layouts(request, source, rows.model):
        try:
            return extract(rows, chosen, read_grid(run, asked), asked)
        except RefusalError as refusal:
            refusals.append(refusal.with_traceback(None))  # which holds the whole table
    raise refusals[0]


def _found_source(run: Run, model: Model, active: Tab | None) -> Tab:
    """Where the result does not know its table: the one tab that has most of its headers."""
    found = [tab for tab in tabs_with_headers(run.sheet, model, active) if not tab.hidden]
    if len(found) == 1:
        return found[0]
    raise RefusalError(
        "no_source",
        "This result does not know which tab holds its table, and "
        + ("several have its columns. " if found else "none has its columns. ")
        + "Name that tab, or map the table again.",
        options=["tab"],
        alternatives=[Alternative(f"Use {short(it.title)}", {"tab": it.title}) for it in found],
    )


def _title(request: ExtractRequest, model: Model) -> str:
    is_one = len(set(request.segments)) == 1 and not request.units
    name = model.segment_names[request.segments[0] - 1] if is_one else ""
    titles = (_NOT_IN_TITLES.sub(" ", printable(it)) for it in (request.title or "", name))
    return next(filter(None, (short(it, _LONGEST_TITLE).strip("' ") for it in titles)), "Selection")
