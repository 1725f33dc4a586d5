import random

import pandas as pd
import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.tables import column, entries, measures, of_columns, said


def with_goal(cells, **options):
    cells = cells * 6
    return of_columns({"Size": measures(len(cells)), "Goal": cells}, **options)


def refusal(read, *arguments, **options):
    with pytest.raises(RefusalError) as caught:
        read(*arguments, **options)
    return caught.value.code, caught.value.options


@pytest.mark.parametrize(
    ("cells", "held"),
    [
        (["Yes", "No", "", "No"], ["Yes", "No", None, "No"]),
        (["Yes", "No", "Pending", "n/a"], ["Yes", "No", None, None]),
        ([1, 0, "", 0], ["1", "0", None, "0"]),
        ([1, -1, "", 1], ["1", "-1", None, "1"]),
        ([True, False, "", True], ["TRUE", "FALSE", None, "TRUE"]),
        (["✓", "", "", ""], ["TRUE", "FALSE", "FALSE", "FALSE"]),
        (["x"] * 9 + [""], ["TRUE"] * 9 + ["FALSE"]),
        (["5%", "12.5%", "", "40%"], [0.05, 0.125, None, 0.4]),
        (["$0", "$1,200.50", "", "$35"], [0, 1200.5, None, 35]),
        ([1, 2, 3, ""], [1, 2, 3, None]),
    ],
)
@pytest.mark.parametrize("name", ["goal", "B"])
def test_an_outcome_holds_two_classes_or_numbers_and_keeps_its_blanks(cells, held, name):
    table = with_goal(cells, outcome=name)
    assert (table.outcome.name, table.outcome.role) == ("Goal", "overlay")
    assert not table.outcome.trained
    assert entries(table.outcome) == held * 6
    assert entries(with_goal(cells, like=table.recipe).outcome) == held * 6


def test_it_may_be_an_overlay_too_but_have_no_other_role():
    assert with_goal([0, 1], outcome="Goal", overlay=["B"]).outcome.name == "Goal"
    for role in ("ignore", "label"):
        found = refusal(with_goal, [0, 1], outcome="Goal", **{role: ["B"]})
        assert found == ("two_roles", ("outcome",))


def test_one_that_is_missing_or_never_varies_is_refused():
    assert refusal(with_goal, [0, 1], outcome="Gaol") == ("no_such_column", ("outcome",))
    for cells in (["No"], [""], [3.5, ""]):
        assert refusal(with_goal, cells, outcome="Goal") == ("unfit_outcome", ("outcome",))


def test_new_rows_need_no_outcome_and_cannot_change_it():
    recipe = with_goal([1.5, 20, 7], outcome="Goal").recipe
    without = of_columns({"Size": measures(5)}, recipe)
    assert (without.outcome, without.notices) == (None, [])
    assert entries(with_goal(["not yet"], like=recipe).outcome) == [None] * 6
    assert with_goal([2, 3], like=recipe, outcome="goal").outcome.name == "Goal"
    found = refusal(with_goal, [2, 3], like=recipe, outcome="Size")
    assert found == ("other_outcome", ("outcome",))


def lines():
    rng = random.Random(0)
    customers = [f"C{number:03}" for number in rng.choices(range(40), k=200)]
    return pd.DataFrame({"Customer": customers, "Amount": measures(200)})


def rolled(frame, like=None, **options):
    grouping = {} if like else {"group_by": "Customer"}
    return of_columns(frame.to_dict("list"), like, **grouping, **options)


def by_customer(table, name):
    return dict(zip(*(entries(column(table, it)) for it in ("Customer", name)), strict=True))


@pytest.mark.parametrize(
    ("header", "yes", "no"), [("Churned", "Yes", "No"), ("Cancelled", 1, 0), ("Gone", "x", "")]
)
@pytest.mark.parametrize("where", ["all lines", "last line"])
def test_a_customer_has_the_outcome_of_any_line(header, yes, no, where):
    frame = lines()
    has_left = frame.Customer.str[-1].isin(["1", "5", "8"])
    is_last = ~frame.Customer.duplicated(keep="last") & frame.Customer.duplicated()
    marked = has_left & (is_last | (where == "all lines"))
    frame[header] = [yes if each else no for each in marked]
    table = rolled(frame, outcome=header)
    expected = marked.groupby(frame.Customer).any().to_dict()
    is_status = (header, where) == ("Cancelled", "last line")  # of an order, which then is no sale
    spend = frame.Amount[~(marked & is_status)].groupby(frame.Customer).sum().to_dict()
    for each in (table, rolled(frame, table.recipe)):
        found = by_customer(each, each.outcome.name)
        assert {name: it in ("Yes", "1", "TRUE") for name, it in found.items()} == expected
        assert by_customer(each, "Total spend") == pytest.approx(spend)
    assert said(table.decisions, "any line") == (where == "last line")


def test_a_feature_of_the_roll_up_can_be_the_outcome_but_its_amount_cannot():
    table = rolled(lines(), outcome="total spend")
    assert (table.outcome.name, table.outcome.trained) == ("Total spend", False)
    assert rolled(lines(), table.recipe).outcome.name == "Total spend"
    found = refusal(rolled, lines(), outcome="Amount", amount="Amount")
    assert found == ("unfit_outcome", ("outcome",))
