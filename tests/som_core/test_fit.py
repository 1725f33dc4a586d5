import numpy as np
import pytest

from som_core import Lattice, default_size, fit, starts
from som_core.sampling import Sampler
from tests.shared_files import shared_file
from tests.som_core.maps import blobs, cloud, every_shape, keeps_groups_apart, with_gaps

MAP = Lattice.rectangular(6, 7)
every_method = pytest.mark.parametrize("method", ["batch", "online"])


def roughness(som):
    """Distance between neighbours, as a share of that between any two units: 1 without order."""
    shuffled = np.random.default_rng(0).permutation(som.codebook)
    return som.u_matrix().mean() / np.linalg.norm(som.codebook - shuffled, axis=1).mean()


@every_shape
@every_method
def test_every_shape_learns_an_ordered_map(lattice, method):
    som = fit(blobs(), lattice, method=method)
    assert keeps_groups_apart(som, blobs())
    assert som.quantization_error(blobs()) < 2
    assert roughness(som) < 0.75


@every_method
@pytest.mark.parametrize(
    "option",
    [
        {"start": "random"},
        {"start": "sample"},
        {"neighbourhood": "bubble"},
        {"decay": "linear"},
        {"decay": "inverse"},
        {"epochs": 4},
    ],
    ids=str,
)
def test_every_option_gives_another_good_map(method, option):
    data, lattice = cloud(1000, 2), Lattice.rectangular(10, 10)
    som = fit(data, lattice, method=method, **option)
    assert som.topographic_error(data) < 0.06
    assert som.quantization_error(data) < 0.06
    assert not np.allclose(som.codebook, fit(data, lattice, method=method).codebook)


@pytest.mark.parametrize("start", ["pca", "random"])
@pytest.mark.parametrize(("side", "most"), [(10, 0.3), (40, 0.1)])
def test_random_colours_become_smooth_at_any_size(side, most, start):
    colours = cloud(5000)
    som = fit(colours, Lattice.rectangular(side, side), start=start)
    assert roughness(som) < most
    assert som.topographic_error(colours) < 0.15


@pytest.mark.parametrize("constant", [7, 0.1])
def test_a_constant_column_changes_nothing_and_stays_flat(constant):
    data = np.column_stack([blobs(), np.full(90, constant)])
    som = fit(data, MAP)
    assert (som.component_planes()[4] == constant).all()
    assert np.allclose(som.codebook[:, :4], fit(blobs(), MAP).codebook)


@every_method
def test_equal_rows_give_a_flat_map(method):
    som = fit(np.tile([0.1, 7, 1e9], (20, 1)), method=method)
    assert not som.u_matrix().any()
    assert som.hits([[0.1, 7, 1e9]])[0] == 1


@pytest.mark.parametrize("data", [cloud(2), cloud(50, 1), cloud(9), cloud(5, 300)], ids=np.shape)
def test_little_data_trains_a_larger_map(data):
    som = fit(data, Lattice.rectangular(10, 10))
    spread = np.linalg.norm(data - data.mean(axis=0), axis=1).mean()
    assert som.quantization_error(data) < 0.2 * spread


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e-30, 0), (1e30, 0)])
def test_the_unit_of_measurement_changes_nothing(scale, offset):
    plain, moved = fit(blobs(), MAP).match(blobs()), blobs() * scale + offset
    match = fit(moved, MAP).match(moved)
    assert (match.winners == plain.winners).all()
    assert match.quantization_error / scale == pytest.approx(plain.quantization_error)


def test_a_large_offset_costs_a_sampled_table_nothing():
    data = cloud(20_000)
    error = fit(data + 1e9, MAP).quantization_error(data + 1e9)
    assert error == pytest.approx(fit(data, MAP).quantization_error(data), rel=0.03)


def test_detail_is_learnt_beside_a_column_a_billion_times_larger():
    data = np.column_stack([cloud(2000, 2), 1e9 * (np.arange(2000) % 2)])
    som = fit(data, Lattice.rectangular(10, 40))
    assert som.quantization_error(data) < 0.1


def test_one_huge_outlier_leaves_the_groups_apart():
    som = fit(np.vstack([blobs(), np.full(4, 1e6)]), Lattice.rectangular(12, 12))
    assert keeps_groups_apart(som, blobs())


def test_a_tiny_radius_leaves_dead_units_finite():
    data = np.repeat([[0, 0], [9, 9]], 20, axis=0) + cloud(40, 2) / 100
    som = fit(data, Lattice.rectangular(40, 40), radius=0.5)
    assert np.isfinite(som.u_matrix()).all()
    assert som.quantization_error(data) < 0.01


@every_method
@pytest.mark.parametrize("start", ["pca", "sample", "random"])
def test_missing_values_are_not_taken_for_zeros(method, start):
    data = blobs() + 100
    som = fit(with_gaps(data), MAP, method=method, start=start)
    assert keeps_groups_apart(som, data)
    assert som.quantization_error(data) < 1.2


@pytest.mark.parametrize("direction", [[1, 2, 3], [1, 2, 2], np.arange(1, 60)], ids=len)
@pytest.mark.parametrize("sign", [1, -1])
def test_the_pca_start_is_centred_along_the_largest_component(direction, sign):
    data = 1e6 + sign * np.outer(np.linspace(-1, 1, 21), direction)
    start = starts.pca(Sampler(data, None), Lattice.rectangular(3, 5), None).reshape(3, 5, -1)
    deviation = np.linspace(-1, 1, 21).std()
    assert np.allclose(
        start - 1e6, np.outer(np.linspace(-1, 1, 5), direction) * deviation, atol=1e-4
    )


def test_the_default_size_follows_the_count_and_the_shape_of_the_data():
    assert default_size(cloud(400)) == (10, 10)
    assert default_size(cloud(400) * [9, 1, 1]) == (7, 14)
    assert fit(cloud(400) * [9, 1, 1]).lattice.positions.max(axis=0).tolist() == [6, 13]


def test_a_larger_final_radius_trades_closeness_for_smoothness():
    data = cloud(2000, 6)
    tight, wide = (fit(data, final_radius=radius).match(data) for radius in (0.6, 2))
    assert tight.quantization_error < wide.quantization_error
    assert tight.topographic_error > wide.topographic_error


@pytest.mark.parametrize(
    ("name", "columns"),
    [("penguins.csv", range(2, 6)), ("wine.csv", range(13)), ("zoo.data", range(1, 17))],
)
def test_real_tables_keep_their_neighbours(name, columns):
    data = np.genfromtxt(shared_file(f"data/{name}"), delimiter=",", usecols=columns)
    data = data[~np.isnan(data).all(axis=1)]
    scores = (data - data.mean(axis=0)) / data.std(axis=0)
    assert fit(scores).topographic_error(scores) <= 0.05


@every_method
def test_the_callers_arrays_are_left_alone(method):
    data, weights, start = with_gaps(cloud(3000)), np.ones(3000), cloud(42)
    for array in (data, weights, start):
        array.flags.writeable = False
    som = fit(data, MAP, weights=weights, start=start, method=method)
    assert som.quantization_error(data, weights) < 0.2
