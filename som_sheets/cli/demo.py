"""The jobs, run from the real menu script against a test spreadsheet."""

import shlex
import sys
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

import click
import orjson

from local_sheets import LocalSheets, by_hand
from local_sheets.script import ScriptHost
from local_sheets.to_png import to_png
from local_sheets.to_xlsx import to_xlsx
from sheets_adapter import Value
from som_sheets import samples
from som_sheets.cli.local_stack import menu_for, service_for
from som_sheets.cli.terminal import print_colours
from som_sheets.palette.sample import SAMPLE_PICTURE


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
    files = {}
    with LocalSheets() as sheets:
        book = sheets.create("SOM Sheets demo")
        (empty,) = book.tabs
        menu = menu_for(sheets, book)
        # Nobody is watching the frames, so there is no pause between them.
        with service_for(menu, sheets, frame_seconds=0):
            files["colour-map.png"] = _colour_map(menu)
            files["palette.png"], files["palette.gif"] = _palette(menu)
            files["animals.png"] = _table(menu, "Animals", samples.animals(), outcomes=0)
            files["customers.png"] = _table(menu, "Made-up customers", samples.customers(), 1)
        by_hand.delete(book, empty)
        files["som-sheets-demo.xlsx"] = to_xlsx(book)
    for name, content in files.items():
        (out / name).write_bytes(content)
    click.echo(f"\nSaved in {out}: {', '.join(files)}")
    click.echo(f"To click the menu yourself, in a browser: {shlex.quote(sys.argv[0])} open")


def _colour_map(menu: ScriptHost) -> bytes:
    maps = []
    for label in ("Initialize", "Train"):
        menu.click(label)
        maps.append(_announce(menu, label)["colours"])
    print_colours(*maps)
    return _screenshot(menu)


def _palette(menu: ScriptHost) -> tuple[bytes, bytes]:
    menu.call(
        "makePalette", {"image": b64encode(SAMPLE_PICTURE.read_bytes()).decode(), "gif": True}
    )
    reply = _announce(menu, "Palette from image")
    print_colours([[colour["hex"] for colour in reply["main_colours"]]])
    return _screenshot(menu), b64decode(reply["gif"])


def _table(menu: ScriptHost, title: str, rows: list[list[Value]], outcomes: int) -> bytes:
    """The last `outcomes` columns are overlays."""
    menu.active_tab_id = by_hand.add_tab(menu.book, title, rows).id
    menu.call("analyzeTable", {"overlay": rows[0][len(rows[0]) - outcomes :]})
    for segment in _announce(menu, f"Map this table ({title})")["segments"]:
        click.echo(f"  {segment['id']}. {segment['name']} ({segment['rows']} rows)")
    return _screenshot(menu)


def _screenshot(menu: ScriptHost) -> bytes:
    return to_png(menu.book.tab(menu.active_tab_id))


def _announce(menu: ScriptHost, label: str) -> Any:
    """Print what the service last replied, and return it."""
    reply = orjson.loads(menu.fetches[-1].reply)
    if "error" in reply:
        raise click.ClickException(f"{label} failed: {reply['error']['message']}")
    requests = reply["api"]["reads"] + reply["api"]["writes"]
    frames = f", {reply['frames']} of them frames" if reply.get("frames") else ""
    click.secho(f"\nSOM ▸ {label}", bold=True)
    click.echo(f"{reply['message']} ({requests} Sheets requests{frames})")
    return reply
