"""Every property of a relation, each written once as its inequalities.

A new property is one entry in `_DEFINITIONS`. `check`, `properties`, symbols, proofs and the
command line all read `PROPERTIES`, which is derived from those entries.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.connectives import MIN, Residuum, complement
from fuzzyrel.degrees import ErrorBound
from fuzzyrel.kernels.arrays.fronts import pareto_front
from fuzzyrel.kernels.codegen.program import can_record
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.relation.operands import rounding
from fuzzyrel.relation.operands.operand import Operand
from fuzzyrel.relation.properties.inequalities import Inequality
from fuzzyrel.relation.properties.sides import (
    Choice,
    Constant,
    Context,
    Formula,
    Fuzziness,
    Largest,
    R,
    S,
    T,
)
from fuzzyrel.storage import Store
from fuzzyrel.tuning import relation as tuning


class Definition:
    """What a property demands, and what a checker may know about it.

    Parameters
    ----------
    *inequalities : Inequality
        Each must hold for all objects.
    includes : tuple of str
        Other properties that must hold too. They are checked first.
    read_on : callable, optional
        It derives the relation that the inequalities are read on. The default is R itself.
    holds_if : callable, optional
        A quick test of that relation's store. True proves the inequalities; False says nothing.
    is_graded : bool
        Whether the residuum gives the property a degree. If not, its degree is 0 or 1.
    allows_two_sets : bool
        Whether it makes sense between two different sets. Then y is a column, and x a row.
    aliases : tuple of str
        Other names for it.
    """

    def __init__(
        self,
        *inequalities: Inequality,
        includes: tuple[str, ...] = (),
        read_on: Callable[[Context], Context] | None = None,
        holds_if: Callable[[Store], bool] | None = None,
        is_graded: bool = True,
        allows_two_sets: bool = False,
        aliases: tuple[str, ...] = (),
    ) -> None:
        self.inequalities, self.includes, self.aliases = inequalities, includes, aliases
        self.read_on, self.holds_if = read_on, holds_if
        self.is_graded, self.allows_two_sets = is_graded, allows_two_sets


class Rule(NamedTuple):
    """One inequality of a property, with the name and definition of the entry that states it."""

    name: str
    inequality: Inequality
    definition: Definition


def _closure(context: Context) -> Context:
    """Derive the transitive closure, which messages call R+."""
    connective, store = context.conjunction, context.store
    error_bound = rounding.after_paths(context.error_bound, connective, store, store.shape[0])
    closed = storage.closure(store, connective)
    return context._replace(store=closed, error_bound=error_bound.settled(), letter="R+")


def _strict_part(context: Context) -> Context:
    """Derive the strict part P, where Pxy = T(Rxy, 1 - Ryx)."""
    store, degree_type = context.store, context.store.degree_type
    error_bound = rounding.after_differences(
        context.error_bound,
        lambda r: rounding.cancelled(context.error_bound, complement(r), r),
        store,
    )
    connective = context.tnorm.conjunction.forgiving(error_bound)
    strict = storage.pointwise(
        lambda r, converse: connective.on(degree_type, r, complement(converse)),
        store,
        store.transpose(),
    )
    error_bound = rounding.after_connective(error_bound, connective, store, store).settled()
    return context._replace(store=strict, error_bound=error_bound, letter="P")


def _ferrers_candidates(context: Context, error_bound: ErrorBound) -> Iterator[Choice]:
    """Give choices of objects among which the Ferrers inequality has its worst violation.

    For rows x and z, a column can be the worst y only if no other column is both higher in x and
    lower in z. Those columns are a Pareto front, and w lies on the front with the rows swapped. On
    a large relation, a kernel first finds the one pair of rows that needs to be read.
    """
    degrees, conjunction = context.store.dense(), context.conjunction
    seconds = degrees.size * tuning.FERRERS_SECONDS_PER_DEGREE
    row_pairs: Iterable[tuple[int, int]]
    if context.store.degree_type.is_float and worth_compiling(seconds) and can_record(conjunction):
        from fuzzyrel.kernels.products.ferrers import worst_rows  # Small inputs need no kernel.

        residuum = Residuum(context.tnorm).forgiving(context.error_bound)
        worst = worst_rows(degrees, [conjunction, context.disjunction, residuum], error_bound)
        row_pairs = [worst] if worst else []
    else:
        row_pairs = zip(*np.triu_indices(len(degrees), 1), strict=True)
    for x, z in row_pairs:
        ys, ws = pareto_front(degrees[x], degrees[z]), pareto_front(degrees[z], degrees[x])
        if len(ys) and len(ws):
            yield {"x": np.array([x]), "y": ys, "z": np.array([z]), "w": ws}


def _is_exactly_crisp(store: Store) -> bool:
    """Tell whether all degrees are 0 or 1. Lazy ones are not asked, as that would compute them."""
    return not store.is_lazy and storage.is_crisp(store)


ZERO, ONE = Constant(0), Constant(1)
Rxx, Rxy, Ryx, Ryz, Rxz = map(R, ["xx", "xy", "yx", "yz", "xz"])
Rxw, Rwz, Rzw, Rzy = map(R, ["xw", "wz", "zw", "zy"])
_NOT_RYX = Formula("1-({})", lambda op, r: complement(r), Ryx)
_DIFFERENCE = Formula("|({}) - ({})|", lambda op, r, s: op.maximum(r - s, s - r), Rxy, Ryx)

_SYMMETRIC = Inequality(Rxy, Ryx)
_ANTISYMMETRIC = Inequality(T(Rxy, Ryx), ZERO, distinct=True)
_TRANSITIVE = Inequality(T(Rxy, Ryz), Rxz)

# Inequality(p, q) says p <= q for all objects. With `distinct`, it says so only where x is not y.
_DEFINITIONS = {
    "reflexive": Definition(Inequality(ONE, Rxx)),
    "irreflexive": Definition(Inequality(Rxx, ZERO)),
    "coreflexive": Definition(Inequality(Rxy, ZERO, distinct=True)),
    "symmetric": Definition(_SYMMETRIC),
    "asymmetric": Definition(Inequality(T(Rxy, Ryx), ZERO)),
    "antisymmetric": Definition(_ANTISYMMETRIC),
    "transitive": Definition(_TRANSITIVE, holds_if=storage.is_ultrametric),
    "negatively_transitive": Definition(Inequality(Rxz, S(Rxy, Ryz))),
    "semitransitive": Definition(Inequality(T(Rxy, Ryz), S(Rxw, Rwz))),
    "ferrers": Definition(Inequality(T(Rxy, Rzw), S(Rxw, Rzy), search=_ferrers_candidates)),
    "complete": Definition(Inequality(ONE, S(Rxy, Ryx), distinct=True)),
    "strongly_complete": Definition(Inequality(ONE, S(Rxy, Ryx)), aliases=("match",)),
    "euclidean": Definition(Inequality(T(Rxy, Rxz), Ryz), holds_if=storage.is_ultrametric),
    "acyclic": Definition(_ANTISYMMETRIC, read_on=_closure),
    "quasitransitive": Definition(_TRANSITIVE, read_on=_strict_part),
    "left_total": Definition(Inequality(ONE, Largest("x", "row")), allows_two_sets=True),
    "right_total": Definition(
        Inequality(ONE, Largest("y", "column")), allows_two_sets=True, aliases=("surjective",)
    ),
    "crisp": Definition(
        Inequality(Fuzziness(Rxy), ZERO),
        holds_if=_is_exactly_crisp,
        is_graded=False,
        allows_two_sets=True,
    ),
    "reciprocal": Definition(
        Inequality(Rxy, _NOT_RYX, distinct=True),
        Inequality(_NOT_RYX, Rxy, distinct=True),
        is_graded=False,
    ),
    "trichotomous": Definition(
        Inequality(ONE, _DIFFERENCE, distinct=True), includes=("irreflexive",)
    ),
    "tolerance": Definition(includes=("reflexive", "symmetric")),
    "preorder": Definition(includes=("reflexive", "transitive"), aliases=("quasiorder",)),
    "equivalence": Definition(includes=("tolerance", "transitive")),
    "partial_order": Definition(includes=("preorder", "antisymmetric")),
    "linear_order": Definition(includes=("partial_order", "complete")),
    "weak_order": Definition(includes=("preorder", "complete"), aliases=("preference",)),
    "strict_partial_order": Definition(includes=("asymmetric", "transitive")),
    "strict_linear_order": Definition(includes=("strict_partial_order", "complete")),
    "tournament": Definition(includes=("asymmetric", "complete")),
    "interval_order": Definition(includes=("complete", "ferrers")),
    "semiorder": Definition(includes=("interval_order", "semitransitive")),
}


def _rules(name: str) -> Iterator[Rule]:
    """Give the inequalities of a property, after those of the properties that it includes."""
    definition = _DEFINITIONS[name]
    for included in definition.includes:
        yield from _rules(included)
    for inequality in definition.inequalities:
        yield Rule(name, inequality, definition)


PROPERTIES = {name: tuple(_rules(name)) for name in _DEFINITIONS}
ALIASES = {alias: name for name, entry in _DEFINITIONS.items() for alias in entry.aliases}


def allows_two_sets(name: str) -> bool:
    """Tell whether a property applies to a relation between two different sets."""
    return all(rule.definition.allows_two_sets for rule in PROPERTIES[name])


def count_variables(name: str) -> int:
    """Return the most objects that one inequality of a property ranges over."""
    return max(len(rule.inequality.variables) for rule in PROPERTIES[name])


def canonical_name(name: str) -> str:
    """Return the name of a property in `PROPERTIES`, from any of its spellings."""
    if not isinstance(name, str):
        raise TypeError(f"a property is given by its name, such as 'transitive'; got {name!r}")
    spelt = name.strip().lower().replace(" ", "_").replace("-", "_")
    spelt = ALIASES.get(spelt, spelt)
    if spelt not in PROPERTIES:
        import difflib  # Only this error needs it.

        close = difflib.get_close_matches(spelt, PROPERTIES, 1)
        # The name closest to "cyclic" is its opposite, which would be bad advice.
        guess = f" (did you mean {close[0]!r}?)" if close and spelt != "cyclic" else ""
        raise ValueError(f"unknown property {name!r}{guess}; choose from {', '.join(PROPERTIES)}")
    return spelt


def symmetric_store(operand: Operand, what: str) -> Store:
    """Return exactly symmetric degrees for a method that needs them, or raise in its name, `what`.

    Where (x, y) and (y, x) differ only by rounding error, both get the larger degree.
    """
    operand.require_one_set(what)
    operand.require_numbers(what)
    store = operand.store
    if store.is_symmetric():
        return store
    context = Context.of(operand, MIN, None)
    if violation := _SYMMETRIC.worst(context):
        reason = _SYMMETRIC.explain(context, violation.choice)
        raise ValueError(
            f"{what} needs a symmetric relation, but {reason}; "
            "make it so with R.symmetric_closure(), or with R & R.T"
        )
    return storage.pointwise(store.degree_type.maximum, store, store.transpose())
