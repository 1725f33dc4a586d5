import time

import pytest
import requests
from flask import Flask
from gspread.http_client import HTTPClient

from local_sheets import Fault, LocalSheets, by_hand
from local_sheets.serving import serve_in_thread
from tests.local_sheets.client import Client, accepted, add_sheet, refusal

ADD = add_sheet(1, "New")


def test_real_gspread_reads_and_writes(sheets, book):
    class LocalClient(HTTPClient):
        def request(self, method, endpoint, **options):
            local = sheets.url + endpoint[endpoint.index("/v4/") :]
            return super().request(method, local, **options)

    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {sheets.token(book)}"
        client = LocalClient(None, session=session)
        client.batch_update(book.id, {"requests": [add_sheet(1, "a/b?")]})
        client.values_update(book.id, "'a/b?'!B1", {"valueInputOption": "RAW"}, {"values": [[2]]})
        assert client.values_get(book.id, "'a/b?'")["values"] == [["", "2"]]


def test_a_token_gives_its_own_rights_only(sheets, book, api):
    viewer = Client(sheets, book, sheets.token(book, "view"))
    assert viewer.get()["spreadsheetId"] == book.id
    refusal(viewer.try_batch(ADD), 403)
    refusal(Client(sheets, book, sheets.token(sheets.create("Other"))).send("GET"), 403)
    refusal(requests.get(api.url), 401)
    token = sheets.token(book)
    sheets.expire(token)
    refusal(Client(sheets, book, token).try_batch(ADD), 401)
    assert book.revision == 0


def test_the_61st_write_in_a_minute_is_refused_for_that_user_only(sheets, book, api):
    for number in range(60):
        api.put("A1", [[number]])
    error = api.try_put("A1", [[60]]).json()["error"]
    assert (error["code"], error["status"]) == (429, "RESOURCE_EXHAUSTED")
    assert error["details"][0]["reason"] == "RATE_LIMIT_EXCEEDED"
    assert api.values("A1") == [[59]]
    Client(sheets, book, sheets.token(book)).put("A1", [[1]])


def test_the_read_quota_refills():
    with LocalSheets(quota=1, quota_seconds=0.5) as sheets:
        book = sheets.create("Test")
        api = Client(sheets, book, sheets.token(book))
        api.get()
        assert "Read requests" in refusal(api.send("GET"), 429)
        time.sleep(0.5)
        api.get()


@pytest.mark.parametrize(
    ("kind", "status", "words"),
    [
        (429, 429, "RATE_LIMIT_EXCEEDED"),
        (500, 500, "INTERNAL"),
        (502, 502, "<html>"),
        (503, 503, "UNAVAILABLE"),
        ("expired", 401, "UNAUTHENTICATED"),
        ("disabled", 403, "SERVICE_DISABLED"),
        ("scope", 403, "ACCESS_TOKEN_SCOPE_INSUFFICIENT"),
        ("office", 400, "FAILED_PRECONDITION"),
    ],
)
def test_a_fault_fails_one_request_before_it_lands(sheets, api, kind, status, words):
    sheets.inject(Fault(kind))
    reply = api.try_batch(ADD)
    assert (reply.status_code, words in reply.text) == (status, True)
    api.batch(ADD)


def test_a_write_can_land_and_still_answer_503(sheets, api):
    sheets.inject(Fault(503, landed=True))
    refusal(api.try_batch(ADD), 503)
    assert "already exists" in refusal(api.try_batch(ADD))


@pytest.mark.parametrize("landed", [False, True])
def test_a_connection_drops_before_or_after_the_write(sheets, book, api, landed):
    sheets.inject(Fault("drop", landed=landed))
    with pytest.raises(requests.ConnectionError):
        api.try_batch(ADD)
    assert (book.find(1) is not None, sheets.log[0].status) == (landed, None)


@pytest.mark.parametrize(("kind", "lands"), [("delay", True), ("no answer", False)])
def test_a_write_that_timed_out_may_land_later(sheets, book, api, kind, lands):
    fault = sheets.inject(Fault(kind))
    with pytest.raises(requests.Timeout):
        api.try_batch(ADD, timeout=0.1)
    assert book.find(1) is None
    fault.release()
    assert fault.finished.wait(10)
    assert (book.find(1) is not None) == lands


def test_faults_count_the_requests_that_they_are_for(sheets, api):
    fault = sheets.inject(Fault(500, nth=2, on="write", always=True))
    for _ in range(3):
        api.get()
        api.try_put("A1", [[1]])
    assert [exchange.status for exchange in sheets.log] == [200, 200, 200, 500, 200, 500]
    assert fault.hits == 2
    sheets.clear_faults()
    api.put("A1", [[1]])


def test_a_callback_can_edit_and_call_the_api_just_before_a_request(sheets, book, tab, api):
    def race():
        by_hand.type_into(book, tab, 0, 0, "1")
        api.put("B1", [[2]])

    sheets.inject(Fault(before=race))
    assert api.values("1:1") == [[1, 2]]


def test_a_misspelt_fault_is_refused():
    with pytest.raises(ValueError, match="dropped"):
        Fault("dropped")


def test_the_log_holds_each_request_without_its_token(sheets, book, api):
    api.put("'Sheet1'!A1", [[1]])
    (exchange,) = sheets.log
    assert exchange.path == f"/v4/spreadsheets/{book.id}/values/'Sheet1'!A1"
    assert (exchange.method, exchange.query) == ("PUT", {"valueInputOption": ["RAW"]})
    assert (exchange.body, exchange.status) == (b'{"values":[[1]]}', 200)
    assert exchange.seconds > 0
    assert api.headers["Authorization"].split()[1] not in str(vars(exchange))


def test_a_body_must_be_declared_as_json(api):
    api.headers["Content-Type"] = "text/plain"
    assert "Content-Type" in refusal(api.try_batch(ADD))


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Origin": "https://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_sites_are_refused(sheets, api, header):
    api.headers["Origin"] = sheets.url
    accepted(api.send("GET"))
    api.headers |= header
    assert "only its own pages" in refusal(api.send("GET"), 403)


def test_any_app_is_served_quietly_and_frees_its_port(capfd):
    app = Flask(__name__)
    app.get("/")(lambda: "hello")
    with serve_in_thread(app) as url:
        port = int(url.rpartition(":")[2])
        assert requests.get(url).text == "hello"
        with pytest.raises(OSError, match="in use"), serve_in_thread(app, port):
            pass
    with serve_in_thread(app, port) as again:
        assert again == url
    assert capfd.readouterr() == ("", "")
