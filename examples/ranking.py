"""Ranking from a preference relation: the share of a panel that finds x at least as good as y."""

from fuzzyrel import FuzzyRelation, linear_extension, nondominated, strict_part

at_least_as_good = FuzzyRelation(
    [
        [1.0, 0.4, 0.7, 0.9],
        [0.8, 1.0, 0.6, 0.8],
        [0.5, 0.5, 1.0, 0.7],
        [0.2, 0.3, 0.4, 1.0],
    ],
    labels=["bus", "tram", "ferry", "cable car"],
)

print(strict_part(at_least_as_good))
print(nondominated(at_least_as_good))
print(strict_part(at_least_as_good).check("acyclic"))
print(" > ".join(linear_extension(at_least_as_good)))
