"""A method of one's own: two samples are alike as far as they have the same neighbours."""

from pathlib import Path

from fuzzyrel import PartitionTree, read_table, similarity, square_product, standardize

irises = standardize(read_table(Path(__file__).with_name("iris.csv")), "range")

near = similarity(irises, "gaussian", c=4)
alike = square_product(near, near, "lukasiewicz")
print(alike.check("equivalence", "lukasiewicz"))

tree = PartitionTree(alike, linkage="average")
print(tree.best(irises, by="silhouette"))
