import numpy as np
import pandas as pd
import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.transactions.exports import by_customer, read_frame, sales

LINES = sales(1)
VALUE = (LINES.quantity * LINES.price).round(2)
DRAWS = np.random.default_rng(0)
RATE = DRAWS.choice([0, 0, 0.1, 0.2], len(LINES))
TOTAL = VALUE.groupby(LINES.order).transform("sum").round(2)


def frame(columns):
    return pd.DataFrame(
        {"Customer": LINES.customer, "Order": LINES.order, "Date": LINES.date} | columns
    )


def total(columns, **options):
    return read_frame(frame(columns), group_by="Customer", **options).reconciliation.total


def refusal(columns, **options):
    with pytest.raises(RefusalError) as caught:
        total(columns, **options)
    return caught.value


def settled(lines, **options):
    """The total or, after a refusal, the total that each of its alternatives leads to."""
    try:
        return [read_frame(lines, group_by="Customer", **options).reconciliation.total]
    except RefusalError as error:
        refused = error
    totals = [it for each in refused.alternatives for it in settled(lines, **each.options)]
    assert all(f"{each:,.2f}" in refused.message for each in totals)
    return totals


@pytest.mark.parametrize(
    ("price", "amount"),
    [
        ("Sales Price", "Amount"),
        ("Item Value", "Total"),
        ("Price Paid", "Extended Price"),
        ("Amount", "Price"),
        ("x", "y"),
    ],
)
def test_the_product_of_the_quantity_and_another_column_is_the_amount(price, amount):
    table = read_frame(
        frame({"Qty": LINES.quantity, price: LINES.price, amount: VALUE}), group_by="A"
    )
    assert (table.reconciliation.price, table.reconciliation.amount) == (price, amount)


@pytest.mark.parametrize("price", ["Sales Price", "Price Paid", "Unit cost", "Rate", "Net price"])
def test_a_price_with_no_amount_is_multiplied(price):
    assert total({"Qty": LINES.quantity, price: LINES.price}) == pytest.approx(VALUE.sum())


@pytest.mark.parametrize("header", ["item-price", "Extended Price", "Total price", "Amount"])
@pytest.mark.parametrize("seed", range(4))
def test_an_amount_is_not_multiplied_whatever_its_header(header, seed):
    lines = sales(seed)
    lines[header] = (lines.quantity * lines.pop("price")).round(2)
    found = read_frame(lines, group_by="customer").reconciliation
    assert found.total == pytest.approx(lines[header].sum())


@pytest.mark.parametrize(
    "columns",
    [
        {"List Price": LINES.price, "Net Price": LINES.price * (1 - RATE)},
        {
            "List Price": LINES.price,
            "Net Price": LINES.price * (1 - RATE),
            "Total": VALUE * (1 - RATE),
        },
        {"Price": LINES.price, "Discount": RATE},
        {"Price": LINES.price, "Discount (%)": RATE * 100},
        {"Price": LINES.price, "Discount": VALUE * RATE},
        {"Price": LINES.price, "Amount": VALUE * (1 - RATE)},
        {"Price": LINES.price, "Subtotal": VALUE, "Total": VALUE * (1 - RATE)},
        {"Price": LINES.price, "Discount": LINES.price * RATE, "Total": VALUE * (1 - RATE)},
        {"Total excl. VAT": VALUE * (1 - RATE), "Total incl. VAT": VALUE * (1 - RATE) * 1.2},
        {"Sales": VALUE * (1 - RATE), "Discount": RATE, "Profit": VALUE * 0.3},
    ],
)
def test_spend_is_after_discounts_and_before_tax(columns):
    rounded = {name: np.round(values, 2) for name, values in columns.items()}
    assert total({"Qty": LINES.quantity} | rounded) == pytest.approx(VALUE @ (1 - RATE), rel=1e-4)


@pytest.mark.parametrize("header", ["Total", "Amount", "Order value", "Item total", "xyz"])
@pytest.mark.parametrize("is_repeated", [True, False])
def test_a_baskets_total_counts_once(header, is_repeated):
    totals = TOTAL.where(is_repeated | ~LINES.order.duplicated())
    assert total({header: totals}) == pytest.approx(VALUE.sum())


@pytest.mark.parametrize(
    ("columns", "totals", "option"),
    [
        (
            {"Amount": VALUE, "Value": VALUE[::-1].values * 3},
            [VALUE.sum(), 3 * VALUE.sum()],
            {"amount": "Amount"},
        ),
        (
            {"Qty": LINES.quantity, "Amount": LINES.price},
            [VALUE.sum(), LINES.price.sum()],
            {"price": "Amount"},
        ),
        (
            {"Nights": LINES.quantity, "Price": LINES.price},
            [VALUE.sum(), LINES.price.sum()],
            {"price": "Price", "quantity": "Nights"},
        ),
    ],
)
def test_two_readings_are_refused_with_their_totals_until_an_option_settles_it(
    columns, totals, option
):
    error = refusal(columns)
    assert error.code == "ambiguous_amount"
    assert all(f"{each:,.2f}" in error.message for each in totals)
    assert f"--{next(iter(option))}" in error.message
    assert option in [each.options for each in error.alternatives]
    assert total(columns, **option) == pytest.approx(totals[0])
    assert read_frame(frame(columns)).suggestion.is_sure


