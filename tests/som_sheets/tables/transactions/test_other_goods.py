"""A sale that is split over columns, with no total, is never taken for one of its parts."""

import numpy as np
import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.transactions.answers import assert_an_answer_gives, assert_spend
from tests.som_sheets.tables.transactions.exports import read_frame
from tests.som_sheets.tables.transactions.orders import at_times, orders

PARTS = [
    ("Service sales", "Product sales"),
    ("Consultation fee", "Medication"),
    ("Service total", "Add-on total"),
    ("Room revenue", "Food revenue"),
    ("Ticket amount", "Merchandise amount"),
    ("Labour", "Parts"),
    ("Cash", "Card"),
]


@pytest.mark.parametrize(("first", "second"), PARTS)
@pytest.mark.parametrize("share", [0.3, 1])
def test_two_parts_are_offered_as_a_sum(rng, goods, first, second, share):
    more = at_times(rng, rng.uniform(5, 120, 200), share)
    frame = orders(rng, {first: goods, second: more, "Tax": 0.08 * (goods + more)})
    assert_an_answer_gives(frame, goods + more)


def test_three_parts_are_offered_together_and_the_largest_alone(rng, goods):
    food, spa = (at_times(rng, rng.uniform(5, 90, 200)) for _ in range(2))
    frame = orders(rng, {"Spa revenue": spa, "Room revenue": goods, "Food revenue": food})
    for worth in (goods + food + spa, goods + food, goods):
        assert_an_answer_gives(frame, worth)


def test_a_line_counts_if_any_of_its_parts_is_filled(rng, goods):
    products = at_times(rng, rng.uniform(5, 60, 200), 0.5)
    services = goods.mask((products > 0) & (rng.random(200) < 0.4))
    columns = {"Service sales": services, "Product sales": np.where(products, products, np.nan)}
    assert_an_answer_gives(orders(rng, columns), services.fillna(0) + products)


def test_expenses_may_be_added_to_hours_at_a_rate(rng):
    hours, rate = rng.integers(1, 9, 200), rng.choice([65.5, 80.25, 120], 200)
    materials = at_times(rng, rng.uniform(10, 200, 200))
    frame = orders(rng, {"Qty": hours, "Unit price": rate, "Materials": materials})
    assert_an_answer_gives(frame, frame.Qty * rate + materials)


@pytest.mark.parametrize(
    "beside",
    [
        lambda rng, goods: {"Cost": goods * rng.uniform(0.3, 0.7, 200)},
        lambda rng, goods: {"Profit": goods * rng.uniform(-0.1, 0.4, 200)},
        lambda rng, goods: {"Commission": goods * rng.choice([0.1, 0.12], 200)},
        lambda rng, _: {"Rating": at_times(rng, rng.integers(1, 6, 200), 0.5)},
        lambda rng, _: {"Distance": rng.uniform(1, 40, 200)},
        lambda rng, _: {"Wait": at_times(rng, rng.choice([0.1, 0.2, 0.5], 200))},
    ],
)
@pytest.mark.parametrize("name", ["Amount", "Sales", "Order total"])
def test_other_numbers_raise_no_question(rng, goods, beside, name):
    assert_spend(orders(rng, {name: goods} | beside(rng, goods)), goods)


def test_parts_beside_their_total_raise_no_question(rng, goods):
    more = at_times(rng, rng.uniform(5, 120, 200))
    frame = orders(rng, {"Service sales": goods, "Product sales": more, "Total": goods + more})
    assert_spend(frame, frame.Total)


@pytest.mark.parametrize("added", ["Date", "Sales"])
def test_only_another_column_of_money_can_be_added(rng, goods, added):
    with pytest.raises(RefusalError, match=f"{added} is no other column of money"):
        read_frame(
            orders(rng, {"Sales": goods}), group_by="customer", amount="Sales", amount_plus=[added]
        )


def test_new_lines_need_the_added_column(rng, goods):
    frame = orders(rng, {"Labour": goods, "Parts": at_times(rng, rng.uniform(5, 120, 200))})
    table = read_frame(frame, group_by="customer", amount="Labour", amount_plus=["parts"])
    with pytest.raises(RefusalError, match="Parts"):
        read_frame(frame.drop(columns="Parts"), table.recipe)


