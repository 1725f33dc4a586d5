import numpy as np
import pytest
from minisom import MiniSom

from som_core import SOM, Lattice
from tests.som_core.maps import cloud


def marked(lattice, best, second):
    """A map on which the row [0] has these two best units."""
    codebook = np.full((lattice.n_units, 1), 9.0)
    codebook[[best, second], 0] = 0, 1
    return SOM(codebook, lattice)


@pytest.mark.parametrize(
    ("lattice", "best", "second", "error"),
    [
        (Lattice.hexagonal(11, 7), 8, 9, 0),
        (Lattice.hexagonal(11, 7), 8, 16, 0),
        (Lattice.hexagonal(11, 7), 8, 14, 1),
        (Lattice.hexagonal(11, 7), 8, 70, 1),
        (Lattice.rectangular(4, 6), 0, 7, 0),
        (Lattice.rectangular(4, 6), 0, 2, 1),
        (Lattice.rectangular(4, 6), 5, 6, 1),
        (Lattice.rectangular(4, 6), 0, 5, 1),
        (Lattice.rectangular(4, 6, torus=True), 0, 5, 0),
        (Lattice.rectangular(4, 6, torus=True), 0, 23, 0),
        (Lattice.hexagonal(4, 6, torus=True), 0, 23, 0),
        (Lattice.hexagonal(4, 6, torus=True), 0, 19, 1),
    ],
)
def test_topographic_error_asks_whether_the_best_two_touch(lattice, best, second, error):
    assert marked(lattice, best, second).topographic_error([[0]]) == error


def test_the_u_matrix_is_a_mean_over_real_neighbours():
    assert SOM(2 * np.arange(10)[:, None], Lattice.line(10)).u_matrix().tolist() == [2] * 10


@pytest.mark.parametrize(
    ("make", "neighbours"),
    [(Lattice.rectangular, [1, 5, 6, 18]), (Lattice.hexagonal, [1, 5, 6, 11, 18, 23])],
)
def test_the_u_matrix_crosses_the_seam_of_a_torus(make, neighbours):
    heights = SOM(np.eye(24)[:, :1], make(4, 6, torus=True)).u_matrix()
    assert np.flatnonzero(heights).tolist() == [0, *neighbours]


@pytest.mark.parametrize(
    ("shape", "cell"), [((3, 5), (1, 3)), ((1, 10), (0, 7)), ((10, 1), (7, 0))]
)
def test_a_marked_unit_is_in_the_same_cell_everywhere(shape, cell):
    grid = np.zeros(shape)
    grid[cell] = 1
    som = SOM(grid.reshape(-1, 1), Lattice.rectangular(*shape))
    for view in (som.u_matrix(), som.component_planes()[0], som.hits([[1]])):
        assert tuple(som.lattice.positions[view.argmax()]) == cell


def test_weighted_measures_equal_those_of_repeated_rows():
    som, data = SOM(cloud(20, seed=1), Lattice.rectangular(4, 5)), cloud(60)
    weights = np.arange(60) % 3
    repeated = data.repeat(weights, axis=0)
    for measure in (som.hits, som.quantization_error, som.topographic_error):
        assert measure(data, weights) == pytest.approx(measure(repeated))


def test_measures_agree_with_minisom():
    data, peer = cloud(400), MiniSom(6, 9, 3, sigma=1.5, random_seed=0)
    peer.train(data, 300)
    som = SOM(peer.get_weights().reshape(-1, 3), Lattice.rectangular(6, 9))
    assert [divmod(unit, 9) for unit in som.winners(data)] == [peer.winner(row) for row in data]
    assert (som.hits(data) == peer.activation_response(data).ravel()).all()
    assert som.quantization_error(data) == pytest.approx(peer.quantization_error(data))
    assert 0 < som.topographic_error(data) == pytest.approx(peer.topographic_error(data))
