"""Serves a WSGI app on loopback from a thread, to this machine's own pages and programs only."""

import re
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import orjson
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler
from werkzeug.wrappers import Response

from local_sheets.errors import SheetsError

HOST = "127.0.0.1"


class _QuietHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass


@contextmanager
def serve_in_thread(wsgi_app: WSGIApplication, port: int = 0) -> Iterator[str]:
    """Yield the address, such as "http://127.0.0.1:8000". A port in use raises OSError."""
    # Bound here, because Werkzeug would end the process when the port is taken.
    with socket.create_server((HOST, port), backlog=128) as listener:
        port = listener.getsockname()[1]
        app = _refusing_other_sites(wsgi_app)
        server = ThreadedWSGIServer(HOST, port, app, _QuietHandler, fd=listener.fileno())
    stopping = threading.Event()

    def accept() -> None:
        while not stopping.is_set():
            server.handle_request()

    thread = threading.Thread(target=accept, daemon=True)
    thread.start()
    try:
        yield f"http://{HOST}:{port}"
    finally:
        stopping.set()
        socket.create_connection((HOST, port)).close()  # wakes the thread, so nothing has to poll
        thread.join()
        server.server_close()


def _refusing_other_sites(app: WSGIApplication) -> WSGIApplication:
    """Any web page can make a browser call loopback; its Host or Origin header gives it away."""

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        host = environ.get("HTTP_HOST", "")
        own_origin = f"http://{host}"
        is_local = re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", host)
        if is_local and environ.get("HTTP_ORIGIN", own_origin) == own_origin:
            return app(environ, start_response)
        error = SheetsError(f"This server answers only its own pages at {HOST} or localhost.", 403)
        return error_response(error)(environ, start_response)

    return guarded


def error_response(error: SheetsError) -> Response:
    return Response(orjson.dumps(error.body()), error.code, mimetype="application/json")
