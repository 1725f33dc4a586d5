"""From the service's home page to a connected menu, its help, its sample and its check."""

import pytest
import requests
from playwright.sync_api import expect

import apps_script
from local_sheets import Fault
from local_sheets.script import ScriptError, ScriptHost
from tests.fixtures import SERVICE_KEY
from tests.local_sheets.script.helpers import ADDRESS
from tests.reference import REFERENCE

WRONG_ACCOUNT = [
    "We're sorry, a server error occurred while reading from storage. "
    "Error code PERMISSION_DENIED.",
    "Authorization is required to perform that action.",
]


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def copied_files(page):
    files = {}
    for name in ("Code.gs", "appsscript.json"):
        button = page.get_by_role("button", name=f"Copy {name}")
        button.click()
        expect(button).to_have_count(0)  # It now says Copied.
        files[name] = clipboard(page)
    return files


@pytest.fixture
def page(chromium):
    page = chromium.new_page(permissions=["clipboard-read", "clipboard-write"])
    yield page
    page.context.close()


def test_what_the_home_page_copies_connects_with_the_key_alone(
    page, open_view, book, token, service_url
):
    def proxy(route):
        """Like Cloud Run's, it speaks https outside and plain HTTP to the service."""
        reply = requests.get(service_url, timeout=30)
        route.fulfill(body=reply.content, headers=dict(reply.headers))

    page.route(f"{ADDRESS}/**", proxy)
    page.goto(f'{ADDRESS}/?"</script>#"')
    expect(page.locator("#address")).to_have_text(ADDRESS)
    view = open_view(
        ScriptHost(book, copied_files(page), token=token, routes={ADDRESS: service_url})
    )
    view.choose("Connect to service…")
    for asked, typed in ((f"empty to use {ADDRESS}", ""), ("Paste the service key", SERVICE_KEY)):
        expect(view.dialog).to_contain_text(asked)
        view.dialog.get_by_role("textbox").fill(typed)
        view.dialog.get_by_role("button", name="OK").click()
    expect(view.toast).to_contain_text("Connected", timeout=15_000)
    assert view.host.user_properties == {"serviceUrl": ADDRESS, "serviceKey": SERVICE_KEY}


def test_an_address_without_https_is_not_filled_in(page, service_url):
    page.goto(service_url)
    expect(page.get_by_text("Google cannot call this address")).to_be_visible()
    assert copied_files(page) == apps_script.bundle()


@pytest.mark.parametrize("message", WRONG_ACCOUNT, ids=["storage", "authorization"])
def test_every_page_turns_googles_refusal_into_advice(view, monkeypatch, message):
    call = view.host.call

    def menu_only(name, *values, **options):
        if not name.startswith("menu"):
            raise ScriptError(message)
        return call(name, *values, **options)

    monkeypatch.setattr(view.host, "call", menu_only)
    for label in ("Options…", "Map this table…", "Place new rows…", "Palette from image…"):
        view.run(label)
        expect(view.page.locator("#sidebar iframe")).to_have_attribute(
            "title", "Colour map options" if label == "Options…" else label[:-1]
        )
        if label.startswith("Palette"):
            view.sidebar.locator("[type=file]").set_input_files(REFERENCE / "coffee-80x75.png")
            view.sidebar.locator("button.primary").click()
        expect(view.sidebar.locator("#status .error")).to_contain_text("several Google accounts")
    view.run("Explore…")
    explorer = view.page.frame_locator("#modal iframe")
    expect(explorer.locator("#status .error")).to_contain_text("several Google accounts")


def test_help_names_only_items_that_the_menu_has(view):
    view.run("Help")
    expect(view.sidebar.get_by_text("Watch a map learn")).to_be_visible()
    labels = {item.label.removesuffix("…") for item in view.host.menu()}
    assert {"Initialize"} < set(view.sidebar.locator("b").all_text_contents()) <= labels


def test_two_slashes_in_a_template_literal_reach_the_page(view):
    script = "<script>document.body.append(`https://a.test/*b*/`)</script>"
    view.host.files["Test.gs"] = f"PAGES.Help = '<body>{script}';"
    view.run("Help")
    expect(view.sidebar.get_by_text("https://a.test/*b*/")).to_be_visible()


def test_the_check_ends_with_its_failures_and_text_to_copy(view, sheets):
    sheets.inject(Fault("scope", on="write", nth=2))
    view.choose("Check this spreadsheet…")
    view.dialog.get_by_role("button", name="OK").click()
    result = view.page.frame_locator("#modal iframe")
    expect(result.locator("#status")).to_contain_text("Fails: ", timeout=60_000)
    result.get_by_role("button", name="Copy").click()
    expect(result.locator("#copied")).to_have_text("Copied.")
    assert clipboard(view.page) == view.last_reply()["bug_report"]
    assert [tab.title for tab in view.host.book.tabs] == ["Sheet1"]
