"""Money that the reading does not account for leads to a question, and never to a wrong spend."""

import pandas as pd
import pytest

from tests.som_sheets.tables.transactions.answers import (
    assert_an_answer_gives,
    assert_right_or_asked,
    assert_spend,
)
from tests.som_sheets.tables.transactions.exports import sales
from tests.som_sheets.tables.transactions.orders import at_times, orders


@pytest.mark.parametrize(("share", "check"), [(0.06, assert_an_answer_gives), (0.3, assert_spend)])
def test_a_total_that_is_at_times_under_the_subtotal_and_shipping(rng, goods, share, check):
    shipping, net = rng.choice([0, 4.9, 7.5], 200), goods - at_times(rng, 0.1 * goods, share)
    frame = orders(rng, {"Subtotal": goods, "Shipping": shipping, "Total": net + shipping})
    check(frame, net)


def test_a_total_may_be_higher_by_what_has_no_column(rng, goods):
    total = goods * rng.choice([1.06, 1.08], 200) + rng.choice([0, 5], 200)
    assert_spend(orders(rng, {"Subtotal": goods, "Total": total}), goods)


def test_a_total_may_be_lower_by_a_deposit(rng, goods):
    tax, deposit = (0.1 * goods).round(2), at_times(rng, 10, 0.2)
    columns = {"Subtotal": goods, "Tax": tax, "Deposit": deposit, "Total": goods + tax - deposit}
    assert_spend(orders(rng, columns), goods)


def test_a_second_discount_may_come_off_too(rng, goods):
    own, other = at_times(rng, 0.1 * goods), at_times(rng, 3.25)
    frame = orders(rng, {"Gross sales": goods, "Seller discount": own, "Platform discount": other})
    for worth in (goods - own - other, goods - own):
        assert_an_answer_gives(frame, worth)


def test_a_net_to_which_only_tax_is_added_may_hold_the_shipping(rng, goods):
    shipping = rng.choice([0, 4.9, 7.5], 200)
    net = goods + shipping
    tax = (0.2 * net).round(2)
    frame = orders(rng, {"Net": net, "Shipping": shipping, "VAT": tax, "Gross": net + tax})
    assert_an_answer_gives(frame, goods)


def test_a_fee_may_be_the_buyers_or_the_sellers(rng, goods):
    fee = (0.03 * goods + 0.3).round(2)
    frame = orders(rng, {"Amount": goods, "Fee": fee, "Total": goods + fee})
    for worth in (goods, goods + fee):
        assert_an_answer_gives(frame, worth)


@pytest.mark.parametrize("rest", ["Gift Aid", "Levy", "Valor do selo"])
def test_a_steady_part_of_a_total_may_be_a_tax_by_another_name(rng, goods, rest):
    added = at_times(rng, 0.25 * goods, 0.6)
    frame = orders(rng, {"Donation": goods, rest: added, "Total": goods + added})
    assert_an_answer_gives(frame, goods)


def test_a_part_that_is_no_steady_rate_is_goods(rng, goods):
    drinks = rng.uniform(0, 20, 200).round(2)
    frame = orders(rng, {"Food": goods, "Drinks": drinks, "Total": goods + drinks})
    assert_spend(frame, frame.Total)


def test_tax_stays_off_a_part_of_the_goods_to_which_it_is_added(rng, goods):
    extras = at_times(rng, rng.choice([9, 18, 36], 200), 0.5)
    tax = (0.12 * (goods + extras)).round(2)
    columns = {"Room total": goods, "Minibar": extras, "Taxes": tax}
    frame = orders(rng, columns | {"Grand total": goods + extras + tax})
    for worth in (goods, goods + extras):
        assert_an_answer_gives(frame, worth)


@pytest.mark.parametrize(
    ("net", "tax"),
    [
        ("Pre-tax total ($)", "Tax amount ($)"),
        ("Amount", "Amount (Tax)"),
        ("Net sales", "Taxes on net sales"),
        ("Total before VAT", "Value (VAT)"),
    ],
)
def test_headers_that_name_both_the_goods_and_the_tax(rng, goods, net, tax):
    taxes = (goods * rng.choice([0, 0.06, 0.13], 200)).round(2)
    assert_spend(orders(rng, {net: goods, tax: taxes, "Total": goods + taxes}), goods)


