"""Two levels, related columns and steadiness, as a user of the Python interface meets them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as rand
from sklearn.metrics import roc_auc_score

from som_sheets.python.sources import read_source
from som_sheets.segments import wording
from som_sheets.segments.analyze import analyze
from som_sheets.segments.options import AnalyzeOptions
from som_sheets.tables.files import FileOptions
from tests.shared_files import shared_file


def analysed(source, **given):
    options = AnalyzeOptions(**given)
    return analyze(read_source(source, options, FileOptions(), None)[0], options)[0]


def groups_of(analysis):
    return np.array([0, *(each.group for each in analysis.segments)])[analysis.placement.segments]


def numbers(values, name):
    return pd.DataFrame(values.round(3)).add_prefix(f"{name} ")


def shoppers(rng, n_rows=900):
    traits = rng.normal(size=(n_rows, 2))
    return pd.DataFrame(
        {
            "Age": (42 + 11 * traits[:, 0]).round(),
            "Income": np.exp(10 + traits @ [0.3, 0.4]).round(),
            "Spend": np.exp(5 + traits[:, 1] + rng.normal(0, 0.7, n_rows)).round(2),
            "Plan": rng.choice(["Basic", "Plus", "Gold"], n_rows),
        }
    )


def test_neither_the_seed_nor_the_shape_of_the_map_changes_a_segment():
    table = shoppers(np.random.default_rng(0))
    first = analysed(table)
    assert 4 <= len(first.segments) <= 8
    for options in ({"seed": 1}, {"seed": 2, "shape": "hexagonal", "rows": 7}):
        other = analysed(table, **options)
        assert (other.placement.segments == first.placement.segments).all()
        assert (other.unit_segments[other.placement.winners] == other.placement.segments).all()
        assert (other.placement.winners != first.placement.winners).any()


@pytest.mark.parametrize(("copies", "noise"), [(4, 0.1), (10, 0.2), (10, 0.6), (25, 0.4)])
def test_columns_that_measure_one_thing_count_as_one_and_are_named(copies, noise):
    rng = np.random.default_rng(copies)
    groups = rng.integers(3, size=900)
    prices = rng.normal(size=(900, 1)) + rng.normal(0, noise, (900, copies))
    habits = np.array([[0, 0], [6, 0], [3, 6]])[groups] + rng.normal(size=(900, 2))
    signs = rng.choice([-1, 1], copies)
    found = analysed(numbers(prices * signs, "price").join(numbers(habits, "habit")))
    assert found.related == [[f"price {at}" for at in range(copies)]]
    assert rand(groups_of(found), groups) > 0.95
    assert any("count as one" in it and "price 1" in it for it in wording.notices(found))


def test_a_column_with_a_weight_of_its_own_keeps_it():
    rng = np.random.default_rng(0)
    prices = numbers(rng.normal(size=(300, 1)) + rng.normal(0, 0.1, (300, 5)), "price")
    table = prices.join(numbers(rng.normal(size=(300, 2)), "habit"))
    found = analysed(table, column_settings=[{"column": "price 0", "weight": 2}])
    assert found.related == [list(prices)[1:]]
    assert "Weights: price 0 × 2." in wording.decisions(found)


def test_columns_that_agree_only_on_the_groups_keep_their_weight():
    rng = np.random.default_rng(0)
    tiers = rng.integers(3, size=600)
    values = np.column_stack([4 * tiers[:, None] + rng.normal(size=(600, 4)), rng.random((600, 3))])
    found = analysed(numbers(values, "measure"))
    assert (found.related, rand(groups_of(found), tiers)) == ([], 1)


@pytest.mark.parametrize(
    ("count", "categories", "unrelated", "strays"), [(3, 3, 2, 0), (2, 4, 3, 0.05), (4, 5, 4, 0.15)]
)
def test_groups_that_categories_carry_are_found_among_numbers(count, categories, unrelated, strays):
    rng = np.random.default_rng(count)
    groups, table = (
        rng.integers(count, size=400),
        numbers(rng.normal(size=(400, unrelated)), "size"),
    )
    for at in range(categories):
        codes = np.where(rng.random(400) < strays, rng.integers(count, size=400), groups)
        table[f"kind {at}"] = rng.permutation(["oak", "elm", "ash", "fir"])[codes]
    found = analysed(table)
    assert found.n_groups == count
    assert rand(groups_of(found), groups) > (0.9 if strays else 0.999)


def test_segments_of_business_tables_are_few_and_tell_the_outcome():
    outcomes = {
        "telco_customer_churn.csv": "Churn",
        "marketing_campaign.csv": "Response",
        "bank-additional.csv": "y",
        "online_shoppers_intention.csv": "Revenue",
    }
    scores = []
    for name, outcome in outcomes.items():
        found = analysed(shared_file(f"data/{name}"), overlay=[outcome])
        assert 4 <= len(found.segments) <= 8
        (happened,) = [pd.Series(it.codes) for it in found.table.columns if it.name == outcome]
        rates = happened.groupby(found.placement.segments).transform("mean")
        scores.append(roc_auc_score(happened, rates))
    assert np.mean(scores) >= 0.74
