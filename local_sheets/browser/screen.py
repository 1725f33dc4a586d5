"""What the script is showing now. The page asks for it several times a second."""

import itertools
import queue
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from local_sheets.script import Dialog, ModalDialog, Sidebar, Toast

DIALOG_SECONDS = 300  # As long as Google waits for an answer.


class BrowserScreen:
    def __init__(self, subject: Callable[[], object]) -> None:
        """A toast with a time limit also goes when `subject`, what it speaks of, changes."""
        self._subject = subject
        self.sidebar: Sidebar | None = None
        self._sidebar_id: int | None = None
        self.modal: ModalDialog | None = None
        self._modal_id: int | None = None
        self._toast: tuple[Toast, float, object] | None = None
        self._dialogs: dict[int, tuple[Dialog, queue.SimpleQueue[tuple[str, str]]]] = {}
        self._ids = itertools.count(1)

    def show_toast(self, toast: Toast) -> None:
        self._toast = toast, time.monotonic(), self._subject()

    def hide_toast(self) -> None:
        """Not one without a time limit, which says that a job is running."""
        if self._toast and self._toast[0].seconds >= 0:
            self._toast = None

    def show_sidebar(self, sidebar: Sidebar) -> None:
        self.sidebar, self._sidebar_id = sidebar, next(self._ids)

    def close_sidebar(self) -> None:
        self._sidebar_id = self.sidebar = None

    def show_modal(self, modal: ModalDialog) -> None:
        self.modal, self._modal_id = modal, next(self._ids)

    def close_modal(self) -> None:
        self._modal_id = self.modal = None

    def ask(self, dialog: Dialog) -> tuple[str, str]:
        answers: queue.SimpleQueue[tuple[str, str]] = queue.SimpleQueue()
        dialog_id = next(self._ids)
        self._dialogs[dialog_id] = dialog, answers
        try:
            return answers.get(timeout=DIALOG_SECONDS)
        except queue.Empty:
            return "CLOSE", ""
        finally:
            self._dialogs.pop(dialog_id, None)

    def answer(self, dialog_id: int, button: str, text: str) -> None:
        if waiting := self._dialogs.pop(dialog_id, None):
            waiting[1].put((button, text))

    def state(self) -> dict[str, Any]:
        dialogs = [{"id": key, **asdict(entry[0])} for key, entry in self._dialogs.copy().items()]
        return {
            "toast": self._current_toast(),
            "dialog": dialogs[0] if dialogs else None,
            "sidebar": self._sidebar_id,
            "modal": self._modal_id,
        }

    def _current_toast(self) -> dict[str, Any] | None:
        if self._toast is None:
            return None
        toast, shown, subject = current = self._toast
        is_old = toast.seconds < time.monotonic() - shown or subject != self._subject()
        if toast.seconds < 0 or not is_old:
            return asdict(toast)
        if self._toast is current:  # The script may just have shown another.
            self._toast = None
        return None
