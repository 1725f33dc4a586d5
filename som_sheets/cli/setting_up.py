"""Commands for getting a real spreadsheet going."""

from pathlib import Path

import click

import apps_script
from som_sheets.cli.options import CommonOptions, credentials_option
from som_sheets.cli.saving import allow_writing, content_of, force_option, make_folder, save
from som_sheets.cli.targets import target_for
from som_sheets.cli.terminal import plain
from som_sheets.output import shown
from som_sheets.service.check_schemas import CheckReply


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
    """Try every kind of request that SOM Sheets sends, in scratch tabs that are then removed.

    Without SHEET, the test spreadsheet is checked.
    """
    with target_for(sheet, CommonOptions(credentials=credentials)) as target:
        reply = target.run("check")
    assert isinstance(reply, CheckReply)
    click.secho(f"{'Assumption':<52}Result", bold=True)
    for each in reply.findings:
        result = click.style("holds", fg="green") if each.holds else click.style("FAILS", fg="red")
        click.echo(f"{each.assumption:<52}{result} {plain(each.error)}".rstrip())
    for notice in reply.notices:
        click.echo(plain(notice))
    click.secho("\nFor a bug report (it holds no id, title or cell):", bold=True)
    click.echo(reply.bug_report)
    if not reply.passed:
        raise SystemExit(1)
