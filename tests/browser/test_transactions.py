"""Map this table, on a table of transactions."""

import pytest
from playwright.sync_api import expect

from local_sheets import by_hand
from tests.browser.table_sidebars import (
    columns_of,
    finish,
    found,
    open_sidebar,
    readings,
    refused,
    role,
    sales,
    set_weight,
    type_in,
)


def worth(*statuses):
    return f"{sum(line[3] * line[4] for line in sales()[1:] if line[5] in statuses):,.2f}"


@pytest.fixture(autouse=True)
def opened(view, book):
    by_hand.add_tab(book, "Sales", sales())
    open_sidebar(view, "Sales")
    found(view, "30 customers")


def test_the_main_button_maps_customers_and_the_sum_is_shown_first(view):
    expect(view.sidebar.locator("#accept")).to_have_text("Map 30 customers")
    taken = view.sidebar.locator("#parts option:checked")
    expect(taken).to_contain_text(["Customer ID", "Invoice", "Quantity", "Unit price", "Date"])
    expect(view.sidebar.locator("#sum .whole")).to_contain_text(f"300{worth('Paid', 'Cancelled')}")
    expect(view.sidebar.locator("#sum .spend")).to_contain_text(worth("Paid"))
    cancelled = view.sidebar.locator("#statuses tr", has_text="Cancelled")
    expect(cancelled.locator("td")).to_have_text(["Cancelled", "", "44", worth("Cancelled")])
    expect(cancelled.get_by_label("Cancelled")).not_to_be_checked()
    expect(view.sidebar.locator("#formula")).to_contain_text("Quantity × Unit price")
    expect(view.sidebar.locator("#notes")).to_be_hidden()
    assert readings(view) == 1
    finish(view, "Mapped 30 customers")


def test_a_status_can_be_made_to_count_and_a_tick_that_leaves_nothing_can_be_undone(view):
    ticks = view.sidebar.locator("#statuses")
    ticks.get_by_label("Paid").uncheck()
    expect(view.sidebar.locator("#status .error")).to_be_visible()
    ticks.get_by_label("Paid").check()
    ticks.get_by_label("Cancelled").check()
    expect(view.sidebar.locator("#sum .spend")).to_contain_text(worth("Paid", "Cancelled"))
    expect(view.sidebar.locator("footer #spend")).to_contain_text(worth("Paid", "Cancelled"))
    assert "Left out" not in finish(view, "Mapped 30 customers")["message"]


def test_choices_outlast_a_new_range_and_turning_to_lines_and_back(view):
    role(view, "Channel").select_option("overlay")
    set_weight(view, "Total spend", "3")
    view.sidebar.locator("select[name=basket]").select_option("Invoice")
    type_in(view, "Table on", "A1:G201")
    expect(view.sidebar.locator("#sum .whole")).to_contain_text("200")

    view.sidebar.get_by_label("Map each line").check()
    assert columns_of(finish(view, "Mapped 200 rows"))["Channel"]["role"] == "overlay"
    view.sidebar.get_by_label("Map customers").check()
    columns = columns_of(finish(view, "Mapped 30 customers"))
    assert (columns["Channel"]["role"], columns["Total spend"]["weight"]) == ("overlay", 3)


def test_an_ignored_column_stays_in_the_list_and_can_be_brought_back(view):
    for column in ("Channel", "Date", "Total spend"):
        role(view, column).select_option("ignore")
    found(view, "30 customers")
    expect(view.sidebar.locator("select[name=date] option:checked")).to_have_text("None (auto)")
    for column in ("Channel", "Date", "Total spend"):
        role(view, column).select_option("")
    columns = columns_of(finish(view, "Mapped 30 customers"))
    assert (columns["Channel"]["role"], columns["Total spend"]["role"]) == ("category", "number")
    expect(view.sidebar.locator("select[name=date] option:checked")).to_have_text("Date (auto)")


