import numpy as np
import pytest
from sklearn import datasets

from fuzzyrel import Partition, elbow, kmeans, standardize
from fuzzyrel.clustering.centres import knees
from tests import shared

IRIS = datasets.load_iris().data


def groups(centres, each, seed=0):
    truth = np.arange(len(centres) * each) % len(centres)
    points = np.asarray(centres, float)[truth]
    return points + np.random.default_rng(seed).normal(size=points.shape), truth


def grid(width, height):
    return [[12 * x, 12 * y] for x in range(width) for y in range(height)]


@pytest.mark.parametrize(
    ("centres", "each"),
    [
        (grid(3, 3), 10),
        (grid(6, 5), 15),
        (15 * np.eye(20), 5),
        (200 * np.eye(14), 2),
        (20 * np.arange(12)[:, None], 12),
        ([[x + far, y + far] for x, y in grid(2, 2) for far in (0, 300, 700)], 15),
    ],
    ids=["9", "30 on a grid", "20 equidistant", "14 pairs", "12 in a line", "3 groups of 4"],
)
def test_the_usual_range_does_not_decide_the_count(centres, each):
    points, truth = groups(centres, each)
    found = elbow(points)
    assert found.k == len(centres) < found.ks[-1] and found.has_knee and not found.notes
    assert found.results[found.k].partition == Partition(truth)


def test_the_search_goes_on_while_groups_remain_and_says_where_it_stops(monkeypatch):
    points, _ = groups(30 * np.eye(25), 8)
    monkeypatch.setattr(knees, "REACHES", (15, 30))
    assert elbow(points).k == 25
    monkeypatch.setattr(knees, "REACHES", (15,))
    assert "there seem to be more groups" in repr(elbow(points))


@pytest.mark.parametrize("kind", ["random", "standard_normal"])
@pytest.mark.parametrize("shape", [(20, 1), (20, 20), (60, 3), (150, 1), (400, 10), (2000, 2)])
def test_one_cloud_has_no_knee(kind, shape):
    found = elbow(getattr(np.random.default_rng(5), kind)(shape))
    assert found.k == 1 and not found.has_knee and "no knee" in repr(found)
    assert found.results[1].partition.sizes == (shape[0],)


def test_rounding_and_outliers_neither_make_groups_nor_hide_them():
    cloud = np.random.default_rng(1).normal(size=(600, 1))
    assert elbow(cloud.round(1)).k == 1 == elbow(np.vstack([cloud, [[999999]]])).k
    points, _ = groups(grid(3, 1), 40)
    assert elbow(points.round()).k == 3 and elbow(np.vstack([points, [[999999, 0]]])).k == 4


@pytest.mark.parametrize(("columns", "codes"), [(3, 2), (6, 2), (4, 3), (2, 4)])
def test_random_answers_to_a_survey_have_no_knee(columns, codes):
    answers = np.random.default_rng(3).integers(codes, size=(250, columns))
    assert elbow(answers).k == 1 == elbow(standardize(answers, "zscore")).k


def test_groups_of_coded_rows_are_counted_and_not_their_distinct_rows():
    random = np.random.default_rng(4)
    opinions = np.kron(np.eye(3), np.ones((50, 5))) > 0
    assert elbow(opinions ^ (random.random(opinions.shape) < 0.1)).k == 3
    assert elbow(np.repeat(np.eye(12), 5, axis=0)).k == 12
    assert elbow(random.integers([2, 3], size=(120, 2)) * [100, 1]).k == 2


def test_a_long_tail_is_not_cut_into_groups():
    tables = np.random.default_rng(6).lognormal(0, 1.5, (10, 80, 3))
    assert sum(elbow(table).has_knee for table in tables) <= 1


@pytest.mark.parametrize("scaling", ["none", "range", "zscore"])
def test_three_irises(scaling):
    assert elbow(standardize(IRIS, scaling)).k == 3


def test_three_wines():
    assert elbow(standardize(datasets.load_wine().data, "zscore")).k == 3


@pytest.mark.parametrize(("name", "count"), [("fcps_hepta", 7), ("sipu_s2", 15), ("sipu_d31", 31)])
def test_published_groups(name, count):
    assert elbow(np.load(shared.path(f"battery/{name}.npz"))["samples"]).k == count


def test_given_counts():
    points, _ = groups(20 * np.eye(12), 6)
    short = elbow(points, range(2, 8))
    assert (short.k, short.has_knee, short.ks.tolist()) == (7, False, [2, 3, 4, 5, 6, 7])
    assert "7 is only the end of ks: a wider search finds a knee at 12" in repr(short)
    assert "12 is the end of ks" in repr(elbow(points, [4, 12]))
    assert elbow(points, [4, 12, 15]).notes == ()
    assert elbow(IRIS, range(1, 25)).k == 3
    assert elbow(np.random.default_rng(2).random((90, 2)), [3, 4, 5]).k == 1


def test_other_metrics_and_units():
    points, _ = groups(grid(4, 3), 8)
    assert elbow(points, metric="manhattan").k == 12
    assert elbow(points * 1e200).k == elbow(points * 1e-200).k == elbow(points + 1e12).k == 12


def test_its_results_are_those_of_kmeans():
    found = elbow(IRIS, seed=4)
    assert found.sse.tolist() == [kmeans(IRIS, k, seed=4).sse for k in range(2, 10)]


def test_tiny_tables():
    assert elbow([[1, 2]] * 5).k == elbow([[0], [1]]).k == 1
    assert "only 4 samples" in repr(elbow([[0], [1], [30], [32]]))


@pytest.mark.parametrize("count", [2, 4, 7])
def test_the_elbow_finds_separate_blobs(count):
    centres = 20 * np.eye(count)
    assert elbow(datasets.make_blobs(210, centers=centres, random_state=0)[0]).k == count


def test_the_default_elbow_stops_at_the_distinct_samples():
    assert elbow([[0], [1], [5]] * 9).ks.tolist() == [2, 3]
    assert elbow([[0], [1], [2], [50], [51], [53]]).k == 2
