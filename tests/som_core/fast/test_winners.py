import numpy as np
import pytest

from som_core import SOM, Lattice, batch_step, fit
from som_core.fast import balls, parallel, pruning, scores, search, subspace
from tests.som_core.maps import cloud, squared_distances, with_gaps


def far_apart(values):
    return values + 1e9 * (np.arange(len(values)) % 2)[:, None]


def one_outlier(values):
    return np.vstack([values[1:], np.full(values.shape[1], 1e12)])


AWKWARD = {
    "plain": lambda values: values,
    "large offset": lambda values: values + 1e9,
    "one huge outlier": one_outlier,
    "two far groups": far_apart,
    "mixed scales": lambda values: values.round(1) * [1e8, 1, 1e-6, 1e3, 1],
    "beyond float32": lambda values: values * 1e60,
    "at the edge of float32": lambda values: values * 2e19,
    "below float32": lambda values: values * 1e-60,
    "full of ties": lambda values: (values * 3).round(),
    "near ties": lambda values: values.round() + values * 1e-9,
    "float32": lambda values: values.astype(np.float32),
}


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_the_best_two_units_are_those_of_brute_force(change, gaps):
    data, som = change(cloud(1500, 5)), SOM(change(cloud(150, 5, seed=1)), Lattice.line(150))
    data = with_gaps(data) if gaps else data
    squares = squared_distances(data, som.codebook)
    best_two = squares.argsort(axis=1, kind="stable")[:, :2].T
    assert (som.winners(data) == best_two[0]).all()
    assert (search.nearest_units(som.codebook, data, ranks=2) == best_two).all()
    assert np.allclose(som.match(data).distances, np.sqrt(squares.min(axis=1)), atol=0)
    assert np.allclose(som.distances(data), np.sqrt(squares), rtol=1e-9, atol=0)


def groups(n_rows, n_features, seed):
    """Twelve groups that touch, so that some rows lie between balls."""
    centres = 1.5 * cloud(12, n_features, seed=9) * (np.arange(n_features) < 5)
    return centres[np.arange(n_rows) % 12] + 0.2 * cloud(n_rows, n_features, seed=seed)


@pytest.fixture(params=[balls.Balls, subspace.Subspace])
def pruned(request, monkeypatch):
    """Prunes by each method whatever it costs, and collects how many rows were served."""
    counts = []

    class Counting(request.param):
        def __init__(self, units, pilot):
            super().__init__(units, pilot)
            self.cost = 0

        def candidates(self, rows, ranks):
            found = super().candidates(rows, ranks)
            counts.append(len(rows.values) if found else 0)
            return found

    monkeypatch.setattr(pruning, "LEAST_COST", -np.inf)
    monkeypatch.setattr(balls, "Balls", Counting)
    return counts


def assert_best_two_are_exact(codebook, data):
    best_two = squared_distances(data, codebook).argsort(axis=1, kind="stable")[:, :2].T
    for ranks in (1, 2):
        assert (search.nearest_units(codebook, data, ranks) == best_two[:ranks]).all()


@pytest.mark.parametrize("name", AWKWARD)
def test_pruning_never_loses_the_best_two_units(pruned, name):
    assert_best_two_are_exact(AWKWARD[name](groups(600, 5, 1)), AWKWARD[name](groups(1500, 5, 0)))
    assert any(pruned) or name not in ("plain", "large offset", "full of ties", "float32")


@pytest.mark.parametrize("seed", range(40))
def test_pruning_is_exact_on_groups_of_any_size_spread_and_distance(pruned, seed):
    rng = np.random.default_rng(seed)
    n_features, n_groups, n_units = rng.integers([1, 1, 2], [70, 30, 120])
    centres = rng.normal(size=(n_groups, n_features)) * 10 ** rng.uniform(-1, 3)
    spreads = 10 ** rng.uniform(-2, 1, (n_groups, 1))

    def draw(count):
        kinds = rng.integers(n_groups, size=count)
        return centres[kinds] + spreads[kinds] * rng.normal(size=(count, n_features))

    codebook = draw(n_units)[rng.integers(n_units, size=n_units)]  # Some units are equal.
    first, second = codebook[rng.integers(n_units, size=(2, 100))]
    near_borders = first + (second - first) * (0.5 - 1e-8)
    assert_best_two_are_exact(codebook, np.vstack([draw(200), codebook, near_borders]))
    assert pruned


