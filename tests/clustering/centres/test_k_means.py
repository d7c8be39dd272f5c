import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn import cluster, datasets

from fuzzyrel import Partition, elbow, fuzzy_cmeans, kmeans

IRIS = datasets.load_iris().data
METRICS = {"euclidean": "sqeuclidean", "manhattan": "cityblock", "chebyshev": "chebyshev"}


@pytest.mark.parametrize(("size", "k"), [(31, 1), (33, 3), (700, 4), (20_000, 9)])
@pytest.mark.parametrize("max_iter", [3, 300])
def test_kmeans_follows_scikit_learn_from_one_start(size, k, max_iter, either_path):
    points = np.random.default_rng(0).normal(size=(size, 3))
    expected = cluster.KMeans(k, init=points[:k], n_init=1, max_iter=max_iter, tol=0).fit(points)
    result = kmeans(points, k, init=points[:k], max_iter=max_iter)
    assert result.partition == Partition(expected.labels_)
    assert result.sse == pytest.approx(expected.inertia_) == result.cost
    own = result.centers[result.partition.assignments]
    np.testing.assert_allclose(own, expected.cluster_centers_[expected.labels_], atol=1e-12)


def test_iris_reaches_its_known_optimum():
    result = kmeans(IRIS, 3)
    assert result.sse == pytest.approx(78.8514, abs=1e-4) and result.partition.sizes == (50, 62, 38)
    assert elbow(IRIS).k == 3


def least_chebyshev_cost(points):
    size, width = points.shape
    centre, bound = np.tile(np.eye(width), (size, 1)), np.repeat(np.eye(size), width, axis=0)
    rows = np.block([[centre, -bound], [-centre, -bound]])
    costs = np.append(np.zeros(width), np.ones(size))
    return linprog(costs, rows, np.append(points, -points), bounds=(None, None)).fun


@pytest.mark.parametrize("shape", [(40, 1), (41, 2), (60, 4), (900, 3)])
def test_the_chebyshev_centre_is_optimal(shape):
    points = np.random.default_rng(1).exponential(size=shape) ** 2
    assert kmeans(points, 1, metric="chebyshev").cost == pytest.approx(least_chebyshev_cost(points))


@pytest.mark.parametrize("metric", METRICS)
def test_each_metric_ends_at_a_fixed_point(metric, either_path):
    result = kmeans(IRIS, 3, metric=metric, restarts=2)
    classes, costs = result.partition.assignments, cdist(IRIS, result.centers, METRICS[metric])
    np.testing.assert_allclose(costs[np.arange(150), classes], costs.min(axis=1), atol=1e-12)
    groups = [IRIS[classes == j] for j in range(3)]
    least = {
        "euclidean": lambda group: ((group - group.mean(axis=0)) ** 2).sum(),
        "manhattan": lambda group: abs(group - np.median(group, axis=0)).sum(),
        "chebyshev": least_chebyshev_cost,
    }[metric]
    assert result.converged and result.cost == pytest.approx(sum(map(least, groups)))
    assert result.sse == pytest.approx(((IRIS - result.centers[classes]) ** 2).sum())


@pytest.mark.parametrize("metric", METRICS)
def test_an_empty_class_takes_the_farthest_sample(metric, either_path):
    result = kmeans([[0], [1], [2], [9]], 2, metric=metric, init=[[1], [100]])
    assert result.partition.classes == [[0, 1, 2], [3]]
    assert len(kmeans([[0], [0], [1], [1], [2]], 3, metric=metric, init=[[0]] * 3).partition) == 3


@pytest.mark.parametrize("method", [kmeans, fuzzy_cmeans])
def test_units_and_origin_change_nothing(method):
    expected = method(IRIS * 10, 3)
    for factor, offset in ((1e290, 0), (1e-290, 0), (1, 2.0**45)):
        result = method(IRIS * 10 * factor + offset, 3)
        assert result.partition == expected.partition
        np.testing.assert_allclose((result.centers - offset) / factor, expected.centers, atol=0.01)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kmeans([[0], [0], [1]], 3), "k = 3.*distinct samples, 2"),
        (lambda: kmeans(IRIS, 0), "at least 1"),
        (lambda: kmeans(IRIS, 2.5), "whole number"),
        (lambda: kmeans(IRIS, 2, metric="cosine"), "unknown metric"),
        (lambda: kmeans(IRIS, 2, init=IRIS[:3]), r"\(2, 4\); got \(3, 4\)"),
        (lambda: fuzzy_cmeans(IRIS, 2, m=1), "above 1"),
        (lambda: fuzzy_cmeans(IRIS, 3, m=1000), "at most 523 for 3 classes"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_starting_centres_are_read_by_column_name():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    start = frame.iloc[[0, 50, 100]]
    found = (
        kmeans(frame, 3, init=init, max_iter=1).centers for init in (start, start[list("dcba")])
    )
    np.testing.assert_array_equal(*found)
