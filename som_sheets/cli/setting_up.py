"""Commands for getting a real spreadsheet going."""

from pathlib import Path

import click

import apps_script
from sheets_adapter.assumptions import check_assumptions
from som_sheets.cli.options import CommonOptions, credentials_option
from som_sheets.cli.saving import allow_writing, content_of, force_option, make_folder, save
from som_sheets.cli.targets import target_for
from som_sheets.cli.terminal import plain
from som_sheets.output import shown


@click.command("script")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@force_option
def script_command(folder: Path, force: bool) -> None:
    """Write the Apps Script files into DIR, for clasp or for pasting."""
    make_folder(folder)
    files = {folder / file.name: file.read_bytes() for file in apps_script.files()}
    differing = [path for path, content in files.items() if content_of(path) != content]
    allow_writing(differing, force)
    for path in differing:
        save(path, files[path])
    for path in files:
        click.echo(f"Wrote {shown(path)}")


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
