"""The files that a command writes: checked before the work, and replaced only by consent."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from som_sheets.errors import RefusalError
from som_sheets.output import check_writable, replacing, shown

force_option = click.option("--force", is_flag=True, help="Replace files without asking.")


class OutputFile(click.Path):
    """The type of an option that names a file to write. `check_outputs` finds such options."""

    def __init__(self, *suffixes: str) -> None:
        super().__init__(dir_okay=False, readable=False, path_type=Path)
        self.suffixes = suffixes

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        if path.suffix.lower() not in self.suffixes:
            self.fail(f"the name must end in {' or '.join(self.suffixes)}", param, ctx)
        if not os.path.isdir(path.parent):  # noqa: PTH112 (Path raises on a name that is too long)
            self.fail(f"there is no folder {shown(path.parent)}", param, ctx)
        return path


def check_outputs(force: bool) -> None:
    """Check each OutputFile of the running command. None may be a file that the command reads."""
    context = click.get_current_context()
    outputs: dict[str, Path] = {}
    others = []
    for parameter in context.command.params:
        value = context.params.get(parameter.name or "")
        if value and isinstance(parameter.type, OutputFile):
            outputs[parameter.opts[0]] = value
        elif isinstance(value, str | Path):
            others.append(value)
        elif isinstance(value, tuple):  # of an option that repeats
            others += [each for each in value if isinstance(each, str | Path)]
    for flag, path in outputs.items():
        if any(_is_same_file(path, other) for other in others):
            raise click.UsageError(f"{flag} would overwrite {shown(path)}. Choose another name.")
    allow_writing(outputs.values(), force)


def _is_same_file(path: Path, other: str | Path) -> bool:
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False


def allow_writing(paths: Iterable[Path], force: bool) -> None:
    """Refuse unless all can be written, and the user agrees to replace those that exist."""
    existing = []
    for path in paths:
        check_writable(path)
        existing += [path] * path.exists()
    if existing and not force:
        _ask(existing)


def _ask(existing: Sequence[Path]) -> None:
    verb, them = ("exists", "it") if len(existing) == 1 else ("exist", "them")
    fact = f"{', '.join(map(shown, existing))} already {verb}."
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise RefusalError(
            "file_exists", f"{fact} Choose another name, or pass --force to replace {them}."
        )
    if not click.confirm(f"{fact} Replace {them}?", err=True):
        raise RefusalError("file_exists", "Nothing was changed.")


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = str(error.strerror).lower()
        raise RefusalError(
            "not_saved", f"The folder {shown(folder)} cannot be made: {reason}."
        ) from None


def content_of(path: Path) -> bytes | None:
    """None unless it is an ordinary file that can be read."""
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None


def save(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def announce_saved(path: Path) -> None:
    """Said when the command ends, so that a closed pipe cannot stop the saving of another file."""
    click.get_current_context().call_on_close(lambda: click.echo(f"Saved {shown(path)}", err=True))
