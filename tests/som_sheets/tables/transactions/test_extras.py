"""Tax and shipping beside an amount, with no subtotal to show whether it includes them."""

import numpy as np
import pandas as pd
import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.transactions.exports import by_customer, read_frame, sales


def orders(seed, rates, shipping=(0, 4.95, 7.5), *, taxes_shipping=False, digits=2):
    """One row for each order, with goods of any value."""
    rng, scale = np.random.default_rng(seed), 1 if digits else 100
    frame = pd.DataFrame({"Customer": [f"C{it}" for it in rng.integers(30, size=120)]})
    frame["goods"] = (rng.uniform(10, 300, 120) * scale).round(digits)
    frame["Shipping"] = rng.choice(shipping, 120) * scale
    taxed = frame.goods + frame.Shipping * taxes_shipping
    frame["Tax"] = (taxed * rng.choice(rates, 120)).round(digits)
    frame["total"] = (frame.goods + frame.Tax + frame.Shipping).round(digits)
    return frame


def shown(frame, **renamed):
    hidden = [it for it in ("goods", "total") if it not in renamed]
    return frame.drop(columns=hidden).rename(columns=renamed)


def assert_spend(lines, right, **options):
    table = read_frame(lines, group_by="Customer", **options)
    for each in (table, read_frame(lines, table.recipe)):
        assert by_customer(each) == pytest.approx(right.groupby("Customer").goods.sum().to_dict())


RATES = [[0.08], [0.19], [0.2], [0.07, 0.19], [0, 0.0625, 0.0725, 0.08875], [0.081]]


@pytest.mark.parametrize("rates", RATES)
@pytest.mark.parametrize("header", ["Total", "Amount", "Sales"])
@pytest.mark.parametrize("digits", [2, 0])
def test_the_rate_shows_what_a_total_includes_whatever_its_header(header, rates, digits):
    frame = orders(0, rates, digits=digits)
    assert_spend(shown(frame, total=header), frame)


@pytest.mark.parametrize("rates", [it for it in RATES if it != [0.2]])
@pytest.mark.parametrize("header", ["Total", "Amount", "Sales"])
def test_and_what_it_does_not_include(header, rates):
    frame = orders(1, rates)
    assert_spend(shown(frame, goods=header), frame)


@pytest.mark.parametrize(
    "header", ["Total", "Grand total", "Order total", "Paid", "Totale", "合計"]
)
@pytest.mark.parametrize(
    "frame",
    [
        orders(2, np.linspace(0.03, 0.11, 71)),
        orders(2, [0.1], taxes_shipping=True),
        orders(2, [0.25], [0]),
        orders(2, [0]),
    ],
)
def test_the_header_of_a_total_decides_what_the_numbers_leave_open(header, frame):
    assert_spend(shown(frame, total=header), frame)


@pytest.mark.parametrize("header", ["Net", "Subtotal", "Sales", "Item total", "Total excl. tax"])
@pytest.mark.parametrize("rates", [np.linspace(0.03, 0.11, 71), [0.2], [0]])
def test_so_does_the_header_of_the_goods(header, rates):
    frame = orders(3, rates)
    assert_spend(shown(frame, goods=header), frame)


@pytest.mark.parametrize("is_included", [True, False])
def test_prices_that_recur_show_whether_shipping_is_included(is_included):
    frame = orders(4, [0]).drop(columns="Tax")
    frame["goods"] = np.resize([19.99, 34.5, 39.98, 12.25, 71.1, 59.97, 8.8], len(frame))
    frame["total"] = frame.goods + frame.Shipping
    assert_spend(shown(frame, **{"total" if is_included else "goods": "Amount"}), frame)


