from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from minisom import MiniSom
from threadpoolctl import threadpool_limits

from som_core import Lattice, Recipe, decay, online_step, train_online
from som_core.neighbourhoods import bubble, gaussian

# Small and large ones of each kind, because the trainer's method depends on the size.
LATTICES = {
    "one unit": Lattice.line(1),
    "3x5": Lattice.rectangular(3, 5),
    "17x23": Lattice.rectangular(17, 23),
    "30x28": Lattice.rectangular(30, 28),
    "small torus": Lattice.rectangular(4, 7, torus=True),
    "large torus": Lattice.rectangular(16, 19, torus=True),
    "small hexagonal": Lattice.hexagonal(5, 6),
    "large hexagonal": Lattice.hexagonal(17, 18),
    "hexagonal torus": Lattice.hexagonal(18, 17, torus=True),
    "column": Lattice.rectangular(300, 1),
    "long ring": Lattice.ring(700),
    "small sphere": Lattice.sphere(2),
    "large sphere": Lattice.sphere(6),
    "block": Lattice.block(5, 7, 8),
}
each_lattice = pytest.mark.parametrize("lattice", LATTICES.values(), ids=LATTICES)
each_neighbourhood = pytest.mark.parametrize("neighbourhood", [gaussian, bubble])
SQUARE = Lattice.rectangular(3, 3)


def steady(radius=1.0, rate=0.5, neighbourhood=gaussian):
    return Recipe(
        lambda steps: np.full(len(steps), radius),
        lambda steps: np.full(len(steps), rate),
        neighbourhood,
    )


def shrinking(length, neighbourhood=gaussian, fall=decay.exponential):
    return Recipe(
        lambda steps: fall(4, 0.7, steps / length),
        lambda steps: fall(0.6, 0.05, steps / length),
        neighbourhood,
    )


def problem(lattice, count, n_features=3, dtype=float):
    rng = np.random.default_rng(count)
    return rng.random((lattice.n_units, n_features)).astype(dtype), rng.random((count, n_features))


def assert_follows_the_formula(codebook, samples, lattice, recipe):
    run = train_online(codebook, samples, lattice, recipe)
    steps = np.arange(len(samples))
    for sample, radius, rate in zip(samples, recipe.radius(steps), recipe.rate(steps), strict=True):
        distances = np.linalg.norm(np.nan_to_num(sample - codebook), axis=1)
        codebook = online_step(
            codebook, sample, lattice, radius, rate, recipe.neighbourhood, recipe.manhattan
        )
    np.testing.assert_allclose(run.codebook, codebook, rtol=0, atol=1e-10)
    assert (run.winner, run.distance) == (distances.argmin(), pytest.approx(distances.min()))


def test_one_step_worked_by_hand():
    codebook = np.array([[0.0], [0], [8], [0], [0], [0], [0], [0], [0]])
    run = train_online(codebook, [[12.0]], SQUARE, steady(1, 0.5, bubble))
    assert run.codebook.reshape(3, 3).tolist() == [[0, 6, 10], [0, 0, 6], [0, 0, 0]]
    assert (run.winner, run.distance) == (2, 4)
    assert (online_step(codebook, [12.0], SQUARE, 1, 0.5, bubble) == run.codebook).all()


@each_lattice
@each_neighbourhood
def test_every_lattice_follows_the_formula_with_missing_values(lattice, neighbourhood):
    codebook, samples = problem(lattice, 80)
    samples[::3, 1] = samples[::7, 0] = samples[40] = np.nan
    assert_follows_the_formula(codebook, samples, lattice, shrinking(80, neighbourhood))


@pytest.mark.parametrize("name", ["3x5", "17x23"])
@pytest.mark.parametrize("n_features", [1, 2, 4, 5, 40])
def test_any_number_of_features_follows_the_formula(name, n_features):
    codebook, samples = problem(LATTICES[name], 60, n_features)
    samples[5, 0] = np.nan
    assert_follows_the_formula(codebook, samples, LATTICES[name], shrinking(60))


@pytest.mark.parametrize("name", ["3x5", "17x23"])
@pytest.mark.parametrize("fall", [decay.linear, decay.exponential, decay.inverse])
@each_neighbourhood
def test_manhattan_distance_and_every_decay_follow_the_formula(name, fall, neighbourhood):
    recipe = replace(shrinking(60, neighbourhood, fall), manhattan=True)
    assert_follows_the_formula(*problem(LATTICES[name], 60), LATTICES[name], recipe)