def test_a_range_without_the_customer_asks_and_does_not_map_lines(view):
    type_in(view, "Table on", "C1:G301")
    view.sidebar.locator("#accept").click()
    expect(view.sidebar.locator("#status .error")).to_contain_text("names the customer")
    expect(view.sidebar.locator("[name=group_by]")).to_have_attribute("aria-invalid", "true")


def test_a_tick_for_a_status_outside_the_range_waits_for_it(view):
    view.sidebar.locator("#statuses").get_by_label("Cancelled").check()
    type_in(view, "Table on", "A4:G15")
    found(view, "6 customers")
    expect(view.sidebar.locator("#unused")).to_contain_text("Cancelled")
    type_in(view, "Table on", "")
    expect(view.sidebar.locator("#sum .spend")).to_contain_text(worth("Paid", "Cancelled"))
    expect(view.sidebar.locator("footer #spend")).to_contain_text(worth("Paid", "Cancelled"))


def test_two_readings_of_the_spend_are_settled_with_one_click(view, book):
    rows = [[*line[:3], line[4], 7 + at * 37 % 101] for at, line in enumerate(sales()[1:])]
    by_hand.add_tab(book, "Two", [["Customer ID", "Invoice", "Date", "Amount", "Value"], *rows])
    view.catch_up()
    view.open_tab("Two")
    refused(view, "two ways")
    expect(view.sidebar.locator("#status")).not_to_contain_text("--")
    total = f"{sum(row[4] for row in rows):,.2f}"
    view.sidebar.get_by_role("button", name=f"Value, {total}").click()
    expect(view.sidebar.locator("#sum .spend")).to_contain_text(total)
    expect(view.sidebar.locator("[name=amount]")).to_have_value("Value")
    finish(view, "Mapped 30 customers")


def test_the_unit_of_a_discount_is_settled_with_one_click(view, book):
    rows = [[*line[:4], line[4] + 20, at % 3 * 5] for at, line in enumerate(sales()[1:])]
    header = ["Customer ID", "Invoice", "Date", "Quantity", "Price", "Discount"]
    by_hand.add_tab(book, "Two", [header, *rows])
    view.catch_up()
    view.open_tab("Two")
    refused(view, "two ways")
    expect(view.sidebar.locator("#status")).not_to_contain_text("--")
    view.sidebar.get_by_role("button", name="as a percentage").click()
    total = sum(row[3] * row[4] * (1 - row[5] / 100) for row in rows)
    expect(view.sidebar.locator("#sum .spend")).to_contain_text(f"{total:,.0f}"[:-1])
    finish(view, "Mapped 30 customers")


def test_one_of_several_currencies_is_chosen_with_one_click(view, book):
    rows = [[*line[:3], line[4], "USD" if line[6] == "Web" else "EUR"] for line in sales()[1:]]
    by_hand.add_tab(book, "Two", [["Customer ID", "Invoice", "Date", "Amount", "Currency"], *rows])
    view.catch_up()
    view.open_tab("Two")
    refused(view, "several currencies")
    view.sidebar.get_by_role("button", name="Only USD").click()
    expect(view.sidebar.locator("#statuses").get_by_label("EUR")).not_to_be_checked()
    finish(view, "Mapped 12 customers")


def test_shipping_and_then_unknown_statuses_are_settled_with_a_click_each(view, book):
    rows = [
        [line[0], 20.17 + at * 1.31, at % 3 * 4.5, {0: "X", 1: "Written off"}.get(at % 11, "Paid")]
        for at, line in enumerate(sales()[1:])
    ]
    rows = [[*row, line[2]] for row, line in zip(rows, sales()[1:], strict=True)]
    by_hand.add_tab(book, "Two", [["Customer ID", "Amount", "Shipping", "Status", "Date"], *rows])
    view.catch_up()
    view.open_tab("Two")
    refused(view, "two ways")
    view.sidebar.get_by_role("button", name="Amount less Shipping").click()
    refused(view, "“X” in Status")
    expect(view.sidebar.locator("#status")).not_to_contain_text("--")
    total = f"{sum(row[1] - row[2] for row in rows if row[3] == 'Paid'):,.2f}"
    view.sidebar.get_by_role("button", name=f"Leave them out, {total}").click()
    expect(view.sidebar.locator("#sum .spend")).to_contain_text(total)
    expect(view.sidebar.locator("#statuses").get_by_label("Written off")).not_to_be_checked()
    finish(view, "Mapped 30 customers")


