"""All of the product on this machine: test spreadsheet, service and menu script."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import apps_script
from local_sheets import LocalSheets
from local_sheets.script import ScriptHost
from local_sheets.serving import serve_in_thread
from local_sheets.workbook import Workbook
from som_sheets.jobs.settings import Settings
from som_sheets.service.app import create_app

# The script takes https addresses only; the host leads this one to loopback.
_SERVICE_ADDRESS = "https://som-sheets.test"


def menu_for(sheets: LocalSheets, book: Workbook) -> ScriptHost:
    return ScriptHost(book, apps_script.bundle(), token=sheets.token(book, "edit"), routes={})


@contextmanager
def service_for(
    menu: ScriptHost, sheets: LocalSheets, frame_seconds: float = Settings.frame_seconds
) -> Iterator[None]:
    """Run the service, and connect the menu to it as a person would."""
    key = secrets.token_urlsafe()
    app = create_app(Settings(key, sheets.url, frame_seconds=frame_seconds))
    with serve_in_thread(app) as service_url:
        menu.fetcher.routes[_SERVICE_ADDRESS] = service_url
        menu.call("connect", _SERVICE_ADDRESS, key)
        yield
