"""The data model: a workbook and its tabs. Rows and columns count from zero.

Hold `book.lock` while reading anything that a request might be changing. Change things inside
`with book.change(tab):`, or through `local_sheets.by_hand`, which does that for you.
"""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from local_sheets.display import display
from local_sheets.errors import SheetsError
from worksheets.sheet import Sheet

MAX_CELLS = 10_000_000
MAX_COLUMNS = 18_278
MAX_CELL_TEXT = 50_000
MAX_TITLE = 100


@dataclass(eq=False)
class Tab(Sheet):
    """A sheet of a workbook. Its position is its index in `Workbook.tabs`."""

    locale: str = "en_US"
    protected: bool = False

    def display(self, row: int, column: int) -> str:
        """The text that a person sees, with the number format applied."""
        return display(self.value(row, column), self.format(row, column).number, self.locale)


class Workbook:
    """A spreadsheet file. It starts with tab 0, "Sheet1", of 1000 × 26 cells."""

    def __init__(self, title: str, locale: str = "en_US") -> None:
        self.id = "local-" + secrets.token_hex(19)
        self.title = title
        self.locale = locale
        self.tabs = [Tab(0, "Sheet1", locale=locale)]
        self.lock = threading.RLock()
        self.revision = 0  # rises with every change
        self.on_change: Callable[[Change], None] | None = None  # called after it, under the lock

    def find(self, key: int | str) -> Tab | None:
        """The tab with this id or title, if there is one. Titles ignore case."""
        if isinstance(key, str):
            return next((tab for tab in self.tabs if tab.title.lower() == key.lower()), None)
        return next((tab for tab in self.tabs if tab.id == key), None)

    def tab(self, key: int | str) -> Tab:
        """The tab with this id or title; SheetsError if there is none."""
        if tab := self.find(key):
            return tab
        raise SheetsError(f"No grid with {'title' if isinstance(key, str) else 'id'}: {key}")

    @contextmanager
    def change(self, *tabs: Tab) -> Iterator["Change"]:
        """Lock the book for one atomic change: an exception undoes it, success counts a revision.

        Name the tabs to be edited, here or later with `touch`, so that only they are saved.
        """
        with self.lock:
            change = Change(list(self.tabs))
            for tab in tabs:
                change.touch(tab)
            try:
                yield change
            except BaseException:
                self.tabs = change.order
                change.undo()
                raise
            self.revision += 1
            if self.on_change:
                self.on_change(change)

    def add(self, tab: Tab, index: int | None = None) -> Tab:
        """Insert a tab, last by default, if its id, title and size allow."""
        if self.find(tab.id):
            raise SheetsError(f"Sheet with id {tab.id} already exists.")
        self.check_title(tab, tab.title)
        self.check_size(tab, tab.row_count, tab.column_count)
        tab.locale = self.locale
        self.tabs.insert(len(self.tabs) if index is None else index, tab)
        return tab

    def remove(self, tab: Tab) -> None:
        if all(other.hidden for other in self.tabs if other is not tab):
            raise SheetsError("You can't remove all the visible sheets in a document.")
        self.tabs.remove(tab)

    def check_title(self, tab: Tab, title: str) -> None:
        if not title:
            raise SheetsError("The sheet name cannot be empty.")
        if len(title) > MAX_TITLE:
            raise SheetsError(f"The sheet name cannot be greater than {MAX_TITLE} characters.")
        if self.find(title) not in (None, tab):
            raise SheetsError(
                f'A sheet with the name "{title}" already exists. Please enter another name.'
            )

    def check_size(self, tab: Tab, row_count: int, column_count: int) -> None:
        if row_count < 1 or column_count < 1:
            raise SheetsError("You can't delete all the rows or columns on the sheet.")
        if column_count > MAX_COLUMNS:
            raise SheetsError(
                "This action would increase the number of columns in the sheet above the limit of "
                f"{MAX_COLUMNS} columns."
            )
        rest = sum(other.row_count * other.column_count for other in self.tabs if other is not tab)
        if rest + row_count * column_count > MAX_CELLS:
            raise SheetsError(
                "This action would increase the number of cells in the workbook above the limit of "
                f"{MAX_CELLS} cells."
            )

    def free_title(self, title: str) -> str:
        """The title itself, or with the first number that makes it free."""
        free, number = title, 1
        while self.find(free):
            number += 1
            free = f"{title} {number}"
        return free


class Change:
    """The list of tabs and each touched tab before a change, kept so that they can be put back."""

    def __init__(self, order: list[Tab]) -> None:
        self.order = order
        self.before: dict[Tab, Tab] = {}

    def touch(self, tab: Tab) -> Tab:
        if tab not in self.before:
            self.before[tab] = tab.copy()
        return tab

    def undo(self) -> None:
        for tab, before in self.before.items():
            vars(tab).update(vars(before))


def new_id() -> int:
    """An id for a tab or for metadata: random and within int32, like Google's."""
    return secrets.randbelow(2**31 - 1) + 1


def check_text(text: str) -> str:
    # Counted in UTF-16 units, the stricter reading of "characters".
    if len(text) > MAX_CELL_TEXT // 2 and len(text.encode("utf-16-le")) > 2 * MAX_CELL_TEXT:
        raise SheetsError(
            f"Your input contains more than the maximum of {MAX_CELL_TEXT} characters in a "
            "single cell."
        )
    return text
