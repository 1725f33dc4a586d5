"""The jobs, clicked in the real menu script against a test spreadsheet."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click
import orjson

from local_sheets import LocalSheets
from local_sheets.script import ScriptHost
from local_sheets.to_png import to_png
from local_sheets.to_xlsx import to_xlsx
from som_service.cli.local_stack import menu_for, service_for
from som_service.cli.terminal import print_colours


@click.command("demo")
@click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    default="som-demo",
    show_default=True,
    help="The folder for the workbook and the pictures.",
)
def demo_command(out: Path) -> None:
    """Run the jobs through the menu script, the service and gspread, with no Google account."""
    out.mkdir(parents=True, exist_ok=True)
    with LocalSheets() as sheets:
        book = sheets.create("SOM Sheets demo")
        menu = menu_for(sheets, book)
        # Nobody is watching the frames, so there is no pause between them.
        with service_for(menu, sheets, frame_seconds=0):
            files = _colour_map(menu)
        files["som-sheets-demo.xlsx"] = to_xlsx(book)
    for name, content in files.items():
        (out / name).write_bytes(content)
        click.echo(f"Saved {out / name}")
    click.echo(f"\nTo click the menu yourself, in a browser: {shlex.quote(sys.argv[0])} open")


def _colour_map(menu: ScriptHost) -> dict[str, bytes]:
    before, after = _click(menu, "Initialize"), _click(menu, "Train")
    print_colours(before["colours"], after["colours"])
    return {"colour-map.png": to_png(menu.book.tab(menu.active_tab_id))}


def _click(menu: ScriptHost, label: str) -> Any:
    menu.click(label)
    return _last_reply(menu, label)


def _last_reply(menu: ScriptHost, label: str) -> Any:
    reply = orjson.loads(menu.fetches[-1].reply)
    if "error" in reply:
        raise click.ClickException(f"{label} failed: {reply['error']['message']}")
    requests = reply["api"]["reads"] + reply["api"]["writes"]
    click.echo(f"{click.style(f'SOM ▸ {label}', bold=True)}  {reply['message']}")
    frames = f", {reply['frames']} of them frames" if reply.get("frames") else ""
    click.secho(f"{requests} Sheets requests{frames}", dim=True)
    return reply
