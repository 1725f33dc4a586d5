import random

import pandas as pd
import pytest

from tests.som_sheets.tables.transactions.exports import by_customer, read_frame


def receipts(seed, count, *, totals):
    """With each customer's spend. Prices are few, so that lines also add up by chance."""
    rng, rows, spend = random.Random(seed), [], {}
    for number in range(count):
        items = [rng.choice([2.5, 5.0, 7.5, 12.5]) for _ in range(rng.randint(1, 4))]
        who, status = f"K{number % 25}", rng.choice(["Closed"] * 9 + ["Voided"])
        rows += [[f"R{number}", who, status, it] for it in items + [sum(items)] * totals]
        spend[who] = spend.get(who, 0) + sum(items) * (status == "Closed")
    rng.shuffle(rows)
    frame = pd.DataFrame(rows, columns=["Receipt", "Customer", "Status", "Amount"])
    return frame, {who: amount for who, amount in spend.items() if amount}


@pytest.mark.parametrize("totals", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_a_line_with_its_baskets_sum_is_not_added_to_it(seed, totals):
    frame, expected = receipts(seed, 100, totals=totals)
    table = read_frame(frame, group_by="Customer")
    assert by_customer(table) == pytest.approx(expected)
    few, expected = receipts(seed + 10, 2, totals=totals)
    assert by_customer(read_frame(few, table.recipe)) == pytest.approx(expected)