def test_a_figure_on_all_lines_of_a_basket_may_be_a_total_or_a_price():
    fare = LINES.order % 7 * 10 + 20.5
    assert refusal({"Amount": fare}).code == "ambiguous_amount"
    assert total({"Amount": fare}, price="Amount") == fare.sum()
    assert total({"Amount": fare}, amount="Amount") == fare.sum()
    assert settled(frame({"Amount": fare})) == [fare.groupby(LINES.order).first().sum(), fare.sum()]


def test_an_amount_that_counts_on_every_line_does_so_in_placing_too():
    lines = frame({"Total": TOTAL})
    table = read_frame(lines, group_by="Customer", amount_per="line")
    assert read_frame(lines, table.recipe).reconciliation.total == pytest.approx(TOTAL.sum())


@pytest.mark.parametrize("header", ["Order total", "Total", "Amount"])
@pytest.mark.parametrize("seed", range(4))
def test_with_no_basket_id_the_customer_and_the_day_stand_for_it(header, seed):
    lines = sales(seed, customers=10).sample(frac=1, random_state=seed)
    value = lines.quantity * lines.price
    lines[header] = value.groupby(lines.order).transform("sum").round(2)
    shown = lines[["customer", "date", "product", header]].reset_index(drop=True)
    table = read_frame(shown, group_by="customer")
    for each in (table, read_frame(shown, table.recipe)):
        assert by_customer(each) == pytest.approx(value.groupby(lines.customer).sum().to_dict())
        assert by_customer(each, "Baskets") == lines.groupby("customer").order.nunique().to_dict()


def test_with_no_basket_id_a_customer_may_have_several_baskets_a_day():
    lines = frame({"Order total": TOTAL, "Date": pd.Timestamp(2025, 1, 1)}).drop(columns="Order")
    assert settled(lines) == pytest.approx([lines.drop_duplicates()["Order total"].sum()])


def test_with_neither_a_basket_id_nor_a_date_a_repeated_total_is_refused():
    lines = pd.DataFrame({"Customer": LINES.customer, "Order total": TOTAL})
    once = lines.drop_duplicates()["Order total"].sum()
    assert settled(lines) == pytest.approx([once, TOTAL.sum()])


@pytest.mark.parametrize("shown", [["Customer", "Date", "Total"], ["Customer", "Total"]])
def test_with_no_basket_id_the_totals_of_lines_are_all_added(shown):
    found = read_frame(frame({"Total": VALUE})[shown], group_by="Customer").reconciliation
    assert found.total == pytest.approx(VALUE.sum())


