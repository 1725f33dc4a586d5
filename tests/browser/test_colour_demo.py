import json

from playwright.sync_api import expect

from tests.fixtures import SERVICE_KEY
from tests.local_sheets.script.helpers import ADDRESS

CELLS = ["C3", "H8", "M13"]


def shown_colours(view):
    colours = [view.fill(cell) for cell in CELLS]
    assert colours == [view.text(cell) for cell in CELLS]
    assert colours == [view.stored_fill(cell) for cell in CELLS]
    return colours


def test_initialize_and_train_paint_the_cells(view):
    view.run("Initialize")
    expect(view.page.get_by_role("tab", selected=True)).to_have_text(view.tab.title)
    before = shown_colours(view)

    view.run("Train")
    reply = json.loads(view.host.fetches[-1].reply)
    expect(view.toast).to_contain_text(reply["message"])
    assert shown_colours(view) == [reply["colours"][n][n] for n in (0, 5, 10)] != before


def test_a_typed_mistake_is_named_in_a_dialog(view):
    view.run("Initialize")
    view.type_into("D4", "<b>mud</b>")
    view.choose("Train")
    expect(view.dialog).to_contain_text("D4")
    view.dialog.get_by_role("button", name="OK").click()
    expect(view.page.locator("#running")).to_be_hidden()


def test_step_waits_for_the_persons_colour(view):
    view.run("Initialize")
    view.choose("Step with my colour…")
    view.dialog.get_by_label("Answer").fill("#ff8800")
    assert len(view.host.fetches) == 1
    view.page.keyboard.press("Enter")
    expect(view.page.locator("#running")).to_be_hidden()
    view.settle()
    assert view.fill("A3") == "#ff8800"


def test_the_options_sidebar_runs_jobs_shows_errors_and_remembers(view):
    view.run("Options…")
    sidebar = view.sidebar
    sidebar.get_by_label("Rows").fill("500")
    sidebar.get_by_label("Columns").fill("500")
    sidebar.get_by_role("button", name="Initialize").click()
    expect(sidebar.locator(".error")).to_contain_text("10,000")

    sidebar.get_by_label("Rows").fill("3")
    sidebar.get_by_label("Columns").fill("4")
    sidebar.get_by_label("Show learning").uncheck()
    sidebar.get_by_role("button", name="Initialize").click()
    expect(sidebar.locator(".done")).to_be_visible()
    view.settle()
    assert view.fill("F5") == json.loads(view.host.fetches[-1].reply)["colours"][2][3]

    view.page.get_by_label("Close sidebar").click()
    view.run("Options…")
    expect(sidebar.get_by_label("Columns")).to_have_value("4")
    expect(sidebar.get_by_label("Show learning")).not_to_be_checked()


def test_the_connect_sidebar_saves_a_working_key_and_forgets_it_on_screen(view):
    view.host.user_properties.clear()
    view.run("Connect to service…")
    view.sidebar.get_by_label("Service address").fill(ADDRESS)
    view.sidebar.get_by_label("Service key").fill(SERVICE_KEY)
    view.sidebar.get_by_role("button", name="Test and save").click()
    expect(view.sidebar.locator(".done")).to_contain_text("Connected")
    expect(view.sidebar.get_by_label("Service key")).to_have_value("")
    assert view.host.user_properties["serviceKey"] == SERVICE_KEY