def correlated(n_rows, seed):
    """One cluster, whose 60 columns follow 10 factors."""
    rng = np.random.default_rng(seed)
    loadings = np.random.default_rng(9).normal(size=(10, 60))
    return rng.normal(size=(n_rows, 10)) @ loadings + 0.2 * rng.normal(size=(n_rows, 60))


@pytest.mark.parametrize(
    ("make", "method"),
    [
        (lambda n_rows, seed: groups(n_rows, 60, seed), balls.Balls),
        (correlated, subspace.Subspace),
        (lambda n_rows, seed: cloud(n_rows, 60, seed), type(None)),
    ],
)
def test_the_pilot_picks_the_method_that_suits_the_data(monkeypatch, make, method):
    monkeypatch.setattr(pruning, "LEAST_COST", 0)
    data, codebook = make(200, 0), make(600, 1)
    prepared = search.Search(codebook, codebook.mean(axis=0))
    prepared.expect(len(data), data.__getitem__)
    assert isinstance(prepared._pruner, method)
    assert_best_two_are_exact(codebook, data)


@pytest.mark.parametrize("n_features", [2, 8])
def test_pieces_that_cannot_be_pruned_are_searched_in_full(pruned, monkeypatch, n_features):
    monkeypatch.setattr(parallel, "PIECE_ROWS", 250)
    monkeypatch.setattr(scores, "AT_ONCE", 1000)
    data, codebook = groups(1000, n_features, 0), groups(600, n_features, 1)
    data[501, 0], data[3, 1] = np.nan, 1e25
    assert_best_two_are_exact(codebook, data)
    assert sum(pruned) == 2 * 500
    data[901, 1] = np.inf
    with pytest.raises(ValueError, match=r"data\[901, 1\] is infinite"):
        search.nearest_units(codebook, data, 1)


def test_a_pruned_epoch_follows_the_batch_formula(pruned):
    data, start, lattice = groups(2000, 16, 0), groups(500, 16, 1), Lattice.rectangular(20, 25)
    som = fit(data, lattice, start=start, radius=1.2, final_radius=1.2, epochs=1)
    assert sum(pruned) == len(data)
    assert np.allclose(som.codebook, batch_step(start, data, lattice, 1.2))


@pytest.mark.parametrize("n_features", [1, 3, 200])
def test_rows_a_hair_from_the_border_go_to_the_right_side(n_features):
    codebook = cloud(40, n_features)
    first, second = np.random.default_rng(2).integers(40, size=(2, 500))
    data = codebook[first] + (codebook[second] - codebook[first]) * (0.5 - 1e-9)
    winners = SOM(codebook, Lattice.line(40)).winners(data)
    assert (winners == squared_distances(data, codebook).argmin(axis=1)).all()


def test_white_finds_the_least_dark_of_dark_units():
    codebook = np.zeros((9, 3))
    codebook[7] = 0.01
    assert SOM(codebook, Lattice.rectangular(3, 3)).winners([[1, 1, 1]]).tolist() == [7]


def test_chunk_size_changes_nothing(monkeypatch):
    data, som = with_gaps(cloud(1000)), SOM(cloud(30, seed=1), Lattice.rectangular(5, 6))
    whole = som.match(data)
    monkeypatch.setattr(scores, "AT_ONCE", 200)
    monkeypatch.setattr(parallel, "PIECE_ROWS", 37)
    cut = som.match(data)
    assert (cut.winners == whole.winners).all()
    assert cut.topographic_error == whole.topographic_error


@pytest.mark.parametrize("n_units", [1, 2])
def test_the_smallest_maps_have_winners_too(n_units):
    match = SOM(np.arange(n_units)[:, None], Lattice.line(n_units)).match([[-1], [5]])
    assert match.winners.tolist() == [0, n_units - 1]
    assert match.topographic_error == 0


def test_no_rows_have_no_winners():
    assert SOM(cloud(4), Lattice.line(4)).winners(np.empty((0, 3))).shape == (0,)
