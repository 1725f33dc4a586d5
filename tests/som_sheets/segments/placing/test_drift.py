import numpy as np
import pandas as pd
import pytest

import som_sheets
from tests.som_sheets.segments.placing.shop import sales


def population(n_rows, seed):
    rng = np.random.default_rng(seed)
    kind = rng.random(n_rows) < 0.3
    return pd.DataFrame(
        {
            "Height": rng.normal(170 + 10 * kind, 8),
            "Spend": rng.lognormal(4 + kind, 1).round(2),
            "Visits": rng.poisson(2 + 3 * kind),
            "Claims": rng.pareto(1.5, n_rows) * (rng.random(n_rows) < 0.2),
            "Score": np.where(rng.random(n_rows) < 0.1, np.nan, rng.uniform(0, 9, n_rows)),
            "Active": (rng.random(n_rows) < 0.95).astype(int),
            "Plan": rng.choice(
                ["Basic", "Plus", "Gold", "Trial"], n_rows, p=[0.6, 0.3, 0.095, 0.005]
            ),
            "Often": rng.choice(["Never", "Rarely", "Sometimes", "Often", "Always"], n_rows),
            "Uses": rng.choice(["Web", "App", "Web;App", "App;Phone", "Web;App;Phone"], n_rows),
        }
    )


def mapped(n_rows, seed=0, *, has_baseline=True):
    result = som_sheets.analyze(population(n_rows, seed))
    if not has_baseline:
        result._model.baseline = None
    return result


@pytest.fixture(scope="module")
def result():
    return mapped(2000)


@pytest.mark.parametrize("has_baseline", [True, False])
@pytest.mark.parametrize("n_mapped", [25, 150, 6000])
def test_a_fresh_sample_of_any_size_raises_no_alarm(n_mapped, has_baseline):
    result = mapped(n_mapped, n_mapped, has_baseline=has_baseline)
    for seed, size in enumerate([1, 2, 5, 12, 30, 100, 400] * 3 + [3000, 30_000]):
        assert result.place(population(size, seed)).changes.drift is None, (seed, size)


@pytest.mark.parametrize("size", [300, 10_000])
@pytest.mark.parametrize(
    ("column", "change", "measure"),
    [
        ("Height", lambda it: it + 7, "median"),
        ("Height", lambda it: (it - 172.7) * 2.5 + 172.7, "share over"),
        ("Spend", lambda it: it * 100, "median"),
        ("Spend", lambda it: it / 3, "median"),
        ("Visits", lambda it: it + 2, "median"),
        ("Score", lambda it: it.where(it.index % 2 == 0), "share blank"),
        ("Active", lambda it: it * (it.index % 3 > 0), "share of"),
        ("Plan", lambda it: it.where(it.index % 3 > 0, "Gold"), "share of “Gold”"),
        ("Often", lambda it: it.replace("Never", "Always"), "share of"),
        ("Uses", lambda it: it.replace("Web", "Phone"), "share of"),
    ],
)
def test_a_changed_column_is_named_and_no_other(result, size, column, change, measure):
    new = population(size, 1)
    new[column] = change(new[column])
    placed = result.place(new)
    (shift,) = placed.changes.drift.columns
    assert (shift.column, shift.measure[: len(measure)]) == (column, measure)
    assert f"{column} ({measure}" in placed.notices[-1]
    if measure == "median":
        expected = population(2000, 0)[column].median(), new[column].median()
        assert (shift.before, shift.after) == pytest.approx(expected, rel=0.05)


def test_the_index_is_that_of_the_deciles(result):
    old, new = population(2000, 0)["Height"], population(3000, 1)
    new["Height"] += 5
    edges = [-np.inf, *old.quantile(np.arange(1, 10) / 10), np.inf]
    p, q = (
        pd.cut(it, edges).value_counts(normalize=True, sort=False) for it in (old, new["Height"])
    )
    expected = ((p - q) * np.log(p / q)).sum()
    assert result.place(new).drift["psi"][0] == pytest.approx(expected, rel=0.03)


def test_more_unusual_rows_are_told_although_no_column_has_moved():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(1500, 1)) + rng.normal(0, 0.02, (1500, 6)))
    result = som_sheets.analyze(table.assign(Weight=rng.normal(size=1500)).add_prefix("m"))
    shuffled = table.apply(rng.permutation).assign(Weight=rng.normal(size=1500)).add_prefix("m")
    placed = result.place(shuffled)
    assert placed.drift.empty
    after, before = placed.unusual_rows / 1500, result.unusual_rows / 1500
    assert f"{after:.0%} are unusual, against {before:.0%}" in placed.notices[-1]


def test_a_result_without_a_baseline_sees_large_changes():
    result, new = mapped(2000, has_baseline=False), population(300, 1)
    new = new.assign(Spend=new["Spend"] * 100, Plan="Gold", Score=(new["Score"] - 4.5) * 5 + 4.5)
    drift = result.place(new).drift.set_index("column")
    assert set(drift.index) == {"Spend", "Plan", "Score"}
    assert drift["after"]["Spend"] / drift["before"]["Spend"] == pytest.approx(100, rel=0.25)


@pytest.mark.parametrize("factor", [1, 100])
def test_a_change_in_recency_alone_is_news_and_no_alarm(factor):
    lines = sales(customers=600)
    result = som_sheets.analyze(lines, group_by="Customer")
    first, last = lines["Date"].min(), lines["Date"].max()
    earlier = (first + (lines["Date"] - first) * 0.9).dt.floor("D")
    is_kept = lines["Customer"].astype(int) % 10 == 0
    dates = earlier.mask(is_kept | (lines["Date"] == last), lines["Date"])
    placed = result.place(lines.assign(Date=dates, Amount=lines["Amount"] * factor))
    told = " ".join(placed.notices)
    assert "Days since last purchase" in set(placed.drift["column"])
    assert ("The time since customers bought" in told) == (factor == 1)
    assert ("Check the units" in told) == (factor != 1)


@pytest.mark.parametrize(("days", "words"), [(300, "have later dates"), (-300, "Check the units")])
def test_later_dates_alone_are_news_and_earlier_ones_an_alarm(days, words):
    def dated(seed, start):
        offsets = start + np.random.default_rng(seed).integers(700, size=600)
        created = pd.Timestamp("2024-01-01") + pd.to_timedelta(offsets, "D")
        return population(600, seed).assign(Created=created)

    placed = som_sheets.analyze(dated(0, 0)).place(dated(1, days))
    assert placed.drift["column"].tolist() == ["Created"]
    assert any(words in notice for notice in placed.notices)
