"""The backbone of the network of Les Misérables: the few ties that carry every strongest path."""

import networkx as nx

from fuzzyrel import FuzzyRelation, backbone, strongest_path

meetings = nx.les_miserables_graph().edges(data="weight")
R = FuzzyRelation.from_weights(meetings, scale="jaccard", symmetric=True)

for tnorm in ("min", "hamacher", "product"):
    kept = backbone(R, tnorm)
    assert kept.closure(tnorm).reflexive_closure() == R.closure(tnorm).reflexive_closure()
    print(f"{tnorm}: {len(list(kept.pairs())) // 2} of {len(meetings)} ties")

print(strongest_path(R, "Fantine", "Marius", "hamacher"))
