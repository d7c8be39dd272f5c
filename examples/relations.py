"""Who belongs together in Les Misérables: a relation from counts, its closure, and its classes."""

import networkx as nx

from fuzzyrel import FuzzyRelation, PartitionTree

meetings = nx.les_miserables_graph().edges(data="weight")
R = FuzzyRelation.from_weights(meetings, scale="jaccard", symmetric=True).reflexive_closure()

print("Fantine and Marius, directly:", R["Fantine", "Marius"])
print("through one other person:", round((R @ R)["Fantine", "Marius"], 4))
print(R.check("transitive"))
print(R.closure().check("equivalence"))

partition = PartitionTree(R).cut(0.06)
print(f"At λ = 0.06 there are {len(partition)} classes. Those of five or more:")
for members in partition:
    if len(members) >= 5:
        print(" ", ", ".join(members))
