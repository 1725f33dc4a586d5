"""What a script shows to the person in the spreadsheet."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class MenuItem:
    menu: str
    label: str
    function: str
    starts_group: bool


@dataclass(frozen=True)
class Toast:
    text: str
    title: str
    seconds: float  # Negative: it stays until the next one.


@dataclass(frozen=True)
class Dialog:
    title: str
    text: str
    buttons: list[str]
    wants_text: bool


@dataclass(frozen=True)
class Sidebar:
    title: str
    html: str


@dataclass(frozen=True)
class ModalDialog:
    """Unlike an alert, it does not suspend the script."""

    title: str
    html: str
    width: int
    height: int


class Screen(Protocol):
    def show_toast(self, toast: Toast) -> None: ...

    def show_sidebar(self, sidebar: Sidebar) -> None: ...

    def show_modal(self, modal: ModalDialog) -> None: ...

    def ask(self, dialog: Dialog) -> tuple[str, str]:
        """Wait for the person; return the button pressed (or "CLOSE") and the text typed."""


class Seen:
    """A screen that keeps what it is shown and gives prepared answers.

    An answer is a button ("YES", "CANCEL", ...), or for a prompt the text to type before OK.
    An alert whose only button is OK needs none.
    """

    def __init__(self, answers: Iterable[str] = ()) -> None:
        self.toasts: list[str] = []
        self.alerts: list[str] = []
        self.prompts: list[str] = []
        self.sidebar: Sidebar | None = None
        self.modal: ModalDialog | None = None
        self._answers = list(answers)

    def show_toast(self, toast: Toast) -> None:
        self.toasts.append(toast.text)

    def show_sidebar(self, sidebar: Sidebar) -> None:
        self.sidebar = sidebar

    def show_modal(self, modal: ModalDialog) -> None:
        self.modal = modal

    def ask(self, dialog: Dialog) -> tuple[str, str]:
        (self.prompts if dialog.wants_text else self.alerts).append(dialog.text)
        if dialog.buttons == ["OK"] and not dialog.wants_text:
            return "OK", ""
        if not self._answers:
            raise LookupError(f"No answer was prepared for: {dialog.text}")
        answer = self._answers.pop(0)
        if answer in [*dialog.buttons, "CLOSE"]:
            return answer, ""
        if not dialog.wants_text:
            raise LookupError(f"{answer} is not a button of: {dialog.text}")
        return "OK", answer
