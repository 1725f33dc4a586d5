"""The pages inside Code.gs, and what HtmlService is given of them."""

import json
import re

import pytest

import apps_script
from apps_script import bundling
from local_sheets.script import ScriptHost
from local_sheets.workbook import Workbook

SCRIPTS = re.compile(r"<script\b[^>]*>(.*?)</script\s*>", re.DOTALL | re.IGNORECASE)
PAGES = {path.stem: path.read_text("utf-8") for path in apps_script.FOLDER.glob("*.html")}


def evaluated(expression):
    files = apps_script.bundle() | {"Test.gs": f"function test() {{ return {expression}; }}"}
    return ScriptHost(Workbook("Test"), files, token="", routes={}).call("test")


def test_the_bundle_holds_every_page_to_the_letter():
    assert evaluated("PAGES") == PAGES


def test_any_text_survives_bundling(tmp_path, monkeypatch):
    text = "` \\` ${a} \\${b} $$ \\u0041 \\n 顧客 😀 \\"
    (tmp_path / "Page.html").write_text(text, encoding="utf-8")
    (tmp_path / "appsscript.json").write_text("{}")
    monkeypatch.setattr(bundling, "FOLDER", tmp_path)
    assert evaluated("PAGES") == {"Page": text}


@pytest.mark.parametrize("name", sorted(PAGES))
def test_html_service_is_given_no_code_that_it_could_cut(name):
    html = evaluated(f"page_('{name}').getContent()")
    assert "<?" not in html
    scripts = SCRIPTS.findall(html)
    assert not any(set(script) & set("/`") for script in scripts)
    carried = [json.loads(re.search(r'text: (".*")', script)[1]) for script in scripts]
    assert set(SCRIPTS.findall(PAGES[name])) <= set(carried)
