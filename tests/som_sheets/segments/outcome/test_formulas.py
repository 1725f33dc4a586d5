"""Several columns that give an outcome away together, and strong predictors that do not."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from tests.som_sheets.segments.naming.generated import purchases
from tests.som_sheets.segments.outcome.cases import explained, notice


def shop(seed, n_rows):
    rng = np.random.default_rng(seed)
    sales = rng.lognormal(6, 0.8, n_rows)
    frame = pd.DataFrame({
        "Sales": sales,
        "Cost": sales * rng.uniform(0.5, 1.2, n_rows),
        "Freight": rng.gamma(2, 60, n_rows),
        "Units": rng.integers(1, 12, n_rows),
        "Price": rng.lognormal(3, 0.5, n_rows),
        "Rebate": rng.choice([0, 0.1, 0.2, 0.4], n_rows),
        "Age": np.where(rng.random(n_rows) < 0.2, np.nan, rng.integers(18, 80, n_rows)),
    })  # fmt: skip
    frame["Wholesale"] = frame.Price * rng.uniform(0.4, 1.2, n_rows)
    frame["Percent"] = rng.choice([0, 5, 10, 15, 25], n_rows)
    return frame.round(2), rng


def parts(frame, outcome, **options):
    analysis, model = explained(frame.assign(Result=outcome), "Result", **options)
    names = set(found.names) if (found := notice(analysis, "parts")) else set()
    assert not names & {code.name for code in model.encoding.codes}
    return names


@pytest.mark.parametrize("n_rows", [60, 2500])
@pytest.mark.parametrize(
    "formula",
    [
        "Sales - Cost",
        "Cost + 3 * Freight",
        "Sales - Cost - Freight",
        "Units * Price",
        "Units * Price * (1 - Rebate)",
        "Cost / Sales",
        "Units * Price - Cost",
        "Units * (Price - Wholesale)",
        "Units * Price * (1 - Percent / 100) + Freight",
        "100 * (Sales - Cost) / Sales",
        "100 * Sales / (Sales + Cost)",
        "Units * Sales ** 0.5",
    ],
)
def test_one_part_of_an_identity_is_left_out(formula, n_rows):
    frame, _ = shop(n_rows, n_rows)
    (name,) = parts(frame, frame.eval(formula).round(2))
    assert name in formula


@pytest.mark.parametrize(
    ("condition", "n_rows"),
    [
        ("Sales > Cost", 200),
        ("Sales > Cost", 6000),
        ("Sales - Cost - Freight > 0", 600),
        ("(Sales - Cost) / Sales > 0.3", 1000),
        ("Units * Price - Freight > 50", 1000),
        ("Units * (Price - Wholesale) < 0", 1000),
        ("Units * Price * (1 - Percent / 100) + Freight > 250", 2000),
    ],
)
def test_one_part_of_a_condition_is_left_out(condition, n_rows):
    frame, _ = shop(n_rows, n_rows)
    (name,) = parts(frame, frame.eval(condition))
    assert name in condition


def test_a_formula_is_found_among_many_columns():
    frame, rng = shop(0, 600)
    others = pd.DataFrame(rng.lognormal(size=(600, 150))).add_prefix("measure ")
    profit = frame.eval("Units * (Price - Wholesale)")
    assert parts(pd.concat([others, frame], axis=1), profit) & {"Units", "Price", "Wholesale"}


def test_a_part_may_be_a_flag_or_mostly_blank():
    frame, rng = shop(0, 600)
    frame = frame.assign(Member=rng.integers(2, size=600), Fee=frame.Freight.where(frame.Units > 8))
    frame = frame.drop(columns=["Freight", "Units"])
    assert parts(frame, frame.Sales * (1 - 0.3 * frame.Member) - 3 * frame.Fee.fillna(0))


def test_slips_and_blanks_hide_no_identity():
    frame, rng = shop(0, 800)
    profit = (frame.Sales - frame.Cost).mask(rng.random(800) < 0.01, 5000)
    assert parts(frame.assign(Cost=frame.Cost.mask(rng.random(800) < 0.2)), profit)


def test_each_of_two_identities_is_broken():
    frame, _ = shop(0, 500)
    profit = frame.Sales - frame.Cost
    found = parts(frame.assign(Other=profit - frame.Freight * 2), profit)
    assert found & {"Sales", "Cost"}
    assert found & {"Other", "Freight"}


def test_a_part_that_the_user_chose_stays():
    frame, _ = shop(0, 500)
    for kept, other in ("Sales", "Cost"), ("Cost", "Sales"):
        settings = [{"column": kept, "weight": 1}]
        assert parts(frame, frame.Sales - frame.Cost, column_settings=settings) == {other}


@pytest.mark.parametrize("n_rows", [25, 60, 1500])
def test_strong_predictors_stay(n_rows):
    frame, rng = shop(1, n_rows)
    linear, noise = frame.Freight + 30 * frame.Units, rng.normal(size=n_rows)
    assert not parts(frame, linear + 0.07 * linear.std() * noise)  # R² is 0.995.
    assert not parts(frame, frame.Units * frame.Price * np.exp(0.06 * noise))
    assert not parts(frame, (linear / 150).round())
    profit = frame.eval("Units * Price - Freight")
    assert not parts(frame, profit + 0.07 * profit.std() * noise)
    assert not parts(frame, profit + 0.2 * profit.std() * noise > profit.median())


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_kinds_that_lie_apart_have_no_formula(name):
    rows, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
    for kind in set(classes):
        assert not parts(pd.DataFrame(rows).add_prefix("measure "), classes == kind)


def test_a_roll_ups_spend_is_not_explained_by_its_own_factors():
    analysis, _ = explained(purchases(0, 720), "Total spend", group_by="Customer")
    assert notice(analysis, "parts").names in (["Baskets"], ["Mean basket value"])
    assert analysis.outcome.score < 0.9