def test_cached_pulls_are_dropped_when_the_radius_or_the_rate_changes():
    lattice = LATTICES["17x23"]
    codebook, samples = problem(lattice, 5)
    recipe = Recipe(lambda s: 4.0 - s // 300, lambda s: 0.3 / (1 + s // 200), bubble)
    assert_follows_the_formula(codebook, np.tile(samples, (160, 1)), lattice, recipe)


@pytest.mark.parametrize("shape", [(6, 9), (18, 21)])
def test_agrees_with_minisom(shape):
    codebook, samples = problem(Lattice.rectangular(*shape), 300)
    peer = MiniSom(*shape, 3, sigma=3, learning_rate=0.5)
    peer.get_weights()[...] = codebook.reshape(*shape, 3)
    peer.train(samples, 300)
    recipe = Recipe(lambda s: decay.inverse(3, 1, s / 300), lambda s: 0.5 / (1 + s / 150))
    run = train_online(codebook, samples, Lattice.rectangular(*shape), recipe)
    np.testing.assert_allclose(run.codebook, peer.get_weights().reshape(-1, 3), atol=1e-10)


@each_lattice
@pytest.mark.parametrize(
    ("dtype", "n_features", "neighbourhood"),
    [(np.float32, 3, gaussian), (np.float64, 7, gaussian), (np.float32, 7, bubble)],
)
def test_a_run_cut_anywhere_is_identical_to_the_whole(lattice, dtype, n_features, neighbourhood):
    codebook, samples = problem(lattice, 600, n_features, dtype)
    recipe = shrinking(600, neighbourhood)
    whole = train_online(codebook, samples, lattice, recipe)
    for start, stop in pairwise([0, 1, 4, 300, 301, 511, 513, 600]):
        part = train_online(codebook, samples[start:stop], lattice, recipe, start)
        codebook = part.codebook
    assert codebook.dtype == dtype
    assert codebook.tobytes() == whole.codebook.tobytes()
    assert (part.winner, part.distance) == (whole.winner, whole.distance)


def test_the_thread_count_changes_nothing():
    lattice = Lattice.rectangular(100, 100)
    codebook, samples = problem(lattice, 30, 60, np.float32)
    results = set()
    for threads in (1, 2, 4):
        with threadpool_limits(threads):
            results.add(train_online(codebook, samples, lattice, shrinking(30)).codebook.tobytes())
    assert len(results) == 1


@pytest.mark.parametrize("name", ["3x5", "17x23", "large sphere"])
def test_a_weight_equals_that_many_repeats(name):
    lattice = LATTICES[name]
    codebook, samples = problem(lattice, 600)
    weights = np.arange(600) % 4
    weighted = train_online(codebook, samples, lattice, steady(), weights=weights)
    repeated = train_online(codebook, samples.repeat(weights, axis=0), lattice, steady())
    np.testing.assert_allclose(weighted.codebook, repeated.codebook, atol=1e-10)


def test_steps_at_rate_zero_move_nothing_but_still_report_the_last_winner():
    codebook, samples = problem(SQUARE, 1200)
    run = train_online(codebook, samples, SQUARE, steady(rate=0.0))
    assert np.array_equal(run.codebook, codebook)
    assert run.winner == np.linalg.norm(codebook - samples[-1], axis=1).argmin()
    now_and_then = replace(steady(), rate=lambda steps: 0.5 * (steps % 3 == 1))
    assert_follows_the_formula(codebook, samples, SQUARE, now_and_then)


def test_schedules_are_asked_only_for_the_steps_of_the_run():
    rates = dict.fromkeys(range(700, 705), 0.5)
    recipe = replace(steady(), rate=lambda steps: np.array([rates[step] for step in steps]))
    listed = train_online(*problem(SQUARE, 5), SQUARE, recipe, first_step=700)
    plain = train_online(*problem(SQUARE, 5), SQUARE, steady())
    assert np.array_equal(listed.codebook, plain.codebook)


def test_radius_zero_moves_the_winner_alone():
    codebook, samples = problem(SQUARE, 1)
    run = train_online(codebook, samples, SQUARE, steady(radius=0.0))
    assert np.flatnonzero((run.codebook != codebook).any(axis=1)).tolist() == [run.winner]


@pytest.mark.parametrize("n_features", [3, 9])
def test_the_first_of_equal_units_wins(n_features):
    lattice = LATTICES["17x23"]
    codebook, samples = problem(lattice, 20, n_features)
    codebook[:] = codebook[0]
    assert {train_online(codebook, [row], lattice, steady()).winner for row in samples} == {0}


def test_a_sample_far_from_every_unit_finds_the_nearest():
    codebook = np.full((9, 3), 0.01)
    codebook[7] = 0.02
    assert train_online(codebook, np.ones((1, 3)), SQUARE, steady(rate=0.1)).winner == 7


def test_a_large_offset_changes_only_the_offset():
    codebook, samples = problem(SQUARE, 100)
    near = train_online(codebook, samples, SQUARE, shrinking(100))
    far = train_online(codebook + 1e9, samples + 1e9, SQUARE, shrinking(100))
    np.testing.assert_allclose(far.codebook - 1e9, near.codebook, atol=1e-5)


def test_the_callers_arrays_and_numpy_settings_are_left_alone():
    codebook, samples = problem(SQUARE, 10, n_features=1)
    before = codebook.tobytes(), samples.tobytes(), np.getbufsize()
    train_online(codebook, samples, SQUARE, steady())
    assert (codebook.tobytes(), samples.tobytes(), np.getbufsize()) == before


def test_no_samples_leave_the_map_as_it_was():
    codebook, samples = problem(SQUARE, 0)
    run = train_online(codebook, samples, SQUARE, steady(), first_step=7)
    assert np.array_equal(run.codebook, codebook)
    assert run.winner == -1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"codebook": np.zeros((8, 3))}, r"shape \(9, n_features\)"),
        ({"codebook": np.full((9, 3), np.nan)}, "must be finite"),
        ({"samples": np.zeros((2, 4))}, r"shape \(n, 3\)"),
        ({"samples": np.zeros(3)}, r"shape \(n, 3\)"),
        ({"samples": np.full((2, 3), np.inf)}, "finite, or NaN"),
        ({"weights": [1, -1]}, "weights"),
        ({"weights": [1, 1, 1]}, "weights"),
        ({"first_step": -1}, "first_step"),
        ({"recipe": steady(rate=1.5)}, "rate in 0..1"),
        ({"recipe": steady(radius=np.nan)}, "radius"),
    ],
)
def test_bad_input_is_refused(change, message):
    codebook, samples = problem(SQUARE, 2)
    arguments = {"codebook": codebook, "samples": samples, "lattice": SQUARE, "recipe": steady()}
    with pytest.raises(ValueError, match=message):
        train_online(**arguments | change)
