"""Commands for getting a real spreadsheet going."""

import shutil
from pathlib import Path

import click

import apps_script
from sheets_adapter.assumptions import check_assumptions
from som_sheets.cli.options import CommonOptions, credentials_option
from som_sheets.cli.targets import target_for
from som_sheets.cli.terminal import plain


@click.command("script")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace files of the same names that differ.")
def script_command(folder: Path, force: bool) -> None:
    """Write the Apps Script files into DIR, for clasp or for pasting."""
    files = apps_script.files()
    differing = [
        file.name
        for file in files
        if (folder / file.name).exists() and (folder / file.name).read_bytes() != file.read_bytes()
    ]
    if differing and not force:
        raise click.ClickException(
            f"{folder} has its own {', '.join(differing)}. Pass --force to replace them."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        click.echo(f"Wrote {shutil.copyfile(file, folder / file.name)}")


@click.command("check")
@click.argument("sheet", required=False)
@credentials_option
def check_command(sheet: str | None, credentials: Path | None) -> None:
    """Try what SOM Sheets assumes about Google, in a scratch tab that is then removed.

    Without SHEET, the test spreadsheet is checked.
    """
    failed = 0
    with target_for(sheet, CommonOptions(credentials=credentials)) as target:
        click.secho(f"{'Assumption':<52}Result", bold=True)
        for assumption, holds, error in check_assumptions(target.start().sheet):
            result = click.style("holds", fg="green") if holds else click.style("FAILS", fg="red")
            click.echo(f"{assumption:<52}{result} {plain(error)}".rstrip())
            failed += not holds
    if failed:
        raise click.ClickException(f"Assumptions that do not hold: {failed}. Please report them.")
