import io
import json

import pytest
from click.testing import CliRunner
from PIL import Image

import apps_script
from local_sheets import Fault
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
    assert (result.exit_code, result.stdout.count(" holds\n"), failing(result)) == (0, 23, [])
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


def write_script(folder, *options):
    return CliRunner().invoke(main, ["script", str(folder), *options])


def test_the_written_script_is_the_bundle_and_edits_are_kept(tmp_path):
    assert write_script(tmp_path).exit_code == write_script(tmp_path).exit_code == 0
    written = {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()}
    assert written == apps_script.bundle()
    assert sorted(written) == ["Code.gs", "appsscript.json"]
    (tmp_path / "Code.gs").write_text("mine")
    assert "Code.gs" in write_script(tmp_path).stderr
    assert (tmp_path / "Code.gs").read_text() == "mine"
    assert write_script(tmp_path, "--force").exit_code == 0


def test_separate_files_that_would_clash_with_the_bundle_are_named_and_kept(tmp_path):
    for name in ("Menu.js", "Connect.html", "Mine.js"):
        (tmp_path / name).write_text("earlier")
    refused = write_script(tmp_path, "--force")
    assert (refused.exit_code, ": Connect.html, Menu.js. Delete" in refused.stderr) == (1, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"] * 3


def test_an_add_on_has_a_whitelist_and_its_listings_pictures(tmp_path):
    assert write_script(tmp_path, "--add-on", "https://som.example.com/").exit_code == 0
    manifest = json.loads((tmp_path / "appsscript.json").read_text())
    assert manifest["urlFetchWhitelist"] == ["https://som.example.com/"]
    sizes = {Image.open(io.BytesIO(path.read_bytes())).size for path in tmp_path.glob("*.png")}
    assert sizes == {(32, 32), (48, 48), (96, 96), (120, 120), (128, 128), (220, 140)}


@pytest.mark.parametrize(
    "address", ["", "http://a.example", "https://*.example", "https://me@a.example", "a.example"]
)
def test_an_add_on_needs_a_plain_https_address(tmp_path, address):
    assert write_script(tmp_path, "--add-on", address).exit_code == 2
    assert not list(tmp_path.iterdir())
