import pytest

from sheets_adapter import Client, Spreadsheet
from tests.som_sheets.segments.report.reader import published


@pytest.fixture
def report_of(sheets, book, token):
    spreadsheet = Spreadsheet(Client(book.id, token, sheets.url))
    spreadsheet.read_tabs()
    return lambda analysis: published(analysis, spreadsheet, book)
