"""The view itself, with a script of its own and no service."""

import json

import openpyxl
import pytest
import requests
from playwright.sync_api import expect

import apps_script
from local_sheets import by_hand
from local_sheets.a1 import Area
from local_sheets.cells import Format
from local_sheets.script import ScriptHost
from tests.local_sheets.script.helpers import project_of

MARKUP = "<img src=x onerror=\"throw new Error('ran')\">"
CODE = """
function onOpen() {
  SpreadsheetApp.getUi().createMenu('SOM').addItem('Side', 'side').addItem('Ask', 'ask').addToUi();
}
function side() {
  SpreadsheetApp.getUi().showSidebar(HtmlService.createHtmlOutput(SIDE).setTitle('Side'));
}
function ask() {
  const where = SpreadsheetApp.getActiveRange().getA1Notation();
  const button = SpreadsheetApp.getUi().alert('Ask', where, 'YES_NO');
  SpreadsheetApp.getActive().toast(button, 'Pressed', 5);
}
function echo(text) { return {message: `${text.length} letters`, notices: [text.slice(0, 50)]}; }
"""
SIDE = """<div id="status"></div><a download="a.txt" id="save">Save</a>
<script>document.getElementById('save').href = URL.createObjectURL(new Blob(['saved']));</script>"""


@pytest.fixture
def view(open_view, book):
    page = (apps_script.FOLDER / "Shared.html").read_text(encoding="utf-8") + SIDE
    project = project_of(f"const SIDE = {json.dumps(page)};{CODE}")
    return open_view(ScriptHost(book, project, token="", routes={}))


def paint(book, tab, row, column, **look):
    with book.change(tab):
        tab.formats.write(row, column, [[Format(**look)]])


def test_typing_edits_cells_and_escape_does_not(view):
    view.select("B2")
    for text, key in [("12", "Enter"), ("word", "Tab"), ("lost", "Escape")]:
        view.page.keyboard.type(text)
        view.page.keyboard.press(key)
    view.catch_up()
    assert [view.tab.value(*cell) for cell in [(1, 1), (2, 1), (2, 2)]] == [12, "word", None]
    assert view.text("B3") == "word"
    view.page.keyboard.press("Delete")
    view.catch_up()
    assert view.tab.value(2, 1) is None


def test_a_double_click_far_down_the_tab_edits_the_cell_under_the_pointer(view):
    target = view.centre("T500")
    view.page.keyboard.press("ArrowUp")
    view.page.mouse.dblclick(*target)
    view.page.keyboard.type("here")
    view.page.keyboard.press("Enter")
    view.catch_up()
    assert view.tab.value(499, 19) == "here"


def test_a_selection_by_drag_and_keys_reaches_the_script_whose_dialog_waits(view):
    start, end = view.centre("B2"), view.centre("D5")
    view.page.mouse.move(*start)
    view.page.mouse.down()
    view.page.mouse.move(*end)
    view.page.mouse.up()
    view.page.keyboard.press("Shift+ArrowDown")
    view.choose("Ask")
    expect(view.dialog).to_contain_text("B2:D6")
    expect(view.toast).to_be_hidden()

    # The script is still running, and the page goes on drawing what changes.
    canvas = view.page.locator("canvas")
    before = canvas.evaluate("canvas => canvas.toDataURL()")
    paint(view.host.book, view.tab, 0, 0, fill="#123456")
    view.catch_up()
    assert canvas.evaluate("canvas => canvas.toDataURL()") != before

    view.dialog.get_by_role("button", name="No").click()
    expect(view.toast).to_contain_text("NO")


def test_text_spills_into_empty_cells_only_and_a_merge_is_one_cell(view, book):
    long = "wide " * 12
    tab = by_hand.add_tab(book, "Looks", [[long], [long, " "], [long], [long]])
    paint(book, tab, 2, 0, wrap="CLIP")
    paint(book, tab, 5, 0, fill="#00ff00")
    by_hand.merge(book, tab, Area(5, 0, 7, 3))
    view.open_tab("Looks")
    assert [len(view.pixels(cell)) > 1 for cell in ("B1", "B2", "B3")] == [True, False, False]
    assert (view.fill("C7"), view.box("C7")["width"]) == ("#00ff00", 300)


def test_markup_in_titles_cells_and_notes_stays_text_and_hidden_tabs_stay_hidden(view, book):
    tab = by_hand.add_tab(book, MARKUP, [[MARKUP]])
    by_hand.set_note(book, tab, 0, 0, MARKUP)
    with book.change(book.tab(0)):
        book.tab(0).hidden = True
    expect(view.page.get_by_role("tab")).to_have_text([MARKUP])
    view.settle()
    assert view.text("A1") == MARKUP
    view.page.mouse.move(*view.centre("A1"))
    expect(view.page.get_by_role("tooltip")).to_have_text(MARKUP)
    assert view.page.locator("img").count() == 0


