"""A script bound to a workbook, and one person who uses it."""

import json
import threading
from collections.abc import Iterable, Mapping
from typing import Any

from local_sheets.script.errors import ScriptError
from local_sheets.script.execution import execute
from local_sheets.script.fetching import Fetch, Fetcher
from local_sheets.script.screen import MenuItem, Screen, Seen
from local_sheets.script.services import Services
from local_sheets.workbook import Workbook


class ScriptHost:
    """Runs a project unchanged. `files` has the text of its manifest and .gs files, by name.

    `routes` maps each address that the script may fetch to the one that really answers.
    """

    def __init__(
        self,
        book: Workbook,
        files: Mapping[str, str],
        *,
        token: str,
        routes: Mapping[str, str],
        user_properties: Mapping[str, str] | None = None,
    ) -> None:
        self.book = book
        self.files = dict(files)
        self.manifest = json.loads(files["appsscript.json"])
        self.token = token
        self.user_properties = dict(user_properties or {})
        self.script_properties: dict[str, str] = {}
        self.has_consented = True  # False: the person left the permissions unticked.
        self.consent_prompts = 0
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

    def menu(self, auth_mode: str = "LIMITED") -> list[MenuItem]:
        """Run onOpen as a simple trigger. An add-on not yet used in the file gets "NONE"."""
        services = Services(self, Seen(), auth_mode)
        execute(self.files, services, "onOpen", [{"authMode": auth_mode}])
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
        return execute(self.files, Services(self, screen or Seen()), name, values)
