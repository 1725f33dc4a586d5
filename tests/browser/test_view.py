"""The view itself, with a script of its own and no service."""

import openpyxl
import pytest
from playwright.sync_api import expect

from local_sheets import by_hand
from local_sheets.a1 import Area
from local_sheets.cells import Format
from local_sheets.script import ScriptHost
from tests.local_sheets.script.helpers import SCRIPT_DIR, write_script

MARKUP = "<img src=x onerror=\"throw new Error('ran')\">"
CODE = """
function onOpen() {
  SpreadsheetApp.getUi().createMenu('SOM').addItem('Side', 'side').addItem('Ask', 'ask').addToUi();
}
function side() {
  SpreadsheetApp.getUi().showSidebar(HtmlService.createHtmlOutputFromFile('Side').setTitle('Side'));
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
def view(open_view, book, tmp_path):
    shared = (SCRIPT_DIR / "Shared.html").read_text(encoding="utf-8")
    folder = write_script(tmp_path, CODE, Side=shared + SIDE)
    return open_view(ScriptHost(book, folder, token="", routes={}))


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
