"""From a workbook to its best λ: `python examples/workbook.py [TABLE]`."""

import sys
from pathlib import Path

from fuzzyrel import dynamic_clustering, plot, read_table, write_table

if len(sys.argv) > 1:
    workbook = sys.argv[1]
else:
    workbook = "iris.xlsx"
    write_table(workbook, read_table(Path(__file__).with_name("iris.csv")))

result = dynamic_clustering(read_table(workbook), standardize="range", similarity="euclidean")
print(result.scores)
print(result.best)

write_table("classes.xlsx", result.best)
plot.dendrogram(result).figure.savefig("dendrogram.png")
plot.scores(result).figure.savefig("scores.png")
