from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score as rand

from som_core import Lattice, fit
from som_core.segments import divide, unit_segments, winners_within


def standardised(rows):
    return ((rows - np.nanmean(rows, axis=0)) / np.nanstd(rows, axis=0)).astype(np.float32)


def divided(rows, **options):
    return divide(standardised(rows), **options)


def groups_of(found):
    return found.segment_groups[found.segments]


def groups_at(centres, sizes, spread=1):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(0).normal(size=(len(groups), len(centres[0])))
    return np.array(centres)[groups] + noise * spread, groups


def with_blanks(rows, seed=0):
    holed = np.where(np.random.default_rng(seed).random(rows.shape) < 0.5, np.nan, rows)
    kept = ~np.isnan(holed).all(axis=1)
    return holed[kept], kept


@pytest.mark.parametrize("method", ["k-means", "ward"])
def test_separate_groups_are_found_clear_stable_and_numbered_by_size(method):
    rows, groups = groups_at([[0, 0], [9, 0], [0, 9], [9, 9]], [40, 160, 20, 80])
    found = divided(rows, method=method)
    assert (found.segments == np.array([2, 0, 3, 1])[groups]).all()
    assert found.segment_groups.tolist() == [0, 1, 2, 3]
    assert (found.verdict, list(found.scores)) == ("clear", list(range(2, 11)))
    assert min(found.stability.overall, *found.stability.per_segment) > 0.95
    assert set(found.stability.counts) == {4}


@pytest.mark.parametrize(("count", "width"), [(12, 3), (15, 2), (15, 12), (20, 6)])
def test_many_plain_clusters_are_all_found(count, width):
    rng = np.random.default_rng(count)
    grid = np.column_stack(np.divmod(np.arange(count), 4))
    centres = 9 * grid if width == 2 else rng.normal(0, 60 / width, (count, width))
    rows, groups = groups_at(centres, [60] * count)
    found = divided(rows)
    assert (found.count, found.n_groups) == (count, count)
    assert rand(found.segments, groups) > 0.99


def test_two_near_groups_are_not_merged_because_a_third_lies_far_off():
    rows, groups = groups_at([[0, 0], [4, 4], [17, 17]], [100, 100, 100])
    found = divided(rows)
    assert found.scores[2] > found.scores[3]
    assert rand(groups_of(found), groups) > 0.95


def test_borders_follow_groups_of_unequal_spread():
    spreads = np.repeat([1.5, 0.4], [500, 100])[:, None]
    rows, groups = groups_at([[0, 0], [6, 0]], [500, 100], spreads)
    assert rand(divided(rows, count=2).segments, groups) > 0.9


def two_long_groups():
    rng = np.random.default_rng(0)
    groups = np.arange(1200) % 2
    along = rng.uniform(size=(1200, 1)) + rng.normal(0, 0.1, (1200, 3))
    return np.column_stack([along, groups[:, None] + rng.normal(0, 0.1, (1200, 3))]), groups


@pytest.mark.parametrize("count", [None, 3, 11])
@pytest.mark.parametrize("method", ["k-means", "ward"])
def test_segments_lie_inside_groups(count, method):
    rows, groups = two_long_groups()
    found = divided(rows, count=count, method=method)
    assert rand(groups_of(found), groups) == 1
    assert found.count == count if count else 4 <= found.count <= 8
    assert count or method == "ward" or np.bincount(found.segments).min() >= 0.04 * len(rows)


def test_asking_for_the_number_that_was_found_changes_nothing():
    rows, _ = two_long_groups()
    found = divided(rows)
    assert (divided(rows, count=found.count).segments == found.segments).all()


def test_groups_of_unrelated_noise_are_not_cut_further():
    rows, _ = groups_at([[0, 0, 0, 0], [8, 8, 0, 0]], [800, 700])
    found = divided(rows)
    assert (found.count, found.n_groups) == (2, 2)


def test_wards_segments_nest():
    rows = np.random.default_rng(0).normal(size=(400, 3))
    fewer, more = (divided(rows, count=count, method="ward").segments for count in (5, 6))
    assert len(set(zip(fewer, more, strict=True))) == 6


@pytest.mark.parametrize("n_rows", [300, 7000])
def test_the_order_of_rows_plays_no_part(n_rows):
    rng = np.random.default_rng(0)
    rows, order = standardised(rng.normal(size=(n_rows, 4))), rng.permutation(n_rows)
    assert (divide(rows).segments[order] == divide(rows[order]).segments).all()


@pytest.mark.parametrize("method", ["k-means", "ward"])
def test_equally_large_segments_keep_their_numbers_in_any_order_of_rows(method):
    rows, _ = groups_at([[0, 0], [9, 0], [0, 9], [9, 9]], [50] * 4)
    found = divided(rows, method=method)
    for seed in range(4):
        order = np.random.default_rng(seed).permutation(len(rows))
        again = divided(rows[order], method=method)
        assert (again.segments == found.segments[order]).all()
        assert (again.segment_groups == found.segment_groups).all()


