"""Checking a node as a degree, and putting a user's values in for the symbols of nodes."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy

from fuzzyrel.degrees import terms
from fuzzyrel.degrees.conversion import Place, to_numbers
from fuzzyrel.degrees.symbolic import sympy_terms
from fuzzyrel.degrees.symbolic.watching import current_watch
from fuzzyrel.degrees.symbolic.wrappers import Wrapper, node_of
from fuzzyrel.degrees.terms import Node
from fuzzyrel.degrees.validation import checked_copy, require_single


def require_degree(node: Node, place: Place, index: tuple[int, ...]) -> None:
    """Raise a `ValueError` if a node's bounds lie outside [0, 1].

    A node that only may leave [0, 1], such as a + b, is trusted to stay inside, except in a proof.
    """
    if node.low > 1 or node.high < 0:
        raise ValueError(f"{place(index)} is {Wrapper(node)}; degrees lie in [0, 1]")
    if (node.low < 0 or node.high > 1) and current_watch():
        raise ValueError(
            f"{place(index)} is {Wrapper(node)}, which is not seen to stay in [0, 1]; "
            "a proof needs that, so wrap the formula in np.clip(…, 0, 1)"
        )


def _read_value(value: object, name: str) -> Node:
    """Return the node of one checked degree, which may have symbols of its own."""

    def place(index: tuple[int, ...]) -> str:
        return name

    require_single(value, name)
    number = to_numbers(value, place, node_of)
    if isinstance(node := number.item(), Node):
        require_degree(node, place, ())
        return terms.as_degree(node)
    return node_of(checked_copy(number, place)[()])


def substituter(values: Mapping[Any, object]) -> Callable[[Node], Node]:
    """Return a function that puts values into a node, and shares its work between calls."""
    given: dict[object, Node] = {}
    done: dict[Node, Node] = {}
    for key, value in values.items():
        if not isinstance(key, str | sympy.Symbol):
            raise TypeError(f"subs takes symbols or their names as keys; got {key!r}")
        given[key] = _read_value(value, f"the value for {key}")

    def visit(node: Node, arguments: list[Node]) -> Node:
        if node.kind in ("symbol", "foreign"):
            return sympy_terms.substituted(node, given)
        return terms.rebuilt(node, arguments)

    return lambda node: terms.fold(node, visit, done)
