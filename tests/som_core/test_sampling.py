import numpy as np
import pytest

from som_core import Lattice, fit
from som_core.sampling import Sampler
from tests.som_core.maps import cloud, with_gaps

MAP = Lattice.rectangular(8, 10)
TABLES = {
    "small": cloud(90),
    "sampled": cloud(20_000, 7),
    "many repeats": (cloud(20_000) ** 3 * 20).round(),
    "few distinct rows": cloud(20_000).round(),
    "gaps": with_gaps(cloud(20_000)),
}
every_table = pytest.mark.parametrize("data", TABLES.values(), ids=TABLES)


@every_table
@pytest.mark.parametrize("options", [{}, {"epochs": 2}, {"method": "online"}], ids=str)
def test_row_order_and_memory_layout_change_nothing(data, options):
    in_order = np.asfortranarray(data[data[:, 0].argsort()])
    first, second = (fit(rows, MAP, **options).codebook for rows in (data, in_order))
    assert np.allclose(first, second, rtol=1e-12, atol=1e-12)


@every_table
@pytest.mark.parametrize("options", [{}, {"epochs": 2}, {"start": "sample"}], ids=str)
def test_a_weight_equals_that_many_copies_of_the_row(data, options):
    weights = np.arange(len(data)) % 4
    weighted = fit(data, MAP, weights=weights, **options)
    assert np.allclose(
        weighted.codebook, fit(data.repeat(weights, axis=0), MAP, **options).codebook
    )


@pytest.mark.parametrize("options", [{}, {"epochs": 3}])
def test_online_training_follows_the_weights(options):
    data = cloud(1000, 1)
    som = fit(data, MAP, weights=np.where(data[:, 0] < 0.5, 9, 1), method="online", **options)
    assert (som.codebook < 0.5).mean() > 0.62


@pytest.mark.parametrize(("side", "distance"), [(10, 100), (20, 15), (20, 100), (30, 30)])
def test_a_small_distant_group_is_served_as_by_whole_passes(side, distance):
    data = np.random.default_rng(0).normal(size=(30_000, 6))
    group = data[1000:1030]
    group[:, 2] += distance
    lattice = Lattice.rectangular(side, side)
    whole = fit(data, lattice, epochs=10).quantization_error(group)
    sampled = [fit(data, lattice, seed=seed).quantization_error(group) for seed in range(3)]
    assert np.mean(sampled) <= 1.05 * whole


def test_a_sample_gives_every_part_its_true_share():
    data = cloud(50_000)
    data[:50] += 100
    data[50:15_050] = 0.5
    sample = Sampler(data, None).draw(500, np.random.default_rng(0))
    distant, repeated = sample.rows < 50, (data[sample.rows] == 0.5).all(axis=1)
    assert distant.sum() >= 5
    assert np.average(distant, weights=sample.weights) == pytest.approx(0.001, rel=0.2)
    assert np.average(repeated, weights=sample.weights) == pytest.approx(0.3, rel=0.05)


def test_rows_that_differ_only_in_a_tiny_column_are_not_merged():
    data = np.column_stack([np.full(100, 1e30), np.arange(100)])
    assert len(Sampler(data, None).draw(500, np.random.default_rng(0)).rows) == 100
