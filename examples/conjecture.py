"""From a false conjecture to a counterexample, a repair and a proof. Needs the `prove` extra."""

from fuzzyrel import laws

EQUIVALENCES = {"R": ["equivalence"], "S": ["equivalence"]}


def composition_is_the_join(R, S):
    """Is R @ S the least transitive relation that contains both?"""
    return R @ S == (R | S).closure()


def repaired(R, S):
    return laws.implies(R @ S == S @ R, composition_is_the_join(R, S))


print("Conjecture: composing two equivalences gives the closure of their union.")
outcome = laws.refute(composition_is_the_join, assuming=EQUIVALENCES)
print(outcome)

R, S = outcome.counterexample.values()
print(f"\nHere the order matters.\nR @ S:\n{R @ S}\nS @ R:\n{S @ R}")

print("\nSo assume that they commute:")
for tnorm in ("min", "lukasiewicz"):
    print(laws.prove(repaired, size=3, tnorm=tnorm, assuming=EQUIVALENCES))
