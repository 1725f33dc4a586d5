"""Small scripts and servers for testing the host, the view and the shipped script."""

import json
from contextlib import contextmanager
from pathlib import Path

from werkzeug import Request, Response

import apps_script
from local_sheets.script import ScriptHost
from local_sheets.serving import serve_in_thread

SCRIPT_DIR = Path(apps_script.__file__).parent
ADDRESS = "https://som-sheets.test"


def write_script(folder, code, **pages):
    """A script project with the shipped manifest."""
    (folder / "appsscript.json").write_bytes((SCRIPT_DIR / "appsscript.json").read_bytes())
    (folder / "Code.js").write_text(code, encoding="utf-8")
    for name, html in pages.items():
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    return folder


def connected_host(book, token, service_url, key):
    """The shipped script, connected to a service."""
    properties = {"serviceUrl": ADDRESS, "serviceKey": key}
    routes = {ADDRESS: service_url}
    return ScriptHost(book, SCRIPT_DIR, token=token, routes=routes, user_properties=properties)


class CannedServer:
    """Gives the reply last set with `answer` and keeps the requests."""

    def __init__(self):
        self.requests = []
        self.answer({"message": "Done."})

    def answer(self, body, status=200, headers=None):
        text = body if isinstance(body, str) else json.dumps(body)
        self._reply = text, status, headers

    def __call__(self, environ, start_response):
        request = Request(environ)
        request.get_data()
        self.requests.append(request)
        return Response(*self._reply)(environ, start_response)

    @contextmanager
    def serving(self):
        with serve_in_thread(self) as self.url:
            yield self
