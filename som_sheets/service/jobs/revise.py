"""Revise: a new result with other segments or names, from an earlier one and without training."""

from sheets_adapter import publish
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments.revising.reopening import revised_result
from som_sheets.segments.tabs import new_tabs
from som_sheets.service.revise_schemas import ReviseRequest
from som_sheets.service.saved_results import chosen_result, possible_sources, read_result
from som_sheets.service.schemas import AnalyzeReply, TableRequest
from som_sheets.service.table_replies import analyze_reply


def perform(run: Run, request: ReviseRequest) -> AnalyzeReply:
    result = chosen_result(run, request, request.result)
    saved = read_result(run, result)

    run.begin("revising")
    where = TableRequest(**request.model_dump(include=set(TableRequest.model_fields)))
    sources = possible_sources(run, where, result, saved.model)
    analysis, model = revised_result(saved, request, sources)
    del saved

    run.begin("writing")
    tabs = publish(run.sheet, *new_tabs(analysis, model, result.model.source_id))
    return analyze_reply(analysis, model, TabName.of(*tabs))
