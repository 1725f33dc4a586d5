import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from som_core.segments.k_means import k_means
from som_core.segments.scores import Silhouettes, adjusted_rand, best_overlaps
from som_core.segments.ward import ward


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_scores_equal_scikit_learns(rng):
    rows, first, second = rng.normal(size=(80, 3)), *rng.integers(4, size=(2, 80))
    first[0] = 4
    assert Silhouettes(rows).of([first]) == pytest.approx([silhouette_score(rows, first)], abs=1e-5)
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_overlaps_are_worked_out_by_hand():
    assert best_overlaps(np.array([0, 0, 0, 1]), np.array([1, 1, 0, 0]), 2).tolist() == [2 / 3, 0.5]


def test_ward_equals_scipys_where_a_weight_is_a_repeated_point(rng):
    points, weights = rng.normal(size=(60, 3)), rng.integers(1, 5, 60)
    tree = hierarchy.ward(points.repeat(weights, axis=0))
    for count, groups in zip([2, 5, 9], ward(points, weights, [2, 5, 9]), strict=True):
        theirs = hierarchy.fcluster(tree, count, "maxclust")
        assert adjusted_rand(groups.repeat(weights), theirs) == 1


def test_ward_ends_on_a_grid_full_of_ties():
    points = np.indices((6, 6), dtype=float).reshape(2, -1).T
    assert [len(set(groups)) for groups in ward(points, np.ones(36), [1, 4, 36])] == [1, 4, 36]


def test_k_means_is_as_tight_as_scikit_learns(rng):
    points, weights = rng.normal(size=(300, 4)), rng.integers(1, 20, 300)
    (groups,) = k_means(points, weights, [6], rng)
    centres = np.array([np.average(points, 0, weights * (groups == each)) for each in range(6)])
    inertia = ((points - centres[groups]) ** 2).sum(axis=1) @ weights
    assert inertia < 1.02 * KMeans(6, n_init=10, random_state=0).fit(points, None, weights).inertia_
