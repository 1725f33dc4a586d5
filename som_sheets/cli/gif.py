"""The --gif option."""

from base64 import b64decode
from pathlib import Path

import click

from som_sheets.cli.saving import OutputFile, announce_saved, save

gif_option = click.option(
    "--gif", type=OutputFile(".gif"), help="Save the learning as this looping GIF."
)


def save_gif(path: Path | None, in_base64: str | None) -> None:
    if path and in_base64:
        save(path, b64decode(in_base64))
        announce_saved(path)
