"""Explore: a result as the explorer's page. Nothing is written, and the source is not read."""

from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments.explorer.page import served_page
from som_sheets.segments.titles import REPORT
from som_sheets.service.explore_schemas import ExploreReply, ExploreRequest
from som_sheets.service.saved_results import reopen


def perform(run: Run, request: ExploreRequest) -> ExploreReply:
    tabs, analysis, model = reopen(run, request, request.result)
    name = tabs.shown.title.removesuffix(f" {REPORT}")

    run.begin("drawing")
    page = served_page(analysis, model, name)
    return ExploreReply(message=f"Opened {name}.", result=TabName.of(tabs.shown)[0], page=page)
