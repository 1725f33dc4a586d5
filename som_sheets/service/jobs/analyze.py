"""Analyze: map a table and find its segments."""

from sheets_adapter import publish
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments.analyze import analyze
from som_sheets.segments.tabs import new_tabs
from som_sheets.service.last_run import settings_of
from som_sheets.service.schemas import AnalyzeReply, AnalyzeRequest
from som_sheets.service.sheet_source import read_grid, source_tab
from som_sheets.service.table_replies import analyze_reply
from som_sheets.tables.reading import read_table


def perform(run: Run, request: AnalyzeRequest) -> AnalyzeReply:
    table = read_table(read_grid(run, request), request)

    run.begin("training")
    analysis, model = analyze(table, request)

    run.begin("writing")
    model.settings = settings_of(request, table)
    tabs = publish(run.sheet, *new_tabs(analysis, model, source_tab(run, request).id))
    return analyze_reply(analysis, model, TabName.of(*tabs))
