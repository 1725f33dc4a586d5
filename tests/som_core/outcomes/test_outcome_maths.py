"""Scores, smoothing and regression against independent calculations."""

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import r2_score, roc_auc_score

from som_core import Lattice
from som_core.outcomes.calibration import calibrated
from som_core.outcomes.folds import case_keys, folds_of, row_hashes
from som_core.outcomes.neighbours import guessing, unit_means
from som_core.outcomes.regression import Sample, constant, regress
from som_core.outcomes.scores import auc, influences, ranks, top_totals


@pytest.mark.parametrize("seed", range(5))
def test_ranks_and_auc_with_ties(seed):
    rng = np.random.default_rng(seed)
    values, cases = rng.integers(8, size=200).astype(float), rng.random(200) < 0.2
    assert ranks(values) + 1 == pytest.approx(rankdata(values))
    assert auc(values, cases) == pytest.approx(roc_auc_score(cases, values))


def test_rows_that_tie_share_their_cases():
    totals, least = top_totals(
        np.array([1.0, 1, 1, 1, 2]), np.array([1.0, 1, 0, 0, 1]), np.array([1.0, 3])
    )
    assert (totals.tolist(), least.tolist()) == ([1, 2], [2, 1])


def test_regression_and_calibration_agree_with_scikit_learn_where_rows_are_many():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(8000, 3))
    cases = rows @ [1, -0.5, 0.3] - 2 + rng.logistic(size=8000) > 0
    sample = Sample("logit", cases.astype(np.float32), np.ones(8000, np.float32))
    design = np.vstack([np.ones(8000), rows.T]).astype(np.float32)
    fit = regress(design, np.arange(3), np.zeros(3, int), sample, constant(sample).widened(3))
    theirs = LogisticRegression(C=1e6).fit(rows, cases)
    assert fit.coefficients == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=0.02)
    sums = 2 * rows[:, 0]
    line = calibrated(sums, sample)
    hinged = np.column_stack([sums, np.maximum(sums, line.knee)])
    theirs = LogisticRegression(C=1e6).fit(hinged, cases)
    assert line.at(sums) == pytest.approx(theirs.decision_function(hinged), abs=0.03)


def test_equal_values_hash_alike_and_folds_are_even():
    hashes = row_hashes([np.array([0.0, -0.0, np.nan, -np.nan, 1])], 5)
    assert hashes[0] == hashes[1] != hashes[2] == hashes[3] != hashes[4]
    folds = folds_of(row_hashes([np.arange(10_000.0)], 10_000), 10)
    assert np.bincount(folds) == pytest.approx([1000] * 10, rel=0.1)
    same = hashes[[4] * 10_000]
    folds = folds_of(case_keys(same, same[:1], np.zeros(10_000)), 10)
    assert np.bincount(folds) == pytest.approx([1000] * 10, rel=0.1)


@pytest.mark.parametrize("is_rate", [True, False])
def test_influences_give_the_variance_of_a_figure(is_rate):
    rng, figures, variances = np.random.default_rng(0), [], []
    for _ in range(300):
        predicted, noise = rng.normal(size=(2, 300))
        outcome = 1.0 * (predicted + noise > 1) if is_rate else predicted + noise
        figures.append((roc_auc_score if is_rate else r2_score)(outcome, predicted))
        variances.append((influences(predicted, outcome, is_rate=is_rate) ** 2).sum())
    assert np.mean(variances) == pytest.approx(np.var(figures), rel=0.2)


@pytest.mark.parametrize(
    "lattice", [Lattice.rectangular(30, 30), Lattice.ring(200), Lattice.sphere(3)]
)
def test_every_unit_has_a_mean_within_the_values(lattice):
    columns = np.array([[1, np.nan], [3, 5], [3, np.nan]])
    means = unit_means(columns, np.array([0, 40, 40]), lattice)
    assert means[[0, 40], 0] == pytest.approx([1, 3], abs=0.5)
    assert ((means[:, 0] > 0.999) & (means[:, 0] < 3.001)).all()
    assert means[:, 1] == pytest.approx(5)


def test_guessing_leaves_each_row_out():
    rng, lattice = np.random.default_rng(0), Lattice.rectangular(6, 8)
    winners = rng.integers(48, size=400)
    cases = rng.random(400) < (winners / 48) ** 4
    weights = np.exp(-lattice.squared_distances(winners[:, None], winners) / (2 * 0.8**2))
    np.fill_diagonal(weights, 0)
    guesses = ((weights @ cases + cases.mean()) / (weights.sum(axis=1) + 1)).round(9)
    found, lift = guessing(cases.astype(int), winners, lattice)
    assert found == pytest.approx(roc_auc_score(cases, guesses), abs=1e-3)
    assert lift == pytest.approx(cases[np.argsort(-guesses)[:80]].mean() / cases.mean(), rel=0.03)


def test_levels_that_are_unrelated_to_the_map_are_guessed_at_chance():
    rng, lattice = np.random.default_rng(0), Lattice.rectangular(10, 10)
    found = [
        guessing(rng.integers(3, size=400), rng.integers(100, size=400), lattice) for _ in range(20)
    ]
    assert np.mean(found, axis=0) == pytest.approx([0.5, 1], abs=0.06)
