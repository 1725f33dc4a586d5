import random

import pandas as pd
import pytest

from tests.som_sheets.tables.transactions.exports import by_customer, read_frame

GOODS = {"Mug": 12.5, "Shipping box": 3.2, "Tax return": 80.0, "Wrap": 6.75, "Service": 41.0}


def invoices(seed, charges, *, discounts=False):
    """With each line's worth to the spend. Some invoices are undone by a credit note."""
    rng, rows = random.Random(seed), []
    for number in range(120):
        goods = [(it, rng.randint(1, 4), GOODS[it]) for it in rng.sample(list(GOODS), 2)]
        extras = [(it, 1, rng.randint(100, 900) / 100) for it in charges if rng.random() < 0.7]
        off = rng.choice([0.35, 1.15, 2.4]) * discounts
        is_undone = number % 17 == 0 and not discounts
        for kind, sign in [("Invoice", 1), ("Credit note", -1)][: 1 + is_undone]:
            for at, (item, quantity, price) in enumerate(goods + extras):
                head = [
                    kind,
                    f"{kind[0]}{number}",
                    f"K{number % 30}",
                    f"2025-03-{number % 28 + 1:02}",
                ]
                worth = sign * quantity * price * (item in GOODS) - off * (at == 0)
                rows.append([*head, item, quantity, price, off if at == 0 else None, worth])
    headers = ["Type", "Invoice no", "Customer", "Date", "Item", "Qty", "Unit price"]
    frame = pd.DataFrame(rows, columns=[*headers, "Discount amount", "worth"])
    if not discounts:
        del frame["Discount amount"]
    return frame, frame.pop("worth").groupby(frame["Customer"]).sum().to_dict()


@pytest.mark.parametrize("discounts", [False, True])
@pytest.mark.parametrize(
    "charges",
    [("Shipping", "Sales Tax"), ("Shipping & handling", "VAT 20%"), ("送料", "消費税"),
     ("Spese di spedizione",), ("Versandkosten",), ("DELIVERY FEE",)],
)  # fmt: skip
def test_lines_of_tax_are_not_spend_and_those_of_shipping_can_be_skipped(charges, discounts):
    frame, expected = invoices(1, charges, discounts=discounts)
    table = read_frame(
        frame, group_by="Customer", statuses=[{"status": charges[0], "counts": False}]
    )
    assert by_customer(table) == pytest.approx(expected)
    parts = {part.code: part for part in table.reconciliation.parts}
    assert parts["charges"].lines == frame["Item"].isin(charges).sum()
    assert sum(it.amount for it in parts.values()) == pytest.approx(
        table.reconciliation.source.amount
    )


@pytest.mark.parametrize(
    ("settings", "skipped"),
    [({}, ["Tax"]), ({"Tax": True}, []), ({"Shipping": False}, ["Shipping", "Tax"])],
)
def test_the_choice_of_charges_holds_when_placing(settings, skipped):
    frame, _ = invoices(2, ("Shipping", "Tax"))
    statuses = [{"status": status, "counts": counts} for status, counts in settings.items()]
    mapped = read_frame(frame, group_by="Customer", statuses=statuses)
    later, _ = invoices(3, ("Shipping", "Tax"))
    kept = later[~later["Item"].isin(skipped)]
    worth = kept["Qty"] * kept["Unit price"] * kept["Type"].map({"Invoice": 1, "Credit note": -1})
    expected = worth.groupby(kept["Customer"]).sum().to_dict()
    assert by_customer(read_frame(later, mapped.recipe)) == pytest.approx(expected)


def test_delivery_as_the_channel_of_whole_baskets_counts():
    frame, expected = invoices(4, ())
    frame["Channel"] = ["Delivery" if int(it[1:]) % 2 else "Pickup" for it in frame["Invoice no"]]
    assert by_customer(read_frame(frame, group_by="Customer")) == pytest.approx(expected)
