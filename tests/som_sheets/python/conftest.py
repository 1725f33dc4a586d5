import pytest

from tests.fixtures import Caller


@pytest.fixture
def service(sheets, book, token):
    """Without the check of each request against Google's description, which is slow on reports."""
    return Caller(sheets, book, token)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
