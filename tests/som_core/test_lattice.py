import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.distance import pdist

from som_core import Lattice
from tests.som_core.maps import every_shape


def degrees(lattice):
    return np.bincount(lattice.edges.ravel(), minlength=lattice.n_units)


def all_distances(lattice):
    return np.sqrt(lattice.squared_distances(np.arange(lattice.n_units)[:, None]))


def pairs(flags):
    return np.argwhere(np.triu(flags, 1)).tolist()


@every_shape
def test_edges_are_the_pairs_about_one_apart(lattice):
    assert lattice.edges.tolist() == pairs(all_distances(lattice) < 1.2)


@every_shape
def test_the_drawing_starts_at_zero_in_half_steps_without_overlap(lattice):
    assert lattice.positions.min(axis=0).tolist() == [0, 0]
    assert not (lattice.positions * [1, 2] % 1).any()
    assert pdist(lattice.positions, "chebyshev").min() >= 1


@pytest.mark.parametrize(("rows", "columns"), [(5, 5), (5, 6), (6, 5), (6, 6)])
def test_inner_hexagons_have_six_neighbours_at_distance_one(rows, columns):
    lattice = Lattice.hexagonal(rows, columns)
    at_one = np.isclose(all_distances(lattice), 1).sum(axis=1)
    assert (at_one.reshape(rows, columns)[1:-1, 1:-1] == 6).all()
    assert (at_one == degrees(lattice)).all()
    assert np.allclose(lattice.positions * [3**0.5 / 2, 1], lattice.coordinates)


@pytest.mark.parametrize(
    ("lattice", "neighbours"),
    [
        (Lattice.rectangular(4, 6, torus=True), 4),
        (Lattice.hexagonal(4, 6, torus=True), 6),
        (Lattice.ring(7), 2),
        (Lattice.rectangular(2, 2, torus=True), 2),
    ],
)
def test_a_wrapped_map_looks_the_same_from_every_unit(lattice, neighbours):
    assert (degrees(lattice) == neighbours).all()
    views = np.sort(all_distances(lattice))
    assert np.allclose(views, views[0])


def test_a_hexagonal_torus_needs_an_even_number_of_rows():
    with pytest.raises(ValueError, match="even number of rows, not 5"):
        Lattice.hexagonal(5, 6, torus=True)


@pytest.mark.parametrize("frequency", [1, 2, 3, 7])
def test_a_sphere_is_a_closed_mesh_of_near_equal_triangles(frequency):
    lattice = Lattice.sphere(frequency)
    assert np.bincount(degrees(lattice), minlength=7)[5:].tolist() == [12, 10 * frequency**2 - 10]
    assert np.ptp(np.linalg.norm(lattice.coordinates, axis=1)) < 1e-9
    triangles = np.sort(ConvexHull(lattice.coordinates).simplices)
    sides = np.unique(triangles[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2), axis=0)
    assert lattice.edges.tolist() == sides.tolist()
    units = np.arange(lattice.n_units)
    assert pairs(lattice.touches(units[:, None], units)) == sides.tolist()


def test_a_sphere_unrolls_into_centred_rings():
    lattice = Lattice.sphere(3)
    row, column = lattice.positions.T
    lengths = np.bincount(row.astype(int))
    assert lengths.tolist() == [1, 5, 10, 15, 15, 15, 15, 10, 5, 1]
    assert np.ptp(np.bincount(row.astype(int), column) / lengths) <= 0.5
    assert np.ptp(row[lattice.edges], axis=1).max() == 1


def test_a_block_is_drawn_as_slices_with_a_gap():
    assert Lattice.block(2, 1, 2).positions.tolist() == [[0, 0], [0, 1], [0, 3], [0, 4]]


def test_distances_go_the_short_way_round():
    torus = Lattice.rectangular(4, 6, torus=True)
    assert torus.squared_distances(0)[3 * 6 + 4] == 1 + 4
    assert torus.manhattan_distances(0)[3 * 6 + 4] == 1 + 2


@pytest.mark.parametrize(
    ("lattice", "centre", "count"),
    [(Lattice.rectangular(5, 5), 12, 9), (Lattice.block(5, 5, 5), 62, 27)],
)
def test_corners_touch(lattice, centre, count):
    assert lattice.touches(centre, np.arange(lattice.n_units)).sum() == count


@every_shape
def test_spaced_units_are_fewer_and_leave_no_unit_far_away(lattice):
    chosen = lattice.spaced(3)
    assert len(chosen) <= lattice.n_units * 0.7
    assert all_distances(lattice)[chosen].min(axis=0).max() <= 3


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Lattice.rectangular(0, 3), "rows must be a whole number"),
        (lambda: Lattice.rectangular(3, 2.5), "columns must be a whole number"),
        (lambda: Lattice.rectangular(10_000, 10_000), "250,000 units at most"),
        (lambda: Lattice.hexagonal(10_000, 10_000), "250,000 units at most"),
        (lambda: Lattice.block(1000, 1000, 1000), "250,000 units at most"),
        (lambda: Lattice.sphere(10_000), "250,000 units at most"),
    ],
)
def test_impossible_maps_are_refused_before_anything_is_allocated(make, words, monkeypatch):
    monkeypatch.setattr("som_core.lattice.np", None)
    monkeypatch.setattr("som_core.geodesic.np", None)
    with pytest.raises(ValueError, match=words):
        make()
