"""What the menu sends, and what it says about replies that a healthy service never gives."""

import pytest
import requests

from local_sheets.script import ScriptError
from local_sheets.script.errors import GoogleError
from local_sheets.script.services import Services
from local_sheets.workbook import Workbook
from tests.local_sheets.script.helpers import ADDRESS, CannedServer, connected_host


@pytest.fixture(scope="module")
def running_server():
    with CannedServer().serving() as server:
        yield server


@pytest.fixture
def server(running_server):
    running_server.requests.clear()
    running_server.answer({"message": "Done."})
    return running_server


@pytest.fixture
def host(server):
    return connected_host(Workbook("Test"), "the-token", server.url, "the-key")


def test_a_job_sends_its_secrets_in_headers_and_no_unset_options(host, server):
    host.click("Train")
    [request] = server.requests
    assert (request.method, request.path) == ("POST", "/v1/train")
    assert request.headers["X-Google-Token"] == "the-token"
    assert "Authorization" not in request.headers
    assert request.headers["X-Service-Key"] == "the-key"
    assert request.json == {"spreadsheet_id": host.book.id, "tab_id": 0, "animate": True}


def test_each_job_gets_only_its_own_saved_options(host, server):
    host.call("saveOptions", {"rows": 5, "seed": 0, "steps": 9, "animate": False})
    for label in ("Initialize", "Train", "Step"):
        host.click(label)
    where = {"spreadsheet_id": host.book.id, "tab_id": 0}
    saved_map = {"map": {"rows": 5, "seed": 0}, "if_different": "keep"}
    assert [request.json for request in server.requests] == [
        where | {"rows": 5, "seed": 0},
        where | {"steps": 9, "animate": False} | saved_map,
        where | saved_map,
    ]


def test_notices_are_shown_and_a_tab_that_the_script_cannot_see_is_named(host, server):
    server.answer({"message": "Done.", "notices": ["Mind."], "tabs": [{"id": 7, "title": "New"}]})
    seen = host.click("Step")
    assert seen.toasts[-1] == "Done. Open the tab New. Mind."
    assert (seen.alerts, host.active_tab_id) == ([], 0)


BUSY = {"error": {"code": "busy", "message": "The service is full."}}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (("<html>upstream timeout</html>", 504), "may have finished"),
        (("<html>Bad gateway</html>", 502), "may have finished"),
        ((BUSY, 503, {"retry-after": "5"}), "is full. You can try again in 5 seconds."),
        (("Rate exceeded.", 429, {"Retry-After": "60"}), "in 60 seconds"),
        (("<html>Forbidden</html>", 403), "does not let the public"),
        (("<html>Welcome</html>", 200), "did not answer as a SOM Sheets service"),
        (("<html>Too large</html>", 413), "too large"),
        (("", 302, {"Location": f"{ADDRESS}/login"}), "redirects"),
    ],
)
def test_a_failure_becomes_one_readable_alert_and_frees_the_lock(host, server, reply, expected):
    server.answer(*reply)
    [alert] = host.click("Train").alerts
    assert expected in alert
    assert "<html" not in alert
    assert len(server.requests) == 1
    assert not host.document_lock.locked()


def test_a_service_that_is_down_is_explained_without_the_secrets():
    with CannedServer().serving() as stopped:
        host = connected_host(Workbook("Test"), "the-token", stopped.url, "the-key")
    [alert] = host.click("Train").alerts
    assert "did not answer" in alert
    assert "the-token" not in alert
    assert "the-key" not in alert


def test_a_fetch_that_times_out_says_that_the_run_may_have_finished(host, monkeypatch):
    waits = []

    def time_out(*_, timeout, **__):
        waits.append(timeout)
        raise requests.Timeout

    monkeypatch.setattr(requests.Session, "request", time_out)
    assert "may have finished" in host.click("Train").alerts[0]
    assert waits == [330]


def test_a_second_job_is_refused_while_one_holds_the_lock(host, server):
    with host.document_lock:
        seen = host.click("Train")
    assert "Another SOM job" in seen.alerts[0]
    assert seen.toasts[-1] == "The earlier job is still running."
    assert not server.requests


def test_without_a_connection_the_menu_says_how_to_make_one(host):
    host.user_properties.clear()
    assert "Connect to service" in host.click("Initialize").alerts[0]


def test_a_saved_http_address_is_never_fetched(host, server):
    host.user_properties["serviceUrl"] = server.url
    host.fetcher.routes[server.url] = server.url
    assert "https://" in host.click("Train").alerts[0]
    assert not server.requests


def test_a_cancelled_prompt_sends_nothing(host, server):
    seen = host.click("Step with my colour…", answers=["CANCEL"])
    assert (len(seen.prompts), seen.toasts, server.requests) == (1, [], [])


def test_connect_sends_no_secret_to_something_that_is_not_the_service(host, server):
    server.answer({"status": "ok"})
    with pytest.raises(ScriptError, match="did not answer as a SOM Sheets service"):
        host.call("connect", ADDRESS, "new-key")
    [request] = server.requests
    assert not {"X-Google-Token", "X-Service-Key"} & set(request.headers.keys())


def test_a_job_whose_tab_cannot_be_activated_is_still_done(host, server, monkeypatch):
    def time_out(*_):
        raise GoogleError("Service Spreadsheets timed out")

    monkeypatch.setattr(Services, "activate", time_out)
    server.answer({"message": "Done.", "tabs": [{"id": 0, "title": "New"}]})
    seen = host.click("Train")
    assert (seen.alerts, seen.toasts[-1]) == ([], "Done. Open the tab New.")


def test_every_item_asks_for_permissions_before_anything_else(host, server):
    host.has_consented = False
    for number, item in enumerate(host.menu(), 1):
        with pytest.raises(ScriptError, match="requireAllScopes"):
            host.click(item.label)
        assert host.consent_prompts == number
    assert not server.requests


def test_googles_words_about_a_fetch_are_shown_without_the_secrets(host, monkeypatch):
    def refuse(_, url, options):
        raise GoogleError(f"Invalid argument: {options['headers']}")

    monkeypatch.setattr(Services, "fetch", refuse)
    [alert] = host.click("Train").alerts
    assert "Invalid argument" in alert
    assert "the-key" not in alert
    assert "the-token" not in alert
