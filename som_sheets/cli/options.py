"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from sheets_adapter import SheetsError
from som_sheets.cli.saving import OutputFile, check_outputs, force_option
from som_sheets.cli.terminal import plain
from som_sheets.errors import RefusalError
from som_sheets.jobs.schemas import ErrorReply
from som_sheets.shapes import ShapeName

Command = Callable[..., None]

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@dataclass(frozen=True)
class CommonOptions:
    """The options that every job takes."""

    as_json: bool = False
    out: Path | None = None
    credentials: Path | None = None


credentials_option = click.option(
    "--credentials",
    type=EXISTING_FILE,
    help="A service account's key file. [default: application default credentials]",
)
seed_option = click.option("--seed", type=int, help="The same seed repeats a run.")
tab_option = click.option("--tab", help="The tab's title. [default: the one in SHEET's address]")


def _common_options(out_type: OutputFile, out_help: str) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @click.option("--json", "as_json", is_flag=True, help="Print the REST reply.")
        @click.option("--out", type=out_type, help=out_help)
        @force_option
        @credentials_option
        @wraps(command)
        def bundled(
            as_json: bool, out: Path | None, force: bool, credentials: Path | None, **others: Any
        ) -> None:
            try:
                check_outputs(force)
                command(common=CommonOptions(as_json, out, credentials), **others)
            except (RefusalError, SheetsError) as error:
                if as_json:
                    reply = ErrorReply.of(error)
                    reply.error.message = plain(error.message)
                    click.echo(reply.model_dump_json())
                raise

        return bundled

    return decorate


# Each hands a command one `common` argument, once the files that it will write are checked.
common_options = _common_options(OutputFile(".xlsx"), "Save a local run's workbook as this xlsx.")
common_table_options = _common_options(
    OutputFile(".xlsx", ".csv"), "Save a file's result as this xlsx, or its rows as this csv."
)


def shape_options(command: Command) -> Command:
    for option in (
        click.option("--layers", type=int, help="A block's depth in units."),
        click.option("--columns", type=int, help="The map's width in units."),
        click.option("--rows", type=int, help="The map's height in units."),
        click.option("--shape", type=click.Choice(get_args(ShapeName)), help="The map's shape."),
    ):
        command = option(command)
    return command
