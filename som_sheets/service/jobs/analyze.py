"""Analyze: map a table and find its segments."""

from sheets_adapter import publish
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments import wording
from som_sheets.segments.analyze import analyze
from som_sheets.segments.model import Model
from som_sheets.segments.replies import segment_facts, table_facts
from som_sheets.segments.result import Analysis
from som_sheets.segments.tabs import new_tabs
from som_sheets.service.schemas import AnalyzeReply, AnalyzeRequest
from som_sheets.service.sheet_source import read_grid
from som_sheets.tables.reading import read_table


def perform(run: Run, request: AnalyzeRequest) -> AnalyzeReply:
    table = read_table(read_grid(run, request), request)

    run.begin("training")
    analysis, model = analyze(table, request)

    run.begin("writing")
    tabs = publish(run.sheet, *new_tabs(analysis, model))
    return analyze_reply(analysis, model, TabName.of(*tabs))


def analyze_reply(analysis: Analysis, model: Model, tabs: list[TabName]) -> AnalyzeReply:
    return AnalyzeReply(
        message=wording.message(analysis),
        tabs=tabs,
        notices=wording.notices(analysis),
        table=table_facts(analysis.table, model.encoding),
        segments=segment_facts(model.segment_names, analysis.placement),
        unusual_rows=int(analysis.placement.unusual.sum()),
        seed=analysis.seed,
        quality=analysis.quality,
        clusters=analysis.clusters,
        stability=analysis.stability,
        agreement=analysis.agreement,
    )
