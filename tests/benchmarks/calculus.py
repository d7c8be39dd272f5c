"""Residual products, equations, backbones and properties."""

from functools import partial

import distanceclosure
import networkx as nx
import numpy as np

import fuzzyrel
from fuzzyrel import FuzzyRelation
from tests import shared
from tests.benchmarks.harness import Job, Peer
from tests.benchmarks.inputs import degrees, plain_loop, relations, samples


def metric_backbone(name, relation, target):
    graph = nx.Graph()
    graph.add_weighted_edges_from((x, y, 1 / p - 1) for x, y, p in relation.pairs() if x != y)

    def check(ours, theirs):
        assert {frozenset(pair[:2]) for pair in ours.pairs()} == set(map(frozenset, theirs.edges))

    peer = Peer("distanceclosure", partial(distanceclosure.metric_backbone, graph), target)
    given = relation.to_sparse() if relation.storage == "sparse" else np.array(relation)
    run = partial(fuzzyrel.backbone, tnorm="hamacher")
    return Job(
        f"`backbone`, {name}", run, (peer,), lambda: (FuzzyRelation(given, relation.labels),), check
    )


def jobs():
    for kind in ("uniform", "two-digit"):
        a, b = degrees(kind, 2000), degrees(kind, 2000, 1)
        loop = (Peer("plain Numba loop for `R @ S`", partial(plain_loop, a, b), 5),)
        yield Job(f"`subproduct`, 2,000, {kind}", fuzzyrel.subproduct, loop, relations(a, b))
        reached = np.array(FuzzyRelation(a) @ b)
        yield Job(
            f"`solve`, the greatest, 2,000, {kind}",
            lambda r, s: fuzzyrel.solve(r, s).greatest,
            loop,
            relations(a, reached),
        )
        yield Job(
            f"`solve`, and whether solvable, 2,000, {kind}",
            lambda r, s: fuzzyrel.solve(r, s).solvable,
            loop,
            relations(a, reached),
        )
    a, b = degrees("similarity", 2000), degrees("uniform", 2000)
    for name in ("left_trace", "right_trace"):
        yield Job(f"`{name}`, 2,000, similarity", getattr(fuzzyrel, name), loop, relations(a))
    for tnorm in ("product", "lukasiewicz"):
        yield Job(
            f"`subproduct`, 2,000, {tnorm}",
            partial(fuzzyrel.subproduct, tnorm=tnorm),
            loop,
            relations(a, b),
        )

    albany = shared.FOLDER / "data/albany_commuting.csv"
    if albany.exists():
        yield metric_backbone("Albany, 127", fuzzyrel.read_relation(albany, symmetric=True), 10)
    for size, count in ((500, 100), (1000, 20)):
        relation = fuzzyrel.similarity(
            samples("blobs", size, 4), "gaussian", c=0.3, neighbors=count
        )
        yield metric_backbone(f"{size:,} with {count} neighbours", relation, 50)
    yield Job(
        "`properties()` as a table, 500",
        lambda r: str(r.properties()),
        (),
        relations(degrees("similarity", 500)),
    )
