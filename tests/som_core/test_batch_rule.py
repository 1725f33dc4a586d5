import numpy as np
import pytest

from som_core import Lattice, batch_step, decay, fit, fit_stages, neighbourhoods
from som_core.fast import batch, parallel
from som_core.sampling import Sampler
from tests.som_core.maps import cloud, every_shape, with_gaps


def test_the_formula_worked_by_hand():
    codebook = np.array([[0.0, 0], [10, 7], [20, 7], [30, 7], [40, 7]])
    rows = np.array([[1, 2], [3, np.nan], [22, np.nan]])
    moved = batch_step(codebook, rows, Lattice.line(5), 1, neighbourhoods.bubble, [1, 3, 4])
    assert moved.tolist() == [[10 / 4, 2], [98 / 8, 2], [22, 7], [22, 7], [40, 7]]


def test_the_gaussian_falls_to_its_textbook_value_at_one_radius():
    moved = batch_step(np.array([[0.0], [5], [9]]), np.array([[0.0], [9]]), Lattice.line(3), 2)
    assert moved[0, 0] == pytest.approx(9 * np.exp(-0.5) / (1 + np.exp(-0.5)))


def test_one_round_worked_by_hand():
    som = fit(
        [[1], [3], [22]],
        Lattice.line(4),
        start=np.array([[0], [10], [20], [30]]),
        neighbourhood="bubble",
        final_radius=1,
        epochs=1,
    )
    assert som.codebook.ravel() == pytest.approx([(1 + 3) / 2, (1 + 3 + 22) / 3, 22, 22])


@every_shape
@pytest.mark.parametrize("neighbourhood", ["gaussian", "bubble"])
@pytest.mark.parametrize("gaps", [False, True])
def test_epochs_follow_the_textbook_rule(lattice, neighbourhood, gaps):
    data = with_gaps(cloud(400)) if gaps else cloud(400)
    weights, codebook = cloud(400, 1, seed=2), cloud(lattice.n_units, seed=1)
    som = fit(
        data,
        lattice,
        start=codebook,
        weights=weights.ravel(),
        neighbourhood=neighbourhood,
        radius=1.3,
        final_radius=1.1,
        epochs=1,
    )
    influence = getattr(neighbourhoods, neighbourhood)
    expected = batch_step(codebook, data, lattice, 1.1, influence, weights.ravel())
    assert np.allclose(som.codebook, expected)


@every_shape
@pytest.mark.parametrize("spacing", [2, 3])
def test_a_coarse_round_follows_the_rule_with_only_some_units_as_winners(lattice, spacing):
    data, codebook = cloud(400), cloud(lattice.n_units, seed=1)
    sampler = Sampler(data, None)
    steps = batch.BatchSteps(sampler, lattice, neighbourhoods.gaussian)
    out_of_reach = np.full_like(codebook, 100)
    out_of_reach[lattice.spaced(spacing)] = codebook[lattice.spaced(spacing)]
    expected = batch_step(out_of_reach, data, lattice, 2.5)
    assert np.allclose(steps.step(codebook, sampler.everything, 2.5, spacing), expected)


def test_an_epoch_on_many_equal_rows_follows_the_rule():
    data, start, lattice = with_gaps(cloud(2000).round()), cloud(12, seed=1), Lattice.line(12)
    som = fit(data, lattice, start=start, radius=2, final_radius=2, epochs=1)
    assert np.allclose(som.codebook, batch_step(start, data, lattice, 2))


def test_a_unit_that_no_row_reaches_stays_where_it_was():
    start = np.array([[0], [10], [20], [30]])
    som = fit([[1], [3]], Lattice.line(4), start=start, neighbourhood="bubble", radius=1, epochs=1)
    assert som.codebook.ravel().tolist() == [2, 2, 20, 30]


def test_an_epoch_counts_every_row_of_a_large_table():
    data = cloud(40_000)
    assert np.allclose(fit(data, Lattice.line(1), epochs=1).codebook, data.mean(axis=0), rtol=1e-12)


def test_piece_size_changes_nothing(monkeypatch):
    data, lattice = with_gaps(cloud(3000)), Lattice.rectangular(6, 6)
    whole = fit(data, lattice)
    monkeypatch.setattr(parallel, "PIECE_ROWS", 101)
    monkeypatch.setattr(batch, "KEPT_VALUES", 1000)
    assert np.allclose(fit(data, lattice).codebook, whole.codebook)


@pytest.mark.parametrize("method", ["batch", "online"])
@pytest.mark.parametrize("epochs", [None, 1, 3])
def test_stages_end_with_the_fitted_map(method, epochs):
    arguments = cloud(500), Lattice.rectangular(12, 12)
    stages = list(fit_stages(*arguments, method=method, epochs=epochs))
    assert len(stages) == epochs if epochs else len(stages) > 5
    assert len({stage.codebook.tobytes() for stage in stages}) == len(stages)
    assert (stages[-1].codebook == fit(*arguments, method=method, epochs=epochs).codebook).all()


@pytest.mark.parametrize(
    ("curve", "halfway"), [(decay.linear, 5), (decay.exponential, 4), (decay.inverse, 3.2)]
)
def test_decays_join_their_ends(curve, halfway):
    assert curve(8, 2, np.array([0, 0.5, 1])) == pytest.approx([8, halfway, 2])
