"""Analyze: map a table and find its segments."""

from collections.abc import Iterator

from sheets_adapter import publish
from som_core.parallel import one_blas_thread
from som_sheets.drawing.state import draw_state
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments.analyse import analyse
from som_sheets.segments.replies import left_out_in_words, rows_in_words, segment_facts, table_facts
from som_sheets.segments.report import draw_report
from som_sheets.segments.result import Analysis
from som_sheets.segments.rows_tab import RESULT_HEADERS, SOURCE_ROW, rows_tabs
from som_sheets.segments.tabs import RESULT_NAME, model_tab, report_tab
from som_sheets.service.schemas import AnalyzeReply, AnalyzeRequest
from som_sheets.tables.model import Table
from som_sheets.tables.reading import read_table
from som_sheets.text import counted


def perform(run: Run, request: AnalyzeRequest) -> AnalyzeReply:
    table = read_table(run, request)
    _refuse_earlier_segments(table)

    run.begin("training")
    with one_blas_thread:  # The products are small, and sums must not depend on the core count.
        analysis, model = analyse(table, request)
    table, placement, names = analysis.table, analysis.placement, model.segment_names

    run.begin("writing")
    new_tabs = [
        report_tab(draw_report(analysis)),
        *rows_tabs(table, analysis.lattice, placement, names),
        model_tab(draw_state(model)),
    ]
    tabs = publish(run.sheet, RESULT_NAME, new_tabs)
    return AnalyzeReply(
        message=f"Mapped {rows_in_words(table)} into {counted(len(names), 'segment')}."
        + left_out_in_words(table),
        tabs=TabName.of(*tabs),
        notices=[*table.notices, *_notices(analysis, request)],
        table=table_facts(table, model.encoding),
        segments=segment_facts(names, placement),
        unusual_rows=int(placement.unusual.sum()),
        seed=analysis.seed,
        quality=analysis.quality,
        clusters=analysis.verdict,
        stability=analysis.stability,
        agreement={
            overlay.summary.name: overlay.agreement.adjusted_rand
            for overlay in analysis.overlays
            if overlay.agreement
        },
    )


def _refuse_earlier_segments(table: Table) -> None:
    """A copy of a Rows tab is the user's own tab, and is known only by its headers."""
    ours = [column for column in table.columns if column.name in (SOURCE_ROW, *RESULT_HEADERS)]
    trained = [column.name for column in ours if column.trained]
    if len(ours) > len(RESULT_HEADERS) / 2 and trained:
        raise RefusalError(
            "result_as_source",
            "This table holds the results of an earlier map, which would decide the new one. "
            f"Map the source table, or ignore these columns: {', '.join(trained)}.",
        )


def _notices(analysis: Analysis, request: AnalyzeRequest) -> Iterator[str]:
    count = len(analysis.segments)
    if request.segments and count < request.segments:
        yield f"You asked for {request.segments} segments, but the rows make only {count}."
    if analysis.verdict == "none":
        yield "The data shows no real clusters: the segments are slices of one cloud of rows."
    if analysis.verdict == "unknown":
        yield "There are too few rows to tell whether the segments are real clusters."
