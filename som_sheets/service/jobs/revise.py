"""Revise: a new result with other segments or names, from an earlier one and without training."""

from collections.abc import Iterator
from contextlib import suppress

from sheets_adapter import Tab, publish
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments.model import Model
from som_sheets.segments.revising.reopening import Sources, revised_result
from som_sheets.segments.tabs import new_tabs
from som_sheets.service.mapped_tables import layouts, tabs_with_headers, users_tabs
from som_sheets.service.revise_schemas import ReviseRequest
from som_sheets.service.saved_results import chosen_result, read_result
from som_sheets.service.schemas import AnalyzeReply
from som_sheets.service.sheet_source import read_grid
from som_sheets.service.table_replies import analyze_reply


def perform(run: Run, request: ReviseRequest) -> AnalyzeReply:
    result = chosen_result(run, request, request.result)
    saved = read_result(run, result)

    run.begin("revising")
    sources = _sources(run, request, saved.model, result.model.source_id)
    analysis, model = revised_result(saved, request, sources)
    del saved

    run.begin("writing")
    tabs = publish(run.sheet, *new_tabs(analysis, model, result.model.source_id))
    return analyze_reply(analysis, model, TabName.of(*tabs))


def _sources(run: Run, request: ReviseRequest, model: Model, source_id: int | None) -> Sources:
    """The tab that is named or was mapped, and then those that have the result's headers."""
    named, theirs = run.named_tab(request), users_tabs(run.sheet.tabs)
    first = [it for it in theirs if it is named]
    first += [it for it in theirs if it.id == source_id and it is not named]

    def tabs() -> Iterator[Tab]:
        yield from first
        yield from (it for it in tabs_with_headers(run.sheet, model, named) if it not in first)

    given = request.model_dump(include={"range", "header_row"}, exclude_none=True)
    for tab in tabs():
        for layout in layouts(request, tab, model):
            asked = layout.model_copy(update=given)
            with suppress(RefusalError):
                yield read_grid(run, asked), asked
