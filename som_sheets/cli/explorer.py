"""The options that save a result's explorer as one page, and take the edits made in it."""

import json
from pathlib import Path
from typing import Any

import click

from som_sheets.cli.options import EXISTING_FILE, CommonOptions
from som_sheets.cli.saving import OutputFile, announce_saved, content_of, save
from som_sheets.jobs.schemas import Reply
from som_sheets.output import shown
from som_sheets.segments.files import PAGE_SUFFIX, save_result
from som_sheets.segments.model import Model
from som_sheets.segments.result import Analysis
from som_sheets.service.explore_schemas import ExploreReply

html_option = click.option(
    "--html",
    type=OutputFile(PAGE_SUFFIX),
    help="Also save the explorer as this page, which works offline and holds the rows.",
)
edits_option = click.option(
    "--edits", type=EXISTING_FILE, help="The edits that the explorer’s page saved."
)


def read_edits(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(content_of(path) or b"")
        return {field: found[field] for field in ("map_id", "unit_segments", "names", "colours")}
    except (ValueError, KeyError, TypeError, RecursionError):
        message = f"{shown(path)} holds no edits. Give the file that Keep edits… saved."
        raise click.UsageError(message) from None


def save_file_page(path: Path | None, analysis: Analysis, model: Model) -> None:
    if path:
        save_result(path, analysis, model)
        announce_saved(path)


def save_sheet_page(path: Path | None, sheet: str, common: CommonOptions, made: Reply) -> None:
    """Of the result that a job has just made in a spreadsheet."""
    if not path:
        return
    from som_sheets.cli.targets import target_for

    with target_for(sheet, common) as target:
        reply = target.run("explore", result=made.tabs[0].id)
    assert isinstance(reply, ExploreReply)
    save(path, reply.page.encode())
    announce_saved(path)
