"""The test spreadsheet as an HTTP server: workbooks, tokens, a log and injected faults."""

import socket
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Self

from flask import Flask, request
from werkzeug.wrappers import Response

from local_sheets.api.methods import route
from local_sheets.errors import SheetsError, unknown
from local_sheets.faults import Fault, google_error
from local_sheets.serving import error_response, serve_in_thread
from local_sheets.users import Right, Users
from local_sheets.workbook import Workbook

_GATEWAY_PAGE = "<!DOCTYPE html><html><title>Error 502 (Server Error)</title><p>502.</p></html>"


@dataclass
class Exchange:
    """One API request, logged when it arrives."""

    method: str
    path: str  # percent-decoded
    query: dict[str, list[str]]
    body: bytes = field(repr=False)
    status: int | None = None  # None while unanswered, and for a dropped connection
    seconds: float = 0.0  # the server's own work, without injected delays and callbacks

    @property
    def is_write(self) -> bool:
        return self.method != "GET"


class LocalSheets:
    """Serves Sheets API v4 under `url` for the length of a `with` block.

    Each token gets `quota` writes and as many reads in any `quota_seconds`; None lifts the limit.
    """

    url: str

    def __init__(self, port: int = 0, *, quota: int | None = 60, quota_seconds: float = 60) -> None:
        self.books: dict[str, Workbook] = {}
        self.log: list[Exchange] = []
        self.app = Flask(__name__, static_folder=None)
        self.app.add_url_rule(
            "/v4/<path:_rest>",
            "api",
            self._exchange,
            methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
            merge_slashes=False,
        )
        self._port = port
        self._users = Users(quota, quota_seconds)
        self._faults: list[Fault] = []
        self._lock = threading.Lock()
        self._running = ExitStack()

    def __enter__(self) -> Self:
        self.url = self._running.enter_context(serve_in_thread(self.app, self._port))
        return self

    def __exit__(self, *_: object) -> None:
        self.clear_faults()
        self._running.close()

    def create(self, title: str, locale: str = "en_US") -> Workbook:
        book = Workbook(title, locale)
        self.books[book.id] = book
        return book

    def token(self, book: Workbook, right: Right = "edit") -> str:
        """A new user, with a quota of their own, who can reach this book only."""
        return self._users.add(book, right)

    def expire(self, token: str) -> None:
        self._users.remove(token)

    def inject(self, fault: Fault) -> Fault:
        with self._lock:
            self._faults.append(fault)
        return fault

    def clear_faults(self) -> None:
        """Forget all faults, and let go of the requests that they hold."""
        with self._lock:
            for fault in self._faults:
                fault.release()
            self._faults.clear()

    def _exchange(self, _rest: str) -> Response:
        query = request.args.to_dict(flat=False)
        exchange = Exchange(request.method, request.path, query, request.get_data())
        with self._lock:
            self.log.append(exchange)
            faults = [fault for fault in self._faults if fault.strikes(exchange.is_write)]
        for fault in faults:
            if fault.before:
                fault.before()
        failure = next((fault for fault in faults if fault.kind), None)
        response = self._fail(exchange, failure) if failure else self._serve(exchange)
        exchange.status = response.status_code if response else None
        for fault in faults:
            fault.finished.set()
        if response is None:
            with suppress(OSError):  # the client may have given up first
                request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
        return response or Response()

    def _fail(self, exchange: Exchange, fault: Fault) -> Response | None:
        served = self._serve(exchange) if fault.landed else None
        if fault.kind in ("delay", "no answer"):
            fault.wait()
        if fault.kind is None or fault.kind == "delay":
            return served or self._serve(exchange)
        if fault.kind in ("drop", "no answer"):
            return None
        if fault.kind == 502:
            return Response(_GATEWAY_PAGE, 502, mimetype="text/html")
        return error_response(google_error(fault.kind, exchange.is_write))

    def _serve(self, exchange: Exchange) -> Response:
        started = time.perf_counter()
        try:
            call = route(exchange.method, exchange.path)
            scheme, _, token = request.headers.get("Authorization", "").partition(" ")
            book = self._users.admit(
                token if scheme == "Bearer" else "", self.books.get(call.book_id), exchange.is_write
            )
            if exchange.body and request.mimetype != "application/json":
                raise unknown("bodies whose Content-Type is not application/json")
            reply = call.answer(book, exchange.query, exchange.body)
            return Response(reply, content_type="application/json; charset=UTF-8")
        except SheetsError as error:
            return error_response(error)
        finally:
            exchange.seconds = time.perf_counter() - started
