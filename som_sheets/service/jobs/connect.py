"""Connect: one read proves the key, the token and the Sheets API."""

from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import JobRequest, Reply


def perform(run: Run, request: JobRequest) -> Reply:
    run.begin("reading")
    run.sheet.read_tabs()
    return Reply(message="Connected: the service took your key and can read this spreadsheet.")
