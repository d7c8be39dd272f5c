"""Every property of a relation, each written once as its inequalities."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import Array, Noise
from fuzzyrel.kernels.compiler import worth_compiling
from fuzzyrel.kernels.program import can_record
from fuzzyrel.relation import rounding
from fuzzyrel.relation.inequalities import (
    Breach,
    Choice,
    Constant,
    Formula,
    Fuzziness,
    Inequality,
    Joined,
    Largest,
    R,
    Side,
    Subject,
    has_degree,
)
from fuzzyrel.relation.operands import Operand, TNormLike
from fuzzyrel.relation.verdict import Verdict
from fuzzyrel.storage import Store
from fuzzyrel.tnorms import ROLES, Connective

ZERO, ONE = Constant(0), Constant(1)
T, S = functools.partial(Joined, "tnorm"), functools.partial(Joined, "conorm")
Rxx, Rxy, Ryx, Ryz, Rxz = map(R, ["xx", "xy", "yx", "yz", "xz"])


def _complement(side: Side) -> Side:
    return Formula("1-({})", lambda op, degree: 1 - degree, side)


def _apart(inequality: Inequality) -> Inequality:
    return inequality._replace(distinct=True)


def _closure(subject: Subject) -> Subject:
    connective, store = subject.connective("tnorm"), subject.store
    noise = rounding.after_paths(subject.noise, connective, store, store.shape[0])
    return subject._replace(store=store.closure(connective), noise=noise.settled(), letter="R+")


def _strict_part(subject: Subject) -> Subject:
    store, algebra, noise = subject.store, subject.store.algebra, subject.noise
    noise = rounding.after_differences(noise, lambda r: rounding.cancelled(noise, 1 - r, r), store)
    connective = Connective.of(subject.tnorm, "tnorm", noise)
    strict = storage.pointwise(
        lambda r, converse: connective.on(algebra, r, 1 - converse), store, store.transpose()
    )
    noise = rounding.after_connective(noise, connective, store, store).settled()
    return subject._replace(store=strict, noise=noise, letter="P")


def _ferrers_suspects(subject: Subject, noise: Noise) -> Iterator[Choice]:
    """Choices that hold the worst breach: y and w on the fronts that `kernels.ferrers` defines."""
    a, connective = subject.store.dense(), subject.connective("tnorm")
    pairs: Any = zip(*np.triu_indices(len(a), 1), strict=True)
    seconds = len(a) ** 2 * 5e-5
    if subject.store.algebra.rounds and worth_compiling(seconds / 50) and can_record(connective):
        from fuzzyrel.kernels.ferrers import worst_rows

        pairs = filter(None, [worst_rows(a, [*map(subject.connective, ROLES)], noise)])
    for x, z in pairs:
        ys, ws = _front(a[x], a[z]), _front(a[z], a[x])
        if len(ys) and len(ws):
            yield {"x": np.array([x]), "y": ys, "z": np.array([z]), "w": ws}


def _front(high: Array, low: Array) -> Array:
    order = np.flatnonzero(high > low)
    order = order[np.argsort(-high[order])]
    return order[low[order] <= np.minimum.accumulate(low[order])]


class Rule(NamedTuple):
    """One inequality of a property, and the property that it comes from."""

    name: str
    inequality: Inequality
    # The relation that it is read on, if that is not R itself.
    derive: Callable[[Subject], Subject] | None = None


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


class Examination:
    """The properties of one relation under one t-norm. Each inequality is read at most once."""

    def __init__(self, operand: Operand, tnorm: TNormLike, tol: float | None = None) -> None:
        operand.noise.replaced(tol)
        self._operand = operand
        self.tnorm = operand.connective(tnorm).tnorm
        self._subject = Subject(*operand[:3], self.tnorm, operand.noise.settled(), tol)
        self._worst: dict[Rule, tuple[Subject, Breach | None]] = {}

    def _rules(self, name: str) -> list[Rule]:
        if name not in RECTANGULAR:
            self._operand.require_one_set(f"the property {name!r}")
        return list(PROPERTIES[name])

    def _read_on(self, rule: Rule) -> Subject:
        return rule.derive(self._subject) if rule.derive else self._subject

    def _known(self, rule: Rule) -> bool:
        """Whether a rule is seen to hold without reading it at every place."""
        store = self._subject.store
        if rule.name == "crisp":
            return store.name == "tree" and store.is_crisp()
        if rule.derive or not any(rule.inequality is each for each in (_TRANSITIVE, _EUCLIDEAN)):
            return False
        return store.is_closed_and_symmetric()

    def holds(self, name: str) -> Any:
        rules = self._rules(name)
        if self._subject.store.algebra.symbolic:
            from fuzzyrel.degrees.symbolic import Condition

            return Condition.all(rule.inequality.condition(self._read_on(rule)) for rule in rules)
        subjects = ((rule, self._read_on(rule)) for rule in rules)
        return all(
            not rule.inequality.fails_early(subject)
            and (self._known(rule) or rule.inequality.holds(subject))
            for rule, subject in subjects
        )

    def verdict(self, name: str) -> Any:
        algebra = self._subject.store.algebra
        if algebra.symbolic:
            return self.holds(name)
        broken = []
        for rule in self._rules(name):
            if rule not in self._worst:
                subject = self._read_on(rule)
                self._worst[rule] = (
                    subject,
                    None if self._known(rule) else rule.inequality.worst(subject),
                )
            subject, breach = self._worst[rule]
            if breach:
                broken.append((breach, rule, subject))
        if not broken:
            return Verdict(name, self.tnorm, algebra.scalars(algebra.full((1,), 1))[0])
        breach, rule, subject = min(broken, key=lambda each: each[0][:2])
        degree = algebra.convert([0 if name in ALL_OR_NOTHING else breach.degree])
        graded = has_degree(self.tnorm, algebra) or name in ALL_OR_NOTHING
        witness = tuple(
            (subject.columns if variable == "y" else subject.rows).items[
                breach.choice[variable].item()
            ]
            for variable in rule.inequality.variables
        )
        reason = rule.inequality.explain(subject, breach.choice)
        return Verdict(
            name,
            self.tnorm,
            algebra.scalars(degree)[0] if graded else None,
            witness,
            reason if rule.name == name else f"not {rule.name}: {reason}",
        )


def symmetric_store(operand: Operand, what: str) -> Store:
    """The degrees of a relation that must be symmetric, with the noise between mirrors removed."""
    operand.require_one_set(what)
    operand.require_numbers(what)
    store = operand.store
    noise = operand.noise.settled()
    if noise.absolute and storage.largest(lambda x: (x > 0) & (x <= noise.absolute), store):
        store = operand.settled_store()
    if store.is_symmetric():
        return store
    if not (verdict := Examination(operand, "min").verdict("symmetric")):
        raise ValueError(
            f"{what} needs a symmetric relation, but {verdict.reason}; "
            "make it so with R.symmetric_closure(), or with R & R.T"
        )
    return storage.pointwise(store.algebra.maximum, store, store.transpose())
