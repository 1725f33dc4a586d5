import json
import threading

import pytest
from playwright.sync_api import expect

from local_sheets import Fault
from local_sheets.a1 import cell_name
from tests.som_sheets.colour_map.cells import find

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


def test_initialize_leaves_a_typed_remark_and_says_so(view):
    view.run("Initialize")
    view.type_into("D4", "my remark")
    view.run("Initialize")
    expect(view.toast).to_contain_text("because of what you typed into D4")
    view.open_tab("Colour map")
    assert view.text("D4") == "my remark"


@pytest.fixture
def resume(view, sheets):
    """A Train waits between two frames until this is called."""
    view.run("Initialize")
    waiting, resumed = threading.Event(), threading.Event()
    sheets.inject(Fault(on="read", nth=5, before=lambda: (waiting.set(), resumed.wait(20))))
    view.choose("Train")
    while not waiting.is_set():
        view.page.wait_for_timeout(20)
    yield resumed.set
    resumed.set()


def test_a_colour_typed_during_train_stops_it_and_stays(view, resume):
    view.type_into("F7", "#010203")
    resume()
    expect(view.dialog).to_contain_text("someone edited F7")
    view.dialog.get_by_role("button", name="OK").click()
    assert view.text("F7") == "#010203"


def test_a_second_click_during_train_does_not_say_that_it_stopped(view, resume):
    view.choose("Step")
    expect(view.dialog).to_contain_text("Another SOM job")
    expect(view.toast).to_contain_text("still running")
    view.dialog.get_by_role("button", name="OK").click()
    resume()
    expect(view.toast).to_contain_text("Trained the 11 × 11 map for 1,000 steps")


def test_digits_typed_into_a3_are_learnt_each_time(view):
    view.run("Initialize")
    for typed in "#112233", "#112233", "112233", "000000":
        view.type_into("A3", typed)
        view.run("Step")
        assert view.last_reply()["sample"] == view.fill("A3") == f"#{typed[-6:]}"


def test_train_makes_the_map_that_the_options_describe(view):
    view.run("Train")
    expect(view.toast).to_contain_text("had no colour map")
    view.run("Options…")
    for shape, trained in (
        ("hexagonal", "hexagonal map for 1,000 steps. "),
        ("hexagonal", "hexagonal map for 1,000 steps, 2,000 in all"),
        ("", "11 × 11 map for 1,000 steps. "),
    ):
        view.sidebar.get_by_label("Shape").select_option(shape)
        view.sidebar.get_by_role("button", name="Train").click()
        expect(view.sidebar.locator(".done")).to_contain_text(trained)

    view.sidebar.get_by_label("Steps").fill("0")
    view.sidebar.get_by_role("button", name="Train").click()
    expect(view.sidebar.locator(".error")).to_contain_text("Steps must be a whole number from 1")


@pytest.mark.parametrize(("shape", "last"), [("rectangular", "AP42"), ("hexagonal", "CD42")])
def test_a_map_of_40_by_40_shows_whole_with_its_stages(view, shape, last):
    view.page.set_viewport_size({"width": 1280, "height": 800})
    view.host.call("saveOptions", {"shape": shape, "rows": 40})
    view.run("Train")
    corner = view.box("C3")
    assert view.fill(last) == view.text(last) == view.last_reply()["colours"][-1][-1]
    row, column = find(view.tab, "After 100%")
    view.box(cell_name(row + 22, column + 21))
    assert view.page.evaluate("[scroller.scrollLeft, scroller.scrollTop]") == [0, 0]
    assert view.box("C3") == corner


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


def test_undo_takes_back_one_job_at_a_time_and_the_map_goes_on(view, book):
    view.type_into("B2", "earlier")
    view.run("Initialize")
    view.run("Train")
    trained = shown_colours(view)
    view.run("Initialize")
    expect(view.toast).to_contain_text("trained for 1,000 steps")
    view.press("Control+z")
    expect(view.toast).to_contain_text("restored Colour map")
    assert shown_colours(view) == trained
    view.press("Control+z", "Control+z")
    assert [(tab.title, tab.value(1, 1)) for tab in book.tabs] == [("Sheet1", "earlier")]
    view.press("Control+y", "Control+y")
    view.run("Step")
    assert view.last_reply()["steps"] == 1001


def test_a_code_that_looks_like_a_number_is_learnt_as_typed(view):
    view.run("Initialize")
    for code in "0000e1", "0080e0":
        view.type_into("A3", code)
        view.run("Step")
        assert view.last_reply()["sample"] == f"#{code}"


def test_the_toast_hides_no_cell_and_goes_with_its_tab_or_the_next_job(view):
    view.page.set_viewport_size({"width": 1280, "height": 800})
    view.run("Train")
    toast, cells = view.toast.bounding_box(), view.page.locator("#grid").bounding_box()
    assert toast["y"] + toast["height"] <= cells["y"]
    view.open_tab("Sheet1")
    expect(view.toast).to_be_hidden(timeout=2000)
    view.run("Options…")
    view.run("Step")
    view.sidebar.get_by_role("button", name="Step").click()
    expect(view.toast).to_be_hidden(timeout=2000)


def test_the_sidebars_initialize_keeps_a_trained_map_of_another_shape(view, book):
    view.run("Train")
    trained = shown_colours(view)
    view.run("Options…")
    view.sidebar.get_by_label("Shape").select_option("hexagonal")
    view.sidebar.get_by_role("button", name="Initialize").click()
    expect(view.sidebar.locator("#status")).to_contain_text("is kept in Colour map 2")
    view.open_tab("Colour map 2")
    assert shown_colours(view) == trained


def test_remove_deletes_a_colour_map_after_asking_and_undo_brings_it_back(view, book):
    view.run("Initialize")
    before = list(book.tabs)
    view.choose("Remove this result…")
    expect(view.dialog).to_contain_text("Delete this tab, with anything that you added to it?")
    view.dialog.get_by_role("button", name="Yes").click()
    expect(view.toast).to_contain_text("Removed Colour map")
    assert book.tabs == before[:1]
    view.press("Control+z")
    assert (book.tabs, view.tab.title) == (before, "Colour map")
