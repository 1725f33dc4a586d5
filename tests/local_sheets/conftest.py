import pytest

from local_sheets import LocalSheets
from tests.local_sheets.client import Client


@pytest.fixture
def sheets():
    with LocalSheets() as server:
        yield server


@pytest.fixture
def book(sheets):
    return sheets.create("Test")


@pytest.fixture
def tab(book):
    return book.tabs[0]


@pytest.fixture
def api(sheets, book):
    return Client(sheets, book, sheets.token(book))
