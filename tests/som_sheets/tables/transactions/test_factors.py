"""Which columns are the quantity, the price and the amount, where their headers are unusual."""

import numpy as np
import pandas as pd
import pytest

from tests.som_sheets.tables.transactions.answers import assert_right_or_asked, assert_spend
from tests.som_sheets.tables.transactions.exports import read_frame, sales


@pytest.fixture(params=range(2))
def lines(request):
    return sales(request.param).assign(Total=lambda it: (it.quantity * it.price).round(2))


def parts(frame):
    found = read_frame(frame, group_by="customer").recipe.roll_up
    return found.quantity, found.price, found.amount


@pytest.mark.parametrize(("count", "rate"), [("Lbs", "$/lb"), ("Usage kWh", "Rate per kWh")])
def test_a_rate_is_the_price_also_where_it_is_the_smaller_factor(lines, count, rate):
    lines = lines.assign(quantity=lines.quantity * 17.5, price=(lines.price / 50).round(2))
    lines["Total"] = (lines.quantity * lines.price).round(2)
    frame = lines.rename(columns={"quantity": count, "price": rate})
    assert parts(frame) == (count, rate, "Total")


def test_a_flag_is_no_factor(lines):
    frame = lines.drop(columns=["quantity", "price"]).assign(First=lines.order % 2)
    frame["Shipping"] = lines.order % 3 * 2.5
    frame = frame.drop_duplicates("order").rename(columns={"Total": "Subtotal"})
    assert parts(frame.assign(Total=frame.Subtotal + frame.Shipping)) == (None, None, "Subtotal")


@pytest.mark.parametrize("amount", ["Fee", "Billable amount"])
def test_hours_at_a_rate_give_way_to_what_was_billed(lines, amount):
    frame = lines.rename(columns={"quantity": "Hours", "price": "Rate", "Total": amount})
    frame["Hours"] -= 0.1 * (amount != "Fee")  # They are billed rounded up.
    assert_right_or_asked(frame.drop(columns="order"), lines.Total)


def test_a_quantity_less_refunds_is_still_the_quantity(lines):
    frame = lines.drop(columns="Total").rename(columns={"quantity": "Quantity (- Refund)"})
    assert parts(frame) == ("Quantity (- Refund)", "price", None)


def test_charges_are_the_side_with_more_lines_though_each_bill_has_both(lines):
    payments = lines.drop_duplicates("order").assign(product="Card")
    payments["Credit"] = payments.order.map(lines.groupby("order").Total.sum())
    frame = pd.concat([lines.assign(Debit=lines.Total), payments]).sort_values("order")
    frame = frame.drop(columns=["quantity", "price", "Total"]).reset_index(drop=True)
    assert parts(frame)[2] == "Debit"
    assert_spend(frame, pd.Series(np.nan_to_num(frame.Debit)))
