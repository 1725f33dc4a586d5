"""The Python half of the stand-ins in google.js, for one run of a script."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from local_sheets.script.errors import GoogleError
from local_sheets.script.html_service import as_served
from local_sheets.script.screen import Dialog, MenuItem, ModalDialog, Screen, Sidebar, Toast

if TYPE_CHECKING:
    from local_sheets.script.host import ScriptHost

MAX_PROPERTY_BYTES = 9 * 1024
SCOPE_PREFIX = "https://www.googleapis.com/auth/"


class Services:
    def __init__(self, host: ScriptHost, screen: Screen, auth_mode: str = "FULL") -> None:
        self.menu_items: list[MenuItem] = []
        self._host = host
        self._screen = screen
        self._auth_mode = auth_mode
        self._holds_lock = False

    def missing(self, what: str) -> None:
        raise NotImplementedError(f"{what} has no stand-in")

    def open_spreadsheet(self) -> None:
        self._require_enabled("SpreadsheetApp.getActive")
        if self._auth_mode == "FULL":
            self._require("SpreadsheetApp.getActive")

    def spreadsheet_id(self) -> str:
        return self._host.book.id

    def active_tab(self) -> int:
        return self._host.active_tab_id

    def tab_title(self, tab_id: int) -> str | None:
        return next((tab.title for tab in self._host.book.tabs if tab.id == tab_id), None)

    def activate(self, tab_id: int) -> None:
        self._host.active_tab_id = tab_id

    def selection(self) -> str:
        return self._host.selection

    def add_menu(self, title: str, entries: list[list[str] | None]) -> None:
        starts_group = False
        for entry in entries:
            if entry:
                self.menu_items.append(MenuItem(title, entry[0], entry[1], starts_group))
            starts_group = entry is None

    def toast(self, text: str, title: str, seconds: float) -> None:
        self._screen.show_toast(Toast(text, title, seconds))

    def ask(self, title: str, text: str, buttons: str, wants_text: bool) -> tuple[str, str]:
        self.release_lock()  # Google suspends a script at a dialog, and its locks do not last.
        return self._screen.ask(Dialog(title, text, buttons.split("_"), wants_text))

    def sidebar(self, title: str, html: str) -> None:
        self._require("Ui.showSidebar", "script.container.ui")
        self._screen.show_sidebar(Sidebar(title, as_served(html)))

    def modal(self, title: str, html: str, width: int, height: int) -> None:
        self._require("Ui.showModalDialog", "script.container.ui")
        self._screen.show_modal(ModalDialog(title, as_served(html), width, height))

    def properties(self, store: str) -> dict[str, str]:
        self._require_enabled("PropertiesService")
        return {"user": self._host.user_properties, "script": self._host.script_properties}[store]

    def set_property(self, store: str, key: str, value: str) -> None:
        if len(value.encode()) > MAX_PROPERTY_BYTES:
            raise GoogleError("Argument too large: value")
        self.properties(store)[key] = value

    def delete_property(self, store: str, key: str) -> None:
        self.properties(store).pop(key, None)

    def try_lock(self, milliseconds: float) -> bool:
        if not self._holds_lock:
            self._holds_lock = self._host.document_lock.acquire(timeout=milliseconds / 1000)
            self._host.jobs_started += self._holds_lock
        return self._holds_lock

    def release_lock(self) -> None:
        if self._holds_lock:
            self._holds_lock = False
            self._host.document_lock.release()

    def require_all_scopes(self, _mode: str) -> None:
        self._host.consent_prompts += not self._host.has_consented
        self._require("ScriptApp.requireAllScopes")

    def token(self) -> str:
        self._require("ScriptApp.getOAuthToken", "spreadsheets")
        return self._host.token

    def fetch(self, url: str, options: dict[str, Any]) -> dict[str, Any]:
        self._require("UrlFetchApp.fetch", "script.external_request")
        prefixes = self._host.manifest.get("urlFetchWhitelist")
        if prefixes is not None and not url.startswith(tuple(prefixes)):
            raise GoogleError(f"{url} has not been whitelisted in the script manifest.")
        return self._host.fetcher.fetch(url, options)

    def _require(self, call: str, *scopes: str) -> None:
        granted = self._host.manifest.get("oauthScopes", [])
        is_authorized = self._auth_mode == "FULL" and self._host.has_consented
        if not is_authorized or any(SCOPE_PREFIX + scope not in granted for scope in scopes):
            raise GoogleError(f"You do not have permission to call {call}.")

    def _require_enabled(self, call: str) -> None:
        if self._auth_mode == "NONE":
            raise GoogleError(f"You do not have permission to call {call}.")
