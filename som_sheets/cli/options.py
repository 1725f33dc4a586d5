"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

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


def output_file(suffix: str) -> Callable[[click.Context, click.Parameter, Path | None], Any]:
    """A check that fails before the work, not after it."""

    def check(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() != suffix:
            raise click.BadParameter(f"the name must end in {suffix}")
        if path and not path.parent.is_dir():
            raise click.BadParameter(f"there is no folder {path.parent}")
        return path

    return check


def common_options(command: Command) -> Command:
    """Hands the command one `common` argument."""

    @click.option("--json", "as_json", is_flag=True, help="Print the REST reply.")
    @click.option(
        "--out",
        type=click.Path(dir_okay=False, writable=True, path_type=Path),
        callback=output_file(".xlsx"),
        help="Save a local run's workbook as this xlsx.",
    )
    @credentials_option
    @wraps(command)
    def bundled(as_json: bool, out: Path | None, credentials: Path | None, **others: Any) -> None:
        command(common=CommonOptions(as_json, out, credentials), **others)

    return bundled


def shape_options(command: Command) -> Command:
    for option in (
        click.option("--layers", type=int, help="A block's depth in units."),
        click.option("--columns", type=int, help="The map's width in units."),
        click.option("--rows", type=int, help="The map's height in units."),
        click.option("--shape", type=click.Choice(get_args(ShapeName)), help="The map's shape."),
    ):
        command = option(command)
    return command
