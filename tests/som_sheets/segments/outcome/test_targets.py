"""Which outcome is explained, which is refused, and which columns give it away."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from som_sheets.errors import RefusalError
from som_sheets.segments import wording
from tests.shared_files import shared_file
from tests.som_sheets.segments.outcome.cases import explained, members, notice

FRAME, CHANCES = members(400)
LEFT = (FRAME.Left == "Yes").to_numpy()
RNG = np.random.default_rng(0)
AMOUNTS = (100 * CHANCES * RNG.lognormal(0, 0.4, 400)).round(2)
DAYS = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(300, size=400), "D"))
REASONS = RNG.choice(["Price", "Moved", "Service"], 400)


@pytest.mark.parametrize(
    ("common", "rare", "level"),
    [
        ("Yes", "No", "Yes"),
        ("ja", "nein", "ja"),
        ("はい", "いいえ", "はい"),
        ("Y", "N", "Y"),
        ("Churned", "Active", "Churned"),
        ("Churned", "Not churned", "Churned"),
        (1, 0, None),
        (True, False, None),
    ],
)
def test_the_level_that_says_yes_is_predicted_even_if_it_is_common(common, rare, level):
    outcome = explained(FRAME.assign(Left=[rare if it else common for it in LEFT]))[0].outcome
    assert outcome.overall == pytest.approx(1 - LEFT.mean())
    assert level in (None, outcome.level)


def test_otherwise_the_rarer_level_is():
    assert explained(FRAME.assign(Left=np.where(LEFT, "Red", "Blue")))[0].outcome.level == "Red"


def test_of_several_levels_the_rarest_with_enough_rows_is_explained():
    colours = np.where(LEFT, "Red", np.where(np.arange(400) % 2, "Blue", "Teal"))
    colours[:3] = "Pink"
    analysis, _ = explained(FRAME.assign(Left=colours))
    assert analysis.outcome.overall == pytest.approx((colours == "Red").mean())
    assert "Left has 4 levels. What is explained is whether it is Red." in wording.notices(analysis)


def test_ratings_and_ordered_answers_are_numbers():
    ranks = np.digitize(AMOUNTS, [5, 15, 40])
    answers = np.array(["Never", "Rarely", "Often", "Always"])[ranks]
    for values in (ranks + 1, answers):
        outcome = explained(FRAME.assign(Left=values))[0].outcome
        assert (outcome.kind, outcome.overall) == ("number", pytest.approx(ranks.mean() + 1))


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ("Yes", "unfit_outcome"),
        (DAYS, "unfit_outcome"),
        ([f"Remark {at} on a call" for at in range(400)], "unfit_outcome"),
        (np.arange(400) < 3, "too_few_cases"),
        (np.where(np.arange(400) < 3, AMOUNTS, 0), "too_few_cases"),
        (np.where(np.arange(400) < 12, AMOUNTS, np.nan), "too_few_cases"),
    ],
)
def test_an_unfit_outcome_is_refused(values, code):
    with pytest.raises(RefusalError, match="Left") as refusal:
        explained(FRAME.assign(Left=values))
    assert (refusal.value.code, refusal.value.options) == (code, ("outcome",))


def left_out(frame, outcome="Left", **options):
    analysis, model = explained(frame, outcome, **options)
    names = list(found.names) if (found := notice(analysis, "giveaways")) else []
    assert not {code.name for code in model.encoding.codes} & set(names)
    return names


GIVEAWAYS = {
    "copy": LEFT.astype(int),
    "copy with slips": LEFT ^ (np.arange(400) % 100 == 0),
    "copy with blanks": np.where(np.arange(400) % 5, np.where(LEFT, "Gone", "Here"), None),
    "recoding": np.where(LEFT, REASONS, np.where(np.arange(400) % 2, "Active", "Paused")),
    "date": DAYS.where(LEFT),
    "date of the others": DAYS.where(~LEFT),
    "reason for half": np.where(LEFT & (np.arange(400) % 2 == 0), REASONS, None),
    "reason or none": np.where(LEFT & (np.arange(400) % 2 == 0), REASONS, "Still here"),
    "amount": LEFT * AMOUNTS,
    "threshold": np.where(LEFT, RNG.integers(91, 200, 400), RNG.integers(1, 91, 400)),
}


@pytest.mark.parametrize("kind", GIVEAWAYS)
def test_a_column_that_gives_a_rate_away_is_left_out(kind):
    assert left_out(FRAME.assign(Extra=GIVEAWAYS[kind])) == ["Extra"]


SALES = LEFT * AMOUNTS
RESTATED = {
    "multiple": (AMOUNTS, 1.19 * AMOUNTS),
    "near copy": (AMOUNTS, AMOUNTS * RNG.uniform(0.95, 1, 400)),
    "logarithm": (AMOUNTS, np.log(AMOUNTS)),
    "bands": (AMOUNTS, np.array(["Bronze", "Silver", "Gold"])[np.digitize(AMOUNTS, [10, 40])]),
    "whether any": (SALES, LEFT),
}


@pytest.mark.parametrize("kind", RESTATED)
def test_a_column_that_gives_a_number_away_is_left_out(kind):
    outcome, extra = RESTATED[kind]
    assert left_out(FRAME.assign(Left=outcome, Extra=extra)) == ["Extra"]


@pytest.mark.parametrize("setting", [{"weight": 1}, {"role": "number"}])
def test_a_role_or_a_weight_keeps_it(setting):
    settings = [{"column": "Extra", **setting}]
    analysis, _ = explained(FRAME.assign(Extra=SALES), column_settings=settings)
    assert analysis.outcome.drivers[0].column == "Extra"
    assert analysis.outcome.score > 0.98


def test_a_table_of_nothing_but_giveaways_is_refused():
    with pytest.raises(RefusalError, match="given away by Extra"):
        explained(FRAME[["Left"]].assign(Extra=SALES))


@pytest.mark.parametrize(
    ("name", "kind"), [("iris", 0), ("iris", 2), ("breast_cancer", 0), ("wine", 2)]
)
def test_a_strong_measure_stays(name, kind):
    rows, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
    assert left_out(pd.DataFrame(rows).add_prefix("measure ").assign(Left=classes == kind)) == []


@pytest.mark.parametrize(
    ("file", "separator", "outcome", "strongest"),
    [
        ("bank-additional.csv", ";", "y", "duration"),
        ("online_shoppers_intention.csv", ",", "Revenue", "PageValues"),
    ],
)
def test_a_strong_predictor_in_a_public_table_stays(file, separator, outcome, strongest):
    analysis, _ = explained(pd.read_csv(shared_file(f"data/{file}"), sep=separator), outcome)
    assert not notice(analysis, "giveaways")
    assert analysis.outcome.drivers[0].column == strongest
    assert analysis.outcome.score > 0.91
