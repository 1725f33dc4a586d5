"""The spreadsheet that a command works on: Google's, or a test spreadsheet of its own."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from som_sheets.cli.options import CommonOptions
from som_sheets.cli.saving import announce_saved
from som_sheets.cli.terminal import progress
from som_sheets.errors import RefusalError
from som_sheets.jobs.addresses import parse_address
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import Reply
from som_sheets.jobs.settings import Settings
from som_sheets.output import replacing, shown
from som_sheets.service.jobs import JOBS

if TYPE_CHECKING:
    from local_sheets.workbook import Workbook


@dataclass
class Target:
    spreadsheet_id: str
    token: str
    settings: Settings
    tab_id: int | None = None
    book: "Workbook | None" = None  # for a local run
    result_id: int | None = None  # the first tab of the last result

    def start(self, on_phase: Callable[[str], object] = str) -> Run:
        return Run(self.spreadsheet_id, self.token, self.settings, on_phase)

    def run(self, name: str, **options: Any) -> Reply:
        """Run a job as the REST API does. Options that are None take their defaults."""
        job = JOBS[name]
        body = {"spreadsheet_id": self.spreadsheet_id, "tab_id": self.tab_id} | options
        request = job.checked({key: item for key, item in body.items() if item is not None})
        with progress() as on_phase:
            reply = job.perform(self.start(on_phase), request)
        self.result_id = reply.tabs[0].id if reply.tabs else None
        return reply


@contextmanager
def target_for(sheet: str | None, common: CommonOptions) -> Iterator[Target]:
    """A local run's workbook is saved when the block ends. Print the result after that."""
    if sheet is None:
        with _local(common) as target:
            yield target
    elif common.out:
        raise click.UsageError("--out saves a local run; with SHEET the result is in that sheet.")
    else:
        yield _remote(sheet, common)


@contextmanager
def _local(common: CommonOptions) -> Iterator[Target]:
    from local_sheets import LocalSheets

    with LocalSheets() as sheets:
        book = sheets.create("SOM Sheets")
        settings = Settings(sheets_url=sheets.url)
        target = Target(book.id, sheets.token(book, "edit"), settings, book=book)
        yield target
        if common.out:
            _save(book, target.result_id, common.out)


def _save(book: "Workbook", active_id: int | None, path: Path) -> None:
    from local_sheets import errors
    from local_sheets.to_xlsx import to_xlsx

    if active_id and not book.tabs[0].values.rows:
        del book.tabs[0]  # the empty tab that every spreadsheet starts with
    try:
        with progress() as on_phase:
            on_phase("saving")
            with replacing(path) as file:
                file.write(to_xlsx(book, active_id))
    except errors.SheetsError as error:
        raise RefusalError("not_saved", f"{shown(path)} cannot be saved. {error}") from None
    announce_saved(path)


def _remote(sheet: str, common: CommonOptions) -> Target:
    address = parse_address(sheet)
    if address is None:
        raise click.UsageError("SHEET is a spreadsheet's address, or the id in it after /d/.")
    settings = Settings.from_environment()
    token = None if common.credentials else os.environ.get("SOM_SHEETS_TOKEN")
    if not token:
        from sheets_adapter.credentials import sign_in

        token, project = sign_in(common.credentials)
        settings = replace(settings, quota_project=project)
    return Target(address.spreadsheet_id, token, settings, address.tab_id)
