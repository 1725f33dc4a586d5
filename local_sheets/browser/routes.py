"""The page at / and the calls that it makes under /view."""

import io
from dataclasses import asdict
from typing import Any

from flask import Blueprint, Response, request, send_file

from local_sheets import by_hand
from local_sheets.browser import window
from local_sheets.browser.screen import BrowserScreen
from local_sheets.errors import SheetsError
from local_sheets.script import ScriptError, ScriptHost
from local_sheets.server import LocalSheets
from local_sheets.workbook import Workbook

Json = dict[str, Any]

MAX_CALL_BYTES = 64 * 1024 * 1024


def attach_view(sheets: LocalSheets, book: Workbook, host: ScriptHost) -> None:
    """Serve the book and its script at `sheets.url`. Call it before the first request."""
    view = Blueprint("view", __name__, static_folder="static", static_url_path="/view/static")
    screen = BrowserScreen()
    _add_sheet_routes(view, book, host, screen)
    _add_script_routes(view, host, screen)

    @view.get("/")
    def page() -> Response:
        response = view.send_static_file("index.html")
        response.headers["X-Frame-Options"] = "DENY"
        return response

    @view.errorhandler(SheetsError)
    @view.errorhandler(ScriptError)
    @view.errorhandler(NotImplementedError)
    def refuse(error: Exception) -> tuple[Json, int]:
        return {"error": {"message": str(error)}}, 400

    sheets.app.register_blueprint(view)


def _add_sheet_routes(
    view: Blueprint, book: Workbook, host: ScriptHost, screen: BrowserScreen
) -> None:
    @view.post("/view/sync")
    def sync() -> Json:
        """Take in where the person has moved, and give all that may have changed."""
        moved = request.get_json()
        with book.lock:
            if "switchTo" in moved and book.find(moved["switchTo"]):
                host.active_tab_id = moved["switchTo"]
            if moved.get("tab") == host.active_tab_id:
                host.selection = moved["selection"]
            return {
                "book": book.id,
                "title": book.title,
                "revision": book.revision,
                "activeTab": host.active_tab_id,
                "tabs": [
                    {"id": tab.id, "title": tab.title, "colour": tab.colour}
                    for tab in book.tabs
                    if not tab.hidden
                ],
                **screen.state(),
            }

    @view.post("/view/layout")
    def layout() -> Json:
        with book.lock:
            return window.layout(book.tab(request.get_json()["tab"]))

    @view.post("/view/cells")
    def cells() -> Json:
        asked = request.get_json()
        with book.lock:
            return window.cells(book.tab(asked["tab"]), set(asked["rows"]), set(asked["columns"]))

    @view.post("/view/type")
    def type_into() -> Json:
        edit = request.get_json()
        by_hand.type_into(book, book.tab(edit["tab"]), edit["row"], edit["column"], edit["text"])
        return {}

    @view.get("/view/download")
    def download() -> Response:
        from local_sheets.to_xlsx import to_xlsx

        name = " ".join(book.title.split()) + ".xlsx"
        file = io.BytesIO(to_xlsx(book, host.active_tab_id))
        return send_file(file, as_attachment=True, download_name=name)


def _add_script_routes(view: Blueprint, host: ScriptHost, screen: BrowserScreen) -> None:
    @view.post("/view/menu")
    def menu() -> Json:
        return {"items": [asdict(item) for item in host.menu()]}

    @view.post("/view/run")
    def run() -> Json:
        request.max_content_length = MAX_CALL_BYTES
        call = request.get_json()
        return {"value": host.call(call["name"], *call["values"], screen=screen)}

    @view.post("/view/answer")
    def answer() -> Json:
        given = request.get_json()
        screen.answer(given["id"], given["button"], given["text"])
        return {}

    @view.post("/view/sidebar")
    def sidebar() -> Json:
        return asdict(screen.sidebar) if screen.sidebar else {}

    @view.post("/view/close-sidebar")
    def close_sidebar() -> Json:
        screen.close_sidebar()
        return {}
