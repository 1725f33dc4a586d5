import numpy as np
import pytest
from PIL import Image

from som_core import SOM, Lattice, recipes, train_online
from tests.reference import CLASSIC, REFERENCE, levels

ELEVEN = Lattice.rectangular(11, 11)
PROBES = np.random.default_rng(0).integers(0, 256, (2000, 3)).astype(float)


@pytest.mark.parametrize("steps", CLASSIC["after"])
def test_classic_reproduces_the_published_program(steps):
    expected = CLASSIC["after"][steps]
    initial = np.array([levels(row) for row in CLASSIC["initial"]])
    samples = levels(CLASSIC["samples"])[: int(steps)]
    trained = recipes.classic(initial, samples)
    assert np.array_equal(trained, [levels(row) for row in expected["map"]])

    run = train_online(initial.reshape(-1, 3), samples, ELEVEN, recipes.CLASSIC)
    row, column = divmod(run.winner, 11)  # The map begins in C3.
    assert (row + 3, column + 3) == (expected["winner_row"], expected["winner_column"])
    assert run.distance == expected["distance"]


def test_classic_moves_a_corner_and_its_three_neighbours_on_a_large_map():
    expected = np.zeros((20, 30, 3))
    expected[:2, :2] = 40
    expected[0, 0] = 80
    assert np.array_equal(recipes.classic(np.zeros((20, 30, 3)), [[101, 101, 101]]), expected)


@pytest.fixture(scope="module")
def coffee():
    published = np.load(REFERENCE / "palette.npz")
    with Image.open(REFERENCE / "coffee-80x75.png") as image:
        pixels = np.asarray(image.convert("RGB")).reshape(-1, 3) / 255
    return published["initial"], pixels, published["after_epoch"]


def test_palette_reproduces_the_published_program_after_every_epoch(coffee):
    initial, pixels, after_epoch = coffee
    epochs = recipes.palette_epochs(initial.reshape(-1, 3), pixels, Lattice.rectangular(20, 20))
    np.testing.assert_allclose(list(epochs), after_epoch.reshape(10, -1, 3), rtol=0, atol=1e-9)
    np.testing.assert_allclose(recipes.palette(initial, pixels), after_epoch[-1], rtol=0, atol=1e-9)


def test_palette_takes_other_epochs_rate_and_radius():
    # Of two epochs only the first moves anything, at half the rate.
    trained = recipes.palette(np.zeros((5, 6, 3)), np.ones((1, 3)), epochs=2, rate=0.5, radius=3)
    rows, columns = np.indices((5, 6))
    assert np.array_equal(trained[..., 0], 0.25 * (rows + columns <= 3))


@pytest.mark.parametrize(
    ("lattice", "unit", "radius", "reached"),
    [
        (Lattice.rectangular(7, 7, torus=True), 0, 2, 13),
        (Lattice.block(5, 5, 5), 62, 2, 25),
        (Lattice.ring(9), 0, 2, 5),
        (Lattice.hexagonal(7, 7), 24, 1, 7),
        (Lattice.hexagonal(7, 7), 24, 2, 19),
        (Lattice.sphere(1), 0, 1, 6),
    ],
)
def test_palette_reaches_equally_far_in_all_directions(lattice, unit, radius, reached):
    start = np.zeros((lattice.n_units, 3))
    start[unit] = 0.5
    first = next(recipes.palette_epochs(start, np.ones((1, 3)), lattice, radius=radius))
    assert (first != start).any(axis=1).sum() == reached


@pytest.mark.parametrize(
    "options", [{"epochs": 0}, {"epochs": 2.5}, {"rate": 1.1}, {"rate": np.nan}, {"radius": -1}]
)
def test_palette_names_a_bad_setting(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        recipes.palette(np.zeros((2, 2, 3)), np.ones((1, 3)), **options)


def test_a_map_without_rows_and_columns_is_refused():
    with pytest.raises(ValueError, match="rows, columns"):
        recipes.classic(np.zeros((121, 3)), np.ones((1, 3)))


def random_colours(lattice, seed, count):
    rng = np.random.default_rng([seed, 1])
    start = rng.integers(0, 256, (lattice.n_units, 3)).astype(np.float32)
    return start, rng.integers(0, 256, (count, 3))


def smooth_colours(lattice, seed, share=1.0):
    """The whole levels shown after this share of the usual run."""
    start, samples = random_colours(lattice, seed, round(share * recipes.smooth_steps(lattice)))
    run = train_online(start, samples, lattice, recipes.smooth(lattice))
    return run.codebook.round().astype(float)


@pytest.mark.parametrize(
    ("side", "seeds", "dullest"), [(11, 50, 42.5), (40, 5, 18), (100, 1, 10.5)]
)
def test_smooth_orders_square_maps_and_keeps_them_vivid(side, seeds, dullest):
    lattice = Lattice.rectangular(side, side)
    matches = [SOM(smooth_colours(lattice, seed), lattice).match(PROBES) for seed in range(seeds)]
    assert max(match.topographic_error for match in matches) <= 0.06
    assert np.mean([match.quantization_error for match in matches]) <= dullest


@pytest.mark.parametrize(
    ("lattice", "limit"),
    [
        (Lattice.rectangular(3, 40), 0.06),
        (Lattice.hexagonal(11, 11), 0.07),
        (Lattice.hexagonal(25, 25), 0.06),
        (Lattice.rectangular(11, 11, torus=True), 0.1),
        (Lattice.sphere(3), 0.02),
        (Lattice.block(5, 5, 5), 0.01),
        (Lattice.line(22), 0.07),
        (Lattice.ring(22), 0.06),
    ],
)
def test_smooth_orders_other_lattices(lattice, limit):
    maps = [SOM(smooth_colours(lattice, seed), lattice) for seed in range(5)]
    assert np.mean([som.topographic_error(PROBES) for som in maps]) <= limit


def test_smooth_stays_ordered_when_training_goes_on():
    for seed in range(5):
        assert SOM(smooth_colours(ELEVEN, seed, 4), ELEVEN).topographic_error(PROBES) <= 0.06


@pytest.mark.parametrize("side", [11, 40])
@pytest.mark.parametrize("share", [0.003, 0.015, 0.1, 0.3])
def test_smooth_never_collapses_to_one_colour(side, share):
    lattice = Lattice.rectangular(side, side)
    spreads = [smooth_colours(lattice, seed, share).std(axis=0).mean() for seed in range(5)]
    assert np.mean(spreads) > 35  # Random colours have 74.


def test_a_first_smooth_step_moves_the_neighbours_but_not_the_whole_map():
    start = np.zeros((121, 3), np.float32)
    for winner in range(121):
        codebook = start.copy()
        codebook[winner] = 1
        run = train_online(codebook, [[255, 255, 255]], ELEVEN, recipes.smooth(ELEVEN))
        assert 25 <= (run.codebook != codebook).any(axis=1).sum() <= 100


@pytest.mark.parametrize("side", [11, 18])
def test_smooth_step_by_step_is_identical_to_one_run(side):
    lattice = Lattice.rectangular(side, side)
    recipe = recipes.smooth(lattice)
    codebook, samples = random_colours(lattice, 0, recipes.smooth_steps(lattice) + 10)
    whole = train_online(codebook, samples, lattice, recipe).codebook
    for step, sample in enumerate(samples):
        codebook = train_online(codebook, [sample], lattice, recipe, step).codebook
    assert codebook.tobytes() == whole.tobytes()
