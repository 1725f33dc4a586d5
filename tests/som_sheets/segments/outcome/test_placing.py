"""A saved guide on other rows."""

import numpy as np
import pytest

from som_sheets import saved
from som_sheets.segments.model import Model
from tests.som_sheets.segments.outcome.cases import explained, members, notice, placed


def varied(seed=0):
    """With a telling blank, tick boxes and ordered answers."""
    frame, chances = members(1500, seed)
    rng = np.random.default_rng(seed + 100)
    frame.loc[
        (frame.Left == "Yes") & (rng.random(1500) < 0.2) | (rng.random(1500) < 0.04), "Height"
    ] = None
    frame["Uses"] = rng.choice(["Web", "App", "Web;App", "Shop;Web", "Shop", None], 1500)
    frame["Calls"] = rng.choice(["Never", "Rarely", "Often", "Always", "Don't know"], 1500)
    return frame, chances


def reloaded(model):
    return saved.from_cells(Model, dict(enumerate(saved.to_cells(model))), "")


@pytest.fixture(scope="module")
def model():
    return reloaded(explained(varied()[0])[1])


@pytest.mark.parametrize("kind", ["guided", "shuffled", "few patterns", "blank outcomes", "number"])
def test_placing_the_mapped_rows_gives_their_results_again(kind):
    frame, chances = varied()
    frame = {
        "guided": frame,
        "shuffled": frame.assign(Left=frame.Left.to_numpy()[::-1]),
        "few patterns": frame[["Plan", "Region", "Left"]],
        "blank outcomes": frame.assign(Left=frame.Left.where(frame.Age % 3 > 0)),
        "number": frame.assign(Left=(100 * chances).round()),
    }[kind]
    analysis, model = explained(frame)
    again = placed(frame.drop(columns="Left").iloc[:, ::-1], reloaded(model)).placement
    for name, values in vars(analysis.placement).items():
        assert np.array_equal(getattr(again, name), values), name


def test_a_row_is_scored_the_same_on_its_own(model):
    frame, _ = varied(1)
    together = placed(frame, model).placement
    for row in (0, 1, frame.Height.isna().argmax(), frame.Uses.isna().argmax()):
        alone = placed(frame.iloc[[row]], model).placement
        assert alone.predicted[0] == pytest.approx(together.predicted[row])


def test_a_blank_tells_but_a_missing_column_does_not(model):
    frame, _ = varied(1)
    whole = placed(frame, model).placement.predicted
    assert whole[frame.Height.isna()].mean() > 1.8 * whole[frame.Height.notna()].mean()
    done = placed(frame.drop(columns="Height"), model)
    assert notice(done, "missing_columns").names == ["Height"]
    assert done.placement.predicted.mean() == pytest.approx(whole.mean(), abs=0.03)


def test_a_new_level_has_no_effect(model):
    frame, _ = varied(1)
    means = [
        placed(frame.assign(Plan=it), model).placement.predicted.mean()
        for it in ("Gold", "Trial", "Basic")
    ]
    assert means == sorted(means)
    assert notice(placed(frame.assign(Plan="Trial"), model), "new_levels").names == ["Trial"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda guide: guide["effects"]["sources"].pop(),
        lambda guide: guide["effects"]["sources"][0].update(code=99),
        lambda guide: guide["effects"]["sources"][0].update(knots=[]),
        lambda guide: guide["effects"]["intercepts"].pop(),
        lambda guide: guide["axes"]["columns"].pop(),
        lambda guide: guide.update(codebook=None),
    ],
)
def test_a_guide_whose_parts_do_not_fit_is_refused(model, damage):
    document = model.model_dump()
    damage(document["guide"])
    with pytest.raises(ValueError, match="do not fit together"):
        Model.model_validate(document)
