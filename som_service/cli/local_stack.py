"""All of the product on this machine: test spreadsheet, service and menu script."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from local_sheets import LocalSheets
from local_sheets.script import ScriptHost
from local_sheets.serving import serve_in_thread
from local_sheets.workbook import Workbook
from som_service.api import create_app
from som_service.settings import Settings

SCRIPT_DIR = Path(str(files("apps_script")))
# The script takes https addresses only; the host leads this one to loopback.
_SERVICE_ADDRESS = "https://som-sheets.test"


@contextmanager
def connected_menu(
    sheets: LocalSheets, book: Workbook, frame_seconds: float = Settings.frame_seconds
) -> Iterator[ScriptHost]:
    key = secrets.token_urlsafe()
    app = create_app(Settings(key, sheets.url, frame_seconds=frame_seconds))
    with serve_in_thread(app) as service_url:
        yield ScriptHost(
            book,
            SCRIPT_DIR,
            token=sheets.token(book, "edit"),
            routes={_SERVICE_ADDRESS: service_url},
            user_properties={"serviceUrl": _SERVICE_ADDRESS, "serviceKey": key},
        )
