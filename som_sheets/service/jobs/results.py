"""Results: list the mapped tables that rows can be placed on, newest first."""

from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import JobRequest, ResultsReply, TabName
from som_sheets.segments.tabs import results


def perform(run: Run, request: JobRequest) -> ResultsReply:
    run.begin("reading")
    found = TabName.of(*(face for face, _ in results(run.sheet.read_tabs())))
    return ResultsReply(message=f"Results in this spreadsheet: {len(found)}.", results=found)