def test_the_totals_in_a_question_are_after_statuses_and_without_guests(rng, goods):
    frame = orders(rng, {"Amount": goods, "Shipping": rng.choice([0, 4.9, 7.5], 200)})
    frame["Status"] = rng.choice(["Paid", "Paid", "Cancelled"], 200)
    frame["customer"] = frame.customer.mask(frame.index % 10 == 0)
    assert_an_answer_gives(frame, goods * (frame.Status == "Paid"))


@pytest.mark.parametrize(
    ("first", "others", "total"),
    [
        ("Price", ["Add-ons"], "Total paid"),
        ("Energy charge", ["Standing charge"], "Current charges"),
        ("Insurance paid", ["Copay", "Top-up"], "Total price"),
        ("Haulage amount", ["Fuel", "Accessorials"], "Total revenue"),
        ("Ticket amount", ["Service fee"], "Gross sale"),
    ],
)
@pytest.mark.parametrize("extra", ["Tax", "Tip", "Shipping"])
def test_one_part_of_a_total_is_never_taken_for_all(rng, goods, first, others, total, extra):
    parts = {it: at_times(rng, rng.uniform(2, 25, 200), 0.7) for it in others}
    off, added = at_times(rng, 5.25), rng.uniform(1, 9, 200).round(2)
    worth = goods + sum(parts.values()) - off
    columns = {first: goods, **parts, "Discount": off, extra: added, total: worth + added}
    assert_right_or_asked(orders(rng, columns), worth)


def test_freight_that_is_most_of_the_bill_may_be_what_is_sold(rng, goods):
    levy = (0.14 * goods).round(2)
    tax = (0.1 * (goods + levy)).round(2)
    columns = {"Freight charge": goods, "Fuel levy": levy, "GST": tax}
    assert_an_answer_gives(orders(rng, columns | {"Total": goods + levy + tax}), goods + levy)


def test_a_credit_on_a_few_orders_may_be_a_refund(rng, goods):
    credit = at_times(rng, 0.4 * goods, 0.1)
    assert_an_answer_gives(orders(rng, {"Amount": goods, "Credit": credit}), goods - credit)


@pytest.mark.parametrize("seed", range(3))
def test_fewer_items_may_have_been_sent_than_ordered(seed):
    lines = sales(seed).rename(columns={"quantity": "Quantity ordered"})
    lines["Quantity shipped"] = lines["Quantity ordered"] - (lines.order % 7 == 0)
    assert_an_answer_gives(lines, lines["Quantity shipped"] * lines.price)


@pytest.mark.parametrize("rate", [0.05, 0.1, 0.2, 0.21, 0.25])
@pytest.mark.parametrize("is_included", [False, True])
def test_whole_amounts_are_not_taken_for_rounded_ones(rng, rate, is_included):
    """A few plans' prices, whose tax is whole too."""
    net = pd.Series(rng.choice([100, 200, 400, 1200], 200))
    amount = net * (1 + rate * is_included)
    frame = orders(rng, {"Amount": amount, "Tax total": net * rate})
    is_open = rate == (0.25 if is_included else 0.2)  # Tax is a fifth of the amount in both.
    (assert_an_answer_gives if is_open else assert_spend)(frame, net)


@pytest.mark.parametrize("with_tax", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_partial_refund_comes_off_without_its_tax(seed, with_tax):
    lines = sales(seed)
    lines["Amount"] = (lines.quantity * lines.price).round(2)
    lines["Tax"] = (lines.Amount * 0.2).round(2)
    back = lines.price * ((lines.quantity > 1) & (lines.order % 4 == 0))
    lines["Refunded amount"] = (back * (1.2 if with_tax else 1)).round(2)
    assert_spend(lines, lines.Amount - back)
