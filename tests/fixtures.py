"""The service on a test spreadsheet."""

import pytest

from local_sheets import LocalSheets
from local_sheets.serving import serve_in_thread
from sheets_adapter import Client, Spreadsheet, Timeouts
from som_sheets.jobs.settings import Settings
from som_sheets.service.app import create_app
from tests.discovery import check_exchange

SERVICE_KEY = "a-long-random-service-key"
SHORT_TIMEOUTS = Timeouts(answer=20, frame=20, retries=1, first_wait=0.005, longest_wait=0.02)


def settings_for(sheets, **changes):
    quick = {"timeouts": SHORT_TIMEOUTS, "frame_seconds": 0}
    return Settings(SERVICE_KEY, sheets.url, **quick | changes)


class Caller:
    """One user of the REST API, in one spreadsheet."""

    def __init__(self, sheets, book, token, **settings):
        self.book = book
        self.app = create_app(settings_for(sheets, **settings))
        self.headers = {"Authorization": f"Bearer {token}", "X-Service-Key": SERVICE_KEY}

    def post(self, job, **options):
        body = {"spreadsheet_id": self.book.id, **options}
        return self.app.test_client().post(f"/v1/{job}", json=body, headers=self.headers)

    def run(self, job, **options):
        response = self.post(job, **options)
        assert response.status_code == 200, response.text
        return response.json

    def refusal(self, job, **options):
        """The error of a request that must get a 4xx and leave the spreadsheet as it was."""
        revision = self.book.revision
        response = self.post(job, **options)
        assert 400 <= response.status_code < 500, response.text
        assert self.book.revision == revision
        return response.json["error"]

    def tab(self, reply, index=0):
        return self.book.tab(reply["tabs"][index]["id"])


@pytest.fixture
def sheets():
    with LocalSheets() as sheets:
        yield sheets


@pytest.fixture
def book(sheets):
    return sheets.create("Test")


@pytest.fixture
def token(sheets, book):
    return sheets.token(book, "edit")


@pytest.fixture
def conforming(sheets):
    """Checks every request that the test sent against Google's description of the API."""
    yield
    for exchange in sheets.log:
        check_exchange(exchange)


@pytest.fixture
def spreadsheet(sheets, book, token, conforming):
    spreadsheet = Spreadsheet(Client(book.id, token, sheets.url, SHORT_TIMEOUTS))
    spreadsheet.read_tabs()
    return spreadsheet


@pytest.fixture
def service(sheets, book, token, conforming):
    return Caller(sheets, book, token)


@pytest.fixture
def service_url(service):
    with serve_in_thread(service.app) as url:
        yield url
