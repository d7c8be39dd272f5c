"""Strategies for relations."""

import itertools
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from hypothesis import strategies as st

from fuzzyrel.connectives import TNorm, TNormLike, tnorms
from fuzzyrel.degrees import EXACT, FLOAT64, read_degrees
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.strategies.scalars import FLOAT_KINDS, degrees
from fuzzyrel.strategies.shaping import plain_example, read_properties, shaped

Strategy = st.SearchStrategy
SIZES = range(1, 6)


def read_count(value: Any, name: str, least: int = 1) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number; got {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}; got {value}")
    return int(value)


def relations(
    size: int | Strategy[int] | None = None,
    *,
    shape: tuple[int, int] | Strategy[tuple[int, int]] | None = None,
    properties: str | Iterable[str] = (),
    tnorm: TNormLike | Strategy[TNorm] = None,
    exact: bool = False,
    elements: Strategy[Any] | None = None,
) -> Strategy[FuzzyRelation]:
    """Relations that carry `tnorm` and are built to have all the `properties` under it.

    They are square, on `size` objects or else on 1 to 5, unless `shape` is given. Each of those
    two and `tnorm` is a value or a strategy. Their degrees start from `elements`, by default
    `degrees(exact=exact)`. It shrinks to fewer objects, then to zeros, ones and halves.

    >>> from hypothesis import find
    >>> print(find(relations(2, properties="tolerance"), lambda R: True))
       0  1
    0  1  0
    1  0  1
    """
    names = read_properties(properties)
    if size is not None and shape is not None:
        raise TypeError("give size= for a square relation or shape= for any other, but not both")
    if elements is not None and not isinstance(elements, Strategy):
        raise TypeError(f"elements must be a strategy for degrees; got {elements!r}")
    given: dict[str, Any] = {"size": size, "shape": shape, "tnorm": tnorm}
    if any(isinstance(each, Strategy) for each in given.values()):
        return st.fixed_dictionaries({k: _drawn(v) for k, v in given.items()}).flatmap(
            lambda drawn: relations(**drawn, properties=names, exact=exact, elements=elements)
        )
    carried = None if given["tnorm"] is None else tnorms.get(given["tnorm"])
    chosen = carried or tnorms.MIN
    if exact:
        chosen.conjunction.require_rational()
    shapes = [s for s in _shapes(size, shape) if plain_example(s, names, chosen) is not None]
    if not shapes:
        which = f" of shape {_shapes(size, shape)[0]}" if size or shape else ""
        raise ValueError(
            f"found no relation{which} that is {' and '.join(names)} under {chosen}; "
            "drop one of these properties"
        )
    kinds = [degrees(exact=True)] if exact else FLOAT_KINDS
    return _relations(shapes, kinds if elements is None else [elements], names, carried, exact)


def _drawn(value: Any) -> Strategy[Any]:
    return value if isinstance(value, Strategy) else st.just(value)


def _shapes(size: Any, shape: Any) -> list[tuple[int, int]]:
    if shape is None:
        return [(n, n) for n in (SIZES if size is None else [read_count(size, "size")])]
    if not (isinstance(shape, tuple | list) and len(shape) == 2):
        raise TypeError(f"shape must be (rows, columns); got {shape!r}")
    return [(read_count(shape[0], "shape[0]"), read_count(shape[1], "shape[1]"))]


@st.composite
def _relations(
    draw: st.DrawFn,
    shapes: list[tuple[int, int]],
    kinds: list[Strategy[Any]],
    names: tuple[str, ...],
    tnorm: TNorm | None,
    exact: bool,
) -> FuzzyRelation:
    (height, width), kind = draw(st.sampled_from(shapes)), draw(st.sampled_from(kinds))
    drawn = [[draw(kind) for _ in range(width)] for _ in range(height)]
    matrix = (EXACT if exact else FLOAT64).convert(read_degrees(drawn, lambda _: "an element"))
    if names:
        ranks = np.array(draw(st.permutations(range(height))))
        matrix = shaped(matrix, ranks, names, tnorm or tnorms.MIN)
    return FuzzyRelation(matrix, tnorm=tnorm)


def composable(
    count: int = 2,
    *,
    tnorm: TNormLike | Strategy[TNorm] = None,
    exact: bool = False,
    elements: Strategy[Any] | None = None,
) -> Strategy[tuple[FuzzyRelation, ...]]:
    """Tuples of `count` rectangular relations under one t-norm, each composable with the next.

    >>> from hypothesis import find
    >>> R, S = find(composable(2), lambda pair: (pair[0] @ pair[1]).shape == (2, 3))
    >>> R.shape, S.shape
    ((2, 1), (1, 3))
    """

    def chain(t: TNormLike, sizes: Iterable[int]) -> Strategy[tuple[FuzzyRelation, ...]]:
        shapes = itertools.pairwise(sizes)
        return st.tuples(
            *(relations(shape=s, tnorm=t, exact=exact, elements=elements) for s in shapes)
        )

    sizes = st.tuples(*[st.sampled_from(SIZES)] * (read_count(count, "count") + 1))
    relations(1, tnorm=tnorm, exact=exact, elements=elements)  # Bad arguments fail at the call.
    return st.tuples(_drawn(tnorm), sizes).flatmap(lambda drawn: chain(*drawn))
