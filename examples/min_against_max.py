"""Points in a disc have no classes. MIN linkage peels off a few; MAX cuts the disc into slices."""

import numpy as np
from matplotlib.figure import Figure

from fuzzyrel import PartitionTree, plot

area, turn = np.random.default_rng(1).random((2, 60))
points = np.sqrt(area)[:, None] * np.column_stack(
    [np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)]
)

figure = Figure(figsize=(13, 8), layout="constrained")
for (left, right), linkage in zip(figure.subplots(2, 2), ["single", "complete"], strict=True):
    tree = PartitionTree.from_samples(points, linkage=linkage)
    partition = tree.cut(classes=4)
    print(f"{linkage}: classes of {sorted(partition.sizes)}")
    plot.dendrogram(tree, partition, axis="distance", ax=left)
    plot.scatter(points, partition, ax=right).set(title=f"{linkage} linkage", aspect="equal")
figure.savefig("min_against_max.png")
