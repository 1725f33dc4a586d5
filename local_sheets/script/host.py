"""A script bound to a workbook, and one person who uses it."""

import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from local_sheets.script.errors import ScriptError
from local_sheets.script.execution import execute
from local_sheets.script.fetching import Fetch, Fetcher
from local_sheets.script.screen import MenuItem, Screen, Seen
from local_sheets.script.services import Services
from local_sheets.workbook import Workbook


class ScriptHost:
    """Runs the .js and .html files of `script_dir` unchanged.

    `routes` maps each address that the script may fetch to the one that really answers.
    """

    def __init__(
        self,
        book: Workbook,
        script_dir: Path,
        *,
        token: str,
        routes: Mapping[str, str],
        user_properties: Mapping[str, str] | None = None,
    ) -> None:
        self.book = book
        self.script_dir = script_dir
        self.token = token
        self.user_properties = dict(user_properties or {})
        self.fetcher = Fetcher(routes)
        self.document_lock = threading.Lock()
        self.jobs_started = 0  # A job lasts as long as a script holds the document lock.
        self.selection = "A1"
        self._active_tab_id = book.tabs[0].id

    @property
    def active_tab_id(self) -> int:
        """The first visible tab takes over from one that was removed or hidden."""
        with self.book.lock:
            visible = [tab.id for tab in self.book.tabs if not tab.hidden]
        return self._active_tab_id if self._active_tab_id in visible else visible[0]

    @active_tab_id.setter
    def active_tab_id(self, tab_id: int) -> None:
        if tab_id != self.active_tab_id:
            self.selection = "A1"
        self._active_tab_id = self.book.tab(tab_id).id

    def running_job(self) -> int | None:
        return self.jobs_started if self.document_lock.locked() else None

    @property
    def fetches(self) -> list[Fetch]:
        """The latest answered requests, oldest first."""
        return self.fetcher.fetches

    def menu(self) -> list[MenuItem]:
        """Run onOpen, with the limited rights of a simple trigger."""
        services = Services(self, Seen(), limited=True)
        execute(self.script_dir, services, "onOpen", [])
        return services.menu_items

    def click(self, label: str, answers: Iterable[str] = ()) -> Seen:
        """Choose a menu item, whose closing "…" may be left out. See `Seen` for the answers."""
        functions = {item.label.removesuffix("…"): item.function for item in self.menu()}
        seen = Seen(answers)
        self.call(functions[label.removesuffix("…")], screen=seen)
        return seen

    def call(self, name: str, *values: Any, screen: Screen | None = None) -> Any:
        """google.script.run: JSON values in and out, and ScriptError for what is thrown."""
        if name.endswith("_"):
            raise ScriptError(f"Script function not found: {name}")
        return execute(self.script_dir, Services(self, screen or Seen()), name, values)
