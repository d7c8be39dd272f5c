"""Every other operation, at a small size, a usual one and ten times that."""

import contextlib
import io
import itertools
import pickle
import tempfile
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import sparse, stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

import fuzzyrel as fr
from fuzzyrel import FuzzyRelation, PartitionTree, plot
from fuzzyrel.cli import main
from tests.benchmarks.harness import Lines, duration, measure
from tests.benchmarks.inputs import degrees, network, samples

HEADER = (
    "| Operation | Small | Usual | Ten times | Like work elsewhere | Its time, ten times |\n|"
    + "---|" * 6
)


def on_dense(size, folder):
    a, b, names = (
        degrees("uniform", size),
        degrees("two-digit", size),
        [f"x{i}" for i in range(size)],
    )
    R, S, frame = FuzzyRelation(a, names), FuzzyRelation(b, names), pd.DataFrame(a, names, names)
    shuffled, members, upper = S.restrict(names[::-1]), fr.FuzzySet(b[0], names), R | S
    alike, order = fr.similarity(samples("blobs", size, 4)), FuzzyRelation(np.triu(a))
    fresh = np.array(alike)
    return {
        "construct": (
            lambda: FuzzyRelation(a, names),
            "copy, min, max",
            lambda: (a.copy(), a.min(), a.max()),
        ),
        "construct from pandas": (lambda: FuzzyRelation(frame),),
        "`R[x, y]`": (lambda: R["x1", "x2"], "pandas `at`", lambda: frame.at["x1", "x2"]),
        "`R \\| S`": (lambda: R | S, "`np.maximum`", lambda: np.maximum(a, b)),
        "`R \\| S`, labels reordered": (lambda: R | shuffled,),
        "`R & R.T`": (lambda: R & R.T, "`np.minimum`", lambda: np.minimum(a, a.T)),
        "`~R`": (lambda: ~R, "`1 - A`", lambda: 1 - a),
        "`R <= S`, true": (lambda: R <= upper, "NumPy", lambda: (a <= b).all()),
        "`cut`": (lambda: R.cut(0.5), "NumPy", lambda: (a >= 0.5).astype(float)),
        "`map`": (lambda: R.map(np.sqrt), "`np.sqrt`", lambda: np.sqrt(a)),
        "`round`": (lambda: R.round(2), "`np.round`", lambda: a.round(2)),
        "`levels`": (lambda: S.levels, "`np.unique`", lambda: np.unique(b)),
        "`restrict`": (
            lambda: R.restrict(names[::2]),
            "pandas `loc`",
            lambda: frame.loc[names[::2], names[::2]],
        ),
        "`A @ R`": (lambda: members @ R, "NumPy", lambda: np.minimum(b[0][:, None], a).max(axis=0)),
        "`R @ A`": (lambda: R @ members, "NumPy", lambda: np.minimum(b[0], a).max(axis=1)),
        "`cartesian`": (
            lambda: fr.cartesian(members, members),
            "NumPy",
            lambda: np.minimum.outer(b[0], b[0]),
        ),
        "construct, `is_tolerance()`, true": (
            lambda: FuzzyRelation(fresh).is_tolerance(),
            "NumPy",
            lambda: (fresh == fresh.T).all(),
        ),
        '`check("symmetric")`, false': (lambda: R.check("symmetric"),),
        '`check("transitive")`, false': (lambda: R.check("transitive"),),
        "`strongest_path`": (lambda: fr.strongest_path(R, "x1", "x2"),),
        "`reachable`": (lambda: fr.reachable(R, ["x1"]),),
        "`nondominated`": (lambda: fr.nondominated(R),),
        "`linear_extension`": (lambda: fr.linear_extension(order),),
        "`PartitionTree(R)`": (lambda: PartitionTree(alike),),
        "`to_pandas`": (R.to_pandas, "`DataFrame`", lambda: pd.DataFrame(a, names, names)),
        "`to_sparse`": (R.to_sparse, "`csr_array`", lambda: sparse.csr_array(a)),
        "pickle and load": (
            lambda: pickle.loads(pickle.dumps(R)),
            "an array",
            lambda: pickle.loads(pickle.dumps(a)),
        ),
        "`str`": (lambda: str(R), "pandas", lambda: str(frame)),
        "`plot.heatmap`": (partial(drawn, plot.heatmap, alike),),
        "`plot.graph`": (partial(drawn, plot.graph, alike),),
    }


