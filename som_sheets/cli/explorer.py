"""The option that saves a result's explorer as one page."""

from pathlib import Path

import click

from som_sheets.cli.options import CommonOptions
from som_sheets.cli.saving import OutputFile, announce_saved
from som_sheets.jobs.schemas import Reply
from som_sheets.segments.files import PAGE_SUFFIX, save_result
from som_sheets.segments.model import Model
from som_sheets.segments.result import Analysis

html_option = click.option(
    "--html",
    type=OutputFile(PAGE_SUFFIX),
    help="Also save the explorer as this page, which works offline and holds the rows.",
)


def save_file_page(path: Path | None, analysis: Analysis, model: Model) -> None:
    if path:
        save_result(path, analysis, model)
        announce_saved(path)


def save_sheet_page(path: Path | None, sheet: str, common: CommonOptions, made: Reply) -> None:
    """Of the result that a job has just made in a spreadsheet."""
    if path:
        raise click.UsageError("--html needs a file as its source.")
