"""Results own their data, say what they do not know, and can be printed and written."""

import contextlib
import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from fuzzyrel import (
    PartitionTree,
    dynamic_clustering,
    elbow,
    fuzzy_cmeans,
    kmeans,
    read_table,
    similarity,
    standardize,
    write_table,
)

IRIS = datasets.load_iris().data
GROWING = 1.2 ** np.arange(30.0)[:, None]


def scramble(value):
    if isinstance(value, np.ndarray):
        value[...] = 0
    else:
        for each in value if isinstance(value, list) else ():
            each.clear()
        value.clear()


@pytest.mark.parametrize("kind", [np.array, pd.DataFrame])
def test_changing_the_samples_changes_no_result(kind):
    def results(samples):
        scores = PartitionTree.from_samples(samples).scores(samples)
        return scores, dynamic_clustering(samples, "none", linkage="average")

    values = np.random.default_rng(0).normal(size=(30, 2))
    expected = results(values.copy())
    scores, classic = results(values if kind is np.array else kind(values, copy=False))
    values[:] = values[::-1] ** 2
    np.testing.assert_array_equal(scores.silhouette, expected[0].silhouette)
    np.testing.assert_array_equal(classic.scores.silhouette, expected[1].scores.silhouette)
    assert classic.relation == expected[1].relation and classic.closure == expected[1].closure
    np.testing.assert_array_equal(classic.standardized, expected[1].standardized)


@pytest.mark.parametrize(
    ("make", "names"),
    [
        (lambda: dynamic_clustering(IRIS).scores, "level count f_statistic xie_beni sse"),
        (lambda: dynamic_clustering(IRIS).best, "classes assignments"),
        (lambda: kmeans(IRIS, 3), "centers"),
        (lambda: elbow(IRIS, [2, 3]), "ks sse results"),
    ],
)
def test_changing_what_a_result_returned_does_not_change_it(make, names):
    result, expected = make(), make()
    for name in names.split():
        scramble(getattr(result, name))
        assert repr(getattr(result, name)) == repr(getattr(expected, name))
    assert str(result) == str(expected)


def test_one_class_and_strays():
    points = np.append(np.arange(40) ** 1.01, [300, 900])[:, None]
    result = dynamic_clustering(points, max_classes=5)
    assert "one class and strays" in result.best.reason and "Try linkage='ward'" in repr(result)
    assert "holds 40 of the 42" in str(PartitionTree.from_samples(points).cut(classes=3))
    assert "holds 40 of the 42" in repr(kmeans(points, 3))
    assert dynamic_clustering(IRIS).notes == ()


@pytest.mark.parametrize("linkage", ["complete", "average", "weighted", "ward"])
def test_linkages_that_ties_can_decide_say_so(linkage):
    points = pd.DataFrame({"x": [0, 1, 2]}, list("abc"))
    there, back = (dynamic_clustering(p, linkage=linkage) for p in (points, points[::-1]))
    assert there.best != back.best and "order of the rows" in repr(there)
    assert "order of the rows" not in repr(dynamic_clustering(points))


@pytest.mark.parametrize("method", [lambda x: kmeans(x, 2), lambda x: fuzzy_cmeans(x, 2), elbow])
def test_columns_that_decide_by_their_scale_are_named(method):
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    assert method(frame).notes == ()
    assert "The column 'b' holds" in repr(method(frame * [1, 1000, 1, 1]))
    wide = frame * [1000, 2000, 500, 1]
    assert "The columns 'c', 'b', 'a' hold" in repr(method(wide))
    assert method(standardize(wide, "zscore")).notes == ()


def test_notes_survive_pickling():
    (note,) = pickle.loads(pickle.dumps(kmeans(IRIS * [1, 1, 1, 1e4], 3))).notes
    assert note.remedy.name == "standardize" and note.count("Try") == 1


@pytest.mark.parametrize("encoding", ["cp1252", "ascii", "utf-8"])
def test_results_print_on_any_console(encoding):
    classic, console = dynamic_clustering(GROWING), io.TextIOWrapper(io.BytesIO(), encoding)
    others = classic, classic.tree.root, kmeans(IRIS, 3), fuzzy_cmeans(IRIS, 3), elbow(GROWING)
    with contextlib.redirect_stdout(console):
        print(PartitionTree.from_samples([[0], [1], [4]]), *others, sep="\n", flush=True)
    lines = console.buffer.getvalue().decode(encoding).splitlines()[:5]
    expected = ["0.25", "|- 0.75", "|  |- 0", "|  `- 1", "`- 2"]
    assert lines == expected if encoding != "utf-8" else lines[2] == "│  ├─ 0"


def test_centres_can_be_written(tmp_path):
    write_table(tmp_path / "k.csv", crisp := kmeans(IRIS, 3))
    assert (
        read_table(tmp_path / "k.csv", id=1).values[:, 0] == crisp.partition.assignments + 1
    ).all()
    columns = (fuzzy := fuzzy_cmeans(IRIS, 2)).to_columns()
    assert list(columns) == ["label", "class", "membership 1", "membership 2"]
    assert columns["membership 2"] == np.asarray(fuzzy.memberships)[:, 1].tolist()


@pytest.mark.parametrize("method", [kmeans, fuzzy_cmeans])
def test_a_generator_as_seed_and_a_repeated_index(method):
    points = np.random.default_rng(0).random((60, 2))
    frame = pd.DataFrame(points, np.arange(60) % 7)
    found = method(frame, 5, seed=np.random.default_rng(3))
    np.testing.assert_array_equal(found.centers, method(points, 5, seed=3).centers)
    assert elbow(IRIS, seed=np.random.default_rng(3)).k == 3
    with pytest.raises(TypeError, match="seed must be"):
        method(points, 2, seed="three")


def test_every_partition_of_a_tree_says_if_the_order_can_decide():
    points = [[0], [1], [2], [7], [8], [9]]
    for linkage in "single", "complete", "average", "weighted", "ward":
        tree = PartitionTree.from_samples(points, linkage=linkage)
        for partition in tree.cut(classes=2), tree.best(points), tree.steadiest():
            assert ("order of the rows" in str(partition)) == (linkage != "single")


def test_every_partition_of_a_tree_advises_a_linkage_that_its_input_allows():
    points = np.append(np.arange(40) ** 1.01, [300, 900])[:, None]
    advised = {
        "ward": [PartitionTree.from_samples(points), dynamic_clustering(points).tree],
        "average": [
            PartitionTree.from_samples(points, "manhattan"),
            PartitionTree.from_distances(abs(points - points.T)),
            PartitionTree(similarity(points)),
            dynamic_clustering(points, decimals=3).tree,
        ],
    }
    for linkage, trees in advised.items():
        for tree in trees:
            chosen = tree.best(points, max_classes=3), tree.steadiest()
            for partition in tree.cut(classes=3), list(tree)[-2], *chosen:
                assert partition.notes[-1].endswith(f"Try linkage={linkage!r}.")
