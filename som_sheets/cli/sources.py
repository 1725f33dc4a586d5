"""Where a command's table comes from: a Google spreadsheet, or a file that is only ever read."""

import os
import re
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any

import click

from som_sheets.output import shown
from som_sheets.tables.files import FileOptions


def as_file(source: str) -> Path | None:
    """None for a spreadsheet's address or id. An id has no dot or slash."""
    if "/spreadsheets/" in source and "/d/" in source:
        return None
    if os.path.exists(source) and not Path(source).is_dir():  # noqa: PTH110 (Path may raise)
        return Path(source)
    if re.fullmatch(r"[\w-]{20,}", source, re.A):
        return None
    raise click.UsageError(
        f"There is no file {shown(source)}. SOURCE is a file, or a spreadsheet's address or id."
    )


def free_path(source: Path, ending: str) -> Path:
    """A name in the current folder that nothing has yet."""
    stem = os.fsencode(source.stem)[:200].decode(errors="ignore")  # A name has up to 255 bytes.
    names = (f"{stem}-{ending}{f'-{n}' * (n > 1)}.xlsx" for n in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))


def for_file(options: dict[str, Any]) -> tuple[FileOptions, dict[str, Any]]:
    """The options that say how to open a file, and the others."""
    others = dict(options)
    return FileOptions(**{it.name: others.pop(it.name) for it in fields(FileOptions)}), others


def for_sheet(options: dict[str, Any]) -> dict[str, Any]:
    """The fields of the request."""
    of_file, others = for_file(options)
    if of_file.encoding or of_file.separator:
        raise click.UsageError("--encoding and --separator are for files.")
    return others | {"tab": of_file.tab}
