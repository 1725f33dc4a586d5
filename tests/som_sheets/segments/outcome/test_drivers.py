"""Drivers: their observed extremes, columns that measure one thing, and rankings."""

import re

import numpy as np
import pandas as pd
import pytest

from som_sheets.segments.report.findings import drivers_sentence
from tests.som_sheets.segments.outcome.cases import explained, members

USAGE = ["Logins", "Sessions", "Minutes", "Views"]


def subscribers(seed, n_rows=2500):
    """Usage is the strongest cause, and four columns measure it."""
    rng = np.random.default_rng(seed)
    usage, calls, price, waits = rng.normal(size=(4, n_rows))
    frame = pd.DataFrame({"Calls": calls, "Price": price, "Waits": waits}).round(2)
    for name in USAGE:
        frame[name] = np.exp(4 + 0.7 * usage + rng.normal(0, 0.17, n_rows)).round()
    sums = 0.6 * (calls + price + waits) - 1.1 * usage - 1
    return frame.assign(Left=sums + rng.logistic(size=n_rows) > 0)


def in_band(series, band):
    if series.dtype.kind not in "fi":
        return series == band
    over, up_to = (re.search(rf"{word} (\S+)", band) for word in ("over", "up to"))
    if not (over or up_to):
        return series == float(band)
    low, high = float(over[1]) if over else -np.inf, float(up_to[1]) if up_to else np.inf
    return (series > low) & (series <= high)


@pytest.mark.parametrize("seed", range(3))
def test_highest_and_lowest_are_the_observed_extremes(seed):
    """Both columns raise the outcome, but at 3 visits the other is far higher."""
    rng = np.random.default_rng(seed)
    visits = rng.integers(1, 5, 1600)
    size = rng.normal(10, 1, 1600) + 3 * (visits == 3) - 3 * (visits == 2)
    frame = pd.DataFrame({"Visits": visits, "Size": size.round(2), "Plan": members(1600)[0].Plan})
    sold = visits + 2 * size + (frame.Plan == "Gold") + rng.normal(size=1600)
    drivers = {
        it.column: it for it in explained(frame.assign(Sold=sold), "Sold")[0].outcome.drivers
    }
    found = drivers["Visits"]
    assert (found.direction, found.highest, found.lowest) == ("rises", "3", "2")
    for name, each in drivers.items():
        assert each.at_highest == pytest.approx(sold[in_band(frame[name], each.highest)].mean())
        assert each.at_lowest == pytest.approx(sold[in_band(frame[name], each.lowest)].mean())


@pytest.mark.parametrize("seed", range(3))
def test_columns_that_measure_one_thing_are_one_driver_and_one_trait(seed):
    analysis, _ = explained(subscribers(seed), segments=6)
    first, *others = analysis.outcome.drivers
    assert sorted([first.column, *first.related]) == sorted(USAGE)
    assert (first.direction, first.importance) == ("falls", pytest.approx(1.1 / 2.9, abs=0.07))
    assert {each.column for each in others} == {"Calls", "Price", "Waits"}
    sentence = drivers_sentence(analysis, analysis.outcome)
    assert f"falls with higher “{first.column}” (and 3 related columns)" in sentence
    said = " ".join(f"{each.name} {each.rule.text}" for each in analysis.segments).lower()
    assert sum(name.lower() in said for name in USAGE) == 1


def test_a_category_and_its_recoding_are_one_driver():
    frame, _ = members(3000)
    frame["Product"] = frame.Plan.map({"Basic": "Oak", "Plus": "Elm", "Gold": "Ash"})
    sets = [{each.column, *each.related} for each in explained(frame)[0].outcome.drivers]
    assert {"Plan", "Product"} in sets


def test_a_ranking_is_stated_by_its_places():
    rng = np.random.default_rng(0)
    places = rng.random((900, 4)).argsort(axis=1) + 1
    frame = pd.DataFrame(places, columns=["Mint", "Lime", "Plum", "Pear"])
    spend = 100 + 40 * (frame.Mint == 1) - 10 * frame.Mint + rng.normal(0, 15, 900)
    analysis, _ = explained(frame.assign(Spend=spend), "Spend")
    first = analysis.outcome.drivers[0]
    assert (first.column, first.highest, first.lowest) == ("Mint", "1st", "4th")
    sentence = drivers_sentence(analysis, analysis.outcome)
    assert "is highest where “Mint” is 1st" in sentence
    assert "higher" not in sentence
