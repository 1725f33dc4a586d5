"""What Shared.html does for every sidebar."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import apps_script

FORM = """
<form onsubmit="event.preventDefault(); showStatus(['done', 'Sent'])">
  <details><summary>More</summary>
    <label>Count (of things) <input name="count" type="number" min="2" max="30"></label>
  </details>
  <label id="rate">Rate <input name="rate" type="number" step="any"></label>
  <button>Send</button>
</form>
<div id="status"></div>
"""


@pytest.fixture
def page(chromium):
    page = chromium.new_page()
    page.set_content(Path(apps_script.__file__).with_name("Shared.html").read_text() + FORM)
    page.get_by_text("Send").click()
    expect(page.locator("#status")).to_have_text("Sent")
    yield page
    page.context.close()


@pytest.mark.parametrize("typed", ["2.5", "-2", "31", "1e"])
def test_a_wrong_field_in_a_closed_section_stops_the_action_and_is_shown(page, typed):
    page.get_by_text("More").click()
    page.get_by_label("Count").press_sequentially(typed)
    page.get_by_text("More").click()
    page.get_by_text("Send").click()
    expect(page.locator("#status")).to_have_text("Count must be a whole number from 2 to 30.")
    expect(page.get_by_label("Count")).to_be_focused()
    expect(page.get_by_label("Count")).to_have_attribute("aria-invalid", "true")


def test_a_field_that_no_longer_applies_stops_nothing(page):
    page.get_by_label("Rate").press_sequentially("1e")
    page.get_by_text("Send").click()
    expect(page.locator("#status")).to_have_text("Rate must be a number.")
    page.evaluate("document.getElementById('rate').hidden = true")
    page.get_by_text("Send").click()
    expect(page.locator("#status")).to_have_text("Sent")
