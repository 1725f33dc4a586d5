"""The commands that inspect a table and map it.

What only a spreadsheet needs is imported where it is used, which saves a run on a file its time.
"""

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
from som_sheets.cli.table_options import column_options, reading_options
from som_sheets.cli.terminal import plain, print_reply, progress
from som_sheets.jobs.schemas import Reply, TabName
from som_sheets.output import check_writable
from som_sheets.segments import wording
from som_sheets.segments.analyze import analyze
from som_sheets.segments.files import save_result, source_grid
from som_sheets.segments.listing import segment_lines
from som_sheets.segments.model import Model
from som_sheets.segments.options import AnalyzeOptions, Method, checked
from som_sheets.segments.result import Analysis, PlacedTable
from som_sheets.service.schemas import AnalyzeReply, InspectReply, SegmentsReply
from som_sheets.service.table_replies import analyze_reply
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table
from som_sheets.tables.transactions.schemas import Reconciliation
from som_sheets.text import short

_source_argument = click.argument("source")
idle_seed_option = click.option(
    "--seed", type=int, expose_value=False, help="Has no effect: nothing here is left to chance."
)


@click.command("inspect")
@_source_argument
@reading_options
@column_options
@idle_seed_option
@common_options
def inspect_command(source: str, common: CommonOptions, **options: Any) -> None:
    """Tell how a table would be read, without mapping it.

    SOURCE is a csv, tsv, txt or xlsx file, or a Google spreadsheet's address or id.
    """
    path = as_file(source)
    reply = (
        _inspect_file(path, common, options)
        if path
        else run_job("inspect", source, common, options)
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
        reply = run_job("analyze", source, common, options)
        save_sheet_page(html, source, common, reply)
    assert isinstance(reply, AnalyzeReply)
    print_reply(reply, common.as_json, lambda: print_result(reply))


def run_job(job: str, sheet: str, common: CommonOptions, options: dict[str, Any]) -> Reply:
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
            (
                it.column,
                it.status,
                *figures(it.lines, it.amount),
                "return" if it.is_return else "yes" if it.counts else "no",
            )
            for it in found.statuses
        ]
        _print_table(("Column", "Status", "Lines", "Amount", "Counts"), statuses)


def print_segments(reply: SegmentsReply) -> None:
    click.echo("\n".join(["", *map(plain, segment_lines(reply.segments)), ""]))


def print_result(reply: AnalyzeReply) -> None:
    print_segments(reply)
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
