"""The page at / and the calls that it makes under /view."""

import io
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from flask import Blueprint, Response, request, send_file

from local_sheets.a1 import Area
from local_sheets.browser import editing, filtering, window
from local_sheets.browser.history import Edit, History
from local_sheets.browser.screen import BrowserScreen
from local_sheets.errors import SheetsError
from local_sheets.script import ScriptError, ScriptHost
from local_sheets.server import LocalSheets
from local_sheets.workbook import Tab, Workbook

Json = dict[str, Any]

MAX_CALL_BYTES = 64 * 1024 * 1024


def attach_view(sheets: LocalSheets, book: Workbook, host: ScriptHost) -> None:
    """Serve the book and its script at `sheets.url`. Call it before the first request."""
    view = Blueprint("view", __name__, static_folder="static", static_url_path="/view/static")
    screen = BrowserScreen()
    _add_sheet_routes(view, book, host, screen)
    _add_edit_routes(view, book, host)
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

    @view.get("/view/download")
    def download() -> Response:
        from local_sheets.to_xlsx import to_xlsx

        name = " ".join(book.title.split()) + ".xlsx"
        file = io.BytesIO(to_xlsx(book, host.active_tab_id))
        return send_file(file, as_attachment=True, download_name=name)


def _add_edit_routes(view: Blueprint, book: Workbook, host: ScriptHost) -> None:
    history = History(book)
    clipboard: editing.Block | None = None  # the last copy, with the types and formats of its cells

    def route(name: str) -> Callable[[Callable[[Tab, Json], Json]], object]:
        def register(handle: Callable[[Tab, Json], Json]) -> object:
            def locked() -> Json:
                request.max_content_length = MAX_CALL_BYTES
                asked = request.get_json()
                with book.lock:
                    return handle(book.tab(asked["tab"]), asked)

            return view.post(f"/view/{name}", endpoint=name)(locked)

        return register

    def place_of(edit: Edit | None) -> Json:
        return {"tab": edit.tab.id, "area": list(edit.area)} if edit else {}

    def perform(edit: Edit | None) -> Json:
        if edit:
            history.perform(edit)
        return place_of(edit)

    @route("type")
    def type_into(tab: Tab, asked: Json) -> Json:
        return perform(editing.typing(book, tab, asked["row"], asked["column"], asked["text"]))

    @route("clear")
    def clear(tab: Tab, asked: Json) -> Json:
        return perform(editing.clearing(tab, Area(*asked["area"])))

    @route("copy")
    def copy(tab: Tab, asked: Json) -> Json:
        nonlocal clipboard
        clipboard = editing.copied(tab, Area(*asked["area"]))
        return {"text": clipboard.text}

    @route("paste")
    def paste(tab: Tab, asked: Json) -> Json:
        text = asked["text"].replace("\r\n", "\n")  # as Windows gives it back
        block = (
            clipboard if clipboard and clipboard.text == text else editing.parsed(text, book.locale)
        )
        return perform(editing.pasting(book, tab, Area(*asked["area"]), block))

    @route("choices")
    def choices(tab: Tab, asked: Json) -> Json:
        return {"choices": filtering.choices(tab, asked["column"])}

    @route("filter")
    def set_filter(tab: Tab, asked: Json) -> Json:
        return perform(filtering.filtering(tab, asked["column"], asked["shown"]))

    @view.post("/view/<any(undo, redo):step>")
    def step_through_history(step: str) -> Json:
        edit = history.undo() if step == "undo" else history.redo()
        if edit:
            host.active_tab_id = edit.tab.id
        return place_of(edit)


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