def test_the_reported_stability_is_that_of_runs_on_new_rows():
    errors = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        loadings = rng.normal(size=(2 + seed % 2, 6))
        tables = [
            standardised(
                rng.normal(size=(800, len(loadings))) @ loadings + rng.normal(size=(800, 6))
            )
            for _ in range(4)
        ]
        runs = [divide(rows) for rows in tables]
        found = [run.borders.segments(tables[0]) for run in runs]
        true = np.mean([rand(*pair) for pair in combinations(found, 2)])
        errors.append(np.mean([run.stability.overall for run in runs]) - true)
    assert abs(np.mean(errors)) < 0.06


CLOUDS = {
    "uniform": lambda rng: rng.random((1000, 2)),
    "bell": lambda rng: rng.normal(size=(300, 5)),
    "correlated": lambda rng: rng.normal(size=(500, 1)) + rng.normal(0, 0.3, (500, 4)),
    "skewed": lambda rng: rng.exponential(size=(1000, 3)),
    "wide": lambda rng: rng.normal(size=(60, 200)),
    "ratings": lambda rng: rng.binomial(4, 0.5, (2000, 2)).astype(float),
    "flags": lambda rng: rng.integers(2, size=(1000, 4)).astype(float),
}


@pytest.mark.parametrize("cloud", CLOUDS)
def test_one_cloud_is_one_group_and_gets_a_convenient_number_of_slices(cloud):
    found = divided(CLOUDS[cloud](np.random.default_rng(0)))
    assert (found.verdict, found.n_groups) == ("none", 1)
    assert 4 <= found.count <= 8


@pytest.mark.parametrize("cloud", ["uniform", "bell", "correlated", "ratings"])
def test_blanks_make_no_groups_in_one_cloud(cloud):
    assert divided(with_blanks(CLOUDS[cloud](np.random.default_rng(0)))[0]).verdict == "none"


@pytest.mark.parametrize("seed", range(3))
def test_clear_groups_stay_clear_with_half_their_cells_blank(seed):
    rng = np.random.default_rng(seed)
    rows, groups = groups_at(rng.normal(0, 5, (3 + seed, 10)), [150] * (3 + seed))
    holed, kept = with_blanks(rows, seed)
    found = divided(holed)
    assert (found.verdict, found.n_groups) == ("clear", 3 + seed)
    assert rand(groups_of(found), groups[kept]) > 0.9


def test_a_few_rows_are_clear_if_their_groups_are_tight_and_otherwise_too_few_to_tell():
    tight = divided(groups_at([[0, 0], [9, 0], [0, 9]], [3, 3, 3], 0.3)[0])
    assert (tight.count, tight.verdict) == (3, "clear")
    assert divided(np.random.default_rng(0).normal(size=(20, 3))).verdict == "unknown"


def test_groups_that_overlap_without_a_dip_are_not_called_one_cloud():
    found = divided(groups_at([[0, 0, 0], [1.6, 1.6, 1.6]], [2200, 800])[0])
    assert (found.n_groups, found.verdict) == (2, "weak")


def test_slices_of_a_round_cloud_are_unstable():
    found = divided(CLOUDS["bell"](np.random.default_rng(0)))
    assert (found.holds, found.stability.overall < 0.6) == (False, True)


def test_flags_that_go_together_are_real_clusters():
    rng = np.random.default_rng(0)
    flags = np.repeat([0, 1], 100)[:, None] ^ (rng.random((200, 8)) < 0.1)
    found = divided(flags.astype(float))
    assert (found.n_groups, found.verdict) == (2, "clear")


def test_more_segments_than_groups_leave_the_groups_as_they_are():
    rows, groups = groups_at([[0, 0], [9, 9]], [150, 150])
    found = divided(rows, count=7)
    assert (found.count, found.verdict, rand(groups_of(found), groups)) == (7, "clear", 1)


def test_outliers_get_no_segment_to_themselves():
    rows, groups = groups_at([[0, 0], [6, 0], [3, 60]], [100, 100, 1])
    scores = ((rows - rows[:200].mean(axis=0)) / rows[:200].std(axis=0)).astype(np.float32)
    assert rand(divide(scores, count=2, limits=4).segments[:200], groups[:200]) > 0.9


@pytest.mark.parametrize("side", [2, 3, 12])
def test_each_row_lies_on_the_nearest_unit_of_its_own_segment(side):
    rows = standardised(np.random.default_rng(side).normal(size=(500, 5)))
    som = fit(rows, Lattice.rectangular(side, side))
    found = divide(rows, count=7, most=side**2)
    owners = unit_segments(found.borders, som.codebook, som.winners(rows), found.segments)
    winners = winners_within(som.codebook, owners, rows, som.winners(rows), found.segments)
    distances = np.linalg.norm(rows[:, None] - som.codebook, axis=2)
    distances[owners != found.segments[:, None]] = np.inf
    assert (winners == distances.argmin(axis=1)).all()
    assert len(set(owners)) == found.count == min(7, side**2)
    assert (found.borders.segments(rows) == found.segments).all()
