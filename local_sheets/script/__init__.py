"""Runs a real Apps Script project against a test spreadsheet."""

from local_sheets.script.errors import ScriptError
from local_sheets.script.fetching import Fetch
from local_sheets.script.host import ScriptHost
from local_sheets.script.screen import Dialog, MenuItem, ModalDialog, Screen, Seen, Sidebar, Toast

__all__ = [
    "Dialog",
    "Fetch",
    "MenuItem",
    "ModalDialog",
    "Screen",
    "ScriptError",
    "ScriptHost",
    "Seen",
    "Sidebar",
    "Toast",
]
