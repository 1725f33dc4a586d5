"""Place new rows."""

import pytest
from playwright.sync_api import expect

from local_sheets import by_hand
from tests.browser.table_sidebars import (
    finish,
    found,
    open_sidebar,
    people,
    refused,
    sales,
    type_in,
    unfold,
)
from tests.som_sheets.segments.placing import shop

PLACE = "Place new rows…"


@pytest.fixture
def mapped(book, service):
    by_hand.add_tab(book, "People", people())
    service.run("analyze", tab="People")


def test_the_chosen_result_outlasts_a_selection_and_another_tab(view, book, service, mapped):
    service.run("analyze", tab="People", segments=2)
    by_hand.add_tab(book, "May", people(12, seed=1))
    by_hand.add_tab(book, "June", people(9, seed=2))
    open_sidebar(view, "May", PLACE)
    found(view, "12 rows")
    result = view.sidebar.locator("#result")
    expect(result.locator(":checked")).to_have_text("Segments 2 Report")
    result.select_option(label="Segments Report")
    view.select("A1:E6")
    view.sidebar.get_by_role("button", name="use the selection").click()
    found(view, "5 rows")
    finish(view, "Placed 5 rows on the map of Segments Report.\nRead A2:E6 of May.")

    view.open_tab("June")
    expect(view.sidebar.locator("#source-title")).to_have_text("June")
    expect(view.sidebar.locator("#source-range")).to_contain_text("A2:E10")
    finish(view, "Placed 9 rows on the map of Segments Report.\nRead A2:E10 of June.")
    view.open_tab("People")
    finish(view, "Read A2:E61 of People.")  # sooner than the sidebar would have followed


def test_opened_on_a_report_it_waits_for_a_table_and_offers_the_visible_rows(view, book, mapped):
    by_hand.hide_rows(book, by_hand.add_tab(book, "May", people(12)), [3, 4], by_filter=True)
    open_sidebar(view, "Segments Report", PLACE)
    expect(view.sidebar.locator("#status")).to_contain_text("Open the tab")
    view.open_tab("May")
    expect(view.sidebar.locator("#filter")).to_contain_text("A filter hides 2 rows")
    view.sidebar.get_by_label("visible rows only").check()
    unfold(view, "How to read it")
    type_in(view, "Rows to leave out", "99")
    refused(view, "no row 99")
    expect(view.sidebar.get_by_label("Rows to leave out")).to_have_attribute("aria-invalid", "true")
    type_in(view, "Rows to leave out", "2")
    finish(view, "Placed 9 rows")


def test_a_result_that_is_removed_is_not_replaced_by_another(view, book, service, mapped):
    service.run("analyze", tab="People", segments=2)
    open_sidebar(view, "People", PLACE)
    found(view)
    service.run("remove", tab="Segments 2 Report")
    for _ in range(2):
        view.sidebar.locator("#accept").click()
        refused(view, "no such result")
    view.sidebar.locator("#result").select_option(label="Segments Report")
    finish(view, "Placed 60 rows")


def test_a_column_that_is_refused_can_be_ignored(view, book, mapped):
    header, *rows = people(8)
    by_hand.add_tab(book, "May", [header, *([row[0], "unknown age", *row[2:]] for row in rows)])
    open_sidebar(view, "May", PLACE)
    refused(view, "must hold numbers")
    view.sidebar.get_by_label("Role of Age").select_option("ignore")
    finish(view, "Placed 8 rows")


def test_a_roll_up_column_under_another_header_can_be_named(view, book, service):
    header, *lines = sales()
    by_hand.add_tab(book, "Sales", [header, *lines])
    service.run("analyze", tab="Sales", group_by="Customer ID")
    by_hand.add_tab(book, "New", [["Buyer", *header[1:]], *lines[2:]])
    open_sidebar(view, "New", PLACE)
    refused(view, "customer column")
    expect(view.sidebar.locator("#status")).not_to_contain_text("group_by")
    expect(view.sidebar.locator("[name=group_by]")).to_have_attribute("aria-invalid", "true")
    view.sidebar.locator("[name=group_by]").select_option("Buyer")
    expect(view.sidebar.locator("#sum .whole")).to_contain_text("298")
    finish(view, "Placed 30 customers")


def test_a_month_alone_is_settled_by_one_click_and_the_next_by_another(view, book, service):
    lines = shop.sales()
    year, january = shop.between(lines, last="2025-12-31"), shop.between(lines, last="2026-01-31")
    by_hand.add_tab(book, "2025", shop.as_rows(year))
    by_hand.add_tab(book, "January", shop.as_rows(january[len(year) :]))
    by_hand.add_tab(book, "Spring", shop.as_rows(lines[len(january) :]))
    service.run("analyze", tab="2025", group_by="Customer")
    open_sidebar(view, "January", PLACE)
    refused(view, "covers only")
    view.sidebar.get_by_role("button", name="Add the lines of 2025").click()
    customers = shop.window(january, year)["Customer"].nunique()
    found(view, f"{customers} customers")
    expect(view.sidebar.get_by_label("2025", exact=True)).to_be_checked()
    finish(view, f"Placed {customers} customers")
    expect(view.sidebar.locator("#status")).to_contain_text("stayed and")

    view.open_tab("Spring")
    refused(view, "covers only")
    for title in ("2025", "January"):
        view.sidebar.get_by_label(title, exact=True).check()
    found(view, f"{shop.window(lines, year)['Customer'].nunique()} customers")
    view.sidebar.get_by_label("Compare with").select_option(label="Placed Rows")
    moves = finish(view, "Placed")["changes"]["moves"]
    assert sum(map(sum, moves["counts"])) + sum(moves["lapsed"]) == customers
