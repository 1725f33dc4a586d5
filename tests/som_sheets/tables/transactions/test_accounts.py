"""Customers' accounts, in which payments and allowances stand between the sales."""

import numpy as np
import pandas as pd
import pytest

from tests.som_sheets.tables.transactions.answers import assert_right_or_asked, assert_spend
from tests.som_sheets.tables.transactions.orders import at_times, orders


def account(rng, goods, sale, allowance, payment):
    """Each sale has its payment, and some an allowance. `Worth` is what a line adds to spend."""
    sales, off = orders(rng, {"Worth": goods}), at_times(rng, 0.1 * goods, 0.15)
    parts = [
        sales.assign(Type=sale, Signed=goods),
        sales.assign(Type=allowance, Worth=-off, Signed=-off)[off > 0],
        sales.assign(Type=payment, Worth=0, Signed=(off - goods).round(2)),
    ]
    lines = pd.concat(parts).sort_values("Date", kind="stable").reset_index(drop=True)
    return lines, lines.pop("Worth"), lines.pop("Signed")


KINDS = [
    ("Procedure", "Adjustment", "Payment"),
    ("Tuition", "Sibling discount", "Bank transfer"),
    ("Rent", "Write-off", "Standing order"),
    ("Invoice", "Credit note", "Payment"),
    ("Leistung", "Nachlass", "Zahlung"),
]


@pytest.mark.parametrize("kinds", KINDS)
@pytest.mark.parametrize(
    "headers", [("Debit", "Credit"), ("Charges", "Credits"), ("Amount", "Credit")]
)
def test_allowances_among_credits_come_off_and_payments_do_not(rng, goods, kinds, headers):
    lines, worth, signed = account(rng, goods, *kinds)
    lines[headers[0]], lines[headers[1]] = signed.where(signed > 0), -signed.where(signed < 0)
    assert_spend(lines, worth)


@pytest.mark.parametrize("kinds", KINDS)
def test_the_same_holds_in_one_column_with_signs(rng, goods, kinds):
    lines, worth, signed = account(rng, goods, *kinds)
    assert_spend(lines.assign(Amount=signed), worth)


@pytest.mark.parametrize("sign", [1, -1])
def test_adjustments_may_have_a_column_of_their_own(rng, goods, sign):
    lines, worth, signed = account(rng, goods, *KINDS[0])
    for kind, header in zip(KINDS[0], ("Charges", "Adjustments", "Payments"), strict=True):
        lines[header] = signed.where(lines.Type == kind) * (1 if header == "Charges" else -sign)
    assert_right_or_asked(lines.drop(columns="Type"), worth)


def test_deposits_on_lines_of_their_own_are_no_returns(rng, goods):
    is_deposit = rng.random(200) < 0.1
    columns = {"Amount": goods.mask(is_deposit), "Deposit": np.where(is_deposit, 50, np.nan)}
    assert_spend(orders(rng, columns), goods * ~is_deposit)


@pytest.mark.parametrize(
    ("held", "back"),
    [
        ("Bond held", "Bond returned"),
        ("Surety", "Surety refunded"),
        ("Key money amount", "Key money refund amount"),
    ],
)
def test_a_surety_that_goes_back_is_no_refund(rng, goods, held, back):
    surety = rng.choice([50, 150], 200)
    frame = orders(rng, {"Total": goods + 200, held: surety, back: at_times(rng, surety, 0.9)})
    assert_right_or_asked(frame, frame.Total)


def gifts(rng):
    """Regular givers of a few round sums, so that many a gift has an equal one."""
    frame = orders(rng, {"Amount": rng.choice([5, 10, 20, 25, 50, 100], 200)})
    return frame.assign(Status="Received")


@pytest.mark.parametrize("count", [2, 3, 8])
def test_a_refunded_sale_may_equal_another_by_chance(rng, count):
    frame = gifts(rng).sort_values("Date")
    has_twin = frame.duplicated(["customer", "Amount"], keep=False)
    frame.loc[rng.choice(frame.index[has_twin], count, replace=False), "Status"] = "Refunded"
    assert_spend(frame, frame.Amount * (frame.Status == "Received"))


def test_many_refunds_that_each_follow_an_equal_sale_are_lines_of_their_own(rng):
    sales = gifts(rng)
    backs = sales.sample(12, random_state=0).assign(Status="Refunded")
    frame = pd.concat([sales, backs.assign(Date=backs.Date + pd.Timedelta(days=3))])
    frame = frame.reset_index(drop=True)
    assert_spend(frame, frame.Amount * np.where(frame.Status == "Received", 1, -1))
