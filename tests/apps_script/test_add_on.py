"""The script built as an add-on, whose key is the publisher's and not its users'."""

import json
import re

import pytest

import apps_script
from local_sheets.script import ScriptError, ScriptHost, Seen
from tests.fixtures import SERVICE_KEY
from tests.local_sheets.script.helpers import ADDRESS, CannedServer

ELSEWHERE = "https://elsewhere.test"


@pytest.fixture
def host(book, token, service_url):
    host = ScriptHost(book, apps_script.bundle(ADDRESS), token=token, routes={ADDRESS: service_url})
    host.script_properties["serviceKey"] = f"{SERVICE_KEY}\n"
    return host


def test_the_whole_menu_is_there_before_the_add_on_is_enabled(host):
    items = host.menu("NONE")
    assert items == host.menu("LIMITED")
    assert {item.menu for item in items} == {"Extensions"}
    assert "menuConnect" not in {item.function for item in items}


def test_a_colleague_just_clicks_initialize(host):
    assert host.click("Initialize").alerts == []
    assert host.book.tab(host.active_tab_id).title == "Colour map"
    assert host.user_properties == {}


@pytest.mark.parametrize("key", ["", "two\nlines", "wrong"])
def test_a_bad_key_is_the_publishers_to_mend(host, key):
    host.script_properties["serviceKey"] = key
    [alert] = host.click("Initialize").alerts
    assert "whoever published" in alert
    assert "Connect to service" not in alert


def test_a_spreadsheets_own_script_ignores_script_properties(host):
    bound = ScriptHost(host.book, apps_script.bundle(), token="", routes=host.fetcher.routes)
    bound.script_properties = {"serviceUrl": ADDRESS, "serviceKey": SERVICE_KEY}
    assert "Connect to service" in bound.click("Initialize").alerts[0]


def test_no_call_from_a_page_shows_changes_or_diverts_the_key(host):
    names = re.findall(r"^function (\w*[^_\W])\(", host.files["Code.gs"], re.MULTILINE)
    assert {"connect", "saveOptions", "menuConnect"} < set(names)
    connection = {"address": ELSEWHERE, "serviceUrl": ELSEWHERE, "serviceKey": "theirs"}
    host.user_properties |= connection
    del host.manifest["urlFetchWhitelist"]  # The script must hold without Google's help.
    before = dict(host.script_properties)
    with CannedServer().serving() as service, CannedServer().serving() as other:
        host.fetcher.routes = {ADDRESS: service.url, ELSEWHERE: other.url}
        for name in names:
            for values in ([ELSEWHERE, ""], [connection, connection]):
                seen = Seen([ELSEWHERE, ""] if name == "menuConnect" else ["CLOSE"])
                try:
                    reply = host.call(name, *values, screen=seen)
                except ScriptError as error:
                    reply = str(error)
                assert SERVICE_KEY not in json.dumps(reply) + repr(vars(seen))
    assert {request.headers["X-Service-Key"] for request in service.requests} == {SERVICE_KEY}
    assert other.requests == []
    assert host.script_properties == before
    assert SERVICE_KEY not in repr(host.user_properties)
