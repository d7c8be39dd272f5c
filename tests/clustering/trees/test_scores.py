import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn import metrics

from fuzzyrel import PartitionTree


@pytest.mark.parametrize("linkage", ["single", "ward"])
@pytest.mark.parametrize("decimals", [1, 9])
def test_scores_meet_their_definitions(linkage, decimals, either_path):
    points = np.random.default_rng(0).normal(size=(60, 3)).round(decimals)
    tree = PartitionTree.from_samples(points, linkage=linkage)
    scores = tree.scores(points)
    for i, partition in enumerate(tree):
        classes, k = partition.assignments, len(partition)
        centres = np.array([points[classes == j].mean(axis=0) for j in range(k)])
        within = ((points - centres[classes]) ** 2).sum()
        expected = [np.nan] * 3
        if 1 < k < 60:
            expected = [
                metrics.calinski_harabasz_score(points, classes),
                stats.f.ppf(0.95, k - 1, 60 - k),
                metrics.silhouette_score(points, classes),
            ]
        xie_beni = within / 60 / pdist(centres, "sqeuclidean").min() if k > 1 else np.nan
        names = "count", "sse", "xie_beni", "f_statistic", "f_critical", "silhouette"
        found = [getattr(scores, name)[i] for name in names]
        np.testing.assert_allclose(found, [k, within, xie_beni, *expected], rtol=1e-9, atol=1e-12)
    assert np.allclose(
        scores.to_columns(9)["xie_beni"][:-1], scores.xie_beni[scores.count <= 9][:-1]
    )


def test_samples_are_matched_to_the_tree_by_label():
    frame = pd.DataFrame({"x": [0, 1, 5, 7]}, list("abcd"))
    tree = PartitionTree.from_samples(frame)
    assert tree.scores(frame.loc[list("cadb")]).sse.tolist() == [0, 0.5, 2.5, 32.75]
    with pytest.raises(ValueError, match="4 and 3"):
        tree.scores(np.ones((3, 1)))
