"""The jobs, run from the real menu script against a test spreadsheet."""

import shlex
import sys
from base64 import b64decode, b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import click
import orjson

from local_sheets import LocalSheets, by_hand
from local_sheets.script import ScriptHost
from local_sheets.to_png import to_png
from local_sheets.to_xlsx import to_xlsx
from sheets_adapter import Value
from som_sheets import samples
from som_sheets.cli.local_stack import menu_for, service_for
from som_sheets.cli.saving import allow_writing, content_of, force_option, make_folder, save
from som_sheets.cli.terminal import print_colours, progress
from som_sheets.output import check_writable, shown
from som_sheets.palette.sample import SAMPLE_PICTURE
from som_sheets.segments.facts import SegmentFacts
from som_sheets.segments.listing import segment_lines
from som_sheets.text import counted

_FILES = (
    "colour-map.png",
    "palette.png",
    "palette.gif",
    "animals.png",
    "customers.png",
    "som-sheets-demo.xlsx",
)
_CHECKSUMS = ".som-sheets-demo.sha256"  # tells the last run's files from those a user changed


class _Job(NamedTuple):
    label: str
    reply: Any
    screenshot: bytes


@click.command("demo")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="som-demo",
    show_default=True,
    help="The folder for the workbook and the pictures.",
)
@force_option
def demo_command(out: Path, force: bool) -> None:
    """Run the jobs through the menu script, the service and gspread, with no Google account."""
    make_folder(out)
    check_writable(out / _CHECKSUMS)
    earlier = (content_of(out / _CHECKSUMS) or b"").splitlines(keepends=True)
    changed = [name for name in _FILES if _checksum(name, content_of(out / name)) not in earlier]
    allow_writing((out / name for name in changed), force)

    with progress() as on_phase:
        on_phase("running the jobs")
        jobs, workbook = _run_jobs()
    start, trained, palette, *tables = jobs
    contents = [trained.screenshot, palette.screenshot, b64decode(palette.reply["gif"])]
    files = dict(
        zip(_FILES, [*contents, *(job.screenshot for job in tables), workbook], strict=True)
    )
    for name, content in files.items():
        save(out / name, content)
    save(out / _CHECKSUMS, b"".join(_checksum(*file) for file in files.items()))

    _announce(start)
    _announce(trained)
    print_colours(start.reply["colours"], trained.reply["colours"])
    _announce(palette)
    print_colours([[colour["hex"] for colour in palette.reply["main_colours"]]])
    for job in tables:
        _announce(job)
        for line in segment_lines(list(map(SegmentFacts.model_validate, job.reply["segments"]))):
            click.echo(f"  {line}")
        if outcome := job.reply["outcome"]:
            click.echo(f"  {outcome['summary']}")
    click.echo(f"\nSaved in {shown(out)}: {', '.join(files)}")
    click.echo(f"To click the menu yourself, in a browser: {shlex.quote(shown(sys.argv[0]))} open")


def _checksum(name: str, content: bytes | None) -> bytes:
    """A line as sha256sum writes it."""
    return f"{sha256(content or b'').hexdigest()}  {name}\n".encode()


def _run_jobs() -> tuple[list[_Job], bytes]:
    """The jobs, and the workbook that they made as an xlsx."""
    with LocalSheets() as sheets:
        book = sheets.create("SOM Sheets demo")
        (empty,) = book.tabs
        menu = menu_for(sheets, book)
        # Nobody is watching the frames, so there is no pause between them.
        with service_for(menu, sheets, frame_seconds=0):
            jobs = [
                _clicked(menu, "Initialize"),
                _clicked(menu, "Train"),
                _palette(menu),
                _table(menu, "Animals", samples.animals()),
                _table(menu, "Made-up customers", samples.customers(), outcome="Cancelled"),
            ]
        by_hand.delete(book, empty)
        return jobs, to_xlsx(book)


def _clicked(menu: ScriptHost, label: str) -> _Job:
    menu.click(label)
    return _last_job(menu, label)


def _palette(menu: ScriptHost) -> _Job:
    image = b64encode(SAMPLE_PICTURE.read_bytes()).decode()
    menu.call("makePalette", {"image": image, "gif": True})
    return _last_job(menu, "Palette from image")


def _table(menu: ScriptHost, title: str, rows: list[list[Value]], **options: str) -> _Job:
    menu.active_tab_id = by_hand.add_tab(menu.book, title, rows).id
    menu.call("analyzeTable", options)
    return _last_job(menu, f"Map this table ({title})")


def _last_job(menu: ScriptHost, label: str) -> _Job:
    reply = orjson.loads(menu.fetches[-1].reply)
    if "error" in reply:
        raise click.ClickException(f"{label} failed: {reply['error']['message']}")
    return _Job(label, reply, to_png(menu.book.tab(menu.active_tab_id)))


def _announce(job: _Job) -> None:
    reply = job.reply
    requests = reply["api"]["reads"] + reply["api"]["writes"]
    frames = f", with {counted(reply['frames'], 'frame')} on the way" if reply.get("frames") else ""
    click.secho(f"\nSOM ▸ {job.label}", bold=True)
    click.echo(f"{reply['message']} ({requests} Sheets requests{frames})")
