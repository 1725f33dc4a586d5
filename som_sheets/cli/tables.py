"""The commands that inspect a table, map it, and place new rows on a result."""

import shlex
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

from som_sheets.cli.options import CommonOptions, common_options, seed_option, shape_options
from som_sheets.cli.sources import as_file, free_path, opened, protect, restored_result
from som_sheets.cli.table_options import column_options, reading_options, roll_up_options
from som_sheets.cli.terminal import plain, print_reply
from som_sheets.segments.options import Method
from som_sheets.service.schemas import AnalyzeReply, InspectReply, PlaceReply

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
    with opened(source, common, options) as table:
        reply = table.run("inspect")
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
@common_options
def analyze_command(source: str, common: CommonOptions, **options: Any) -> None:
    """Map a table and find its segments.

    SOURCE is a csv, tsv, txt or xlsx file, or a Google spreadsheet's address or id. A file is
    never changed: its result is saved as a new workbook.
    """
    with opened(source, _with_out(common, source, "segments"), options) as table:
        reply = table.run("analyze")
        assert isinstance(reply, AnalyzeReply)
        print_reply(reply, common.as_json, lambda: _print_result(reply))


@click.command("place")
@_source_argument
@click.option(
    "--result", help="A result's name, or the xlsx that holds it. [default: SOURCE's newest]"
)
@reading_options
@roll_up_options
@_idle_seed_option
@common_options
def place_command(source: str, result: str | None, common: CommonOptions, **options: Any) -> None:
    """Give new rows the segments of an earlier result.

    SOURCE is a csv, tsv, txt or xlsx file, or a Google spreadsheet's address or id.
    """
    holder, name = _holder(as_file(source), result)
    protect(holder, common)
    with opened(source, _with_out(common, source, "placed"), options) as table:
        with restored_result(table.target, holder, name) if holder else nullcontext(name) as found:
            reply = table.run("place", result=found)
        assert isinstance(reply, PlaceReply)
        print_reply(reply, common.as_json, lambda: _print_segments(reply))


def _holder(source: Path | None, result: str | None) -> tuple[Path | None, str | None]:
    """The file that holds the result, if one does, and the result's name."""
    if result and result.lower().endswith(".xlsx"):
        if not Path(result).is_file():
            raise click.UsageError(f"There is no file {result}.")
        return Path(result), None
    if source and source.suffix.lower() != ".xlsx":
        raise click.UsageError("Give --result the xlsx that analyze saved.")
    return source, result


def _with_out(common: CommonOptions, source: str, ending: str) -> CommonOptions:
    """The test spreadsheet ends with the command, so a person needs a file to keep."""
    path = as_file(source)
    if path is None or common.out or common.as_json:
        return common
    return replace(common, out=free_path(path, ending))


def _print_columns(reply: InspectReply) -> None:
    lines = [
        (each.letter or "", each.name, each.role, each.transform, f"{each.weight:g}", each.reason)
        for each in reply.table.columns
    ]
    _print_table(("", "Column", "Role", "Transform", "Weight", "Why"), lines)
    for decision in reply.decisions:
        if decision not in reply.notices:
            click.echo(plain(decision))
    if reply.roll_up:
        option = f"--group-by {shlex.quote(reply.roll_up['group_by'])}"
        click.echo(plain(f"These rows look like transactions. To roll them up, add {option}"))


def _print_segments(reply: PlaceReply) -> None:
    total = reply.table.rows_mapped
    lines = [
        (str(each.id), each.name, f"{each.rows:,}", f"{each.rows / total:.0%}")
        for each in reply.segments
    ]
    _print_table(("Segment", "Name", "Rows", "Share"), lines)


def _print_result(reply: AnalyzeReply) -> None:
    _print_segments(reply)
    click.echo(
        f"Real clusters: {reply.clusters}. Stability: {reply.stability:.2f}. "
        f"Unusual rows: {reply.unusual_rows:,}. Seed: {reply.seed}."
    )
    for name, agreement in reply.agreement.items():
        click.echo(plain(f"Agreement with {name}: {agreement:.2f} (adjusted Rand index)."))


def _print_table(headers: Sequence[str], lines: Sequence[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*headers, box=box.SIMPLE_HEAD, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for line in lines:
        table.add_row(*(Text(plain(cell)) for cell in line))  # As Text, it is not read as markup.
    Console().print(table)
