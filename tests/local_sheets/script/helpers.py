"""Small scripts and servers for testing the host, the view and the shipped script."""

import json
from contextlib import contextmanager

from werkzeug import Request, Response

import apps_script
from local_sheets.script import ScriptHost
from local_sheets.serving import serve_in_thread

ADDRESS = "https://som-sheets.test"


def project_of(code):
    """A script project with the shipped manifest."""
    return apps_script.bundle() | {"Code.gs": code}


def connected_host(book, token, service_url, key):
    """The shipped script, connected to a service."""
    properties = {"serviceUrl": ADDRESS, "serviceKey": key}
    routes = {ADDRESS: service_url}
    return ScriptHost(
        book, apps_script.bundle(), token=token, routes=routes, user_properties=properties
    )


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
