import re
from dataclasses import replace

import pytest

from local_sheets import Fault, LocalSheets, by_hand
from local_sheets.api import batch
from local_sheets.errors import SheetsError
from sheets_adapter import publish, publishing
from som_sheets.service.jobs import analyze, check
from tests.every_job import RUNS, TABLE
from tests.fixtures import SHORT_TIMEOUTS, Caller
from tests.request_kinds import mask_fields, request_kinds

# Options that make a job send more kinds of request.
MORE_RUNS = [
    ("initialize", {"shape": "hexagonal", "rows": 50, "columns": 50}),
    ("initialize", {"tab": "Colour map", "rows": 60, "columns": 70}),
    ("train", {"steps": 5}),
    ("analyze", {"tab": TABLE, "outcome": "Cancelled", "rows": 5}),
    ("analyze", {"tab": TABLE, "outcome": "Orders", "rows": 5}),
]


def titles(book):
    return [tab.title for tab in book.tabs]


def failing(reply):
    return [finding["assumption"] for finding in reply["findings"] if not finding["holds"]]


def test_check_passes_within_a_minutes_quota_and_leaves_nothing(service, book):
    reply = service.run("check")
    assert (reply["passed"], failing(reply), reply["notices"]) == (True, [], [])
    assert reply["report_seconds"] > 0
    assert max(reply["api"]["reads"], reply["api"]["writes"]) <= 45
    assert titles(book) == ["Sheet1"]


def test_check_tries_every_kind_of_request_that_a_job_sends(spreadsheet, sheets, book, monkeypatch):
    def run(job, options):  # as a new user each time, for the quota's sake
        Caller(sheets, book, sheets.token(book)).run(job, **options)

    run("check", {})
    tried = request_kinds(sheets.log)

    publish(spreadsheet, TABLE, [check.sample_tab()])
    sheets.log.clear()
    for job, options in [*RUNS.items(), *MORE_RUNS]:
        if job != "check":
            run(job, options)
    monkeypatch.setattr(publishing, "_ROOM_FOR_DRAWING", 90_000)
    run("analyze", RUNS["analyze"])
    sent = request_kinds(sheets.log)

    assert "sheets.spreadsheets.batchUpdate.requests.copyPaste.pasteType=PASTE_NORMAL" in sent
    assert not sent - tried, "\n".join(sorted(sent - tried))


def test_masks_are_taken_apart():
    assert list(mask_fields("a(b.c,d(e,f)),g")) == ["a.b.c", "a.d.e", "a.d.f", "g"]


def test_the_bug_report_names_the_request_and_nothing_of_the_spreadsheet(
    service, book, token, monkeypatch
):
    by_hand.rename(book, book.tabs[0], "Payroll")

    def refuse(editor, request):
        raise SheetsError(f"Not on Payroll!A1 of {book.id}, grid {request['range']['sheetId']}")

    monkeypatch.setitem(batch._HANDLERS, "unmergeCells", refuse)
    reply = service.run("check")
    text = reply["bug_report"]
    assert not reply["passed"]
    assert "(refused unmergeCells)" in text
    assert not re.search(rf"Payroll|SOM check|{book.id}|{token}|\d{{5}}", text)
    assert titles(book) == ["Payroll"]


def test_whichever_write_fails_the_scratch_tabs_go(monkeypatch):
    monkeypatch.setattr(check.samples, "customers", check.samples.animals)
    with LocalSheets(quota=None) as sheets:
        book = sheets.create("Checked")
        caller = Caller(sheets, book, sheets.token(book))
        writes = caller.run("check")["api"]["writes"]
        for nth in range(1, writes):
            sheets.inject(Fault("scope", on="write", nth=nth, landed=True))
            response = caller.post("check")
            sheets.clear_faults()
            assert response.status_code == 403 or not response.json["passed"], nth
            assert titles(book) == ["Sheet1"], nth


def test_the_scratch_tabs_go_after_a_crash(service, book, monkeypatch):
    monkeypatch.setattr(analyze, "analyze_reply", lambda *_: 1 / 0)
    assert service.post("check").status_code == 500
    assert titles(book) == ["Sheet1"]


def test_the_scratch_tabs_go_after_the_deadline(sheets, book, token):
    sheets.inject(Fault("no answer", on="read", nth=3))
    reply = Caller(sheets, book, token, timeouts=replace(SHORT_TIMEOUTS, job=2)).run("check")
    assert "(deadline)" in reply["bug_report"]
    assert titles(book) == ["Sheet1"]


def test_tabs_that_cannot_be_removed_are_named(service, sheets):
    sheets.inject(Fault("expired", nth=5, always=True))
    reply = service.run("check")
    assert failing(reply)[-1] == "The scratch tabs are removed"
    assert "SOM check" in reply["notices"][0]


@pytest.mark.parametrize("kind", ["addSheet", "createDeveloperMetadata", "copyPaste"])
def test_a_refused_first_tab_ends_with_a_bug_report(service, book, monkeypatch, kind):
    def refuse(editor, request):
        raise SheetsError("No.")

    monkeypatch.setitem(batch._HANDLERS, kind, refuse)
    reply = service.run("check")
    assert (reply["passed"], failing(reply)) == (False, ["Scratch tabs are made"])
    assert f"(refused {kind})" in reply["bug_report"]
    assert titles(book) == ["Sheet1"]


@pytest.mark.parametrize("on", ["read", "write"])
def test_so_does_an_api_that_is_down_from_the_start(service, sheets, on):
    sheets.inject(Fault(503, on=on, always=True))
    reply = service.run("check")
    assert (failing(reply), reply["notices"]) == (["Scratch tabs are made"], [])
    assert "(sheets_unavailable)" in reply["bug_report"]


@pytest.mark.parametrize(("kind", "code"), [("expired", "bad_token"), (429, "quota")])
def test_a_token_or_a_quota_gets_its_own_advice(service, sheets, kind, code):
    sheets.inject(Fault(kind, on="write", always=True))
    assert service.post("check").json["error"]["code"] == code


def test_a_viewer_is_told_so(sheets, book):
    assert Caller(sheets, book, sheets.token(book, "view")).refusal("check")["code"] == "no_access"
