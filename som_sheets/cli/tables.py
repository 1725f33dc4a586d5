"""The commands that inspect a table, map it, and place new rows on a result.

What only a spreadsheet needs is imported where it is used, which saves a run on a file its time.
"""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import click

from som_sheets.cli.explorer import html_option, save_file_page, save_sheet_page
from som_sheets.cli.options import (
    CommonOptions,
    common_options,
    common_table_options,
    seed_option,
    shape_options,
)
from som_sheets.cli.saving import announce_saved
from som_sheets.cli.sources import as_file, for_file, for_sheet, free_path
from som_sheets.cli.table_options import column_options, reading_options, roll_up_options
from som_sheets.cli.terminal import plain, print_reply, progress
from som_sheets.jobs.schemas import ApiUsage, Reply, TabName
from som_sheets.output import check_writable, shown
from som_sheets.segments import wording
from som_sheets.segments.analyze import analyze
from som_sheets.segments.files import save_result, saved_model, source_grid
from som_sheets.segments.listing import segment_lines
from som_sheets.segments.model import Model
from som_sheets.segments.options import AnalyzeOptions, Method, checked
from som_sheets.segments.place import place
from som_sheets.segments.result import Analysis, PlacedTable
from som_sheets.service.schemas import AnalyzeReply, InspectReply, PlaceReply, PlaceRequest
from som_sheets.service.table_replies import analyze_reply, place_reply
from som_sheets.tables.files import is_workbook
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table
from som_sheets.tables.transactions.schemas import Reconciliation
from som_sheets.text import short

_source_argument = click.argument("source")
_idle_seed_option = click.option(
    "--seed", type=int, expose_value=False, help="Has no effect: nothing here is left to chance."
)


@click.command("inspect")
@_source_argument
@reading_options
@column_options
@_idle_seed_option
@common_options
def inspect_command(source: str, common: CommonOptions, **options: Any) -> None:
    """Tell how a table would be read, without mapping it.

    SOURCE is a csv, tsv, txt or xlsx file, or a Google spreadsheet's address or id.
    """
    path = as_file(source)
    reply = (
        _inspect_file(path, common, options) if path else _run("inspect", source, common, options)
    )
    assert isinstance(reply, InspectReply)
    print_reply(reply, common.as_json, lambda: _print_columns(reply))


@click.command("analyze")
@_source_argument
@reading_options
@column_options
@click.option("--segments", type=int, help="How many. [default: chosen from the data]")
@click.option("--method", type=click.Choice(get_args(Method)), help="How units are grouped.")
@shape_options
@seed_option
@html_option
@common_table_options
def analyze_command(source: str, html: Path | None, common: CommonOptions, **options: Any) -> None:
    """Map a table and find its segments.

    SOURCE is a csv, tsv, txt or xlsx file, or a Google spreadsheet's address or id. A file is
    never changed: its result is saved as a new workbook, or with --out as a csv file.
    """
    path = as_file(source)
    if path:
        reply: Reply = _analyze_file(path, html, common, options)
    else:
        reply = _run("analyze", source, common, options)
        save_sheet_page(html, source, common, reply)
    assert isinstance(reply, AnalyzeReply)
    print_reply(reply, common.as_json, lambda: print_result(reply))


@click.command("place")
@_source_argument
@click.option(
    "--result", help="A result's name, or the xlsx that holds it. [default: SOURCE's newest]"
)
@reading_options
@roll_up_options
@_idle_seed_option
@common_table_options
def place_command(source: str, result: str | None, common: CommonOptions, **options: Any) -> None:
    """Give new rows the segments of an earlier result.

    SOURCE is a csv, tsv, txt or xlsx file, or a Google spreadsheet's address or id.
    """
    path = as_file(source)
    workbook, name = _result_file(path, result)
    reply: Reply
    if workbook is None:
        reply = _run("place", source, common, options | {"result": name})
    else:
        model, title = saved_model(workbook, name).model, shown(workbook.name)
        if path:
            reply = _place_file(path, model, title, common, options)
        else:
            reply = _place_sheet(source, model, title, common, options)
    assert isinstance(reply, PlaceReply)
    print_reply(reply, common.as_json, lambda: _print_segments(reply))


def _run(job: str, sheet: str, common: CommonOptions, options: dict[str, Any]) -> Reply:
    from som_sheets.cli.targets import target_for

    fields = for_sheet(options)
    with target_for(sheet, common) as target:
        return target.run(job, **fields)


def _inspect_file(path: Path, common: CommonOptions, options: dict[str, Any]) -> InspectReply:
    from som_sheets.service.jobs.inspect import inspect_reply

    of_file, others = for_file(options)
    reading = checked(TableOptions, others)
    with progress() as on_phase:
        on_phase("reading")
        grid = source_grid(path, of_file, reading)
        reply = inspect_reply(read_table(grid, reading))
        if common.out:
            from som_sheets.cli.inspected import save_cells

            on_phase("saving")
            save_cells(common.out, grid, reading)
            announce_saved(common.out)
    return reply


