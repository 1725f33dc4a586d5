import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from som_sheets.drawing.colours import pack, unpack
from som_sheets.palette.histogram import Histogram
from som_sheets.palette.main_colours import main_colours
from som_sheets.palette.oklab import distances, from_oklab, to_oklab
from som_sheets.palette.pixels import read_pixels
from tests.som_sheets.palette.pictures import PHOTOGRAPH


def listed(pixels, count=8):
    return main_colours(np.atleast_2d(pixels), Histogram.of(np.asarray(pixels)), count)


def mean_error(pixels, colours):
    return distances(to_oklab(pixels), to_oklab(colours)).min(axis=1).mean()


def test_oklab_has_its_published_values_and_an_exact_inverse():
    expected = [[1, 0, 0], [0.628, 0.225, 0.126], [0.452, -0.032, -0.312]]
    assert to_oklab([0xFFFFFF, 0xFF0000, 0x0000FF]) == pytest.approx(np.array(expected), abs=1e-3)
    colours = np.arange(0, 2**24, 997)
    assert np.array_equal(from_oklab(to_oklab(colours)), colours)


@given(st.integers(0, 999), st.integers(1, 6000), st.integers(1, 30), st.floats(0, 120))
def test_main_colours_are_real_distinct_in_order_and_add_up(seed, size, count, spread):
    rng = np.random.default_rng(seed)
    pixels = pack(
        rng.choice(rng.integers(256, size=(5, 3)), size) + rng.normal(0, spread, (size, 3))
    )
    main = listed(pixels, count)
    numbers, shares = [colour.number for colour in main], [colour.share for colour in main]
    assert 1 <= len(set(numbers)) == len(main) <= count
    assert set(numbers) <= set(pixels)
    assert shares == sorted(shares, reverse=True)
    assert sum(round(1000 * share) for share in shares) == 1000
    winners = distances(to_oklab(pixels), to_oklab(numbers)).argmin(axis=1)
    assert shares == pytest.approx(np.bincount(winners) / size, abs=0.001)


def test_flat_colours_come_back_exactly_despite_soft_edges():
    brand = [0xFFFFFF, 0x1A73E8, 0xF5F5F5, 0xE8710A]
    rng = np.random.default_rng(0)
    first, second = unpack(rng.choice(brand, (2, 6000)))
    edges = pack(first + (second - first) * rng.random((6000, 1)) + rng.normal(0, 2, (6000, 3)))
    pixels = np.concatenate([np.repeat(brand, [30_000, 15_000, 9000, 3000]), edges])
    assert [colour.number for colour in listed(pixels)][:4] == brand


def test_shades_that_nobody_can_tell_apart_are_one_colour():
    pixels = pack(np.random.default_rng(0).integers(-1, 2, (5000, 3)) + np.array([200, 60, 40]))
    assert [colour.share for colour in listed(pixels)] == [1]


@pytest.mark.parametrize("vivid", [(225, 30, 40), (250, 210, 0), (20, 90, 235), (0, 190, 90)])
@pytest.mark.parametrize("count", [3, 8])
def test_a_small_vivid_patch_is_kept(vivid, count):
    rng = np.random.default_rng(0)
    dull = rng.uniform(20, 235, (30_000, 1)) + rng.normal(0, 7, (30_000, 3))
    main = listed(pack(np.vstack([dull, vivid + rng.normal(0, 5, (90, 3))])), count)
    [accent] = [colour for colour in main if colour.accent]
    assert np.abs(unpack(accent.number) - vivid).max() < 20
    assert accent.share == pytest.approx(0.003, abs=0.002)


def test_a_few_stray_pixels_are_no_accent():
    greys = np.random.default_rng(0).integers(256, size=30_000) * 0x010101
    main = listed(np.append(greys, [0xFF00FF] * 3))
    assert len(main) == 8
    assert 0xFF00FF not in [colour.number for colour in main]


@pytest.mark.parametrize("count", [4, 8, 16])
def test_a_photograph_is_covered_better_than_by_median_cut(count):
    pixels = read_pixels(PHOTOGRAPH).visible()
    cut = Image.fromarray(unpack(pixels)[None].astype(np.uint8)).quantize(count).getpalette()
    ours = [colour.number for colour in listed(pixels, count)]
    assert mean_error(pixels, ours) < mean_error(pixels, pack(np.reshape(cut, (-1, 3))))


def test_grouping_keeps_real_colours_and_all_the_weight():
    exact = Histogram.of(read_pixels(PHOTOGRAPH).visible())
    grouped = exact.grouped(500)
    assert 250 < len(grouped.colours) <= 500
    assert set(grouped.colours) <= set(exact.colours)
    assert grouped.weights @ grouped.points == pytest.approx(exact.weights @ exact.points, abs=2e-3)
