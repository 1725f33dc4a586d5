import pytest

from sheets_adapter import Client, Spreadsheet, publish
from som_sheets.segments.report import draw_report
from tests.som_sheets.segments.report.reader import Report


@pytest.fixture
def tabs_of(sheets, book, token):
    """Publishes an analysis, and gives its tabs by the ends of their titles."""
    spreadsheet = Spreadsheet(Client(book.id, token, sheets.url))
    spreadsheet.read_tabs()

    def published(analysis):
        tabs = draw_report(analysis)
        publish(spreadsheet, "Result", tabs)
        return {tab.suffix: Report(book.tab(tab.id)) for tab in tabs}

    return published
