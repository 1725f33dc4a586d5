"""Undo and redo for what a person does in the view."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from local_sheets.a1 import Area
from local_sheets.workbook import Tab, Workbook

_MOST_EDITS = 100


class Edit(NamedTuple):
    tab: Tab
    area: Area  # selected when the edit is undone or redone
    do: Callable[[], None]
    undo: Callable[[], None]


class History:
    def __init__(self, book: Workbook) -> None:
        self._book = book
        self._done: deque[Edit] = deque(maxlen=_MOST_EDITS)
        self._undone: deque[Edit] = deque()

    def perform(self, edit: Edit) -> None:
        with self._book.change(edit.tab):
            edit.do()
            self._done.append(edit)
            self._undone.clear()

    def undo(self) -> Edit | None:
        return self._step(self._done, self._undone, lambda edit: edit.undo())

    def redo(self) -> Edit | None:
        return self._step(self._undone, self._done, lambda edit: edit.do())

    def _step(
        self, source: deque[Edit], target: deque[Edit], act: Callable[[Edit], None]
    ) -> Edit | None:
        """Edits of a tab that a job has since removed are passed over."""
        with self._book.lock:
            while source:
                edit = source.pop()
                if edit.tab in self._book.tabs:
                    with self._book.change(edit.tab):
                        act(edit)
                    target.append(edit)
                    return edit
        return None