def test_the_end_of_a_long_tab_is_reached_under_its_frozen_header(view, book):
    tab = by_hand.add_tab(book, "Long", [["Header"]])
    with book.change(tab):
        tab.row_count, tab.column_count, tab.frozen_rows = 600_000, 5, 1
    by_hand.type_into(book, tab, 599_999, 0, "last")
    paint(book, tab, 599_999, 0, fill="#ff0000")
    view.open_tab("Long")
    header = view.box("A1")
    assert (view.text("A600000"), view.fill("A600000")) == ("last", "#ff0000")
    assert (view.text("A1"), view.box("A1")) == ("Header", header)
    assert view.page.locator("#scroller").evaluate("scroller => scroller.scrollTop") > 1e6


def test_a_sidebar_sends_megabytes_shows_text_as_text_and_downloads(view):
    view.run("Side")
    view.sidebar.locator("body").evaluate(
        "(_, markup) => whileBusy('Busy', () => callServer('echo', markup.padEnd(8e6)))", MARKUP
    )
    expect(view.sidebar.locator(".done")).to_have_text("8000000 letters")
    expect(view.sidebar.locator(".notice")).to_have_text(MARKUP)
    with view.page.expect_download() as download:
        view.sidebar.get_by_text("Save").click()
    assert download.value.path().read_text() == "saved"


def test_the_workbook_downloads_as_xlsx(view, tmp_path):
    view.type_into("A1", "kept")
    with view.page.expect_download() as download:
        view.page.get_by_role("link", name="Download xlsx").click()
    download.value.save_as(tmp_path / "book.xlsx")
    assert openpyxl.load_workbook(tmp_path / "book.xlsx").active["A1"].value == "kept"


def test_a_refused_download_shows_its_reason(view, book):
    by_hand.type_into(book, view.tab, 1, 1, "x" * 40_000)
    view.page.get_by_role("link", name="Download xlsx").click()
    expect(view.page.get_by_role("alert")).to_contain_text('Not downloaded. Cell B2 of "Sheet1"')


def test_undo_undoes_the_last_edit_and_redo_does_it_again(view, book):
    tab = view.tab
    by_hand.type_into(book, tab, 5, 4, "below")
    view.type_into("E5", "first")
    view.type_into("E5", "second")
    seen = []
    for key in ["Control+z"] * 2 + ["Control+y", "Control+Shift+z"]:
        view.press(key)
        seen.append(tab.value(4, 4))
    assert (seen, view.selection) == (["first", None, "first", "second"], "E5")
    view.press("ArrowDown", "x", "Control+z", "Control+y", "Tab")  # only the typing is undone
    assert (tab.value(4, 4), tab.value(5, 4)) == ("second", "below")


def test_undo_goes_back_to_the_tab_of_the_edit(view, book):
    by_hand.add_tab(book, "Other")
    view.type_into("C300", "far")
    view.open_tab("Other")
    view.press("Control+z")
    assert (view.tab.title, view.selection, view.tab.value(299, 2)) == ("Sheet1", "C300", None)
    expect(view.toast).to_contain_text("C300 in Sheet1")


def test_a_formula_says_why_it_shows_an_error(view):
    view.type_into("B2", "=1+1")
    expect(view.toast).to_contain_text("does not calculate")
    view.page.mouse.move(*view.centre("B2"))
    expect(view.page.get_by_role("tooltip")).to_contain_text("does not calculate")


def test_home_page_keys_and_ctrl_with_arrows_move_the_cursor(view, book):
    for column in 2, 3, 4:
        by_hand.type_into(book, view.tab, 1, column, "x")
    view.select("A2")
    places = []
    for key in [*["Control+ArrowRight"] * 3, "Home", "PageDown", "PageUp", "Control+End"]:
        view.press(key)
        places.append(view.selection)
    assert 25 < int(places.pop(4)[1:]) < 45
    assert places == ["C2", "E2", "Z2", "A2", "A2", "Z1000"]
    view.press("Control+Home")
    assert view.selection == "A1"


def test_arrows_end_typing_but_move_the_caret_in_a_cell_that_was_opened(view):
    view.select("B2")
    view.press("a", "ArrowRight", "b", "ArrowDown", "c", "ArrowLeft", "d", "ArrowUp")
    view.press("F2", "ArrowLeft", "x", "Enter")
    assert view.tab.values.read(Area(1, 1, 3, 3)) == [["xa", "b"], ["d", "c"]]