def test_a_large_number_does_not_make_the_tax_a_steady_rate(rng, goods):
    tax = (goods * rng.uniform(0.02, 0.07, 200)).round(2)
    columns = {"Net": goods, "Tax": tax, "Odometer": rng.integers(20_000, 150_000, 200)}
    assert_spend(orders(rng, columns), goods)


@pytest.mark.parametrize("step", [15, 32.5])
@pytest.mark.parametrize("untaxed", [0, 1])
@pytest.mark.parametrize("others", [[], ["Tyres"], ["Tyres", "Oil", "Sundries"]])
def test_a_part_in_round_numbers_is_found_by_the_tax(rng, goods, step, untaxed, others):
    parts = {"Labour": step * rng.integers(2, 30, 200), "Parts": goods}
    parts |= {name: at_times(rng, rng.uniform(10, 200, 200)) for name in others}
    parts["Test fee"] = at_times(rng, np.full(200, 54.85))
    worth = sum(parts.values())
    tax = (worth - untaxed * parts["Test fee"]) * rng.choice(
        [0.2, 0.05, 0], 200, p=[0.9, 0.03, 0.07]
    )
    frame = orders(rng, parts | {"VAT": tax, "Odometer": rng.integers(9000, 150_000, 200)})
    assert_an_answer_gives(frame, worth)


def test_parts_may_be_taxed_at_rates_of_their_own(rng, goods):
    room = 25 * rng.integers(3, 12, 200)
    frame = orders(rng, {"Amount": goods, "Lodging": room, "Tax": 0.19 * goods + 0.07 * room})
    assert_an_answer_gives(frame, goods + room)


def test_round_numbers_as_large_as_a_named_part_may_be_goods(rng, goods):
    labour = 15 * rng.integers(2, 30, 200)
    assert_an_answer_gives(orders(rng, {"Labour": labour, "Parts sales": goods}), goods + labour)


def test_round_numbers_that_the_tax_leaves_out_raise_no_question(rng, goods):
    columns = {"Parts sales": goods, "Shelf": rng.integers(20, 300, 200), "Tax": 0.2 * goods}
    assert_spend(orders(rng, columns), goods)


@pytest.mark.parametrize("beside", ["VAT", "Coupon"])
def test_parts_that_both_grow_with_the_job_are_added(rng, beside):
    size = rng.lognormal(0, 0.8, 200)
    labour, parts = 20 * np.ceil(8 * size), (90 * size * rng.uniform(0.8, 1.2, 200)).round(2)
    off = at_times(rng, rng.uniform(1, 15, 200)) * (beside == "Coupon")
    columns = {"Labour": labour, "Parts": parts, "Miles": rng.integers(13, 60, 200)}
    frame = orders(rng, columns | {beside: off if off.any() else 0.2 * (labour + parts)})
    assert_an_answer_gives(frame, frame.Labour + parts - off)


@pytest.mark.parametrize("rate", [0.1, 0.15, 0.3, 0.45])
def test_a_commission_at_one_rate_is_not_taxed_goods(rng, goods, rate):
    columns = {"Net": goods, "Stylist": rate * goods, "Tax": 0.2 * goods}
    assert_spend(orders(rng, columns), goods)


def test_the_sum_that_is_taxed_is_offered_first(rng, goods):
    more = {name: at_times(rng, rng.uniform(5, 40, 200)) for name in ("Extras", "Retail", "Food")}
    off = at_times(rng, rng.integers(1, 4, 200) * 2.5)
    worth = goods + sum(more.values()) - off
    beside = {"Discount": off, "Tax": 0.0825 * worth, "Tip": at_times(rng, np.full(200, 5))}
    frame = orders(rng, {"Grooming": goods} | more | beside)
    with pytest.raises(RefusalError) as asked:
        read_frame(frame, group_by="customer")
    assert "less Tip" not in asked.value.message
    options = asked.value.alternatives[0].options
    assert_spend(frame, worth, **options)
    table = read_frame(frame, group_by="customer", **options)
    assert [it.role for it in table.columns if it.name == "Discount"] == ["overlay"]


def test_an_added_column_needs_an_amount(rng):
    frame = orders(rng, {name: rng.integers(20, 300, 200) for name in ("Labour", "Parts", "Oil")})
    with pytest.raises(RefusalError, match="plainly the amount"):
        read_frame(frame, group_by="customer", amount_plus=["Oil"])
