"""The shipped script against the real service and the test spreadsheet."""

import json
import re

import pytest

from local_sheets.script import ScriptError
from som_sheets import samples
from tests.fixtures import SERVICE_KEY
from tests.local_sheets.script.helpers import ADDRESS, connected_host


@pytest.fixture
def host(book, token, service_url):
    return connected_host(book, token, service_url, SERVICE_KEY)


def last_reply(host):
    return json.loads(host.fetches[-1].reply)


def map_fills(host):
    tab = host.book.tab(host.active_tab_id)
    return [[tab.fill(row, column) for column in range(2, 13)] for row in range(2, 13)]


def test_initialize_shows_a_new_map_and_train_changes_it(host):
    seen = host.click("Initialize")
    assert host.active_tab_id == last_reply(host)["tabs"][0]["id"] != 0
    assert seen.toasts[-1].startswith(last_reply(host)["message"])
    before = map_fills(host)
    assert all(re.fullmatch("#[0-9a-f]{6}", fill) for row in before for fill in row)

    assert host.click("Train").alerts == []
    assert map_fills(host) == last_reply(host)["colours"] != before


def test_step_learns_the_typed_colour(host):
    host.click("Initialize")
    host.click("Step with my colour…", answers=["#ff8800"])
    assert last_reply(host)["sample"] == "#ff8800"


def test_the_services_refusal_is_shown_in_its_own_words(host):
    host.call("saveOptions", {"rows": 500, "columns": 500})
    seen = host.click("Initialize")
    assert seen.alerts == [last_reply(host)["error"]["message"]]
    assert len(host.book.tabs) == 1


def test_connect_saves_what_worked(host):
    host.user_properties.clear()
    reply = host.call("connect", f" {ADDRESS}/ ", f"{SERVICE_KEY}\n")
    assert reply["message"].startswith("Connected")
    assert host.user_properties == {"serviceUrl": ADDRESS, "serviceKey": SERVICE_KEY}
    assert host.call("connect", ADDRESS, "")["message"] == reply["message"]


@pytest.mark.parametrize(
    ("address", "key", "expected"),
    [
        ("http://som-sheets.test", "a-key", "must start with https://"),
        ("https://elsewhere.test", "a-key", "did not answer"),
        (f"{ADDRESS}/v1", "a-key", "did not answer as a SOM Sheets service"),
        ("https://elsewhere.test", "", "Paste the service key"),
        (ADDRESS, "two\nlines", "Paste the service key"),
        (ADDRESS, "wrong", "key"),
    ],
)
def test_connect_names_what_is_wrong_and_keeps_the_old_connection(host, address, key, expected):
    before = dict(host.user_properties)
    with pytest.raises(ScriptError, match=expected):
        host.call("connect", address, key)
    assert host.user_properties == before


def test_connect_finds_a_token_that_google_refuses(host):
    host.user_properties.clear()
    host.token = "expired"
    with pytest.raises(ScriptError, match="Google"):
        host.call("connect", ADDRESS, SERVICE_KEY)
    assert (host.fetches[-1].status, host.user_properties) == (401, {})


def test_the_menu_starts_with_initialize_and_train(host):
    assert [item.label for item in host.menu()][:2] == ["Initialize", "Train"]


def test_connect_works_through_prompts_alone(host):
    host.user_properties.clear()
    seen = host.click("Connect to service", answers=[ADDRESS, SERVICE_KEY])
    assert (seen.sidebar, seen.modal, seen.alerts) == (None, None, [])
    assert host.user_properties == {"serviceUrl": ADDRESS, "serviceKey": SERVICE_KEY}
    assert host.script_properties == {}

    again = host.click("Connect to service", answers=["", ""])
    assert again.toasts[-1].startswith("Connected")
    assert all(ADDRESS in text and SERVICE_KEY not in text for text in again.prompts)


@pytest.mark.parametrize(
    ("answers", "alerts"),
    [(["CANCEL"], 0), ([ADDRESS, "CLOSE"], 0), (["http://a.test"], 1), (["https://a.test", ""], 1)],
)
def test_a_connect_that_is_given_up_or_refused_sends_and_changes_nothing(host, answers, alerts):
    before = dict(host.user_properties)
    host.fetcher.routes["https://a.test"] = host.fetcher.routes[ADDRESS]
    assert len(host.click("Connect to service", answers).alerts) == alerts
    assert (host.fetches, host.user_properties) == ([], before)


def test_after_no_nothing_is_removed_and_no_toast_says_so(host):
    host.click("Initialize")
    before = list(host.book.tabs)
    seen = host.click("Remove this result", answers=["NO"])
    assert seen.toasts == ["Finding the result…", "Nothing is removed unless you choose Yes."]
    assert host.book.tabs == before
    assert host.click("Remove this result", answers=["YES"]).toasts[-1] == "Removed Colour map."


def test_the_sample_is_a_new_tab_each_time_which_can_be_mapped(host):
    for title in ("Sample customers", "Sample customers 2"):
        assert host.click("Try a sample table").sidebar.title == "Map this table"
        tab = host.book.tab(host.active_tab_id)
        assert tab.title == title
    table = samples.customers()
    assert [[tab.value(r, c) for c in range(len(row))] for r, row in enumerate(table)] == table
    assert host.call("prepareTable", {})["table"]["rows_mapped"] == len(table) - 1


def test_the_check_does_nothing_until_its_plan_is_accepted(host):
    seen = host.click("Check this spreadsheet", answers=["CANCEL"])
    assert "scratch tabs" in seen.alerts[0]
    assert (host.fetches, seen.modal) == ([], None)