def test_a_block_is_copied_pasted_cleared_and_undone(view, book):
    rows = [["007", 1 / 3], ["two\nlines", True]]
    tab = by_hand.add_tab(book, "Data", rows)
    paint(book, tab, 0, 0, fill="#00ff00")
    view.open_tab("Data")
    view.select("A1:B2")
    view.press("Control+c")
    text = view.page.evaluate("navigator.clipboard.readText()")
    assert text == '007\t0.3333333333\n"two\nlines"\tTRUE'
    view.select("D4")
    view.press("Control+v")
    pasted = Area(3, 3, 5, 5)
    assert (tab.values.read(pasted), tab.fill(3, 3), view.selection) == (rows, "#00ff00", "D4:E5")
    view.press("Delete")
    assert tab.values.extent() == (2, 2)
    view.press("Control+z")
    assert tab.values.read(pasted) == rows
    view.press("Control+z")
    assert (tab.values.extent(), tab.fill(3, 3)) == ((2, 2), None)


def test_a_table_from_another_program_is_pasted_as_cells(view):
    view.page.evaluate("text => navigator.clipboard.writeText(text)", "id\tspend\r\n007\t12.5\r\n")
    view.select("Z1000")
    view.press("Control+v")
    assert view.tab.values.read(Area(999, 25, 1002, 28)) == [["id", "spend"], ["007", 12.5]]


@pytest.mark.parametrize("percent", [50, 150])
def test_zoom_scales_the_cells_and_the_pointer_still_finds_them(view, book, percent):
    paint(book, view.tab, 299, 12, fill="#123456")
    view.page.get_by_label("Zoom").select_option(f"{percent}%")
    view.catch_up()
    assert (view.box("M300")["width"], view.fill("M300")) == (percent, "#123456")
    target = view.centre("M300")
    view.press("ArrowUp")
    view.page.mouse.click(*target)
    view.settle()
    assert view.selection == "M300"


def test_the_menu_is_reached_and_left_by_keyboard(view):
    view.press("Alt+m", "Escape", "k", "Enter")
    assert view.tab.value(0, 0) == "k"
    view.press("F10", "ArrowDown", "Enter")
    expect(view.dialog).to_contain_text("A2")
    view.press("Enter")
    expect(view.toast).to_contain_text("YES")
    view.press("Escape", "Tab")
    expect(view.page.get_by_label("Cell", exact=True)).not_to_be_focused()


def test_the_filter_hides_rows_from_the_view_and_tells_the_api(view, book, sheets, token):
    rows = [["Segment", "Name"], [1, "Ann"], [2, "Bo"], [1, MARKUP], [10, None]]
    tab = by_hand.add_tab(book, "Rows", rows)
    with book.change(tab):
        tab.filter = Area(0, 0, 5, 2)
    view.open_tab("Rows")
    header, panel = view.box("A1"), view.page.get_by_label("Filter by values")
    view.page.mouse.click(header["x"] + header["width"] - 8, header["y"] + 10)
    expect(panel.locator("span")).to_have_text(["1", "2", "10"])
    panel.get_by_label("2", exact=True).uncheck()
    panel.get_by_role("button", name="OK").click()
    view.catch_up()
    reply = requests.get(
        f"{sheets.url}/v4/spreadsheets/{book.id}",
        {"ranges": "Rows!A1:A5", "fields": "sheets.data.rowMetadata.hiddenByFilter"},
        headers={"Authorization": f"Bearer {token}"},
    )
    reported = reply.json()["sheets"][0]["data"][0]["rowMetadata"]
    assert reported == [{}, {}, {"hiddenByFilter": True}, {}, {}]
    view.press("ArrowDown", "ArrowDown")
    assert view.selection == "A4"

    view.press("ArrowRight", "Alt+ArrowDown")
    expect(panel.locator("span")).to_have_text(["(Blanks)", MARKUP, "Ann"])
    view.press("a", "n", "n", "Enter")
    assert tab.filtered_rows == {2, 3, 4}
    view.press("Control+z")
    assert tab.filtered_rows == {2}


def test_a_cell_past_the_end_is_refused_and_rows_and_tabs_can_be_added(view, book):
    rows = view.tab.row_count
    view.select("B2")
    view.select(f"A{rows + 1}")
    expect(view.page.get_by_role("alert")).to_contain_text(f"A{rows + 1} is outside this tab")
    assert view.selection == "B2"

    view.page.get_by_role("button", name="Add 1,000 rows").click()
    expect(view.page.get_by_label("Name box")).to_have_value(f"A{rows + 1}")
    view.press("x", "Enter")
    assert (view.tab.row_count, view.tab.value(rows, 0)) == (rows + 1000, "x")
    view.press("Control+z", "Control+z")
    assert view.tab.row_count == rows

    view.page.get_by_role("button", name="Add tab").click()
    expect(view.page.get_by_role("tab", selected=True)).to_have_text("Sheet2")
    view.press("Control+z")
    assert [tab.title for tab in book.tabs] == ["Sheet1"]
