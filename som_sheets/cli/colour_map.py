"""The colour demo's commands."""

from pathlib import Path
from typing import Any, get_args

import click

from som_sheets.cli.gif import gif_option, save_gif
from som_sheets.cli.options import (
    CommonOptions,
    common_options,
    seed_option,
    shape_options,
    tab_option,
)
from som_sheets.cli.targets import target_for
from som_sheets.cli.terminal import print_colours, print_reply
from som_sheets.colour_map.schemas import ColourMapReply, RecipeName
from som_sheets.jobs.schemas import Reply
from som_sheets.shapes import ShapeOptions

_sheet_argument = click.argument("sheet", required=False)
_recipe_option = click.option("--recipe", type=click.Choice(get_args(RecipeName)))


@click.command("initialize")
@_sheet_argument
@shape_options
@_recipe_option
@seed_option
@tab_option
@common_options
def initialize_command(sheet: str | None, common: CommonOptions, **options: Any) -> None:
    """Fill a map with random colours.

    SHEET is a Google spreadsheet's address or id; without it, a test spreadsheet is used.
    """
    with target_for(sheet, common) as target:
        reply = target.run("initialize", **options)
    _show(reply, common)


@click.command("train")
@_sheet_argument
@click.option("--steps", type=int, help="[default: 1,000, or more on a large map]")
@click.option("--animate", is_flag=True, help="Show frames in the spreadsheet on the way.")
@gif_option
@shape_options
@_recipe_option
@seed_option
@tab_option
@common_options
def train_command(
    sheet: str | None, gif: Path | None, common: CommonOptions, **options: Any
) -> None:
    """Train the colour map, from where it stopped.

    Without SHEET, a map of the given shape is first initialized in a test spreadsheet.
    """
    shape = {name: options.pop(name) for name in ShapeOptions.model_fields}
    if sheet and any(shape.values()):
        raise click.UsageError("A map in SHEET gets its shape and size from initialize.")
    with target_for(sheet, common) as target:
        if target.book:
            target.run("initialize", **shape, seed=options["seed"])
        reply = target.run("train", gif=bool(gif), **options)
    _show(reply, common, gif)


@click.command("step")
@_sheet_argument
@click.option("--colour", help="Such as '#ff8800' or orange. [default: a random one]")
@_recipe_option
@seed_option
@tab_option
@common_options
def step_command(sheet: str | None, common: CommonOptions, **options: Any) -> None:
    """Train the colour map on one colour.

    Without SHEET, a map is first initialized in a test spreadsheet.
    """
    with target_for(sheet, common) as target:
        if target.book:
            target.run("initialize", seed=options["seed"])
        reply = target.run("step", **options)
    _show(reply, common)


def _show(reply: Reply, common: CommonOptions, gif: Path | None = None) -> None:
    assert isinstance(reply, ColourMapReply)
    save_gif(gif, reply.gif)
    print_reply(reply, common.as_json, lambda: print_colours(reply.colours))
