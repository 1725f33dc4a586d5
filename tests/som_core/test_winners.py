import numpy as np
import pytest

from som_core import SOM, Lattice, fit, parallel, screening, search, shortlists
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


def groups(n_rows, n_features, seed):
    """Twelve groups that touch, so that some rows lie between shortlists."""
    centres = 1.5 * cloud(12, n_features, seed=9) * (np.arange(n_features) < 5)
    return centres[np.arange(n_rows) % 12] + 0.2 * cloud(n_rows, n_features, seed=seed)


@pytest.fixture
def shortlisted(monkeypatch):
    """Makes shortlists whatever the size, and collects how many rows went through them."""
    counts, screen = [], shortlists.Shortlists.screen

    def counting(self, rows, *others):
        counts.append(len(rows.values))
        return screen(self, rows, *others)

    monkeypatch.setattr(shortlists, "LEAST_SAVING", 0)
    monkeypatch.setattr(shortlists.Shortlists, "screen", counting)
    return counts


@pytest.mark.parametrize("name", AWKWARD)
def test_shortlists_never_lose_the_best_two_units(shortlisted, name):
    data, codebook = AWKWARD[name](groups(3200, 5, 0)), AWKWARD[name](groups(600, 5, 1))
    best_two = squared_distances(data, codebook).argsort(axis=1, kind="stable")[:, :2].T
    for ranks in (1, 2):
        assert (search.nearest_units(codebook, data, ranks) == best_two[:ranks]).all()
    assert shortlisted or name not in ("plain", "large offset", "full of ties", "float32")


@pytest.mark.parametrize("n_features", [2, 40])
def test_rows_unlike_the_pilot_are_searched_in_full(shortlisted, monkeypatch, n_features):
    monkeypatch.setattr(parallel, "PIECE_ROWS", 500)
    data, codebook = groups(3840, n_features, 0), groups(600, n_features, 1)
    data[1::2] = 3 * cloud(1920, n_features, seed=2)  # The pilot takes every 20th row.
    data[501, 0] = np.nan
    winners = SOM(codebook, Lattice.line(600)).winners(data)
    assert (winners == squared_distances(data, codebook).argmin(axis=1)).all()
    assert 0 < sum(shortlisted) < len(data)


def test_shortlists_do_not_change_what_is_learnt(shortlisted, monkeypatch):
    data, lattice = groups(4000, 20, 0), Lattice.rectangular(20, 25)
    with_lists = fit(data, lattice, epochs=2)
    assert shortlisted
    monkeypatch.setattr(shortlists, "LEAST_SAVING", np.inf)
    assert np.allclose(with_lists.codebook, fit(data, lattice, epochs=2).codebook, atol=0.01)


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
    monkeypatch.setattr(screening, "SCORES_AT_ONCE", 200)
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
