"""The Ferrers inequality T(Rxy, Rzw) <= S(Rxw, Rzy), in about n³ steps where it has n⁴ cases.

For two rows x and z, a column y can be the worst only if no other is both higher in x and lower
in z, and w likewise with the rows swapped. One sweep in a row's sorted order finds that front, and
only the pairs of the two fronts are evaluated.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuzzyrel.connectives import Connective
from fuzzyrel.degrees import Array, ErrorBound, Operations
from fuzzyrel.kernels.arrays.fronts import sweep_front
from fuzzyrel.kernels.codegen.program import record
from fuzzyrel.kernels.codegen.vectors import evaluate
from fuzzyrel.kernels.runtime.compiler import Kernel
from fuzzyrel.kernels.runtime.threads import in_slices


@functools.cache
def _worst_kernel(tnorm: str, conorm: str, residuum: str, ceiling: str) -> Kernel:
    def worst(
        a: Array, descending: Array, orders: Array, x: int, fronts: Array, found: Array,
        t: Array, s: Array, i: Array, c: Array,
    ) -> None:  # fmt: skip
        for z in range(x + 1, len(a)):
            ys = sweep_front(descending[x], orders[x], a[z], fronts[0])
            ws = sweep_front(descending[z], orders[z], a[x], fronts[1]) if ys else 0
            for y in range(ys):
                for w in range(ws):
                    xy, zy, zw, xw = (
                        fronts[0, 0, y],
                        fronts[0, 1, y],
                        fronts[1, 0, w],
                        fronts[1, 1, w],
                    )
                    if min(xy, zw) <= max(xw, zy):
                        continue
                    left, right = evaluate(tnorm, xy, zw, t), evaluate(conorm, xw, zy, s)
                    if left > evaluate(ceiling, right, right, c):
                        degree, gap = evaluate(residuum, left, right, i), right - left
                        if (degree, gap) < (found[0], found[1]):
                            found[0], found[1], found[2] = degree, gap, z

    return Kernel(worst)


def worst_rows(
    a: Array, roles: Sequence[Connective], error_bound: ErrorBound
) -> tuple[int, int] | None:
    """The rows x and z of the worst breach, if any. `roles` are the t-norm, conorm and residuum."""

    def ceiling(op: Operations, degree: Any, _: Any) -> Any:
        return error_bound.ceiling(op, degree)

    programs = [record(formula) for formula in (*roles, ceiling)]
    worst = _worst_kernel(*(repr(program.steps) for program in programs))
    a = np.ascontiguousarray(a, float)
    orders = np.argsort(-a, axis=1).astype(np.uint32)
    descending, found = np.take_along_axis(a, orders, axis=1), np.full((len(a), 3), np.inf)

    def row(x: int, _: int) -> None:
        fronts = np.empty((2, 3, a.shape[1]))
        worst(a, descending, orders, x, fronts, found[x], *(p.constants for p in programs))

    in_slices(row, len(a), 1)
    x = int(np.lexsort((found[:, 1], found[:, 0]))[0])
    return (x, int(found[x, 2])) if found[x, 0] < np.inf else None
