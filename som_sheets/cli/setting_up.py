"""Commands for getting a real spreadsheet going."""

import re
from pathlib import Path

import click

import apps_script
from apps_script.icon import listing_pictures
from som_sheets.cli.options import CommonOptions, credentials_option
from som_sheets.cli.saving import allow_writing, content_of, force_option, make_folder, save
from som_sheets.cli.targets import target_for
from som_sheets.cli.terminal import plain
from som_sheets.errors import RefusalError
from som_sheets.output import shown
from som_sheets.service.check_schemas import CheckReply

# What urlFetchWhitelist takes: https and a full domain, with no wildcard.
_ADDRESS = re.compile(r"https://[a-z0-9-]+(\.[a-z0-9-]+)+(:\d+)?(/[\w.~-]+)*", re.ASCII)


def _checked_address(_context: object, _option: object, given: str | None) -> str | None:
    if given is None:
        return None
    if not _ADDRESS.fullmatch(address := given.strip().rstrip("/")):
        raise click.BadParameter("give the service's address, such as https://som.example.com")
    return address


def _refuse_separate_files(folder: Path) -> None:
    """clasp would push them too, and a name that is declared twice stops the whole script."""
    names = [*apps_script.source_names(), "Code.js", "Connect.html"]
    if found := sorted(name for name in names if content_of(folder / name) is not None):
        raise RefusalError(
            "file_exists",
            f"Code.gs takes the place of these files in {shown(folder)}: {', '.join(found)}. "
            "Delete them, or choose another folder.",
        )


@click.command("script")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--add-on",
    "address",
    metavar="ADDRESS",
    callback=_checked_address,
    help="Build an Editor add-on for the service at ADDRESS, with its listing's pictures.",
)
@force_option
def script_command(folder: Path, address: str | None, force: bool) -> None:
    """Write Code.gs and appsscript.json into DIR, for pasting or for clasp."""
    make_folder(folder)
    _refuse_separate_files(folder)
    files = {folder / name: text.encode() for name, text in apps_script.bundle(address).items()}
    if address:
        files |= {folder / name: png for name, png in listing_pictures().items()}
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
