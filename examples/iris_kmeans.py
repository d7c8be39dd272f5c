"""k-means on the irises: the elbow suggests k, and parallel coordinates show the classes."""

from pathlib import Path

from fuzzyrel import elbow, plot, read_table

irises = read_table(Path(__file__).with_name("iris.csv"))
knee = elbow(irises)
result = knee.results[knee.k]
print(knee)
print(result)

plot.elbow(knee).figure.savefig("elbow.png")
plot.parallel_coordinates(irises, result).figure.savefig("parallel_coordinates.png")
