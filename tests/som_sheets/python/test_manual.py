"""The code of docs/python.md, run from top to bottom."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import google.auth
import pytest
from google.oauth2.credentials import Credentials

import som_sheets
from som_sheets import samples
from tests.som_sheets.segments.tables import add, customers, listed

PAGE = (Path(__file__).parents[3] / "docs" / "python.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def _on_the_test_spreadsheet(sheets, monkeypatch):
    monkeypatch.setenv("SOM_SHEETS_URL", sheets.url)


def test_the_page_runs_and_shows_what_it_prints(service, token, monkeypatch):
    tab_id = add(service, samples.customers(seed=1))["tab_id"]
    colab = SimpleNamespace(auth=SimpleNamespace(authenticate_user=lambda: None))
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    monkeypatch.setattr(google.auth, "default", lambda: (Credentials(token), None))
    names = {}
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(code.replace("/d/ID/edit#gid=0", f"/d/{service.book.id}/edit#gid={tab_id}"), names)

    (shown,) = re.findall(r"```text\n(.*?)\n```", PAGE, re.DOTALL)
    assert shown.splitlines()[0] == names["result"].message
    assert shown.splitlines()[-4:] == repr(names["result"]).splitlines()[-4:]
    assert names["labelled"].Segment.notna().all()
    assert service.book.tab("Segments Report")
    reply = service.run("place", tab_id=tab_id)
    assert listed(service, reply)["Segment"] == names["from_sheet"].rows.Segment.tolist()


def test_a_sheet_is_read_by_its_tabs_title_and_takes_a_placement(service, token):
    add(service, customers(), "Members")
    sheet = som_sheets.Sheet(service.book.id, token)
    result = som_sheets.analyze(sheet, tab="Members", range="A1:C61")
    result.place(sheet, tab="Members").save(sheet)
    assert (len(result.rows), service.book.tab("Placed Rows").used_area().bottom) == (60, 121)
    assert token not in repr(sheet)


@pytest.mark.parametrize(
    ("address", "credentials", "code"),
    [
        (None, "expired", "bad_token"),
        (None, None, "no_credentials"),
        ("a b", "x", "invalid_request"),
    ],
)
def test_a_sheet_that_cannot_be_reached_raises_the_same_exception(book, address, credentials, code):
    with pytest.raises(som_sheets.RefusalError) as caught:
        som_sheets.analyze(som_sheets.Sheet(address or book.id, credentials))
    assert caught.value.code == code
