"""`make test-live SHEET=…` runs this folder alone, without the guard of tests/conftest.py."""

import re

import pytest

from sheets_adapter.transport import Transport
from som_sheets.cli.options import CommonOptions
from som_sheets.cli.targets import target_for


def pytest_addoption(parser):
    parser.addoption("--sheet", required=True, help="A spreadsheet's address or id")


@pytest.fixture(scope="session")
def target(request):
    """The spreadsheet, signed in to as the command line does. Only tabs made here are changed."""
    made, send = set(), Transport.send

    def send_for_own_tabs(transport, url, query, body, *limits):
        text = body or b""
        made.update(map(int, re.findall(rb'"addSheet":\{"properties":\{"sheetId":(\d+)', text)))
        named = set(map(int, re.findall(rb'"sheetId":(\d+)', text)))
        assert named <= made, "A write for a tab that these tests did not make was held back."
        return send(transport, url, query, body, *limits)

    sheet = request.config.getoption("sheet")
    with target_for(sheet, CommonOptions()) as target, pytest.MonkeyPatch.context() as patch:
        if any(tab.kind or tab.abandoned_at for tab in target.start().sheet.read_tabs()):
            pytest.exit("Use a spreadsheet without tabs of SOM Sheets: jobs would pick them.", 2)
        patch.setattr(Transport, "send", send_for_own_tabs)
        try:
            yield target
        finally:
            spreadsheet = target.start().sheet
            if left := [tab for tab in spreadsheet.read_tabs() if tab.id in made]:
                spreadsheet.delete(left)
