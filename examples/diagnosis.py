"""Which faults explain what a machine shows: first by products, then by solving an equation."""

from fuzzyrel import FuzzyRelation, FuzzySet, solve, subproduct, superproduct

causes = FuzzyRelation(
    [
        [0.9, 0.7, 0.1],
        [0.6, 0.2, 0.9],
        [0.0, 0.1, 0.8],
    ],
    rows=["vibration", "heat", "leak"],
    columns=["bearing", "shaft", "seal"],
)
seen = FuzzySet({"vibration": 0.6, "heat": 0.3, "leak": 0.3})

print("It causes all that is seen:", subproduct(seen, causes, "lukasiewicz"), sep="\n")
print("All that it causes is seen:", superproduct(seen, causes, "lukasiewicz"), sep="\n")

solution = solve(causes, seen)
print(solution)
print("At most:", dict(solution.greatest.items()))
for least in solution.minimal():
    print("At least:", dict(least.items()))