def _analyze_file(
    path: Path, html: Path | None, common: CommonOptions, options: dict[str, Any]
) -> AnalyzeReply:
    of_file, others = for_file(options)
    request, out = checked(AnalyzeOptions, others), out_path(common, path, "segments")
    with progress() as on_phase:
        on_phase("reading")
        table = read_table(source_grid(path, of_file, request), request)
        on_phase("training")
        analysis, model = analyze(table, request)
        on_phase("saving")
        tabs = save_to(out, analysis, model)
        save_file_page(html, analysis, model)
        return analyze_reply(analysis, model, tabs)


def _place_file(
    path: Path, model: Model, title: str, common: CommonOptions, options: dict[str, Any]
) -> PlaceReply:
    of_file, others = for_file(options)
    reading, out = checked(TableOptions, others), out_path(common, path, "placed")
    with progress() as on_phase:
        on_phase("reading")
        table = read_table(source_grid(path, of_file, reading), reading, like=model.recipe)
        on_phase("placing")
        placed = place(table, model, title)
        on_phase("saving")
        return place_reply(placed, model, save_to(out, placed, model))


def _place_sheet(
    sheet: str, model: Model, title: str, common: CommonOptions, options: dict[str, Any]
) -> PlaceReply:
    from som_sheets.cli.targets import target_for
    from som_sheets.service.jobs.place import place_on

    fields = for_sheet(options)
    with target_for(sheet, common) as target, progress() as on_phase:
        where = {"spreadsheet_id": target.spreadsheet_id, "tab_id": target.tab_id}
        request, run = checked(PlaceRequest, fields | where), target.start(on_phase)
        reply = run.consistently(lambda: place_on(model, title, run, request))
    reply.api = ApiUsage.model_validate(run.sheet.client.usage, from_attributes=True)
    return reply


def _result_file(source: Path | None, result: str | None) -> tuple[Path | None, str | None]:
    """The workbook that holds the result, unless a spreadsheet does, and the result's name."""
    if result and result.lower().endswith(".xlsx"):
        if not os.path.isfile(result):  # noqa: PTH113 (Path raises on a name that is too long)
            raise click.UsageError(f"There is no file {shown(result)}.")
        return Path(result), None
    if source and not is_workbook(source):
        raise click.UsageError("Give --result the xlsx that analyze saved.")
    return source, result


def out_path(common: CommonOptions, source: Path, ending: str) -> Path | None:
    """A person needs a file to keep, and a program that asks for JSON does not."""
    if common.out or common.as_json:
        return common.out
    path = free_path(source, ending)
    check_writable(path)
    return path


def save_to(out: Path | None, done: Analysis | PlacedTable, model: Model) -> list[TabName]:
    if out is None:
        return []
    sheets = save_result(out, done, model)
    announce_saved(out)
    return [TabName(id=sheet_id, title=title) for sheet_id, title in sheets]


def _print_columns(reply: InspectReply) -> None:
    lines = [
        (each.letter or "", each.name, each.role, each.transform, f"{each.weight:g}", each.reason)
        for each in reply.table.columns
    ]
    _print_table(("", "Column", "Role", "Transform", "Weight", "Why"), lines)
    for decision in reply.decisions:
        if decision not in reply.notices:
            click.echo(plain(decision))
    if reply.reconciliation:
        _print_sum(reply.reconciliation)
    if reply.roll_up:
        option = f"--group-by {shlex.quote(reply.roll_up['group_by'])}"
        click.echo(plain(f"These rows look like transactions. To roll them up, add {option}"))


def _print_sum(found: Reconciliation) -> None:
    def figures(lines: int | None, amount: float | None) -> tuple[str, str]:
        return f"{lines:,}" if lines else "", "" if amount is None else f"{amount:,.2f}"

    parts = [(it.what, *figures(it.lines, it.amount)) for it in (*found.parts, found.source)]
    if found.total is not None:
        parts.append(("Customers’ total spend", *figures(None, found.total)))
    _print_table(("Part", "Lines", "Amount"), parts)
    if found.statuses:
        statuses = [
            (it.column, it.status, *figures(it.lines, it.amount), "yes" if it.counts else "no")
            for it in found.statuses
        ]
        _print_table(("Column", "Status", "Lines", "Amount", "Counts"), statuses)


def _print_segments(reply: PlaceReply) -> None:
    click.echo("\n".join(["", *map(plain, segment_lines(reply.segments)), ""]))


def print_result(reply: AnalyzeReply) -> None:
    _print_segments(reply)
    if reply.outcome:
        click.echo(plain(reply.outcome.summary))
    figures = reply.clusters, reply.stability, reply.unusual_rows, reply.seed, reply.agreement
    for line in wording.figures(*figures):
        click.echo(plain(line))


def _print_table(headers: Sequence[str], lines: Sequence[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*headers, box=box.SIMPLE_HEAD, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for line in lines:
        table.add_row(
            *(Text(plain(short(cell, 400, keep_end=True))) for cell in line)
        )  # As Text, it is not read as markup.
    Console().print(table)
