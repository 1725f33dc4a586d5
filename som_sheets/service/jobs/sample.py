"""Sample: add a table of made-up customers, as a tab that is then the user's own."""

from sheets_adapter import Box, NewTab, Picture, Style, publish
from som_sheets import samples
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import JobRequest, Reply, TabName

_COLUMN_PIXELS = 140


def perform(run: Run, request: JobRequest) -> Reply:
    run.begin("reading")
    run.sheet.read_tabs()
    table = samples.customers()
    picture = Picture()
    picture.style(Box(0, 0, 1, len(table[0])), Style(bold=True))
    picture.size_columns(0, len(table[0]), _COLUMN_PIXELS)
    run.begin("writing")
    new = NewTab(None, picture, gridlines=True, frozen_rows=1, table=table)
    (tab,) = publish(run.sheet, "Sample customers", [new])
    message = f"Added {len(table) - 1} made-up customers in {tab.title}."
    return Reply(message=message, tabs=TabName.of(tab))
