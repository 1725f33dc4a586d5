"""The --gif option."""

from base64 import b64decode
from pathlib import Path

import click

from som_sheets.cli.options import output_file

gif_option = click.option(
    "--gif",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=output_file(".gif"),
    help="Save the learning as this looping GIF.",
)


def save_gif(path: Path | None, in_base64: str | None) -> None:
    if path and in_base64:
        path.write_bytes(b64decode(in_base64))
        click.echo(f"Saved {path}", err=True)
