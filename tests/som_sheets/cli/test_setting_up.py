import pytest
from click.testing import CliRunner

from local_sheets import Fault
from local_sheets.script import ScriptHost
from sheets_adapter import colours, drawing
from som_sheets.cli import main


@pytest.fixture
def check(sheets, book, token, conforming):
    environment = {"SOM_SHEETS_URL": sheets.url, "SOM_SHEETS_TOKEN": token}
    return lambda: CliRunner().invoke(
        main, ["check", book.id], env=environment, catch_exceptions=False
    )


def failing(result):
    return [line[:52].strip() for line in result.stdout.splitlines() if line[52:57] == "FAILS"]


def test_every_assumption_holds_for_the_test_spreadsheet(check, book):
    result = check()
    assert (result.exit_code, result.stdout.count(" holds\n"), failing(result)) == (0, 21, [])
    assert "All checks passed.\nReport of 600 rows" in result.stdout
    assert [tab.title for tab in book.tabs] == ["Sheet1"]


def test_colours_that_come_back_a_level_off_are_noticed(check, book, monkeypatch):
    monkeypatch.setattr(colours, "_REDS", [f'"red":{level / 255:.3f},' for level in range(256)])
    result = check()
    assert (result.exit_code, failing(result)) == (1, ["All 256 levels of each channel come back"])
    assert [tab.title for tab in book.tabs] == ["Sheet1"]


def test_merges_that_are_not_repeated_are_noticed(check, monkeypatch):
    preparations = drawing._preparations
    monkeypatch.setattr(
        drawing, "_preparations", lambda *of: (r for r in preparations(*of) if "copyPaste" not in r)
    )
    assert failing(check()) == ["A paste repeats a merge along a row"]


def test_an_error_on_the_way_is_a_finding_and_the_tabs_still_go(check, sheets, book):
    sheets.inject(Fault("scope", on="write", nth=2))
    assert failing(check()) == ["Text stays literal in RAW values"]
    assert [tab.title for tab in book.tabs] == ["Sheet1"]


def test_the_written_script_is_a_whole_project_and_edits_are_kept(tmp_path, book):
    def write(*options):
        return CliRunner().invoke(main, ["script", str(tmp_path / "script"), *options])

    assert write().exit_code == write().exit_code == 0
    assert (tmp_path / "script/appsscript.json").exists()
    assert ScriptHost(book, tmp_path / "script", token="", routes={}).click("Options").sidebar
    (tmp_path / "script/Menu.js").write_text("mine")
    assert "Menu.js" in write().stderr
    assert (tmp_path / "script/Menu.js").read_text() == "mine"
    assert write("--force").exit_code == 0
