"""The command that places new rows on a result."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from som_sheets.cli import tables
from som_sheets.cli.options import CommonOptions, common_table_options
from som_sheets.cli.sources import as_file, for_file, for_sheet
from som_sheets.cli.table_options import reading_options, roll_up_options
from som_sheets.cli.terminal import plain, print_reply, progress
from som_sheets.jobs.schemas import ApiUsage, Reply
from som_sheets.output import shown
from som_sheets.segments.files import saved_model, source_grid
from som_sheets.segments.options import checked
from som_sheets.segments.place import place
from som_sheets.segments.placing.files import placed_rows, result_rows
from som_sheets.segments.placing.lists import change_lines
from som_sheets.segments.placing.periods import recipe_for
from som_sheets.service.schemas import PlaceReply, PlaceRequest
from som_sheets.service.table_replies import place_reply
from som_sheets.tables.files import FileOptions, is_workbook
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table
from som_sheets.tables.transactions.history import History


@click.command("place")
@click.argument("source")
@click.option(
    "--result", help="A result's name, or the xlsx that holds it. [default: SOURCE's newest]"
)
@click.option(
    "--history",
    multiple=True,
    help="A file, or a tab of SOURCE, with earlier lines to add to the new ones. It repeats.",
)
@click.option(
    "--previous",
    help="An earlier placement's name, or its xlsx, to compare with. [default: result]",
)
@reading_options
@roll_up_options
@tables.idle_seed_option
@common_table_options
def place_command(
    source: str, result: str | None, history: Sequence[str], common: CommonOptions, **options: Any
) -> None:
    """Give new rows the segments of an earlier result.

    SOURCE is a csv, tsv, txt or xlsx file, or a Google spreadsheet's address or id.
    """
    path, options = as_file(source), options | {"history": list(history)}
    workbook, name = _result_file(path, result)
    reply: Reply
    if workbook is None:
        reply = tables.run_job("place", source, common, options | {"result": name})
    elif path:
        reply = _place_file(path, workbook, name, common, options)
    else:
        reply = _place_sheet(source, workbook, common, options)
    assert isinstance(reply, PlaceReply)
    print_reply(reply, common.as_json, lambda: _print_placement(reply))


def _place_file(
    path: Path, workbook: Path, name: str | None, common: CommonOptions, options: dict[str, Any]
) -> PlaceReply:
    of_file, others = for_file(options)
    added, earlier = others.pop("history"), others.pop("previous")
    reading, out = checked(TableOptions, others), tables.out_path(common, path, "placed")
    with progress() as on_phase:
        on_phase("reading")
        saved = saved_model(workbook, name)
        model, result = saved.model, result_rows(workbook, saved)
        previous = placed_rows(_existing(earlier), model) if earlier else None
        grid, history = source_grid(path, of_file, reading), [_history(it, path) for it in added]
        table = read_table(grid, reading, recipe_for(model, result.rows), history)
        on_phase("placing")
        placed = place(table, model, result, previous)
        on_phase("saving")
        return place_reply(placed, model, tables.save_to(out, placed, model))


def _history(name: str, source: Path) -> History:
    layout = TableOptions()
    if is_workbook(source) and not os.path.isfile(name):  # noqa: PTH113 (Path may raise)
        return History(source_grid(source, FileOptions(tab=name), layout), layout)
    return History(source_grid(_existing(name), FileOptions(), layout), layout)


def _place_sheet(
    sheet: str, workbook: Path, common: CommonOptions, options: dict[str, Any]
) -> PlaceReply:
    from som_sheets.cli.targets import target_for
    from som_sheets.service.jobs.place import place_on

    fields, saved = for_sheet(options), saved_model(workbook)
    with target_for(sheet, common) as target, progress() as on_phase:
        where = {"spreadsheet_id": target.spreadsheet_id, "tab_id": target.tab_id}
        request, run = checked(PlaceRequest, fields | where), target.start(on_phase)
        result = result_rows(workbook, saved)
        reply = run.consistently(lambda: place_on(saved.model, result, run, request))
    reply.api = ApiUsage.model_validate(run.sheet.client.usage, from_attributes=True)
    return reply


def _result_file(source: Path | None, result: str | None) -> tuple[Path | None, str | None]:
    """The workbook that holds the result, unless a spreadsheet does, and the result's name."""
    if result and result.lower().endswith(".xlsx"):
        return _existing(result), None
    if source and not is_workbook(source):
        raise click.UsageError("Give --result the xlsx that analyze saved.")
    return source, result


def _existing(name: str) -> Path:
    if not os.path.isfile(name):  # noqa: PTH113 (Path raises on a name that is too long)
        raise click.UsageError(f"There is no file {shown(name)}.")
    return Path(name)


def _print_placement(reply: PlaceReply) -> None:
    tables.print_segments(reply)
    for line in change_lines(reply.changes, [segment.name for segment in reply.segments]):
        click.echo(plain(line))
