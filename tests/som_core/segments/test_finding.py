import numpy as np
import pytest

from som_core import fit
from som_core.segments import find_segments
from som_core.segments.scores import adjusted_rand


def segment(rows, **options):
    rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    som = fit(rows)
    winners = som.winners(rows)
    found = find_segments(rows, som.codebook, winners, **options)
    return found, found.unit_segments[winners]


def groups_at(centres, sizes, spread=1):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(0).normal(size=(len(groups), len(centres[0])))
    return np.array(centres)[groups] + noise * spread, groups


@pytest.mark.parametrize("method", ["k-means", "ward"])
def test_separate_groups_are_found_clear_stable_and_numbered_by_size(method):
    rows, groups = groups_at([[0, 0], [9, 0], [0, 9], [9, 9]], [40, 160, 20, 80])
    found, segments = segment(rows, method=method)
    assert (segments == np.array([2, 0, 3, 1])[groups]).all()
    assert (found.verdict, list(found.scores)) == ("clear", list(range(2, 11)))
    assert min(found.stability.overall, *found.stability.per_segment) > 0.95


def test_two_near_groups_are_not_merged_because_a_third_lies_far_off():
    rows, groups = groups_at([[0, 0], [4, 4], [17, 17]], [100, 100, 100])
    found, segments = segment(rows)
    assert found.scores[2] > found.scores[3]
    assert adjusted_rand(segments, groups) > 0.95


def test_borders_follow_groups_of_unequal_spread():
    rows, groups = groups_at(
        [[0, 0], [6, 0]], [500, 100], np.repeat([1.5, 0.4], [500, 100])[:, None]
    )
    assert adjusted_rand(segment(rows, count=2)[1], groups) > 0.9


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
def test_one_cloud_has_no_real_clusters_and_gets_a_convenient_number_of_slices(cloud):
    found, _ = segment(CLOUDS[cloud](np.random.default_rng(0)))
    assert found.verdict == "none"
    assert 3 <= found.count <= 5


def test_a_few_rows_are_clear_if_their_groups_are_tight_and_otherwise_too_few_to_tell():
    tight, _ = segment(groups_at([[0, 0], [9, 0], [0, 9]], [3, 3, 3], 0.3)[0])
    assert (tight.count, tight.verdict) == (3, "clear")
    loose, _ = segment(np.random.default_rng(0).normal(size=(20, 3)))
    assert loose.verdict == "unknown"


def test_groups_that_overlap_without_a_dip_are_not_called_one_cloud():
    rows, _ = groups_at([[0, 0, 0], [1.6, 1.6, 1.6]], [2200, 800])
    found, _ = segment(rows)
    assert (found.count, found.verdict) == (2, "weak")


def test_slices_of_a_round_cloud_are_unstable():
    assert segment(CLOUDS["bell"](np.random.default_rng(0)), count=5)[0].stability.overall < 0.6


def test_flags_that_go_together_are_real_clusters():
    rng = np.random.default_rng(0)
    flags = np.repeat([0, 1], 100)[:, None] ^ (rng.random((200, 8)) < 0.1)
    found, _ = segment(flags.astype(float))
    assert (found.count, found.verdict) == (2, "clear")


def test_too_many_segments_do_not_deny_the_clusters_that_are_there():
    rows, _ = groups_at([[0, 0], [9, 9]], [150, 150])
    assert segment(rows, count=7)[0].verdict == "weak"


def test_outliers_get_no_segment_to_themselves():
    rows, groups = groups_at([[0, 0], [6, 0], [3, 60]], [100, 100, 1])
    _, segments = segment(rows, count=2, outliers=np.array([200]))
    assert adjusted_rand(segments[:200], groups[:200]) > 0.9
