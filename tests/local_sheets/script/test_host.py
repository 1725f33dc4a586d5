import pytest

from local_sheets import by_hand
from local_sheets.script import ScriptError, ScriptHost, Seen
from local_sheets.workbook import Workbook
from tests.local_sheets.script.helpers import ADDRESS, CannedServer, project_of


@pytest.fixture
def server():
    with CannedServer().serving() as server:
        yield server


@pytest.fixture
def host_of():
    def make(code, server=None):
        routes = {ADDRESS: server.url} if server else {}
        return ScriptHost(Workbook("Test"), project_of(code), token="secret", routes=routes)

    return make


FETCH = "function get(url, options) { return UrlFetchApp.fetch(url, options).getResponseCode(); }"


def test_each_run_starts_with_fresh_globals(host_of):
    host = host_of("let runs = 0; function count() { return ++runs; }")
    assert [host.call("count"), host.call("count")] == [1, 1]


def test_values_cross_as_json_and_a_date_comes_back_as_null(host_of):
    host = host_of("function echo(v) { return v; } function now() { return {at: new Date()}; }")
    value = {"text": "顧客 😀 \0 '\"", "list": [1.5, None, True]}
    assert host.call("echo", value) == value
    assert host.call("now") is None


@pytest.mark.parametrize("name", ["hidden_", "absent", "eval", "constructor"])
def test_private_and_unknown_functions_cannot_be_called(host_of, name):
    with pytest.raises(ScriptError, match="Script function not found"):
        host_of("function hidden_() {}").call(name)


@pytest.mark.parametrize(
    "call", ["SpreadsheetApp.getActive().getRange('A1')", "SpreadsheetApp.getUi().alert('one')"]
)
def test_a_missing_stand_in_fails_even_if_the_script_catches_it(host_of, call):
    with pytest.raises(NotImplementedError, match="has no stand-in"):
        host_of(f"function go() {{ try {{ {call}; }} catch {{}} }}").call("go")


def test_a_syntax_error_is_reported(host_of):
    with pytest.raises(ScriptError, match="SyntaxError"):
        host_of("function go( {").call("go")


def test_on_open_may_not_fetch(host_of, server):
    host = host_of(f"function onOpen() {{ UrlFetchApp.fetch('{ADDRESS}', {{}}); }}", server)
    with pytest.raises(ScriptError, match="do not have permission"):
        host.menu()
    assert not server.requests


def test_a_fetch_needs_its_scope_in_the_manifest(host_of, server):
    host = host_of(FETCH, server)
    host.manifest["oauthScopes"] = []
    with pytest.raises(ScriptError, match="do not have permission"):
        host.call("get", ADDRESS, {})


def test_a_fetch_is_a_form_and_throws_on_a_failing_status_by_default(host_of, server):
    host = host_of(FETCH, server)
    server.answer("no", 404)
    with pytest.raises(ScriptError, match="returned code 404"):
        host.call("get", f"{ADDRESS}/x", {"method": "post", "payload": "é"})
    assert server.requests[0].content_type == "application/x-www-form-urlencoded"
    assert server.requests[0].data == "é".encode()
    assert host.call("get", ADDRESS, {"muteHttpExceptions": True}) == 404


def test_only_routed_addresses_are_reached_even_by_a_redirect(host_of, server):
    host = host_of(FETCH, server)
    for url in (server.url, f"{ADDRESS}.test/"):
        with pytest.raises(ScriptError, match="DNS error"):
            host.call("get", url, {})
    assert not server.requests
    server.answer("", 302, {"Location": f"{server.url}/next"})
    with pytest.raises(ScriptError, match="DNS error"):
        host.call("get", ADDRESS, {})
    assert len(server.requests) == 1


def test_a_dialog_drops_the_lock_and_so_does_the_end_of_a_run(host_of):
    host = host_of("""
        function lock() { return LockService.getDocumentLock().tryLock(0); }
        function ask() { lock(); SpreadsheetApp.getUi().alert('T', 'Sure?', 'OK'); }""")
    held_at_dialog = []

    class Watching(Seen):
        def ask(self, dialog):
            held_at_dialog.append(host.document_lock.locked())
            return super().ask(dialog)

    host.call("ask", screen=Watching())
    assert held_at_dialog == [False]
    assert [host.call("lock"), host.call("lock")] == [True, True]
    with host.document_lock:
        assert host.call("lock") is False


def test_a_question_needs_a_prepared_answer(host_of):
    host = host_of("""function ask() {
        const ui = SpreadsheetApp.getUi();
        return ui.alert('T', 'Sure?', ui.ButtonSet.YES_NO) === ui.Button.YES; }""")
    assert host.call("ask", screen=Seen(["YES"])) is True
    assert host.call("ask", screen=Seen(["NO"])) is False
    with pytest.raises(LookupError, match="No answer"):
        host.call("ask")


def test_a_property_holds_at_most_9_kb(host_of):
    host = host_of("function put(v) { PropertiesService.getUserProperties().setProperty('k', v); }")
    host.call("put", "x" * 9216)
    with pytest.raises(ScriptError, match="too large"):
        host.call("put", "é" * 4609)
    assert host.user_properties == {"k": "x" * 9216}


def test_comments_are_cut_from_a_pages_template_literals(host_of):
    host = host_of("""function show(html) {
        SpreadsheetApp.getUi().showSidebar(HtmlService.createHtmlOutput(html)); }""")
    seen = Seen()
    host.call("show", "`a//b`<script>f('c//d', `e/*f*/g`, `h//i\nj`)</script>", screen=seen)
    assert seen.sidebar.html == "`a//b`<script>f('c//d', `eg`, `h\nj`)</script>"


@pytest.mark.parametrize(
    "call", ["SpreadsheetApp.getActive()", "PropertiesService.getUserProperties().getProperties()"]
)
def test_auth_mode_none_has_no_spreadsheet_and_no_properties(host_of, call):
    host = host_of(f"function onOpen() {{ {call}; }}")
    host.menu("LIMITED")
    with pytest.raises(ScriptError, match="do not have permission"):
        host.menu("NONE")


def test_a_whitelist_binds_every_fetch(host_of, server):
    host = host_of(FETCH, server)
    host.manifest["urlFetchWhitelist"] = [f"{ADDRESS}/v1/"]
    assert host.call("get", f"{ADDRESS}/v1/train", {}) == 200
    with pytest.raises(ScriptError, match="not been whitelisted"):
        host.call("get", f"{ADDRESS}/health", {})


def test_the_script_sees_the_active_tab_and_selection(host_of):
    host = host_of("""function where() {
        const book = SpreadsheetApp.getActive();
        return [book.getActiveSheet().getName(), book.getActiveRange().getA1Notation()]; }""")
    tab = by_hand.add_tab(host.book, "Data")
    host.active_tab_id, host.selection = tab.id, "B2:D9"
    assert host.call("where") == ["Data", "B2:D9"]
    by_hand.delete(host.book, tab)
    assert host.call("where")[0] == "Sheet1"
