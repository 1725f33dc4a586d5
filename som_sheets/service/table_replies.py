"""The replies of analyze and place, which the command line gives for a file too."""

from som_sheets.jobs.schemas import TabName
from som_sheets.segments import wording
from som_sheets.segments.model import Model
from som_sheets.segments.placing.wording import change_facts
from som_sheets.segments.replies import outcome_facts, segment_facts, table_facts
from som_sheets.segments.result import Analysis, PlacedTable
from som_sheets.service.schemas import AnalyzeReply, PlaceReply


def analyze_reply(analysis: Analysis, model: Model, tabs: list[TabName]) -> AnalyzeReply:
    return AnalyzeReply(
        message=wording.message(analysis),
        tabs=tabs,
        notices=wording.notices(analysis),
        table=table_facts(analysis.table, model.encoding),
        segments=segment_facts(analysis, model),
        outcome=outcome_facts(analysis.outcome) if analysis.outcome else None,
        unusual_rows=int(analysis.placement.unusual.sum()),
        seed=analysis.seed,
        quality=analysis.quality,
        clusters=analysis.clusters,
        stability=analysis.stability,
        agreement=analysis.agreement,
    )


def place_reply(placed: PlacedTable, model: Model, tabs: list[TabName]) -> PlaceReply:
    return PlaceReply(
        message=wording.message(placed),
        tabs=tabs,
        notices=wording.notices(placed),
        table=table_facts(placed.table, model.encoding),
        segments=segment_facts(placed, model),
        unusual_rows=int(placed.placement.unusual.sum()),
        changes=change_facts(placed, model.segment_names),
    )
