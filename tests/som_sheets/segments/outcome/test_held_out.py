"""No row is scored or placed by a fit that saw it."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, sem, spearmanr
from sklearn.metrics import r2_score, roc_auc_score

from som_core.outcomes.folds import folds_of
from som_sheets.segments.encode import encode
from som_sheets.segments.outcome.sources import hashes_of
from tests.som_sheets.segments.outcome.cases import explained, members, notice, placed


def noise(kind, rng):
    if kind == "wide":
        return pd.DataFrame(rng.normal(size=(60, 200))).add_prefix("measure ")
    frame = members(300, rng.integers(1000))[0].drop(columns="Left")
    return frame[["Plan", "Region"]] if kind == "categories" else frame


@pytest.mark.parametrize("kind", ["plain", "wide", "categories"])
def test_a_shuffled_outcome_is_unpredictable_and_segments_differ_by_chance(kind):
    rng, scores, chances = np.random.default_rng(0), [], []
    for _ in range(8):
        frame = noise(kind, rng)
        cases = rng.permutation(len(frame)) < 0.35 * len(frame)
        analysis, _ = explained(frame.assign(Left=cases), segments=4)
        assert (analysis.outcome.verdict, analysis.outcome.drivers) == ("unpredictable", [])
        assert notice(analysis, "unpredictable")
        scores.append(analysis.outcome.score)
        chances.append(chi2_contingency(pd.crosstab(analysis.placement.segments, cases)).pvalue)
    assert np.mean(scores) == pytest.approx(0.5, abs=0.07)
    assert np.median(chances) > 0.1


def test_an_unpredictable_outcome_gets_the_ordinary_segments():
    frame, _ = members(400)
    frame["Left"] = np.random.default_rng(0).permutation(frame.Left)
    ordinary, _ = explained(frame, None, overlay=["Left"])
    assert np.array_equal(explained(frame)[0].placement.segments, ordinary.placement.segments)


@pytest.mark.parametrize("copies", [2, 8])
def test_copies_of_a_row_do_not_predict_it(copies):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(80, 30))).add_prefix("measure ")
    frame["Left"] = rng.random(80) < 0.5
    outcome = explained(pd.concat([frame] * copies, ignore_index=True))[0].outcome
    assert outcome.verdict == "unpredictable"
    assert outcome.score < 0.7


def test_rates_on_a_guided_map_hold_for_fresh_outcomes():
    """With many columns of noise, a fit to the rows themselves would far overstate them."""
    rng, excess = np.random.default_rng(0), []
    for _ in range(4):
        frame = pd.DataFrame(rng.normal(size=(300, 60))).add_prefix("measure ")
        own, fresh = 1.5 * frame.iloc[:, 0].to_numpy() + rng.logistic(size=(2, 300)) > 0
        analysis, _ = explained(frame.assign(Left=own), segments=5)
        assert analysis.outcome.verdict != "unpredictable"
        rates = analysis.outcome.per_segment[analysis.placement.segments - 1]
        guesses = rates, analysis.placement.predicted
        excess.append([roc_auc_score(own, it) - roc_auc_score(fresh, it) for it in guesses])
    assert abs(np.mean(excess, axis=0)).max() < 0.05


def test_the_order_of_rows_and_the_seed_do_not_change_predicted():
    frame, _ = members(600)
    order = np.random.default_rng(0).permutation(600)
    first = explained(frame)[0].placement.predicted
    second = explained(frame.iloc[order], seed=3)[0].placement.predicted
    assert second == pytest.approx(first[order], abs=1e-3)


def test_a_row_keeps_its_rank_in_its_fold_when_its_own_outcome_changes():
    frame, _ = members(600)
    before, _ = explained(frame)
    fold = folds_of(hashes_of(encode(before.table)), 10) == 0
    frame.loc[fold, "Left"] = frame.Left[fold].map({"Yes": "No", "No": "Yes"})
    after, _ = explained(frame)
    predicted = before.placement.predicted[fold], after.placement.predicted[fold]
    assert spearmanr(*predicted).statistic > 0.9999


def test_one_flag_with_a_modest_effect_is_found():
    frame, _ = members(1000)
    outcome = explained(frame[["Left"]].assign(Basic=frame.Plan == "Basic"))[0].outcome
    assert (outcome.verdict, len(outcome.drivers)) == ("weak", 1)


def test_one_category_is_enough_and_equal_rows_share_a_segment():
    rng = np.random.default_rng(0)
    plans = pd.Series(rng.choice(["Basic", "Plus", "Gold"], 900))
    chances = plans.map({"Basic": 0.6, "Plus": 0.3, "Gold": 0.1})
    analysis, _ = explained(pd.DataFrame({"Plan": plans, "Left": rng.random(900) < chances}))
    assert abs(analysis.placement.predicted - chances).max() < 0.08
    assert (pd.Series(analysis.placement.segments).groupby(plans).nunique() == 1).all()


def two_categories(rng, n_rows, size, is_rate=True):
    frame = pd.DataFrame({
        "Plan": rng.choice(["Basic", "Plus", "Gold"], n_rows),
        "Region": rng.choice(["North", "South"], n_rows),
    })  # fmt: skip
    sums = size * ((frame.Plan == "Basic") + 0.5 * (frame.Region == "North"))
    drawn = sums + rng.logistic(size=n_rows)
    return frame.assign(Left=drawn > 0.8 if is_rate else drawn.round(2))


@pytest.mark.parametrize("kind", ["rate", "number", "blank outcomes", "sampled", "customers"])
def test_equal_rows_are_predicted_alike_in_any_order(kind, monkeypatch):
    rng = np.random.default_rng(0)
    frame = two_categories(rng, 900, 1.5, is_rate=kind != "number")
    if kind == "blank outcomes":
        frame["Left"] = frame.Left.map({True: "Yes", False: "No"}).mask(rng.random(900) < 0.3)
    if kind in ("sampled", "customers"):
        monkeypatch.setattr("som_core.outcomes.crossfit._MOST_ROWS", 500)
    if kind == "customers":
        ids = rng.integers(60, size=900)
        frame = frame.assign(Age=20 + ids * 7 % 60, **{"Customer id": [f"C{it:03}" for it in ids]})
    (first, model), new = explained(frame), frame.drop(columns="Left")
    predicted = pd.Series(first.placement.predicted)
    assert (predicted.groupby([new[name] for name in new]).nunique() == 1).all()
    for order in frame.sort_values("Left").index, rng.permutation(900):
        again, _ = explained(frame.iloc[order])
        assert again.placement.predicted == pytest.approx(predicted[order], abs=1e-6)
        assert again.outcome.score == pytest.approx(first.outcome.score, abs=1e-6)
        assert np.array_equal(placed(new.iloc[order], model).placement.predicted, predicted[order])


@pytest.mark.parametrize(("size", "is_rate"), [(0, True), (0.8, True), (1.5, False)])
def test_the_figure_for_two_categories_is_that_of_new_rows(size, is_rate):
    rng, excess = np.random.default_rng(0), []
    for _ in range(12):
        analysis, model = explained(two_categories(rng, 600, size, is_rate), segments=2)
        new = two_categories(rng, 3000, size, is_rate)
        predicted = placed(new, model).placement.predicted
        true = (roc_auc_score if is_rate else r2_score)(new.Left, predicted)
        excess.append(analysis.outcome.score - true)
    assert abs(np.mean(excess)) < 2 * sem(excess) < 0.03


@pytest.mark.parametrize(("n_customers", "rows_each"), [(100, 6), (60, 40), (400, 2)])
def test_a_customer_with_many_rows_is_not_predicted_from_their_other_rows(n_customers, rows_each):
    rng = np.random.default_rng(rows_each)
    own = pd.DataFrame(rng.normal(size=(n_customers, 4)).round(3)).add_prefix("measure ")
    own["Customer id"] = [f"C{at:04}" for at in range(n_customers)]
    own["Left"] = rng.random(n_customers) < 0.4
    frame = own.loc[own.index.repeat(rows_each)].reset_index(drop=True)
    analysis, _ = explained(frame.assign(Visits=rng.normal(size=len(frame)).round(3)))
    assert (analysis.outcome.verdict, analysis.outcome.score < 0.7) == ("unpredictable", True)
