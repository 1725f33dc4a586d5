import pytest

from som_sheets.segments import tabs
from tests.fixtures import Caller


@pytest.fixture
def service(sheets, book, token):
    """Without the check of each request against Google's description, which is slow on reports."""
    return Caller(sheets, book, token)


@pytest.fixture
def drawn(monkeypatch):
    """The analyses that reports were drawn from."""
    analyses, draw = [], tabs.draw_report
    monkeypatch.setattr(tabs, "draw_report", lambda each: analyses.append(each) or draw(each))
    return analyses
