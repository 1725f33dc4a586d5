"""The page at / and the calls that it makes under /view."""

import io
from collections.abc import Callable
from dataclasses import asdict
from itertools import count
from typing import Any

from flask import Blueprint, Response, request, send_file

from local_sheets import by_hand
from local_sheets.a1 import Area, area_name
from local_sheets.browser import editing, filtering, moving, window
from local_sheets.browser.history import Edit, History, Job
from local_sheets.browser.screen import BrowserScreen
from local_sheets.errors import SheetsError
from local_sheets.script import ScriptError, ScriptHost, Toast
from local_sheets.server import LocalSheets
from local_sheets.workbook import Tab, Workbook
from worksheets.cells import NOT_EVALUATED

Json = dict[str, Any]

MAX_CALL_BYTES = 64 * 1024 * 1024
TOAST_SECONDS = 8
_NOTICE_SECONDS = 600  # It may be a while until the page is opened.


def attach_view(sheets: LocalSheets, book: Workbook, host: ScriptHost, notice: str = "") -> None:
    """Serve the book and its script at `sheets.url`. Call it before the first request."""
    view = Blueprint("view", __name__, static_folder="static", static_url_path="/view/static")
    screen = BrowserScreen(lambda: (host.active_tab_id, host.jobs_started))
    if notice:
        screen.show_toast(Toast(notice, "Note", _NOTICE_SECONDS))
    _add_sheet_routes(view, book, host, screen)
    history = History(book, host.running_job)
    _add_edit_routes(view, book, history, screen)
    _add_history_routes(view, history, host, screen)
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

    @view.post("/view/add-tab")
    def add_tab() -> Json:
        with book.lock:
            taken = {tab.title.casefold() for tab in book.tabs}
            number = next(it for it in count(len(book.tabs) + 1) if f"sheet{it}" not in taken)
            host.active_tab_id = by_hand.add_tab(book, f"Sheet{number}").id
        return {}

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


def _add_edit_routes(
    view: Blueprint, book: Workbook, history: History, screen: BrowserScreen
) -> None:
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

    def perform(edit: Edit | None) -> Json:
        if edit:
            history.perform(edit)
            if edit.tab.value(edit.area.top, edit.area.left) == NOT_EVALUATED:
                screen.show_toast(Toast(window.NO_CALCULATION, "Formula", TOAST_SECONDS))
        return _place_of(edit)

    def write(edit: Edit | None) -> Json:
        return perform(editing.outdating(book, edit))

    @route("type")
    def type_into(tab: Tab, asked: Json) -> Json:
        return write(editing.typing(book, tab, asked["row"], asked["column"], asked["text"]))

    @route("clear")
    def clear(tab: Tab, asked: Json) -> Json:
        return write(editing.clearing(tab, Area(*asked["area"])))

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
        return write(editing.pasting(book, tab, Area(*asked["area"]), block))

    @route("add-rows")
    def add_rows(tab: Tab, _: Json) -> Json:
        return perform(editing.adding_rows(book, tab))

    @route("edge")
    def edge(tab: Tab, asked: Json) -> Json:
        return {"cell": moving.edge(tab, *asked["cell"], *asked["direction"])}

    @route("choices")
    def choices(tab: Tab, asked: Json) -> Json:
        return {"choices": filtering.choices(tab, asked["column"])}

    @route("filter")
    def set_filter(tab: Tab, asked: Json) -> Json:
        return perform(filtering.filtering(tab, asked["column"], asked["shown"]))


def _place_of(edit: Edit | None) -> Json:
    return {"tab": edit.tab.id, "area": list(edit.area)} if edit else {}


def _add_history_routes(
    view: Blueprint, history: History, host: ScriptHost, screen: BrowserScreen
) -> None:
    @view.post("/view/<any(undo, redo):action>")
    def step_through_history(action: str) -> Json:
        """It says what it did, unless that is an edit on the tab in view."""
        with host.book.lock:
            step = history.undo() if action == "undo" else history.redo()
            if step is None:
                text = f"There is nothing to {action}."
            elif isinstance(step, Job):
                text = _show_job(step, host)
            elif step.tab.id != host.active_tab_id:
                host.active_tab_id = step.tab.id
                text = f"Your edit of {area_name(step.area)} in {step.tab.title}."
            else:
                screen.hide_toast()
                return _place_of(step)
            screen.show_toast(Toast(text, action.title(), TOAST_SECONDS))
            return _place_of(step if isinstance(step, Edit) else None)


def _show_job(job: Job, host: ScriptHost) -> str:
    """Go to a tab that an undo or a redo of the job has changed, and say what it did."""
    shown = [tab for tab in host.book.tabs if tab in job.changed and not tab.hidden]
    if shown and host.active_tab_id not in (tab.id for tab in shown):
        host.active_tab_id = shown[0].id
    outcomes = {
        "restored": shown,
        "removed": [tab for tab in job.order if tab not in host.book.tabs and not tab.hidden],
    }
    parts = [
        f"{verb} {', '.join(tab.title for tab in tabs)}" for verb, tabs in outcomes.items() if tabs
    ]
    return f"One job: {'; '.join(parts) or 'only hidden tabs changed'}."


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

    @view.post("/view/modal")
    def modal() -> Json:
        return asdict(screen.modal) if screen.modal else {}

    @view.post("/view/close-modal")
    def close_modal() -> Json:
        screen.close_modal()
        return {}

    @view.post("/view/close-sidebar")
    def close_sidebar() -> Json:
        screen.close_sidebar()
        return {}
