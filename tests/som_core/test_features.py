import numpy as np
import pytest

from som_core.features import common_levels, fit_scale, is_constant


def draws():
    return np.random.default_rng(0)


def test_a_plain_column_is_standardised():
    scale = fit_scale(np.array([2.0, 4, 4, 4, 5, 5, 7, 9]))
    assert scale.scores(np.array([5.0, 9])) == pytest.approx([0, 2])


@pytest.mark.parametrize(
    ("values", "logged"),
    [
        (draws().lognormal(5, 1, 500), True),
        (np.r_[draws().lognormal(5, 1, 500), 0, 0, -20], True),
        (draws().lognormal(np.repeat([4, 7], [350, 150]), 0.3), True),
        (draws().normal(50, 10, 500), False),
        (np.r_[draws().normal(50, 10, 90), 1e6], False),
        (draws().lognormal(5, 1, 500) - 200, False),
        (np.r_[draws().normal(10, 1, 450), draws().normal(30, 1, 50)], False),
    ],
)
def test_only_skewed_amounts_are_logged(values, logged):
    assert (fit_scale(values).knee is not None) == logged


@pytest.mark.parametrize("log", [False, True])
def test_scores_keep_the_order_ignore_the_unit_and_lead_back(log):
    values = np.sort(np.r_[draws().lognormal(3, 1, 200), 0, -20])
    scale = fit_scale(values, log)
    scores = scale.scores(values)
    assert (np.diff(scores) > 0).all()
    assert scale.values(scores) == pytest.approx(values, abs=1e-9)
    assert fit_scale(values * 1000, log).scores(values * 1000) == pytest.approx(scores)


def test_an_extreme_value_does_not_squeeze_the_others():
    values = draws().normal(size=90)
    assert fit_scale(np.r_[values, 1e6]).scores(values).std() == pytest.approx(1)


def test_rounding_noise_is_constant_but_small_steps_on_a_large_offset_are_not():
    assert is_constant(np.array([0.3, 0.1 + 0.2]))
    assert not is_constant(np.array([1e9, 1e9 + 0.001]))


def test_rare_levels_are_pooled_unless_there_is_only_one():
    assert common_levels(np.array([3, 600, 0, 395, 2]), 1000, 30).tolist() == [1, 3]
    assert common_levels(np.array([5, 600, 395]), 1000, 30).tolist() == [1, 2, 0]
    assert len(common_levels(np.full(50, 20), 1000, 30)) == 29