@pytest.mark.parametrize(
    ("frame", "header"),
    [(orders(5, [0]), "Amount"), (orders(5, [0.25], taxes_shipping=True), "Total")],
)
def test_what_stays_open_is_refused_with_its_totals(frame, header):
    lines = shown(frame, total=header)
    with pytest.raises(RefusalError, match='--amount-includes "Shipping"') as caught:
        read_frame(lines, group_by="Customer")
    first, *_, last = caught.value.alternatives
    assert f"{frame.total.sum():,.2f}" in first.label
    assert f"{frame.goods.sum():,.2f}" in last.label
    assert_spend(lines, frame.assign(goods=frame.total), **first.options)
    assert_spend(lines, frame, **last.options)


@pytest.mark.parametrize("is_repeated", [True, False])
def test_an_orders_total_on_its_lines(is_repeated):
    lines = sales(1).rename(columns={"customer": "Customer"})
    lines["goods"] = lines.quantity * lines.pop("price")
    goods = lines.groupby("order").goods.transform("sum")
    lines["Tax"], lines["Delivery"] = (goods * 0.21).round(2), lines.order % 3 * 3.5 + 2
    lines["Total"] = (goods + lines.Tax + lines.Delivery).round(2)
    if not is_repeated:
        lines.loc[lines.order.duplicated(), ["Tax", "Delivery", "Total"]] = np.nan
    assert_spend(lines.drop(columns="goods"), lines)


@pytest.mark.parametrize("is_included", [True, False])
def test_a_column_of_tax_shows_whether_prices_include_it(is_included):
    lines = sales(2).rename(columns={"customer": "Customer"})
    value = lines.quantity * lines.price
    lines["VAT"] = (value * 0.19 / (1.19 if is_included else 1)).round(2)
    assert_spend(lines, lines.assign(goods=value - lines.VAT * is_included))


@pytest.mark.parametrize(
    "header", ["Tax class", "Shipping days", "Delivery distance", "Service rating"]
)
def test_a_code_or_a_measure_is_no_money(header):
    frame = orders(6, [0])[["Customer", "goods"]].assign(**{header: np.resize([4, 5, 9], 120)})
    assert_spend(frame.rename(columns={"goods": "Total"}), frame)


@pytest.mark.parametrize(("header", "scale"), [("VAT", 100), ("Tax rate", 1), ("IVA %", 100)])
def test_a_rate_of_tax_comes_off_a_total_and_not_off_the_goods(header, scale):
    frame = orders(6, [0])[["Customer", "goods"]]
    rates = np.resize([0.04, 0.1, 0.22], len(frame))
    lines = frame.drop(columns="goods").assign(**{header: rates * scale})
    for name in ("Total", "Amount incl. VAT"):
        assert_spend(lines.assign(**{name: frame.goods * (1 + rates)}), frame)
    for name in ("Net", "Amount", "Line total"):
        assert_spend(lines.assign(**{name: frame.goods}), frame)


@pytest.mark.parametrize(
    ("tax", "shipping"), [("Tax 8%", "Shipping USD"), ("TVA", "Frais de port"), ("消費税", "送料")]
)
def test_other_headers_of_tax_and_shipping(tax, shipping):
    frame = orders(7, [0.08])
    assert_spend(shown(frame, total="Total", Tax=tax, Shipping=shipping), frame)


def test_a_tax_that_is_given_twice_comes_off_once():
    frame = orders(7, [0.08])
    assert_spend(shown(frame, total="Total").assign(**{"Tax 1 Value": frame.Tax}), frame)


def test_amounts_with_the_signs_of_several_currencies_are_not_added():
    frame = orders(8, [0])[["Customer", "goods"]]
    is_euros = frame.index % 4 == 1
    lines = frame.assign(goods=np.where(is_euros, "€", "$") + frame.goods.map("{:.2f}".format))
    lines = lines.rename(columns={"goods": "Amount"})
    with pytest.raises(RefusalError, match=r"30 lines \(the first is B3\)") as caught:
        read_frame(lines, group_by="Customer")
    assert_spend(lines, frame[~is_euros], **caught.value.alternatives[0].options)
