"""Tables on a test spreadsheet, read as a job reads them."""

from itertools import count

import pytest

from local_sheets import by_hand
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.service.schemas import TableRequest
from som_sheets.service.sheet_source import read_grid
from som_sheets.tables.reading import read_table
from tests.fixtures import settings_for


class Reader:
    def __init__(self, sheets, book):
        self.book = book
        self._sheets = sheets
        self._numbers = count(1)

    def tab(self, rows):
        return by_hand.add_tab(self.book, f"Table {next(self._numbers)}", rows)

    def __call__(self, source, like=None, **options):
        """The source is a tab, or the rows of a new one."""
        tab = self.tab(source) if isinstance(source, list) else source
        token = self._sheets.token(self.book, "view")
        self.run = Run(self.book.id, token, settings_for(self._sheets))
        request = TableRequest(spreadsheet_id=self.book.id, tab_id=tab.id, **options)
        return read_table(read_grid(self.run, request), request, like)

    def refusal(self, source, like=None, **options):
        with pytest.raises(RefusalError) as caught:
            self(source, like, **options)
        return caught.value

    @property
    def requests(self):
        return self.run.sheet.client.usage.reads


@pytest.fixture
def read(sheets, book, conforming):
    return Reader(sheets, book)
