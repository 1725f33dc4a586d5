"""The palette command."""

from pathlib import Path
from typing import Any, get_args

import click

from som_sheets.cli.gif import gif_option, save_gif
from som_sheets.cli.options import (
    EXISTING_FILE,
    CommonOptions,
    common_options,
    seed_option,
    shape_options,
)
from som_sheets.cli.targets import target_for
from som_sheets.cli.terminal import plain, print_colours, print_reply
from som_sheets.palette.schemas import PaletteRecipe, PaletteReply


@click.command("palette")
@click.argument("image", type=EXISTING_FILE)
@click.argument("sheet", required=False)
@click.option("--count", type=int, help="The most main colours to list. [default: 8]")
@gif_option
@shape_options
@click.option("--recipe", type=click.Choice(get_args(PaletteRecipe)))
@click.option("--epochs", type=int, help="Passes over the picture's colours. [default: 10]")
@click.option("--rate", type=float, help="The palette recipe's rate. [default: 0.3]")
@click.option("--radius", type=float, help="The palette recipe's radius. [default: 2]")
@seed_option
@common_options
def palette_command(
    image: Path, sheet: str | None, gif: Path | None, common: CommonOptions, **options: Any
) -> None:
    """Map the colours of a PNG, JPEG, WebP or GIF picture, and list the main ones.

    SHEET is a Google spreadsheet's address or id; without it, a test spreadsheet is used.
    """
    from som_sheets.palette.formats import check_file_size

    with target_for(sheet, common) as target:
        check_file_size(image.stat().st_size)
        upload = {"image": image.read_bytes(), "file_name": plain(image.name)}
        reply = target.run("palette", **upload, gif=bool(gif), **options)
    assert isinstance(reply, PaletteReply)
    save_gif(gif, reply.gif)
    print_reply(reply, common.as_json, lambda: print_palette(reply))


def print_palette(reply: PaletteReply) -> None:
    from rich.console import Console

    print_colours(reply.colours)
    console = Console(force_terminal=True, color_system="truecolor", highlight=False)
    console.print()
    for colour in reply.main_colours:
        remark = "  accent" * colour.accent
        console.print(f"[on {colour.hex}]      [/] {colour.hex} {colour.share:6.1%}{remark}")
