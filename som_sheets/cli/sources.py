"""Where a command's table comes from: a Google spreadsheet, or a file that is only ever read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import is_zipfile

import click

from sheets_adapter import Entries, Entry, NewTab, publish
from som_sheets.cli.options import CommonOptions
from som_sheets.cli.targets import Target, target_for
from som_sheets.drawing.state import draw_state, read_state
from som_sheets.errors import RefusalError
from som_sheets.jobs.schemas import Reply

if TYPE_CHECKING:
    from local_sheets.workbook import Tab, Workbook

_FILE_OPTIONS = ("encoding", "separator")
_DATE_ORDERS = {"day_first": "dmy", "month_first": "mdy", "year_first": "ymd"}
_DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass
class Source:
    target: Target
    options: dict[str, Any]  # of the request
    notices: list[str] = field(default_factory=list)  # from importing a file

    def run(self, job: str, **more: Any) -> Reply:
        reply = self.target.run(job, **self.options, **more)
        reply.notices[:0] = self.notices
        return reply


def as_file(source: str) -> Path | None:
    """None for a spreadsheet's address or id. An id has no dot or slash."""
    if "/spreadsheets/" in source and "/d/" in source:
        return None
    path = Path(source)
    if path.exists() and not path.is_dir():
        return path
    if re.fullmatch(r"[\w-]{20,}", source, re.A):
        return None
    raise click.UsageError(
        f"There is no file {source}. SOURCE is a file, or a spreadsheet's address or id."
    )


def free_path(source: Path, ending: str) -> Path:
    """A name in the current folder that nothing has yet."""
    names = (f"{source.stem}-{ending}{f'-{n}' * (n > 1)}.xlsx" for n in count(1))
    return next(path for path in map(Path, names) if not path.exists() and not path.is_symlink())


@contextmanager
def opened(source: str, common: CommonOptions, options: dict[str, Any]) -> Iterator[Source]:
    """A file is imported into a test spreadsheet."""
    path = as_file(source)
    of_file = {name: options[name] for name in _FILE_OPTIONS}
    options = {name: value for name, value in options.items() if name not in _FILE_OPTIONS}
    if path is None and any(of_file.values()):
        raise click.UsageError("--encoding and --separator are for files.")
    protect(path, common)
    with target_for(None if path else source, common) as target:
        notices: list[str] = []
        if path and target.book:
            marks = options["date_order"], options["decimal_mark"]
            notices = import_into(target.book, path, *marks, tab=options.pop("tab"), **of_file)
        yield Source(target, options, notices)


def protect(path: Path | None, common: CommonOptions) -> None:
    if path and common.out and common.out.exists() and common.out.samefile(path):
        raise click.UsageError(f"--out would overwrite {path}. Choose another name.")


@contextmanager
def _file_refusals() -> Iterator[None]:
    from local_sheets.importing import FileError

    try:
        yield
    except FileError as error:
        raise RefusalError(error.code, error.message) from None


def import_into(
    book: "Workbook",
    path: Path,
    date_order: str | None,
    decimal_mark: str | None,
    *,
    encoding: str | None,
    separator: str | None,
    tab: str | None = None,
    every_sheet: bool = False,
) -> list[str]:
    """Put the file in place of a new book's empty tab. Returns what was decided on the way."""
    from local_sheets import by_hand
    from local_sheets.importing import import_file, import_workbook

    (empty,) = book.tabs
    by_hand.rename(book, empty, book.id[:50])  # Its title may be the one that the file needs.
    notices: list[str] = []
    with _file_refusals():
        if every_sheet and is_zipfile(path):
            import_workbook(book, path)
        else:
            imported = import_file(
                book,
                path,
                sheet=tab,
                encoding=encoding,
                separator=separator,
                decimal=_DECIMAL_MARKS.get(decimal_mark or ""),
                date_order=_DATE_ORDERS.get(date_order or ""),
            )
            imported.tab.hidden, notices = False, imported.notices
    by_hand.delete(book, empty)
    return notices


@contextmanager
def restored_result(target: Target, path: Path, name: str | None) -> Iterator[int]:
    """Lend the spreadsheet the model in a saved workbook. Yields the id to place rows on."""
    from som_sheets.segments.model import REMEDY, Model

    model = read_state(Model, _model_entries(path, name), REMEDY)
    sheet = target.start().sheet
    sheet.read_tabs()
    (tab,) = publish(sheet, path.name[-80:], [NewTab("model", draw_state(model))])
    try:
        yield tab.id
    finally:
        sheet.read_tabs()
        sheet.delete([tab])


def _model_entries(path: Path, name: str | None) -> Entries:
    """A file has lost the marks on our tabs, so a model is known by what it holds."""
    from local_sheets.importing import import_workbook
    from local_sheets.workbook import Workbook
    from som_sheets.segments.titles import MODEL, is_name_of

    with _file_refusals():
        tabs = import_workbook(Workbook(path.stem), path)
    models = [tab for tab in tabs if _holds_saved_state(tab)]
    # The colour map keeps its state in the same way, under another title.
    models = [tab for tab in models if tab.title.endswith(MODEL)] or models
    models = [tab for tab in models if name is None or is_name_of(name, tab.title)]
    if not models:
        raise RefusalError(
            "no_result",
            f"{path} holds no {'such ' * bool(name)}result. Give --result the xlsx that analyze "
            "saved, or a download of the spreadsheet with the result in it.",
        )
    cells = (models[-1].value(row, 0) for row in range(models[-1].row_count))
    return {
        (row, 0): Entry(cell, False, None)
        for row, cell in enumerate(cells)
        if isinstance(cell, str | int)
    }


def _holds_saved_state(tab: "Tab") -> bool:
    return str(tab.value(0, 0)).startswith("SOM Sheets ") and tab.value(1, 0) is not None
