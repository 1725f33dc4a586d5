"""Figures and predictions for rows that come after the mapped ones."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score, roc_auc_score

from som_sheets import saved
from som_sheets.segments.describe import describe
from som_sheets.segments.encode import encode_with
from som_sheets.segments.fit import fitted_with
from som_sheets.segments.group import group
from som_sheets.segments.model import Model
from som_sheets.segments.replies import outcome_facts
from som_sheets.segments.report.findings import outcome_headline
from tests.som_sheets.segments.outcome.cases import explained, notice, placed
from tests.som_sheets.segments.outcome.over_time import AMOUNTS, RATES, STEADY, period


def mapped(frame):
    return explained(frame, "Result", segments=3)


@pytest.mark.parametrize("kind", RATES + AMOUNTS)
def test_with_a_trend_the_figure_is_near_that_of_a_later_period(kind):
    frame, later = period(kind, 3000, 0), period(kind, 2000, 0, is_later=True)
    analysis, model = mapped(frame)
    score = roc_auc_score if kind in RATES else r2_score
    true = score(later.Result, placed(later, model).placement.predicted)
    by_folds = score(frame.Result, analysis.placement.predicted)
    assert analysis.outcome.newest_by == notice(analysis, "trend").names[0] == "Signed up"
    # The newest quarter is longer than the later period, so it may drift further.
    assert -1 < (analysis.outcome.score - true) / (by_folds - true) < 0.5
    assert by_folds > true
    assert analysis.outcome.verdict != "strong"


@pytest.mark.parametrize("kind", ["changing relation", "drifting amount"])
def test_the_figures_are_those_that_a_map_of_the_older_rows_gives(kind):
    frame = period(kind, 3000, 1).sort_values("Signed up")
    analysis, _ = mapped(frame)
    outcome, count = analysis.outcome, notice(analysis, "trend").count
    newest = frame[-count:]
    predicted = placed(newest, mapped(frame[:-count])[1]).placement.predicted
    score = roc_auc_score if kind in RATES else r2_score
    assert outcome.score == pytest.approx(score(newest.Result, predicted), abs=0.05)
    top = newest.Result.iloc[np.argsort(-predicted)[: outcome.gains[1].rows]]
    assert outcome.gains[1].captured == pytest.approx(top.sum() / newest.Result.sum(), abs=0.03)
    assert outcome.gains[-1].rows == count == pytest.approx(750, abs=10)
    assert "on the newest rows" in outcome_headline(analysis, outcome)
    assert "on the newest rows" in outcome_facts(outcome).summary


@pytest.mark.parametrize("kind", STEADY)
@pytest.mark.parametrize("n_rows", [150, 1500])
def test_without_a_trend_the_figure_is_that_of_all_rows(kind, n_rows):
    for seed in range(3):
        frame = period(kind, n_rows, seed)
        analysis, _ = mapped(frame)
        score = roc_auc_score if kind == "steady rate" else r2_score
        assert analysis.outcome.score == pytest.approx(
            score(frame.Result, analysis.placement.predicted)
        )


def test_timestamps_and_years_are_time_too_but_birthdays_are_not():
    frame = period("drifting amount", 1500, 0, has_times=True)
    assert mapped(frame)[0].outcome.newest_by == "Signed up"
    days = frame.pop("Signed up").dt.floor("D")
    assert mapped(frame.assign(Year=days.dt.year))[0].outcome.newest_by == "Year"
    assert not mapped(frame.assign(Birthday=days))[0].outcome.newest_by


@pytest.mark.parametrize("kind", ["not yet churned", "growing amount", "changing slope"])
def test_a_date_beyond_the_mapped_ones_counts_as_the_last(kind):
    frame, later = period(kind, 1000, 0), period(kind, 200, 0, is_later=True)
    _, model = mapped(frame)
    last, far = (
        placed(later.assign(**{"Signed up": day}), model).placement.predicted
        for day in (frame["Signed up"].max(), pd.Timestamp("2060-01-01"))
    )
    assert far.mean() == pytest.approx(last.mean(), rel=0.05)
    assert frame.Result.min() <= far.min() < far.max() <= frame.Result.max()


def test_a_saved_result_keeps_the_figures():
    analysis, model = mapped(period("drifting amount", 1000, 0))
    model = saved.from_cells(Model, dict(enumerate(saved.to_cells(model))), "")
    fitted = fitted_with(model, encode_with(model.encoding, analysis.table), seed=0)
    again = describe(fitted, group(fitted, 3))[0].outcome
    assert (again.newest_by, again.score) == ("Signed up", analysis.outcome.score)
    assert again.gains == analysis.outcome.gains