@pytest.mark.parametrize("is_per_item", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_a_few_lines_of_item_price_give_the_right_total_or_a_choice(seed, is_per_item):
    lines = sales(seed, orders=7, customers=30).rename(columns={"customer": "Customer"})
    value = (lines.quantity * lines.price).round(2)
    lines["item-price"] = lines.pop("price") if is_per_item else value
    totals = settled(lines.drop(columns="price", errors="ignore"))
    assert pytest.approx(value.sum()) in totals


def test_a_subtotal_beside_a_discount_may_be_before_it_or_after():
    off = (VALUE * RATE).round(2)
    totals = settled(frame({"Subtotal": VALUE, "Discount": off}))
    assert totals == pytest.approx([VALUE.sum(), (VALUE - off).sum()])


def test_so_may_a_total_that_is_the_quantity_times_the_price():
    off = (VALUE * RATE).round(2)
    columns = {"Qty": LINES.quantity, "Price": LINES.price, "Item Total": VALUE, "Discount": off}
    assert settled(frame(columns)) == pytest.approx([VALUE.sum(), (VALUE - off).sum()])


def test_discounts_that_show_only_in_the_total_come_off():
    net, shipping = (VALUE * (1 - RATE)).round(2), LINES.order % 3 * 4.5
    lines = frame({"Subtotal": VALUE, "Shipping": shipping, "Total": net + shipping})
    lines["Order"] = range(5000, 5000 + len(lines))
    table = read_frame(lines, group_by="Customer")
    for each in (table, read_frame(lines, table.recipe)):
        assert by_customer(each) == pytest.approx(net.groupby(LINES.customer).sum().to_dict())


def test_an_items_cost_that_adds_up_to_the_orders_total_is_its_price():
    shipping = LINES.order % 3 * 4.5
    columns = {"Qty": LINES.quantity, "Item Cost": LINES.price, "Order Total": TOTAL + shipping}
    assert total(columns | {"Shipping": shipping}) == pytest.approx(VALUE.sum())
    paid = columns["Order Total"].groupby(LINES.order).first().sum()
    assert settled(frame(columns)) == pytest.approx([paid, VALUE.sum()])


def test_money_that_goes_with_the_spend_is_shown_but_not_trained_on():
    tax, shipping = (VALUE * 0.2).round(2), DRAWS.choice([0, 4.5, 7.9], len(LINES))
    columns = {"Net": VALUE, "Tax": tax, "Shipping": shipping, "Total": VALUE + tax + shipping}
    lines = frame(columns | {"Wait": DRAWS.random(len(LINES))})

    def trained(table):
        return [each.name for each in table.columns if each.letter and each.trained]

    table = read_frame(lines, group_by="Customer")
    assert trained(table) == trained(read_frame(lines, table.recipe)) == ["Wait"]
    assert by_customer(table, "Tax") == pytest.approx(tax.groupby(LINES.customer).mean().to_dict())
    chosen = [{"column": "Tax", "role": "number"}]
    table = read_frame(lines, group_by="Customer", column_settings=chosen)
    assert trained(table) == trained(read_frame(lines, table.recipe)) == ["Tax", "Wait"]


def test_a_discount_that_may_be_money_or_a_percentage_is_refused():
    columns = {"Qty": LINES.quantity, "Price": LINES.price + 50, "Discount": RATE * 100}
    gross = LINES.quantity * columns["Price"]
    right = [(gross - RATE * 100).sum(), gross @ (1 - RATE)]
    assert settled(frame(columns)) == pytest.approx(right)
    assert total(columns, ignore=["Discount"]) == pytest.approx(LINES.quantity @ columns["Price"])


def test_the_suggested_columns_give_the_same_total_as_the_customer_alone():
    off = (VALUE * RATE).round(2)
    lines = frame({"Subtotal": VALUE, "Discount": off, "Tax": 3.5, "Total": VALUE - off + 3.5})
    lines["Order"] = range(5000, 5000 + len(lines))
    parts = read_frame(lines).suggestion.model_dump(exclude={"groups", "is_sure", "message"})
    assert read_frame(lines, **parts).reconciliation.total == pytest.approx((VALUE - off).sum())
    named = read_frame(lines, group_by="Customer", amount="Subtotal")
    assert named.reconciliation.total == pytest.approx(VALUE.sum())


def test_an_amount_stands_where_the_price_was_cut_off():
    columns = {"QUANTITYORDERED": LINES.quantity, "PRICEEACH": LINES.price.clip(upper=50)}
    assert total(columns | {"SALES": VALUE}) == pytest.approx(VALUE.sum())


@pytest.mark.parametrize(
    "other",
    [
        {"Units in stock": LINES.order % 50 + 20},
        {"Promo": LINES.order % 2},
        {"Return days": LINES.order % 2 + 30},
        {"Credit limit": LINES.order % 9 * 500},
        {"Customer lifetime value": VALUE.groupby(LINES.customer).transform("sum")},
    ],
)
def test_other_numbers_do_not_enter_the_spend(other):
    assert total({"Qty": LINES.quantity, "Price": LINES.price} | other) == pytest.approx(
        VALUE.sum()
    )


def test_currencies_are_not_added():
    currency = np.where(LINES.order % 4, "USD", "EUR")
    columns = {"Amount": VALUE, "Ccy": currency}
    assert refusal(columns).code == "mixed_currencies"
    skipped = total(columns, statuses=[{"status": "EUR", "counts": False}])
    assert skipped == pytest.approx(VALUE[currency == "USD"].sum())
    assert skipped in [total(columns, **each.options) for each in refusal(columns).alternatives]
    assert total(columns, ignore=["Ccy"]) == pytest.approx(VALUE.sum())

    recipe = read_frame(frame(columns | {"Ccy": "USD"}), group_by="A").recipe
    with pytest.raises(RefusalError, match="another currency"):
        read_frame(frame(columns | {"Ccy": "EUR"}), recipe)


def test_ids_on_the_first_line_only_are_carried_down():
    lines = frame({"Qty": LINES.quantity, "Price": LINES.price}).astype({"Order": object})
    lines.loc[LINES.order.duplicated(), ["Customer", "Order", "Date"]] = None
    table = read_frame(lines, group_by="Customer")
    assert by_customer(table) == pytest.approx(VALUE.groupby(LINES.customer).sum().to_dict())
    assert by_customer(table, "Baskets") == LINES.groupby("customer").order.nunique().to_dict()


@pytest.mark.parametrize("rate", ["Rate", "Hourly rate", "Billable Rate"])
def test_hours_times_a_rate_show_that_a_total_includes_tax(rate):
    frame = pd.DataFrame({"Client": [f"K{at % 7}" for at in range(40)]})
    frame["Hours"], frame[rate] = frame.index % 9 / 2 + 0.5, 40 + frame.index % 11 * 7.3
    worth = frame["Hours"] * frame[rate]
    frame["Tax"], frame["Line total"] = (worth * 0.05).round(2), (worth * 1.05).round(2)
    expected = worth.groupby(frame["Client"]).sum().to_dict()
    assert by_customer(read_frame(frame, group_by="Client")) == pytest.approx(expected)
