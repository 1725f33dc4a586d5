"""A Google spreadsheet, reached straight from Python with the caller's own credentials."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sheets_adapter import NewTab, publish
from som_sheets.errors import RefusalError
from som_sheets.jobs.addresses import Address, parse_address
from som_sheets.jobs.run import Run
from som_sheets.jobs.settings import Settings
from som_sheets.segments.options import checked
from som_sheets.service.schemas import TableRequest
from som_sheets.service.sheet_source import read_grid
from som_sheets.tables.grid import Grid
from som_sheets.tables.options import TableOptions


@dataclass(frozen=True)
class Sheet:
    """A spreadsheet to read a table from, or to save a result in.

    address: as the browser shows it, or its id. The gid in it chooses the tab to read.
    credentials: from google-auth, such as `google.auth.default()[0]`, or an access token.
    """

    address: str
    credentials: Any = field(repr=False)


def sheet_grid(sheet: Sheet, options: TableOptions, tab: str | None) -> Grid:
    address = _address(sheet)
    reading = options.model_dump(include=set(TableOptions.model_fields))
    where = {"spreadsheet_id": address.spreadsheet_id, "tab_id": address.tab_id, "tab": tab}
    request = checked(TableRequest, reading | where)
    run = _signed_in(sheet)
    return run.consistently(lambda: read_grid(run, request))


def add_tabs(sheet: Sheet, name: str, new_tabs: Sequence[NewTab]) -> None:
    spreadsheet = _signed_in(sheet).sheet
    spreadsheet.read_tabs()
    publish(spreadsheet, name, new_tabs)


def _address(sheet: Sheet) -> Address:
    if address := parse_address(str(sheet.address)):
        return address
    message = "Give Sheet a spreadsheet's address, or the id in it after /d/."
    raise RefusalError("invalid_request", message)


def _signed_in(sheet: Sheet) -> Run:
    settings, token = Settings.from_environment(), sheet.credentials
    if not isinstance(token, str):
        from sheets_adapter.credentials import access_token

        token, project = access_token(sheet.credentials)
        settings = replace(settings, quota_project=project)
    return Run(_address(sheet).spreadsheet_id, token, settings)
