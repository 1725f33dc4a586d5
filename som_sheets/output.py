"""Writing a user's file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from som_sheets.errors import RefusalError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` if the block ends without an error.

    A replaced file's permissions are kept, and a symbolic link still leads to the file. Any
    OSError becomes a RefusalError.
    """
    with _refusals(path):
        target = _target(path)
        with _file_beside(target) as (temporary, file):
            with suppress(FileNotFoundError):
                shutil.copymode(target, temporary)  # before there is anything private in it
            # The caller may close its file, as a text wrapper does.
            with open(file.fileno(), "wb", closefd=False) as lent:
                yield lent
            os.fsync(file.fileno())
            file.close()
            temporary.replace(target)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now what `replacing` would raise after the work is done. Leaves nothing behind."""
    with _refusals(path), _file_beside(_target(path)):
        pass


def shown(path: str | os.PathLike[str]) -> str:
    """A name that is safe to print: no control characters, and no bytes that are not text."""
    name = "".join(each if each.isprintable() else "\ufffd" for each in os.fspath(path))
    return name if len(name) <= 200 else f"{name[:120]}…{name[-60:]}"


@contextmanager
def _refusals(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = (error.strerror or str(error)).rstrip(".")
        raise RefusalError(
            "not_saved", f"{shown(path)} cannot be saved: {reason[:1].lower()}{reason[1:]}."
        ) from None


def _target(path: str | os.PathLike[str]) -> Path:
    target = Path(os.path.realpath(path))
    with suppress(FileNotFoundError):
        target.stat()  # fails on a name that is too long, or a loop of links
        # A rename would replace these too, though their owner does not expect it.
        if not target.is_file():
            raise OSError("it is not an ordinary file")
        if not os.access(target, os.W_OK):
            raise OSError("the file is read-only")
    return target


@contextmanager
def _file_beside(target: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """In the same folder, since a rename is atomic only within one file system."""
    temporary = target.with_name(f".som-sheets-{secrets.token_hex(6)}.tmp")
    file = temporary.open("xb")
    try:
        with file:
            yield temporary, file
    finally:
        temporary.unlink(missing_ok=True)