def test_each_status_gets_its_own_answer_and_a_return_stays_one(view, book):
    kinds = {0: "WB", 1: "WB", 2: "RG"}
    rows = [
        [line[0], line[2], 5.5 if at % 11 == 2 else 20.17 + at, kinds.get(at % 11, "Paid")]
        for at, line in enumerate(sales()[1:])
    ]
    by_hand.add_tab(book, "Two", [["Customer ID", "Date", "Amount", "Status"], *rows])
    view.catch_up()
    view.open_tab("Two")
    view.sidebar.get_by_role("button", name="“WB” is a sale").click()
    view.sidebar.get_by_role("button", name="“RG” is a return").click()

    def expect_spend(sign):
        total = sum(row[2] * (sign if row[3] == "RG" else 1) for row in rows)
        expect(view.sidebar.locator("#sum .spend")).to_contain_text(f"{total:,.2f}")

    expect_spend(-1)
    counts, is_return = view.sidebar.locator("#statuses tr", has_text="RG").locator("input").all()
    counts.uncheck()
    expect_spend(0)
    counts.check()
    expect_spend(-1)
    is_return.uncheck()
    expect_spend(1)


def test_columns_are_added_to_the_amount_and_taken_off_it(view, book):
    rows = [
        [line[0], line[2], 40.25 + at * 37 % 101, at % 3 * 8.75, at % 7 // 6 * 2.5]
        for at, line in enumerate(sales()[1:])
    ]
    header = ["Customer ID", "Date", "Service sales", "Product sales", "Tip"]
    by_hand.add_tab(book, "Two", [header, *rows])
    view.catch_up()
    view.open_tab("Two")
    services, products, tips = (sum(row[at] for row in rows) for at in (2, 3, 4))
    plus, less = (view.sidebar.locator(f"[name=amount_{it}]") for it in ("plus", "includes"))
    spend = view.sidebar.locator("#sum .spend")

    refused(view, "Choose one below.")
    view.sidebar.get_by_role("button", name="Service sales + Product sales,").click()
    expect(spend).to_contain_text(f"{services + products:,.2f}")
    expect(less.locator("option")).to_have_text(["Nothing", "Product sales", "Tip"])
    plus.select_option(label="And Tip")
    expect(spend).to_contain_text(f"{services + products + tips:,.2f}")
    expect(plus.locator("option:checked")).to_have_text("Product sales, Tip")
    plus.select_option(label="Without Tip")
    expect(spend).to_contain_text(f"{services + products:,.2f}")
    plus.select_option(label="Without Product sales")
    less.select_option("Tip")
    expect(spend).to_contain_text(f"{services - tips:,.2f}")
    finish(view, "Mapped 30 customers")


def test_an_answer_about_the_discount_goes_with_its_amount(view, book):
    rows = [
        [line[0], line[2], 40.25 + at * 37 % 101, at % 3 * 2.75, 200 + at]
        for at, line in enumerate(sales()[1:])
    ]
    by_hand.add_tab(book, "Two", [["Customer ID", "Date", "Subtotal", "Discount", "Km"], *rows])
    view.catch_up()
    view.open_tab("Two")
    view.sidebar.get_by_role("button", name="Subtotal less Discount").click()
    expect(view.sidebar.locator("#formula")).to_contain_text("less Discount")
    view.sidebar.locator("[name=amount]").select_option("Km")
    total = sum(row[4] for row in rows)
    expect(view.sidebar.locator("#sum .spend")).to_contain_text(f"{total:,.2f}")
