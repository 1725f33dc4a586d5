"""What is reported on an outcome, against pandas and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score, roc_auc_score

from som_sheets.segments.describe import describe
from som_sheets.segments.encode import encode_with
from som_sheets.segments.fit import fitted_with
from som_sheets.segments.group import group
from tests.som_sheets.segments.outcome.cases import explained, members


@pytest.fixture(scope="module")
def run():
    frame, chances = members(3000)
    return frame, chances, *explained(frame, segments=6)


def test_predicted_is_close_to_the_true_chance(run):
    frame, chances, analysis, _ = run
    predicted, outcome, cases = analysis.placement.predicted, analysis.outcome, frame.Left == "Yes"
    assert (outcome.kind, outcome.level, outcome.verdict) == ("rate", "Yes", "moderate")
    assert outcome.score == pytest.approx(roc_auc_score(cases, predicted))
    assert outcome.score > roc_auc_score(cases, chances) - 0.015
    assert abs(predicted - chances).mean() < 0.04
    assert predicted.mean() == pytest.approx(cases.mean(), abs=1e-3)


def test_rates_lifts_and_gains_are_those_of_the_rows(run):
    frame, _, analysis, _ = run
    outcome, placement, cases = analysis.outcome, analysis.placement, frame.Left == "Yes"
    rates = cases.groupby(placement.segments).mean()
    assert outcome.per_segment == pytest.approx(rates)
    assert outcome.lifts == pytest.approx(rates / cases.mean())
    assert roc_auc_score(cases, outcome.per_segment[placement.segments - 1]) > outcome.score - 0.05
    assert np.corrcoef(outcome.per_unit[placement.winners], placement.predicted)[0, 1] > 0.9
    ranked = cases.iloc[np.argsort(-placement.predicted)]
    assert [gain.rows for gain in outcome.gains] == list(range(300, 3001, 300))
    for gain in outcome.gains:
        top = ranked[: gain.rows]
        assert gain.captured == pytest.approx(top.sum() / cases.sum(), abs=2e-3)
        assert gain.lift == pytest.approx(top.mean() / cases.mean(), abs=2e-2)
        assert gain.least_predicted == placement.predicted[top.index[-1]]


def test_drivers_are_the_columns_that_act_with_their_directions(run):
    frame, _, analysis, _ = run
    drivers = {driver.column: driver for driver in analysis.outcome.drivers}
    directions = {name: driver.direction for name, driver in drivers.items()}
    assert directions == {"Spend": "rises", "Tenure": "falls", "Age": "dips", "Plan": "levels"}
    cases, tenure = frame.Left == "Yes", drivers["Tenure"]
    assert drivers["Plan"].highest == "Basic"
    assert drivers["Plan"].at_highest == pytest.approx(cases[frame.Plan == "Basic"].mean())
    low, high = int(tenure.highest.removeprefix("up to ")), int(tenure.lowest.removeprefix("over "))
    assert tenure.at_highest == pytest.approx(cases[frame.Tenure <= low].mean())
    assert tenure.at_lowest == pytest.approx(cases[frame.Tenure > high].mean())
    assert [analysis.planes[at].name for at in analysis.plane_order[:4]] == list(drivers)


def test_a_direction_is_other_things_being_equal():
    """Dearer goods sell more because they are better. At one quality, they sell less."""
    quality, markup, noise = np.random.default_rng(0).normal(size=(3, 1500))
    price = 50 + 10 * quality + 4 * markup
    frame = pd.DataFrame(
        {"Quality": quality, "Price": price, "Sold": 3 * quality - markup / 2 + noise}
    )
    drivers = {each.column: each for each in explained(frame, "Sold")[0].outcome.drivers}
    assert (drivers["Quality"].direction, drivers["Price"].direction) == ("rises", "falls")
    assert drivers["Price"].highest.startswith("over")  # as observed


def test_every_driver_has_a_plane_in_a_wide_table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1500, 40))).add_prefix("measure ")
    analysis, _ = explained(frame.assign(Total=frame.iloc[:, 10:].sum(axis=1)), "Total")
    assert sorted(analysis.plane_order[:30]) == list(range(10, 40))


def test_planes_and_distances_are_in_the_columns_own_terms():
    frame, _ = members()
    frame.loc[7, "Height"] = 400  # It has no effect on the outcome, but is still unusual.
    analysis, _ = explained(frame)
    tenure = next(plane for plane in analysis.planes if plane.name == "Tenure")
    on_units = tenure.per_unit[analysis.placement.winners]
    assert np.corrcoef(on_units, frame.Tenure)[0, 1] > 0.7
    assert on_units.mean() == pytest.approx(frame.Tenure.mean(), rel=0.05)
    first = analysis.unusual_rows[0]
    assert (first.row, first.column, first.value) == (7, "Height", 400)
    assert first.expected == pytest.approx(170, abs=10)
    assert analysis.placement.unusual[7]


def test_an_interaction_without_main_effects_is_found():
    frame, _ = members(2000)
    sums = 2 * np.sign(frame.Height - 170) * np.where(frame.Region < "S", 1, -1)
    cases = sums + np.random.default_rng(1).logistic(size=2000) > 0
    outcome = explained(frame.assign(Left=cases))[0].outcome
    assert outcome.score > roc_auc_score(cases, sums) - 0.04
    assert {driver.column for driver in outcome.drivers[:2]} == {"Height", "Region"}


@pytest.mark.parametrize("kind", ["plain", "skewed", "mostly zero", "tiny", "huge"])
def test_a_number_is_predicted_in_its_own_units(kind):
    frame, chances = members(2000)
    rng = np.random.default_rng(1)
    noise = rng.normal(size=2000)
    means, amounts = {
        "plain": (40 * chances - 20, 40 * chances - 20 + 4 * noise),
        "skewed": (900 * chances, 900 * chances * rng.lognormal(-0.125, 0.5, 2000)),
        "mostly zero": (80 * chances, (frame.Left == "Yes") * rng.gamma(8, 10, 2000)),
        "tiny": (1e-9 * chances, 1e-9 * (chances + noise / 10)),
        "huge": (1e15 * chances, 1e15 * (chances + noise / 10)),
    }[kind]
    analysis, _ = explained(frame.drop(columns="Left").assign(Value=amounts), "Value")
    outcome, predicted = analysis.outcome, analysis.placement.predicted
    assert outcome.score == pytest.approx(r2_score(amounts, predicted))
    assert outcome.score > 0.85 * r2_score(amounts, means)
    assert predicted.mean() / np.mean(amounts) == pytest.approx(1, abs=0.01)
    assert np.isnan(outcome.lifts).all() == (kind == "plain")


def test_one_absurd_amount_does_not_spoil_the_other_predictions():
    frame, chances = members()
    amounts = 100 * chances * np.random.default_rng(1).lognormal(-0.045, 0.3, len(frame))
    amounts[5] = 1e9
    predicted = explained(frame.assign(Left=amounts))[0].placement.predicted
    assert r2_score(100 * chances, predicted) > 0.9


def test_rows_with_a_blank_outcome_are_scored():
    frame, chances = members(2000)
    cases = frame.Left == "Yes"
    frame.loc[1500:, "Left"] = None
    analysis, _ = explained(frame)
    assert analysis.outcome.known_rows == 1500
    assert analysis.outcome.overall == pytest.approx(cases[:1500].mean())
    assert np.corrcoef(analysis.placement.predicted[1500:], chances[1500:])[0, 1] > 0.93


def test_a_large_table_with_a_rare_outcome_is_sampled_and_stays_calibrated(monkeypatch):
    monkeypatch.setattr("som_core.outcomes.crossfit._MOST_ROWS", 1500)
    frame, chances = members(12_000)
    cases = np.random.default_rng(1).random(12_000) < chances / 10
    analysis, _ = explained(frame.assign(Left=cases))
    assert analysis.placement.predicted.mean() == pytest.approx(cases.mean(), rel=0.1)
    assert analysis.outcome.score > roc_auc_score(cases, chances) - 0.03


def test_weights_have_no_part_in_the_effects(run):
    frame, _, analysis, _ = run
    weighted, _ = explained(frame, column_settings=[{"column": "Age", "weight": 5}])
    assert np.array_equal(weighted.placement.predicted, analysis.placement.predicted)


def test_a_saved_guided_map_is_described_again_without_training(run):
    _, _, analysis, model = run
    fitted = fitted_with(model, encode_with(model.encoding, analysis.table), seed=0)
    again, saved = describe(fitted, group(fitted, 6))
    assert fitted.guided
    assert saved.model_dump() == model.model_dump()
    assert (again.outcome.gains, again.outcome.drivers) == (
        analysis.outcome.gains,
        analysis.outcome.drivers,
    )
