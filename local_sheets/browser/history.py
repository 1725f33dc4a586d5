"""Undo and redo. Every change to the book is recorded, so steps are undone strictly in order."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from local_sheets.a1 import Area
from local_sheets.errors import SheetsError
from local_sheets.workbook import Change, Tab, Workbook

MOST_STEPS = 100
MOST_KEPT_CELLS = 5_000_000  # values, formats and notes that only the history still holds


class Edit(NamedTuple):
    """What a person does in the view."""

    tab: Tab
    area: Area  # selected when the edit is undone or redone
    do: Callable[[], None]
    undo: Callable[[], None]


@dataclass(eq=False)
class Job:
    """What a job changed, kept as the state that the book is not in: before it, or after it."""

    number: int | None  # None for a single change from elsewhere
    order: list[Tab]
    states: dict[Tab, Tab]
    changed: set[Tab]  # also those that it added or deleted
    kept_cells: int = 0

    def swap(self, book: Workbook) -> None:
        book.tabs, self.order = self.order, book.tabs
        for tab, state in self.states.items():
            self.states[tab] = tab.copy()
            vars(tab).update(vars(state))

    def count_kept_cells(self, book: Workbook) -> None:
        self.kept_cells = 0
        for tab in self.changed.intersection(self.order):
            for old, new in zip(self.states.get(tab, tab).layers, tab.layers, strict=True):
                shared = set(map(id, new.rows)) if tab in book.tabs else set()
                lengths = {id(row): len(row) for row in old.rows if id(row) not in shared}
                self.kept_cells += len(old.rows) + sum(lengths.values())


Step = Edit | Job


class History:
    def __init__(self, book: Workbook, running_job: Callable[[], int | None] = lambda: None):
        """`running_job` gives the number of the job to which changes now belong, if any."""
        self._book = book
        self._running_job = running_job
        self._done: deque[Step] = deque()
        self._undone: deque[Step] = deque()
        self._is_acting = self._has_forgotten = False
        book.on_change = self._record

    def perform(self, edit: Edit) -> None:
        with self._book.lock:
            self._act(edit, edit.do)
            self._add(edit)

    def undo(self) -> Step | None:
        with self._book.lock:
            if not self._done and self._has_forgotten:
                raise SheetsError(
                    "Nothing was undone: the step before is too old or too large to be kept."
                )
            return self._move(self._done, self._undone, lambda edit: edit.undo)

    def redo(self) -> Step | None:
        with self._book.lock:
            return self._move(self._undone, self._done, lambda edit: edit.do)

    def _move(
        self, source: deque[Step], target: deque[Step], action: Callable[[Edit], Callable[[], None]]
    ) -> Step | None:
        if not source:
            return None
        step = source[-1]
        if isinstance(step, Edit):
            self._act(step, action(step))
        elif self._running_job() is None:
            self._act(step, lambda: step.swap(self._book))
        else:
            raise SheetsError("A job is running. Undo or redo when it has ended.")
        target.append(source.pop())
        return step

    def _act(self, step: Step, action: Callable[[], None]) -> None:
        self._is_acting = True
        try:
            with self._book.change(*[step.tab] if isinstance(step, Edit) else []):
                action()
        finally:
            self._is_acting = False

    def _record(self, change: Change) -> None:
        if self._is_acting:
            return
        number = self._running_job()
        job = self._resumed(number) or Job(number, change.order, {}, set())
        for tab, before in change.before.items():
            if tab in job.order:
                job.states.setdefault(tab, before)
        job.changed |= change.before.keys() | (set(change.order) ^ set(self._book.tabs))
        job.count_kept_cells(self._book)
        self._add(job)

    def _resumed(self, number: int | None) -> Job | None:
        """Take out this job's earlier writes, unless the person has since edited the same tabs."""
        edited = set()
        for step in reversed(self._done):
            if isinstance(step, Edit):
                edited.add(step.tab)
            elif number is None or step.number != number or edited & step.changed:
                break
            else:
                self._done.remove(step)
                return step
        return None

    def _add(self, step: Step) -> None:
        self._undone.clear()
        self._done.append(step)
        while len(self._done) > MOST_STEPS or self._kept_cells() > MOST_KEPT_CELLS:
            self._done.popleft()
            self._has_forgotten = True

    def _kept_cells(self) -> int:
        return sum(step.kept_cells for step in self._done if isinstance(step, Job))
