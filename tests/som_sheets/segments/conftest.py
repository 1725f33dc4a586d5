import pytest

from som_sheets.service.jobs import analyze
from tests.fixtures import Caller


@pytest.fixture
def service(sheets, book, token):
    """Without the check of each request against Google's description, which is slow on reports."""
    return Caller(sheets, book, token)


@pytest.fixture
def drawn(monkeypatch):
    """The analyses that reports were drawn from."""
    analyses, draw = [], analyze.draw_report
    monkeypatch.setattr(analyze, "draw_report", lambda each: analyses.append(each) or draw(each))
    return analyses