def on_pairs(count, folder):
    matrix = network(count // 5, count)
    R, path = FuzzyRelation(matrix), folder / "pairs.csv"
    triples = [(f"x{x}", f"x{y}", degree) for x, y, degree in R.pairs()]
    frame, both = pd.DataFrame(triples, columns=["source", "target", "degree"]), R | R.T
    frame.to_csv(path, index=False)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(triples)
    return {
        "construct from SciPy": (lambda: FuzzyRelation(matrix),),
        "`from_pairs`": (
            lambda: FuzzyRelation.from_pairs(triples),
            "NetworkX",
            lambda: nx.DiGraph().add_weighted_edges_from(triples),
        ),
        "`from_weights`": (lambda: FuzzyRelation.from_weights(triples, scale="jaccard"),),
        "`from_networkx`": (
            lambda: FuzzyRelation.from_networkx(graph),
            "`to_scipy_sparse_array`",
            lambda: nx.to_scipy_sparse_array(graph),
        ),
        "`to_networkx`": (
            R.to_networkx,
            "`from_scipy_sparse_array`",
            lambda: nx.from_scipy_sparse_array(matrix, create_using=nx.DiGraph),
        ),
        "`pairs()`": (lambda: list(R.pairs()),),
        "`R \\| R.T`": (lambda: R | R.T, "SciPy `maximum`", lambda: matrix.maximum(matrix.T)),
        "`cut`": (lambda: R.cut(0.5), "SciPy", lambda: matrix >= 0.5),
        "`is_antisymmetric()`": (R.is_antisymmetric,),
        "`strongest_path`": (lambda: fr.strongest_path(both, 1, 2),),
        "`backbone`, symmetric": (lambda: fr.backbone(both),),
        "`read_relation`": (
            lambda: fr.read_relation(path),
            "`pd.read_csv` alone",
            lambda: pd.read_csv(path),
        ),
        "`write_table`": (
            lambda: fr.write_table(folder / "out.csv", R),
            "`to_csv`",
            lambda: frame.to_csv(folder / "out.csv"),
        ),
    }


def on_samples(size, folder):
    points, columns = samples("blobs", size, 6), list("uvwxyz")
    table = fr.Table(points, [f"s{i}" for i in range(size)], columns)
    frame, few = pd.DataFrame(points, table.labels, columns), points[: max(size // 20, 9)]
    tree, result = (
        PartitionTree.from_samples(points, linkage="single"),
        fr.kmeans(points, 4, restarts=1),
    )
    Z, text, workbook = tree.to_linkage(), folder / "table.csv", folder / "table.xlsx"
    fr.write_table(text, table)
    fr.write_table(workbook, table)
    return {
        "`standardize`": (
            lambda: fr.standardize(points, "zscore"),
            "SciPy `zscore`",
            lambda: stats.zscore(points),
        ),
        "`similarity`, of a twentieth": (
            lambda: fr.similarity(few),
            "`cdist`",
            lambda: cdist(few, few),
        ),
        "`similarity`, correlation, of a twentieth": (
            lambda: fr.similarity(few, "signed_correlation"),
            "`cdist`",
            lambda: cdist(few, few, "correlation"),
        ),
        "`similarity`, 10 neighbours": (
            lambda: fr.similarity(points, neighbors=10),
            "scikit-learn",
            lambda: kneighbors_graph(points, 10, n_jobs=-1),
        ),
        "`dynamic_clustering`": (lambda: fr.dynamic_clustering(points),),
        "`from_linkage`, `levels`": (lambda: PartitionTree.from_linkage(Z).levels,),
        "`cut`, `classes`": (
            lambda: tree.cut(classes=5).classes,
            "`fcluster`",
            lambda: hierarchy.fcluster(Z, 5, "maxclust"),
        ),
        "`to_newick`": (tree.to_newick,),
        "`print(tree)`": (lambda: str(tree),),
        "`scores`, printed": (lambda: str(tree.scores(points)),),
        "`scores`, all `xie_beni`": (lambda: tree.scores(points).xie_beni,),
        "`best` by silhouette": (lambda: tree.best(points, "silhouette"),),
        "`kmeans`, k = 8": (lambda: fr.kmeans(points, 8),),
        "`kmeans`, Manhattan, one start": (
            lambda: fr.kmeans(points, 8, metric="manhattan", restarts=1),
        ),
        "`kmeans`, Chebyshev, one start": (
            lambda: fr.kmeans(points, 8, metric="chebyshev", restarts=1),
        ),
        "`elbow`": (lambda: fr.elbow(points),),
        "`read_table`, CSV": (
            lambda: fr.read_table(text),
            "`pd.read_csv`",
            lambda: pd.read_csv(text),
        ),
        "`read_table`, xlsx": (
            lambda: fr.read_table(workbook),
            "`pd.read_excel`",
            lambda: pd.read_excel(workbook, engine="calamine"),
        ),
        "`write_table`, CSV": (
            lambda: fr.write_table(text, table),
            "`to_csv`",
            lambda: frame.to_csv(folder / "out.csv"),
        ),
        "`write_table`, xlsx": (
            lambda: fr.write_table(workbook, table),
            "`to_excel`",
            lambda: frame.to_excel(folder / "out.xlsx"),
        ),
        "`fuzzyrel cluster`, in process": (partial(quietly, "cluster", text),),
        "`plot.dendrogram`": (partial(drawn, plot.dendrogram, tree),),
        "`plot.scatter`": (partial(drawn, plot.scatter, points, result),),
        "`plot.parallel_coordinates`": (partial(drawn, plot.parallel_coordinates, points, result),),
    }


def drawn(picture, *arguments):
    picture(*arguments, ax=Figure().add_subplot()).figure.savefig(io.BytesIO())


def quietly(*arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        assert not main(list(map(str, arguments)))


GROUPS = {
    "dense relations of 10, 1,000 and 3,162 objects": (on_dense, (10, 1000, 3162)),
    "sparse relations of 100, 100,000 and 1,000,000 pairs": (on_pairs, (100, 100_000, 1_000_000)),
    "tables of 50, 5,000 and 50,000 samples": (on_samples, (50, 5000, 50_000)),
}


def line(name, operations):
    times = [duration(measure(each[name][0], seconds=0.1).seconds) for each in operations]
    _, *peer = operations[-1][name]
    like = [peer[0], duration(measure(peer[1], seconds=0.1).seconds)] if peer else ["", ""]
    return [f"| {' | '.join([name, *times, *like])} |"]


def jobs():
    for title, (operations_on, sizes) in GROUPS.items():
        with contextlib.ExitStack() as stack:
            folders = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in sizes)
            operations = list(itertools.starmap(operations_on, zip(sizes, folders, strict=True)))
            yield Lines(title, lambda title=title: [f"| **On {title}** | | | | | |"])
            for name in operations[0]:
                yield Lines(name, partial(line, name, operations))
