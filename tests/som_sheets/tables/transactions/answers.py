"""Compares a roll-up by "customer" with what each line is worth, with or without a question."""

import re

import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.transactions.exports import by_customer, read_frame


def spend_of(frame, worth):
    sums = worth.groupby(frame.customer).sum()
    return pytest.approx(sums[sums > 0.005].to_dict(), abs=0.05)


def assert_spend(frame, worth, **options):
    """Also when the same lines are placed on the result."""
    table = read_frame(frame, group_by="customer", **options)
    assert by_customer(table) == spend_of(frame, worth)
    assert by_customer(read_frame(frame, table.recipe)) == spend_of(frame, worth)


def assert_an_answer_gives(frame, worth):
    """Just one does, and each gives the total that its label promises."""
    with pytest.raises(RefusalError) as asked:
        read_frame(frame, group_by="customer")
    right = []
    for label, options in asked.value.alternatives:
        if "” is " in label and len(asked.value.alternatives) > 3:
            continue  # The other statuses are then still open.
        spend = by_customer(read_frame(frame, group_by="customer", **options))
        if promised := re.search(r"([\d,.]+) in all", label):
            assert sum(spend.values()) == pytest.approx(float(promised[1].replace(",", "")))
        right += [options] * (spend == spend_of(frame, worth))
    (options,) = right
    assert_spend(frame, worth, **options)


def assert_right_or_asked(frame, worth):
    try:
        assert_spend(frame, worth)
    except RefusalError:
        assert_an_answer_gives(frame, worth)
