"""Checking named properties on one relation, and turning the worst violation into a `Verdict`."""

from typing import NamedTuple, cast

from fuzzyrel.connectives import TNormLike
from fuzzyrel.relation.operands.operand import Operand
from fuzzyrel.relation.properties.definitions import PROPERTIES, Rule, allows_two_sets
from fuzzyrel.relation.properties.inequalities import Violation, has_degree
from fuzzyrel.relation.properties.sides import Context
from fuzzyrel.relation.properties.verdict import Verdict


class _Failure(NamedTuple):
    """The worst violation of a rule, and the relation in which it was found."""

    violation: Violation
    rule: Rule
    context: Context


class Checker:
    """The properties of one relation under one t-norm. `verdict` reads each rule at most once.

    On symbols, both `holds` and `verdict` give the `Condition` under which the property holds.
    They are annotated for numbers, as `relation.inputs` explains.
    """

    def __init__(self, operand: Operand, tnorm: TNormLike, tol: float | None = None) -> None:
        operand.error_bound.replaced(tol)  # A bad tolerance is refused even if no rule reads it.
        self._operand = operand
        self.tnorm = operand.chosen_tnorm(tnorm)
        self._context = Context.of(operand, self.tnorm, tol)
        self._failures: dict[Rule, _Failure | None] = {}

    def holds(self, name: str) -> bool:
        """Tell whether a property holds, and stop at the first violation."""
        rules = self._rules(name)
        if self._context.store.degree_type.symbolic:
            from fuzzyrel.degrees.symbolic import Condition  # It loads SymPy.

            conditions = (rule.inequality.condition(self._context_of(rule)) for rule in rules)
            return cast(bool, Condition.all(conditions))
        for rule in rules:
            context, inequality = self._context_of(rule), rule.inequality
            if inequality.fails_early(context):
                return False
            if not (_has_shortcut(rule, context) or inequality.holds(context)):
                return False
        return True

    def verdict(self, name: str) -> Verdict:
        """Return whether a property holds, how far, and where it fails worst."""
        degree_type = self._context.store.degree_type
        if degree_type.symbolic:
            return cast(Verdict, self.holds(name))
        failures = [failure for rule in self._rules(name) if (failure := self._failure(rule))]
        if not failures:
            return Verdict(name, self.tnorm, degree_type.scalars(degree_type.full((1,), 1))[0])

        violation, rule, context = min(failures, key=lambda failure: failure.violation.rank)
        is_graded = all(failure.rule.definition.is_graded for failure in failures)
        degrees = degree_type.scalars(degree_type.convert([violation.degree if is_graded else 0]))
        if is_graded and not has_degree(self.tnorm, degree_type):
            degrees[0] = None
        witness = tuple(
            context.axis_of(variable).items[violation.choice[variable].item()]
            for variable in rule.inequality.variables
        )
        reason = rule.inequality.explain(context, violation.choice)
        if rule.name != name:
            reason = f"not {rule.name}: {reason}"
        return Verdict(name, self.tnorm, degrees[0], witness, reason)

    def _rules(self, name: str) -> tuple[Rule, ...]:
        """Return the rules of a property, or raise if it cannot apply to this relation."""
        if not (self._operand.is_on_one_set or allows_two_sets(name)):
            self._operand.require_one_set(f"the property {name!r}")
        return PROPERTIES[name]

    def _context_of(self, rule: Rule) -> Context:
        """Return the relation that a rule is read on, which may be derived from the given one."""
        derive = rule.definition.read_on
        return derive(self._context) if derive else self._context

    def _failure(self, rule: Rule) -> _Failure | None:
        """Return the worst violation of a rule, which is remembered for other properties."""
        if rule not in self._failures:
            context = self._context_of(rule)
            violation = None if _has_shortcut(rule, context) else rule.inequality.worst(context)
            self._failures[rule] = violation and _Failure(violation, rule, context)
        return self._failures[rule]


def _has_shortcut(rule: Rule, context: Context) -> bool:
    """Tell whether a rule is seen to hold without reading it at every choice of objects."""
    holds_if = rule.definition.holds_if
    return holds_if is not None and holds_if(context.store)
