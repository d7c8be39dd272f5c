"""`FuzzyRelation`."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Integral, Number
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np

from fuzzyrel import storage
from fuzzyrel.connectives import TNormLike
from fuzzyrel.degrees import Array, degree_type_of, read_level
from fuzzyrel.relation import display
from fuzzyrel.relation.fuzzy_array import Cuts, FuzzyArray, Truth
from fuzzyrel.relation.fuzzy_set import FuzzySet, has_labelled_rows, is_set, stacked
from fuzzyrel.relation.labels import Label, Labels
from fuzzyrel.relation.operands import rounding
from fuzzyrel.relation.operands.alignment import chosen_tnorm
from fuzzyrel.relation.operands.operand import EVERY, ONE_ROW, Operand, assemble
from fuzzyrel.relation.operands.operations import product
from fuzzyrel.relation.properties.definitions import Checker, canonical_name
from fuzzyrel.relation.properties.report import Properties
from fuzzyrel.relation.properties.verdict import Verdict
from fuzzyrel.relation.reading.matrices import read_bare_matrix, read_matrix, relabelled
from fuzzyrel.relation.reading.pairs import from_degrees, from_weights, read_pairs

if TYPE_CHECKING:
    from fuzzyrel.degrees.symbolic import Condition


def _predicate(name: str, meaning: str) -> Callable[..., Truth]:
    def method(self: "FuzzyRelation", tnorm: TNormLike = None) -> Truth:
        return Checker(self._operand, tnorm).holds(name)  # type: ignore[no-any-return]

    method.__name__, method.__qualname__ = f"is_{name}", f"FuzzyRelation.is_{name}"
    method.__doc__ = f"Whether {meaning}. `check({name!r})` tells why not."
    return method


class FuzzyRelation(FuzzyArray):
    """A degree in [0, 1] for each pair of a row and a column. It is immutable and labelled.

    `degrees` is a nested list, a NumPy array, a data frame, an xarray, a list of fuzzy sets, a
    SciPy sparse matrix, a SymPy matrix or a Dask array. `labels` names both axes;
    `rows` and `columns` name one each.

    >>> R = FuzzyRelation([[1, 0.8, 0], [0.8, 1, 0.5], [0, 0.5, 1]], labels=["a", "b", "c"])
    >>> print(R @ R)
         a    b    c
    a    1  0.8  0.5
    b  0.8    1  0.5
    c  0.5  0.5    1

    Zadeh (1971), Similarity relations and fuzzy orderings.
    """

    __slots__ = ()
    __iter__ = None

    def __init__(
        self,
        degrees: Any,
        labels: Any = None,
        *,
        rows: Any = None,
        columns: Any = None,
        tnorm: TNormLike = None,
    ) -> None:
        if labels is not None:
            if rows is not None or columns is not None:
                raise TypeError("give labels= for both axes, or rows= and columns=, but not both")
            rows = columns = labels
        if type(degrees) is np.ndarray:
            self._operand = read_matrix(degrees, rows, columns, tnorm)
            return
        if has_labelled_rows(degrees):
            degrees = FuzzyRelation._of(stacked(degrees))
        if isinstance(degrees, FuzzyRelation):
            given = degrees if tnorm is None else degrees.with_tnorm(tnorm)
            self._operand = relabelled(given._operand, rows, columns)
        else:
            self._operand = read_matrix(degrees, rows, columns, tnorm)

    @classmethod
    def from_pairs(cls, triples: Any, labels: Any = None, *, symmetric: bool = False) -> Self:
        """A square relation from (x, y, degree), over `labels` or the ends in first-seen order.

        >>> FuzzyRelation.from_pairs([("a", "b", 0.8)], symmetric=True)["b", "a"]
        0.8
        """
        return cls._of(from_degrees(read_pairs(triples, labels), symmetric))

    @classmethod
    def from_weights(cls, triples: Any, *, scale: str = "max", symmetric: bool = False) -> Self:
        """A square relation from (x, y, weight), such as counts. Repeats are summed, then scaled.

        "max" divides by the largest. "jaccard" gives w / (s_x + s_y - w), where s is the total
        weight of the pairs that an object is in. "distance" gives 1 / (1 + w), and takes the
        least of repeats.

        >>> FuzzyRelation.from_weights([("a", "b", 30), ("b", "c", 10), ("a", "b", 10)])["b", "c"]
        0.25
        """
        return cls._of(from_weights(read_pairs(triples, None), scale, symmetric))

    @classmethod
    def from_function(cls, f: Callable[[Any, Any], Any], rows: Any, columns: Any = None) -> Self:
        """The relation with degree f(x, y) for each x in `rows` and y in `columns` or `rows`."""
        xs = Labels.read(rows, "rows")
        ys = xs if columns is None else Labels.read(columns, "columns")
        storage.require_dense((len(xs), len(ys)), 40)
        degrees = [[f(x, y) for y in ys.items] for x in xs.items] or np.empty((0, len(ys)))
        return cls(degrees, rows=xs, columns=ys)

    @classmethod
    def from_cuts(cls, cuts: Iterable[tuple[Any, Any]] | Mapping[Any, Any]) -> Self:
        """The relation that gives each pair the highest level whose crisp cut holds it.

        >>> R = FuzzyRelation([[1, 0.4], [0, 0.7]])
        >>> FuzzyRelation.from_cuts(R.cuts()) == R
        True
        """
        result = None
        if isinstance(cuts, Cuts):
            result = cls._of(cls._read(cuts.source.cut(1, strict=True)))
        for pair in cuts.items() if isinstance(cuts, Mapping) else cuts:
            if not (isinstance(pair, tuple | list) and len(pair) == 2):
                raise TypeError(f"from_cuts takes pairs of a level and its cut; got {pair!r:.60}")
            alpha, given = pair
            level, cut = read_level(alpha), cls._read(given)
            if not (verdict := Checker(cut, None).verdict("crisp")):
                raise ValueError(f"the cut at {alpha} is {verdict}")
            degree_type = degree_type_of(level)
            store = storage.pointwise(
                functools.partial(degree_type.minimum, level),
                FuzzyRelation._of(cut).cut(0.5)._operand.store.converted(degree_type),
                monotone=True,
            )
            layer = cls._of(cut.holding(store, degree_type.error_bound))
            result = layer if result is None else result | layer
        if result is None:
            raise ValueError("from_cuts needs at least one (level, cut), to know the objects by")
        return result

    @classmethod
    def from_networkx(cls, graph: Any, weight: str | None = "weight") -> Self:
        """A graph's edges, with the attribute `weight` as their degree, or 1 if none has it."""
        if not hasattr(graph, "is_directed"):
            raise TypeError(f"expected a NetworkX graph; got {type(graph).__name__}")
        edges = list(
            graph.edges(data=weight, default=None) if weight else graph.edges(data="", default=1)
        )
        bare = [edge for edge in edges if edge[2] is None]
        if bare and (len(bare) < len(edges) or weight != "weight"):
            raise ValueError(f"the edge ({bare[0][0]}, {bare[0][1]}) has no attribute {weight!r}")
        triples = [(x, y, 1) for x, y, _ in bare] or edges
        return cls.from_pairs(triples, list(graph), symmetric=not graph.is_directed())

    @classmethod
    def identity(cls, n_or_labels: Any) -> Self:
        """The relation that relates each object to itself alone."""
        labels = Labels.counted_or_read(n_or_labels)
        return cls._of(assemble(storage.identity(len(labels)), labels, labels, None))

    @classmethod
    def _read(cls, other: Any) -> Operand:
        if isinstance(other, FuzzyRelation):
            return other._operand
        if isinstance(other, FuzzySet):
            raise TypeError("a relation meets a fuzzy set only in A @ R and R @ A; see A.extend")
        if other is None or isinstance(other, Number):
            raise TypeError(f"expected a relation or a matrix, got {other!r}; see map and cut")
        return stacked(other) if has_labelled_rows(other) else read_bare_matrix(other)

    def _shaped(self, degrees: Array) -> Array:
        return degrees

    @property
    def shape(self) -> tuple[int, int]:
        return self._operand.store.shape

    @property
    def rows(self) -> tuple[Label, ...]:
        return self._operand.rows.as_tuple

    @property
    def columns(self) -> tuple[Label, ...]:
        return self._operand.columns.as_tuple

    @property
    def labels(self) -> tuple[Label, ...]:
        """The objects of a relation from a set to itself."""
        self._operand.require_one_set("labels, unlike rows and columns,")
        return self.rows

    @property
    def storage(self) -> str:
        """How the degrees are held: "dense", "sparse", "tree" or "dask"."""
        return self._operand.store.name

    def __getitem__(self, pair: tuple[Label, Label]) -> Any:
        if not (isinstance(pair, tuple) and len(pair) == 2):
            raise TypeError(f"a degree is read as R[x, y], with two labels; got {pair!r}")
        store, rows, columns = self._operand.store, self._operand.rows, self._operand.columns
        place = [rows.position(pair[0], "rows")], [columns.position(pair[1], "columns")]
        return store.degree_type.scalars(store.take(*map(np.array, place)))[0]

    def pairs(self) -> Iterator[tuple[Label, Label, Any]]:
        """(x, y, degree) for each degree that does not count as 0, row by row."""
        store, rows, columns = self._operand.store, self._operand.rows, self._operand.columns
        entries = self._operand.entries()
        for start in range(0, len(entries.rows), 1 << 16):
            xs, ys, degrees = (part[start : start + (1 << 16)] for part in entries)
            yield from zip(
                rows.at(xs), columns.at(ys), store.degree_type.scalars(degrees), strict=True
            )

    def restrict(self, rows: Iterable[Label], columns: Iterable[Label] | None = None) -> Self:
        """The part on some rows and columns. Without `columns`, a square relation stays square."""
        operand = self._operand
        xs, row_places = operand.rows.select(rows, "rows")
        if columns is not None:
            ys, places = operand.columns.select(columns, "columns")
            store = operand.store.restrict(row_places, places)
        elif operand.rows is operand.columns:
            ys, store = xs, operand.store.restrict(row_places, row_places)
        else:
            ys, store = operand.columns, operand.store.restrict(row_places, EVERY)
        return self._of(assemble(store, xs, ys, operand.tnorm, operand.error_bound))

    @property
    def T(self) -> Self:
        """The converse: R.T[y, x] is R[x, y]."""
        return self._of(self._operand.transposed())

    def domain(self) -> FuzzySet:
        """The projection on the rows: each row's largest degree."""
        operand = self._operand
        store = storage.from_array(operand.store.row_maxima()[None], operand.store.degree_type)
        return FuzzySet._of(
            Operand(store, ONE_ROW, operand.rows, operand.tnorm, operand.error_bound)
        )

    def range(self) -> FuzzySet:
        """The projection on the columns: each column's largest degree."""
        return self.T.domain()

    @overload
    def compose(self, other: FuzzySet, tnorm: TNormLike = None) -> FuzzySet: ...
    @overload
    def compose(self, other: Any, tnorm: TNormLike = None) -> Self: ...
    def compose(self, other: Any, tnorm: TNormLike = None) -> Any:
        """The sup-T composition, also written ``R @ S``: max over y of T(R[x, y], S[y, z]).

        With a fuzzy set, it is the set's inverse image. O(n³) time, O(n²) space.

        >>> R = FuzzyRelation([[0, 0.8], [0.5, 0]])
        >>> (R @ R)[0, 0], R.compose(R, "product")[0, 0]
        (0.5, 0.4)
        """
        if type(other) is not FuzzyRelation and is_set(other):
            return self.T._image(other, tnorm)
        return self._of(_composed(self._operand, self._read(other), tnorm))

    __matmul__ = compose

    def __rmatmul__(self, other: Any) -> Any:
        if is_set(other):
            return self._image(other, None)
        return self._of(_composed(self._read(other), self._operand))

    def _image(self, members: Any, tnorm: TNormLike) -> FuzzySet:
        return FuzzySet._of_row(_composed(FuzzySet._read(members), self._operand, tnorm))

    def __pow__(self, exponent: int) -> Self:
        """R composed with itself `exponent` times, by squaring. ``R ** 0`` is the identity."""
        if not isinstance(exponent, Integral):
            raise TypeError(
                f"R ** k is repeated composition, so k is a whole number; got {exponent!r}. "
                "For a power of each degree, use R.map(lambda r: r ** k)"
            )
        if exponent < 0:
            raise ValueError(f"R ** k needs k >= 0; got {exponent}. The converse is R.T")
        operand = self._operand
        operand.require_one_set("a power")
        if exponent == 0:
            degree_type = operand.store.degree_type
            return self._of(
                operand.holding(
                    storage.identity(self.shape[0], degree_type), degree_type.error_bound
                )
            )
        result = self
        for digit in f"{operator.index(exponent):b}"[1:]:
            result = result @ result @ self if digit == "1" else result @ result
        error_bound = rounding.after_paths(
            operand.error_bound, operand.conjunction(None), operand.store, exponent
        )
        return (
            result
            if exponent == 1
            else self._of(result._operand.holding(result._operand.store, error_bound))
        )

    def closure(self, tnorm: TNormLike = None) -> Self:
        """The least transitive relation that contains this one.

        Its degree at (x, y) is that of the best path of one or more steps from x to y, so no
        identity is added. Under min, a symmetric relation takes O(n²) time and its closure O(n)
        space. Otherwise it is O(n³) time at most, and O(n²) space.

        >>> np.asarray(FuzzyRelation([[0, 0.8], [0.6, 0]]).closure()).tolist()
        [[0.6, 0.8], [0.6, 0.6]]

        Zadeh (1971), Similarity relations and fuzzy orderings.
        """
        operand = self._operand
        operand.require_one_set("a closure")
        connective = operand.conjunction(tnorm)
        closed = storage.closure(operand.store, connective)
        return self._of(operand.holding(closed, operand.error_of_paths(connective)))

    def reflexive_closure(self) -> Self:
        """The relation with ones on its diagonal."""
        self._operand.require_one_set("a closure")
        return self._of(self._operand.holding(storage.with_diagonal(self._operand.store, 1)))

    def symmetric_closure(self) -> Self:
        """``R | R.T``."""
        self._operand.require_one_set("a closure")
        is_lazy = self._operand.store.is_lazy  # Asking would run the computation.
        return self if not is_lazy and self._operand.store.is_symmetric() else self | self.T

    def check(
        self, name: str, tnorm: TNormLike = None, *, tol: float | None = None
    ) -> "Verdict | Condition":
        """Whether a property holds, how far, and at which objects it fails worst.

        >>> R = FuzzyRelation([[1, 0.8, 0], [0.8, 1, 0.5], [0, 0.5, 1]], labels=["a", "b", "c"])
        >>> print(R.check("transitive"))
        not transitive: min(R[a,b]=0.8, R[b,c]=0.5) > R[a,c]=0

        Fodor and Roubens (1994), Fuzzy Preference Modelling and Multicriteria Decision Support.
        """
        return Checker(self._operand, tnorm, tol).verdict(canonical_name(name))  # type: ignore[no-any-return]

    def properties(self, tnorm: TNormLike = None) -> Properties:
        """Maps each property's name to its verdict, computed on demand. It prints as a table."""
        return Properties(self._operand, tnorm)

    is_reflexive = _predicate("reflexive", "R[x, x] = 1")
    is_symmetric = _predicate("symmetric", "R[x, y] = R[y, x]")
    is_antisymmetric = _predicate("antisymmetric", "T(R[x, y], R[y, x]) = 0 for x ≠ y")
    is_transitive = _predicate("transitive", "T(R[x, y], R[y, z]) <= R[x, z]")
    is_tolerance = _predicate("tolerance", "it is reflexive and symmetric")
    is_equivalence = _predicate("equivalence", "it is reflexive, symmetric and transitive")
    is_preorder = _predicate("preorder", "it is reflexive and transitive")
    is_partial_order = _predicate("partial_order", "it is an antisymmetric preorder")

    def to_sparse(self) -> Any:
        """A SciPy CSR array of floats, which holds the degrees of `pairs`."""
        matrix = self._operand.in_floats().store.to_scipy()
        if self._operand.error_bound.absolute:
            matrix.data = self._operand.error_bound.zeroed(matrix.data)
            matrix.eliminate_zeros()
        return matrix

    def to_dask(self, chunks: Any = None) -> Any:
        """A Dask array of floats, in blocks of the size `chunks`."""
        return storage.to_dask(self._operand.in_floats().store, chunks)

    def to_pandas(self) -> Any:
        """A labelled DataFrame."""
        import pandas

        rows, columns = (axis.to_pandas() for axis in (self._operand.rows, self._operand.columns))
        return pandas.DataFrame(np.array(self), rows, columns, copy=False)

    def to_networkx(self, weight: str = "weight") -> Any:
        """A directed graph of all objects, with an edge for each positive degree.

        A relation between two sets gives a bipartite graph, whose nodes have the attribute
        `bipartite`: 0 for rows and 1 for columns. If the two sets share a label, their nodes are
        kept apart as ("row", x) and ("column", y).
        """
        import networkx

        graph = networkx.DiGraph()
        rows, columns, pairs = self.rows, self.columns, self.pairs()
        if self._operand.rows is self._operand.columns:
            graph.add_nodes_from(rows)
        else:
            if not set(rows).isdisjoint(columns):
                rows, columns = (
                    tuple(("row", x) for x in rows),
                    tuple(("column", y) for y in columns),
                )
                pairs = ((("row", x), ("column", y), degree) for x, y, degree in pairs)
            for side, nodes in enumerate((rows, columns)):
                graph.add_nodes_from((node, {"bipartite": side}) for node in nodes)
        graph.add_weighted_edges_from(pairs, weight)
        return graph

    def to_sympy(self) -> Any:
        """A SymPy matrix."""
        import sympy

        return sympy.Matrix(*self.shape, [sympy.sympify(x) for x in np.asarray(self).flat])

    def _summary(self) -> str:
        return display.summary("FuzzyRelation", "{} x {}".format(*self.shape), self._operand)

    def __str__(self) -> str:
        table = display.text_table(display.cells(self._operand))
        whole = 0 < self.shape[0] <= display.MOST_ROWS and 0 < self.shape[1] <= display.MOST_COLUMNS
        return table if whole else f"{self._summary()}\n{table}".rstrip()

    def __repr__(self) -> str:
        if self._operand.store.is_lazy:  # Showing degrees would run the computation.
            return self._summary()
        return f"{self._summary()}\n{display.text_table(display.cells(self._operand))}".rstrip()

    def _repr_html_(self) -> str | None:
        if self._operand.store.degree_type.symbolic or self._operand.store.is_lazy:
            return None
        return display.html_table(display.cells(self._operand), self._summary())

    def _repr_latex_(self) -> str | None:
        return (
            None
            if self._operand.store.degree_type.is_float
            else display.latex_matrix(self._operand)
        )


def _composed(left: Operand, right: Operand, tnorm: TNormLike = None) -> Operand:
    return product(left, right, chosen_tnorm(left, right, tnorm).conjunction)
