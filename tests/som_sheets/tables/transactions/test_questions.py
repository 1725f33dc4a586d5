"""What cannot be told is asked, and one of the answers gives the right spend."""

import numpy as np
import pytest

from tests.som_sheets.tables.transactions.answers import assert_an_answer_gives, assert_spend
from tests.som_sheets.tables.transactions.exports import sales


@pytest.mark.parametrize("is_off", [False, True])
def test_a_net_price_may_be_before_or_after_the_discount(is_off):
    lines = sales(1).assign(**{"Discount %": lambda it: 10 * (it.order % 3)})
    worth = lines.quantity * lines.price * (1 if is_off else 1 - lines["Discount %"] / 100)
    assert_an_answer_gives(lines.rename(columns={"price": "Net price"}), worth)


@pytest.mark.parametrize("header", ["Unit price excl. VAT", "Prix HT", "Preis exkl. MwSt."])
def test_a_price_without_tax_is_still_before_the_discount(header):
    lines = sales(1).assign(**{"Discount %": lambda it: 10 * (it.order % 3)})
    worth = lines.quantity * lines.price * (1 - lines["Discount %"] / 100)
    assert_spend(lines.rename(columns={"price": header}), worth)


def test_a_total_that_recurs_in_baskets_of_all_sizes_may_be_each_lines():
    lines = sales(2)[["order", "customer", "date"]]
    lines["Total paid"] = np.array([18.0, 25.0, 60.0])[lines.order % 3]
    assert_an_answer_gives(lines, lines["Total paid"])


def test_a_net_beside_its_gross_may_be_a_price():
    lines = sales(1)
    lines["price"] = lines.groupby("product").price.transform("first")
    frame = lines.rename(columns={"price": "Net"})
    frame = frame.assign(Gross=frame.Net * 1.2, **{"VAT %": 20})
    assert_an_answer_gives(frame, lines.quantity * lines.price)


def test_an_unknown_kind_of_document_beside_invoices_may_be_no_sale():
    lines = sales(3)
    lines["Kind"] = np.where(lines.order % 9 == 0, "Adjustment slip", "Invoice")
    frame = lines[(lines.Kind == "Invoice").groupby(lines.customer).transform("any")]
    assert_an_answer_gives(frame, frame.quantity * frame.price * (frame.Kind == "Invoice"))


@pytest.mark.parametrize("all_count", [False, True])
def test_what_was_not_won_may_be_a_deal_or_a_bet(all_count):
    lines = sales(4, customers=10).drop(columns="quantity").rename(columns={"price": "Value"})
    lines["Result"] = np.take(["Won", "Lost", "Open"], lines.order % 3)
    assert_an_answer_gives(lines, lines.Value * ((lines.Result == "Won") | all_count))


def test_a_column_that_is_at_times_lower_need_not_be_after_a_discount():
    lines = sales(5).drop(columns="quantity").rename(columns={"price": "Amount"})
    lines["Insured value"] = (lines.Amount * np.take([1, 1, 0.8], lines.order % 3)).round(2)
    assert_an_answer_gives(lines, lines.Amount)


def test_a_total_that_is_always_under_the_goods_may_be_the_sellers_payout():
    lines = sales(6)
    goods = lines.quantity * lines.price
    lines["Fees and taxes"] = -(0.16 * goods).round(2)
    lines["Total"] = goods + lines["Fees and taxes"] - 0.5 * (lines.order % 3)
    assert_an_answer_gives(lines, goods)
