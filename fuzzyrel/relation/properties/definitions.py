"""Every property of a relation, each written once as its inequalities."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.connectives import Residuum, TNormLike, complement
from fuzzyrel.degrees import ErrorBound
from fuzzyrel.kernels.arrays.fronts import pareto_front
from fuzzyrel.kernels.codegen.program import can_record
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.relation.operands import rounding
from fuzzyrel.relation.operands.operand import Operand
from fuzzyrel.relation.properties.inequalities import (
    Choice,
    Constant,
    Context,
    Formula,
    Fuzziness,
    Inequality,
    Largest,
    R,
    S,
    Side,
    T,
    Violation,
    has_degree,
)
from fuzzyrel.relation.properties.verdict import Verdict
from fuzzyrel.storage import Store

ZERO, ONE = Constant(0), Constant(1)
Rxx, Rxy, Ryx, Ryz, Rxz = map(R, ["xx", "xy", "yx", "yz", "xz"])


def _complement(side: Side) -> Side:
    return Formula("1-({})", lambda op, degree: complement(degree), side)


def _apart(inequality: Inequality) -> Inequality:
    return inequality._replace(distinct=True)


def _closure(context: Context) -> Context:
    connective, store = context.conjunction, context.store
    error_bound = rounding.after_paths(context.error_bound, connective, store, store.shape[0])
    return context._replace(
        store=storage.closure(store, connective), error_bound=error_bound.settled(), letter="R+"
    )


def _strict_part(context: Context) -> Context:
    store, degree_type, error_bound = context.store, context.store.degree_type, context.error_bound
    error_bound = rounding.after_differences(
        error_bound, lambda r: rounding.cancelled(error_bound, complement(r), r), store
    )
    connective = context.tnorm.conjunction.forgiving(error_bound)
    strict = storage.pointwise(
        lambda r, converse: connective.on(degree_type, r, complement(converse)),
        store,
        store.transpose(),
    )
    error_bound = rounding.after_connective(error_bound, connective, store, store).settled()
    return context._replace(store=strict, error_bound=error_bound, letter="P")


def _ferrers_suspects(context: Context, error_bound: ErrorBound) -> Iterator[Choice]:
    """Choices that hold the worst breach: y and w on the fronts that `kernels.ferrers` defines."""
    a, connective = context.store.dense(), context.conjunction
    pairs: Any = zip(*np.triu_indices(len(a), 1), strict=True)
    seconds = len(a) ** 2 * 5e-5
    if (
        context.store.degree_type.is_float
        and worth_compiling(seconds / 50)
        and can_record(connective)
    ):
        from fuzzyrel.kernels.products.ferrers import worst_rows

        residuum = Residuum(context.tnorm).forgiving(context.error_bound)
        pairs = filter(
            None, [worst_rows(a, [connective, context.disjunction, residuum], error_bound)]
        )
    for x, z in pairs:
        ys, ws = pareto_front(a[x], a[z]), pareto_front(a[z], a[x])
        if len(ys) and len(ws):
            yield {"x": np.array([x]), "y": ys, "z": np.array([z]), "w": ws}


class Rule(NamedTuple):
    """One inequality of a property, and the property that it comes from."""

    name: str
    inequality: Inequality
    # The relation that it is read on, if that is not R itself.
    derive: Callable[[Context], Context] | None = None


_TRANSITIVE = T(Rxy, Ryz) <= Rxz
_EUCLIDEAN = T(Rxy, Rxz) <= Ryz
_ANTISYMMETRIC = _apart(T(Rxy, Ryx) <= ZERO)
_FERRERS = (T(Rxy, R("zw")) <= S(R("xw"), R("zy")))._replace(search=_ferrers_suspects)
_DIFFERENCE = Formula("|({}) - ({})|", lambda op, r, s: op.maximum(r - s, s - r), Rxy, Ryx)

# A part is an inequality, one on a derived relation, or the name of an earlier property.
_DEFINITIONS: dict[str, list[Any]] = {
    "reflexive": [ONE <= Rxx],
    "irreflexive": [Rxx <= ZERO],
    "coreflexive": [_apart(Rxy <= ZERO)],
    "symmetric": [Rxy <= Ryx],
    "asymmetric": [T(Rxy, Ryx) <= ZERO],
    "antisymmetric": [_ANTISYMMETRIC],
    "transitive": [_TRANSITIVE],
    "negatively_transitive": [Rxz <= S(Rxy, Ryz)],
    "semitransitive": [T(Rxy, Ryz) <= S(R("xw"), R("wz"))],
    "ferrers": [_FERRERS],
    "complete": [_apart(ONE <= S(Rxy, Ryx))],
    "strongly_complete": [ONE <= S(Rxy, Ryx)],
    "euclidean": [_EUCLIDEAN],
    "acyclic": [[_ANTISYMMETRIC, _closure]],
    "quasitransitive": [[_TRANSITIVE, _strict_part]],
    "left_total": [ONE <= Largest("x", "row")],
    "right_total": [ONE <= Largest("y", "column")],
    "crisp": [Fuzziness(Rxy) <= ZERO],
    "reciprocal": [_apart(Rxy <= _complement(Ryx)), _apart(_complement(Ryx) <= Rxy)],
    "trichotomous": ["irreflexive", _apart(ONE <= _DIFFERENCE)],
    "tolerance": ["reflexive", "symmetric"],
    "preorder": ["reflexive", "transitive"],
    "equivalence": ["tolerance", "transitive"],
    "partial_order": ["preorder", "antisymmetric"],
    "linear_order": ["partial_order", "complete"],
    "weak_order": ["preorder", "complete"],
    "strict_partial_order": ["asymmetric", "transitive"],
    "strict_linear_order": ["strict_partial_order", "complete"],
    "tournament": ["asymmetric", "complete"],
    "interval_order": ["complete", "ferrers"],
    "semiorder": ["interval_order", "semitransitive"],
}
ALIASES = {
    "match": "strongly_complete",
    "preference": "weak_order",
    "quasiorder": "preorder",
    "surjective": "right_total",
}
# These have no standard degree, so theirs is 0 or 1.
ALL_OR_NOTHING = {"crisp", "reciprocal"}
# These make sense between two different sets too.
RECTANGULAR = ("left_total", "right_total", "crisp")
FOUR_OBJECTS = {"ferrers", "semitransitive"}


def _rules(name: str) -> Iterator[Rule]:
    for part in _DEFINITIONS[name]:
        if isinstance(part, str):
            yield from _rules(part)
        else:
            yield Rule(name, *part) if isinstance(part, list) else Rule(name, part)


PROPERTIES = {name: tuple(_rules(name)) for name in _DEFINITIONS}


def canonical_name(name: str) -> str:
    """The name of a property in `PROPERTIES`, from any of its spellings."""
    if not isinstance(name, str):
        raise TypeError(f"a property is given by its name, such as 'transitive'; got {name!r}")
    key = name.strip().lower().replace(" ", "_").replace("-", "_")
    key = ALIASES.get(key, key)
    if key not in PROPERTIES:
        import difflib

        close = difflib.get_close_matches(key, PROPERTIES, 1)
        guess = f" (did you mean {close[0]!r}?)" if close and key != "cyclic" else ""
        raise ValueError(f"unknown property {name!r}{guess}; choose from {', '.join(PROPERTIES)}")
    return key


class Checker:
    """The properties of one relation under one t-norm. Each inequality is read at most once."""

    def __init__(self, operand: Operand, tnorm: TNormLike, tol: float | None = None) -> None:
        operand.error_bound.replaced(tol)
        self._operand = operand
        self.tnorm = operand.chosen_tnorm(tnorm)
        self._context = Context(
            operand.store,
            operand.rows,
            operand.columns,
            self.tnorm,
            operand.error_bound.settled(),
            tol,
        )
        self._worst: dict[Rule, tuple[Context, Violation | None]] = {}

    def _rules(self, name: str) -> list[Rule]:
        if name not in RECTANGULAR:
            self._operand.require_one_set(f"the property {name!r}")
        return list(PROPERTIES[name])

    def _read_on(self, rule: Rule) -> Context:
        return rule.derive(self._context) if rule.derive else self._context

    def _known(self, rule: Rule) -> bool:
        """Whether a rule is seen to hold without reading it at every place."""
        store = self._context.store
        if rule.name == "crisp":
            return not store.is_lazy and storage.is_crisp(store)
        if rule.derive or not any(rule.inequality is each for each in (_TRANSITIVE, _EUCLIDEAN)):
            return False
        return storage.is_ultrametric(store)

    def holds(self, name: str) -> Any:
        rules = self._rules(name)
        if self._context.store.degree_type.symbolic:
            from fuzzyrel.degrees.symbolic import Condition

            return Condition.all(rule.inequality.condition(self._read_on(rule)) for rule in rules)
        contexts = ((rule, self._read_on(rule)) for rule in rules)
        return all(
            not rule.inequality.fails_early(context)
            and (self._known(rule) or rule.inequality.holds(context))
            for rule, context in contexts
        )

    def verdict(self, name: str) -> Any:
        degree_type = self._context.store.degree_type
        if degree_type.symbolic:
            return self.holds(name)
        broken = []
        for rule in self._rules(name):
            if rule not in self._worst:
                context = self._read_on(rule)
                self._worst[rule] = (
                    context,
                    None if self._known(rule) else rule.inequality.worst(context),
                )
            context, violation = self._worst[rule]
            if violation:
                broken.append((violation, rule, context))
        if not broken:
            return Verdict(name, self.tnorm, degree_type.scalars(degree_type.full((1,), 1))[0])
        violation, rule, context = min(broken, key=lambda each: each[0][:2])
        degree = degree_type.convert([0 if name in ALL_OR_NOTHING else violation.degree])
        graded = has_degree(self.tnorm, degree_type) or name in ALL_OR_NOTHING
        witness = tuple(
            (context.columns if variable == "y" else context.rows).items[
                violation.choice[variable].item()
            ]
            for variable in rule.inequality.variables
        )
        reason = rule.inequality.explain(context, violation.choice)
        return Verdict(
            name,
            self.tnorm,
            degree_type.scalars(degree)[0] if graded else None,
            witness,
            reason if rule.name == name else f"not {rule.name}: {reason}",
        )


def symmetric_store(operand: Operand, what: str) -> Store:
    """The degrees of a relation that must be symmetric, with the noise between mirrors removed."""
    operand.require_one_set(what)
    operand.require_numbers(what)
    store = operand.store
    error_bound = operand.error_bound.settled()
    if error_bound.absolute and storage.largest(
        lambda x: (x > 0) & (x <= error_bound.absolute), store
    ):
        store = operand.settled_store()
    if store.is_symmetric():
        return store
    if not (verdict := Checker(operand, "min").verdict("symmetric")):
        raise ValueError(
            f"{what} needs a symmetric relation, but {verdict.reason}; "
            "make it so with R.symmetric_closure(), or with R & R.T"
        )
    return storage.pointwise(store.degree_type.maximum, store, store.transpose())
