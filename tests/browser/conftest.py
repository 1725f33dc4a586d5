"""`view` is the shipped script and the real service in a browser; `open_view` takes any host."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from local_sheets.browser import attach_view
from tests.browser.view import View
from tests.fixtures import SERVICE_KEY
from tests.local_sheets.script.helpers import connected_host

OFFLINE = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="session")
def chromium():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not path:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def open_view(chromium, sheets):
    """Opens a host's book, once in a test. An uncaught error in the page fails the test."""
    page = chromium.new_page(viewport={"width": 1400, "height": 900})
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.set_default_timeout(15_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def open_host(host):
        attach_view(sheets, host.book, host)
        page.goto(sheets.url)
        view = View(page, host)
        view.settle()
        return view

    yield open_host
    page.context.close()
    assert errors == []


@pytest.fixture
def view(open_view, book, token, service_url):
    return open_view(connected_host(book, token, service_url, SERVICE_KEY))
