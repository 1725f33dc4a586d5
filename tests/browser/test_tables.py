import pytest
from playwright.sync_api import expect

from local_sheets import Fault, by_hand
from som_sheets import samples

HOSTILE = "<img src=x onerror=document.body.remove()>"


def titles(book):
    return [tab.title for tab in book.tabs if not tab.hidden]


def open_sidebar(view, title, item="Map this table…"):
    view.catch_up()
    view.open_tab(title)
    view.choose(item)


def finish(view, button, words):
    view.sidebar.get_by_role("button", name=button, exact=True).click()
    expect(view.sidebar.locator("#status .done")).to_contain_text(words, timeout=30_000)


@pytest.fixture
def customers(view, book):
    header, *rows = samples.customers()
    by_hand.add_tab(book, "Customers", [[*header[:-1], HOSTILE], *rows])
    open_sidebar(view, "Customers")
    expect(view.sidebar.locator(".column")).to_have_count(len(header))
    return header, rows


def test_one_click_accepts_what_was_found(view, book, customers):
    _, rows = customers
    expect(view.sidebar.locator("#status .done")).to_contain_text("header in row 1")
    expect(view.sidebar.locator(".column .name").last).to_contain_text(HOSTILE)
    assert titles(book) == ["Sheet1", "Customers"]
    finish(view, "Map this table", f"Mapped {len(rows)} rows")
    assert titles(book)[2:] == ["Segments Report", "Segments Rows"]
    assert view.tab.title == "Segments Report"


def test_edits_reach_the_service_and_the_source_is_kept_for_a_second_run(view, book, customers):
    header, _ = customers
    finish(view, "Map this table", "Mapped")
    view.sidebar.get_by_label(f"Role of {HOSTILE}").select_option("overlay")
    expect(view.sidebar.locator("#status .done")).to_contain_text("Found")
    number = view.sidebar.locator(".column[data-role=number]").first
    number.get_by_label("Weight").fill("2.5")
    number.get_by_label("Transform").select_option("none")
    view.sidebar.get_by_text("Segments and map").click()
    view.sidebar.get_by_label("Segments", exact=True).fill("6")
    view.sidebar.get_by_label("Shape").select_option("hexagonal")
    finish(view, "Map this table", "6 segments")
    columns = view.last_reply()["table"]["columns"]
    assert (len(columns), columns[-1]["role"]) == (len(header), "overlay")
    assert next(column for column in columns if column["role"] == "number")["weight"] == 2.5
    assert view.tab.title == "Segments 2 Report"


def test_transactions_are_rolled_up_on_one_click(view, book):
    lines = [
        [f"C{100 + line // 2 % 30}", f"INV{line // 2:04}", 1 + line % 4, 2.5 + line * 7 % 23]
        for line in range(300)
    ]
    by_hand.add_tab(book, "Sales", [["Customer", "Invoice", "Quantity", "Unit price"], *lines])
    open_sidebar(view, "Sales")
    expect(view.sidebar.locator("#suggestion")).to_contain_text("one row for each Customer")
    view.sidebar.get_by_role("button", name="Roll them up").click()
    expect(view.sidebar.locator("#suggestion")).to_be_hidden()
    finish(view, "Map this table", "Mapped")
    assert view.last_reply()["table"]["rows_mapped"] == 30


def test_new_rows_are_placed_and_a_result_is_removed_after_asking(view, book, customers):
    header, rows = customers
    finish(view, "Map this table", "Mapped")
    by_hand.add_tab(book, "New", [header, rows[0]])
    open_sidebar(view, "New", "Place new rows…")
    expect(view.sidebar.get_by_label("Result")).to_contain_text("Segments Report")
    finish(view, "Place these rows", "Placed 1 row")

    before = titles(book)
    for answer, left in (("No", before), ("Yes", [t for t in before if "Segments" not in t])):
        open_sidebar(view, "Segments Rows", "Remove this result…")
        expect(view.dialog).to_contain_text("Segments Report")
        view.dialog.get_by_role("button", name=answer).click()
        expect(view.page.locator("#running")).to_be_hidden()
        assert titles(book) == left


def test_a_click_straight_after_typing_is_not_lost_while_google_is_slow(view, sheets, customers):
    sheets.inject(Fault("delay", seconds=0.7))
    view.sidebar.get_by_label("Table on").fill("A1:H200")
    view.sidebar.get_by_role("button", name="Map this table").click(delay=100)
    expect(view.sidebar.locator("#status .done")).to_contain_text("Mapped 199 rows", timeout=30_000)


def test_a_new_selection_and_an_emptied_field_leave_no_settings_behind(view, customers):
    view.sidebar.get_by_text("How to read it").click()
    view.sidebar.get_by_label("Rows to leave out").fill("7, 9")
    finish(view, "Map this table", "Mapped 598 rows")
    view.open_tab("Customers")
    finish(view, "use the selection", "Found 600 rows")
    weight = view.sidebar.locator(".column[data-role=number]").first.get_by_label("Weight")
    for typed in ("5", ""):
        weight.fill(typed)
        weight.blur()
    finish(view, "Map this table", "Mapped 600 rows")
    assert {column["weight"] for column in view.last_reply()["table"]["columns"]} == {1}
