import json
import logging
import threading

import pytest

from local_sheets import Fault, by_hand
from som_sheets.jobs.settings import Settings
from som_sheets.service.app import create_app
from som_sheets.service.jobs import JOBS, connect
from tests.fixtures import SERVICE_KEY, Caller


@pytest.mark.parametrize(
    ("job", "options", "words"),
    [
        ("initialize", {"rows": 0}, "Rows must be"),
        ("initialize", {"rows": "many"}, "Rows must be"),
        ("initialize", {"rows": True}, "Rows must be"),
        ("initialize", {"rows": 1, "columns": 1}, "2 to 10,000"),
        ("initialize", {"rows": 10_000, "columns": 10_000}, "2 to 10,000"),
        ("initialize", {"seed": -1}, "Seed must be"),
        ("initialize", {"seed": 2**63}, "Seed must be"),
        ("initialize", {"recipe": "best"}, "smooth or classic"),
        ("initialize", {"size": 5}, "no option size"),
        ("initialize", {"spreadsheet_id": "a/../b"}, "between /d/ and /edit"),
        ("initialize", {"spreadsheet_id": "abc\n"}, "between /d/ and /edit"),
        ("initialize", {"spreadsheet_id": "unknown"}, "no spreadsheet with this id"),
        ("train", {"steps": 0}, "Steps must be"),
        ("train", {"steps": 2.5}, "Steps must be"),
        ("train", {"steps": 10**7}, "1,000,000"),
        ("train", {"steps": 10**6}, "at most 625,000 steps"),
        ("train", {"tab": "Nowhere"}, "Choose from: Sheet1, Colour map."),
        ("step", {"colour": "#ggg"}, "#ff8800"),
        ("step", {"colour": ""}, "#ff8800"),
    ],
)
def test_bad_input_gets_a_4xx_that_says_what_to_do(service, job, options, words):
    service.run("initialize", rows=40, columns=40)
    assert words in service.refusal(job, **options)["message"]


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        ("spreadsheet_id=a", "application/x-www-form-urlencoded", 415),
        ('{"spreadsheet_id": "a"}', "text/plain", 415),
        ("{", "application/json", 400),
        ("", "application/json", 400),
        ('{"spreadsheet_id": "a", "seed": NaN}', "application/json", 400),
        ('{"spreadsheet_id": "a", "tab": "\\ud800"}', "application/json", 400),
        pytest.param("[" * 100_000, "application/json", 400, id="bottomless"),
        ("[]", "application/json", 422),
        ("null", "application/json", 422),
        pytest.param(" " * 1_000_001, "application/json", 413, id="too large"),
    ],
)
def test_a_bad_body_never_reaches_google(service, sheets, body, content_type, status):
    response = service.app.test_client().post(
        "/v1/initialize", data=body, content_type=content_type, headers=service.headers
    )
    assert response.status_code == status
    assert response.json["error"].keys() == {"code", "message"}
    assert sheets.log == []


@pytest.mark.parametrize(
    ("header", "given", "code"),
    [
        ("X-Service-Key", "", "bad_key"),
        ("X-Service-Key", "wrong é", "bad_key"),
        ("Authorization", "", "no_token"),
        ("Authorization", "Basic abc", "no_token"),
        ("Authorization", "Bearer two words", "bad_token"),
        ("Authorization", "Bearer unknown", "bad_token"),
        ("X-Google-Token", "unknown", "bad_token"),
        ("X-Google-Token", "two words", "bad_token"),
    ],
)
def test_a_wrong_key_or_token_is_a_401(service, header, given, code):
    service.headers[header] = given
    assert service.refusal("initialize")["code"] == code
    assert service.post("initialize").status_code == 401


@pytest.mark.parametrize("others", [{}, {"Authorization": "Bearer one-for-cloud-run"}])
def test_the_token_may_come_in_our_own_header(service, token, others, caplog):
    caplog.set_level(logging.DEBUG)
    service.headers = {"X-Service-Key": SERVICE_KEY, "X-Google-Token": token, **others}
    assert token not in json.dumps(service.run("initialize")) + caplog.text
    assert '"route":"initialize"' in caplog.text


def test_the_service_acts_with_the_callers_rights(service, sheets, book):
    service.run("initialize")
    stranger = sheets.token(sheets.create("Another"))
    for token in (stranger, sheets.token(book, "view")):
        assert Caller(sheets, book, token).refusal("train")["code"] == "no_access"


def test_a_protected_map_is_refused_without_retries(service, sheets, book):
    by_hand.protect(book, service.tab(service.run("initialize")))
    sheets.log.clear()
    assert service.refusal("train")["code"] == "protected"
    assert len(sheets.log) == 4


@pytest.mark.parametrize(
    ("kind", "status", "words"),
    [
        ("disabled", 403, "add Google Sheets API under Services"),
        ("scope", 403, "grant every permission"),
        ("office", 422, "Save as Google Sheets"),
        ("expired", 401, "expired"),
        (429, 429, "Wait a minute"),
        (502, 503, "try again"),
    ],
)
def test_googles_errors_become_sentences(service, sheets, kind, status, words):
    sheets.inject(Fault(kind, always=True))
    response = service.post("connect")
    assert response.status_code == status
    assert words in response.json["error"]["message"]
    assert ("Retry-After" in response.headers) == (status in (429, 503))


def test_it_does_not_start_without_a_key_unless_on_loopback():
    with pytest.raises(SystemExit, match="SOM_SERVICE_KEY"):
        create_app(Settings())
    assert (
        create_app(Settings(), loopback_only=True).test_client().get("/health").status_code == 200
    )


def test_a_full_service_refuses_at_once_and_recovers(sheets, book, token):
    caller = Caller(sheets, book, token, jobs_at_once=1)
    arrived = threading.Event()
    held = sheets.inject(Fault("delay", before=arrived.set))
    first = threading.Thread(target=caller.run, args=["connect"])
    first.start()
    assert arrived.wait(10)
    refused = caller.post("connect")
    held.release()
    first.join()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
    assert caller.post("connect").status_code == 200


def test_logs_hold_phases_and_no_secrets(service, book, token, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "som_sheets")
    reply = service.post("initialize")
    monkeypatch.setattr(connect, "perform", lambda *_: int("a cell's value"))
    crash = service.post("connect")
    first, second = (json.loads(r.message) for r in caplog.records if r.name == "som_sheets")
    assert first["request_id"] == reply.headers["X-Request-Id"]
    assert list(first["phases"]) == ["reading", "drawing", "writing"]
    assert (crash.status_code, second["crash"][0]) == (500, "ValueError")
    for secret in (token, SERVICE_KEY, book.id, "a cell's value"):
        assert secret not in caplog.text + crash.text


def test_openapi_describes_every_job(service):
    client = service.app.test_client()
    document = client.get("/openapi.json").json
    assert document["paths"].keys() == {"/health", *(f"/v1/{name}" for name in JOBS)}
    assert "steps" in document["components"]["schemas"]["TrainRequest"]["properties"]
    assert client.get("/v1/train").json["error"]["code"] == "wrong_method"
    assert client.get("/absent").json["error"]["code"] == "no_such_route"
