"""Results: list the mapped tables that rows can be placed on, newest first."""

from som_service.analysis.tabs import results
from som_service.jobs.run import Run
from som_service.messages.common import JobRequest, ResultsReply, TabName


def perform(run: Run, request: JobRequest) -> ResultsReply:
    run.begin("reading")
    found = TabName.of(*(face for face, _ in results(run.sheet.read_tabs())))
    return ResultsReply(message=f"Results in this spreadsheet: {len(found)}.", results=found)
