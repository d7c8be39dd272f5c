"""A claim about relations: its parameters, its assumptions, and its truth at some values."""

import dis
import inspect
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

import numpy as np

from fuzzyrel import tnorms
from fuzzyrel.degrees.symbolic import SYMBOLIC, Condition, NegatedBoolError, watched
from fuzzyrel.degrees.terms import FALSE, Node
from fuzzyrel.laws.logic import all_of
from fuzzyrel.relation import FuzzyRelation, Verdict
from fuzzyrel.strategies.shaping import read_properties
from fuzzyrel.tnorms import TNorm

# The one parameter that is a degree, not a relation.
LEVEL = "alpha"
Assumptions = Mapping[str, str | Iterable[str]]
Values = dict[str, Any]
_METHODS = ("implies", "iff")

SCOPES: dict[str, Callable[[TNorm], bool]] = {
    "all": lambda t: True,
    "left-continuous": lambda t: t.is_left_continuous,
    "min": lambda t: t == "min",
    "min, lukasiewicz": lambda t: t in ("min", "lukasiewicz"),
}


@dataclass(frozen=True)
class Law:
    """A named claim with its assumptions, and the `tnorms` for which it holds.

    `prove` and `refute` take one in place of a claim.

    >>> from fuzzyrel import laws
    >>> law = laws.CATALOGUE[10]
    >>> law.name, law.tnorms, law.holds_for("product")
    ('cut_of_closure', 'min', False)
    """

    name: str
    statement: str
    claim: Callable[..., Any] = field(repr=False)
    tnorms: str = "all"
    assuming: Assumptions = field(default_factory=dict, hash=False)

    def holds_for(self, tnorm: str | TNorm) -> bool:
        return SCOPES[self.tnorms](tnorms.get(tnorm))


class Claim:
    """A user's function, checked, with the properties assumed of each of its parameters."""

    def __init__(self, claim: Any, tnorm: str | TNorm | None, assuming: Assumptions | None) -> None:
        self.function = claim.claim if isinstance(claim, Law) else claim
        self.tnorm = tnorms.MIN if tnorm is None else tnorms.get(tnorm)
        self.assumed: dict[str, tuple[str, ...]] = dict.fromkeys(_parameters(self.function), ())
        self._signature = inspect.signature(self.function)
        if isinstance(claim, Law):
            self._assume(claim.assuming)
        self._assume({} if assuming is None else assuming)

    def _assume(self, assuming: Assumptions) -> None:
        if not isinstance(assuming, Mapping):
            raise TypeError(
                f"assuming maps parameters to properties, as in {{'R': ['reflexive']}}; "
                f"got {assuming!r}"
            )
        for name, properties in assuming.items():
            if name not in self.assumed or name == LEVEL:
                known = ", ".join(each for each in self.assumed if each != LEVEL)
                raise ValueError(f"assuming names {name!r}, but the claim's relations are {known}")
            self.assumed[name] += read_properties(properties)

    def values(self, degrees: Mapping[str, Any]) -> Values:
        """Arguments for the claim, from a matrix for each relation and a degree for the level."""
        return {
            name: each if name == LEVEL else FuzzyRelation(each, tnorm=self.tnorm)
            for name, each in degrees.items()
        }

    def premise(self, values: Values) -> Any:
        return all_of(values[k].check(name) for k, names in self.assumed.items() for name in names)

    def _call(self, values: Values) -> Any:
        bound = self._signature.bind_partial()
        bound.arguments.update(values)
        return self.function(*bound.args, **bound.kwargs)

    def conditions(self, degrees: Mapping[str, Any]) -> tuple[Node, Node]:
        """The assumptions and the claim as conditions, from degrees that are terms."""
        with watched() as watch:
            values = self.values(degrees)
            premise, conclusion = Condition.of(self.premise(values)), _truth(self._call(values))
            nodes = premise.node, conclusion.node
        if watch.refusal:
            raise watch.refusal
        if watch.unread:
            raise TypeError(
                "the claim makes a comparison that does not reach its result, as in `p is True`; "
                "write p for that and ~p for its opposite, and join the parts with & and |"
            )
        return nodes

    def require_no_handler(self) -> None:
        """An error that only symbols raise would send a proof down a path that numbers skip."""
        if _handles_errors(getattr(self.function, "__code__", None)):
            raise TypeError(
                "a claim with `try` or `with` may hide the errors that keep a proof sound; "
                "remove it, and write p & q for 'and' and laws.implies(p, q) for 'if'"
            )

    def fails_at(self, values: Values) -> bool:
        """Whether the claim is false of some numbers.

        Their comparisons give bools, on which ``~`` and ``.implies`` do not work as they do in a
        proof, and a float in the claim rounds. So exact degrees that seem to fail are run once
        more, as constant terms.
        """
        plain = self.on_numbers(values)
        if plain:
            return False
        if any(np.asarray(each).dtype != object for each in values.values()):
            return plain is False
        constants = {name: SYMBOLIC.convert(each)[()] for name, each in values.items()}
        try:
            conclusion = self.conditions(constants)[1]
        except (TypeError, ValueError, AttributeError):
            if plain is None:
                raise
            return True  # It needs what only numbers have, such as `levels` or a witness.
        return conclusion is FALSE

    def on_numbers(self, values: Values) -> bool | None:
        """The claim's truth, or None if it is spelled for conditions alone."""
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Bitwise inversion", DeprecationWarning)
                result = self._call(values)
        except AttributeError as error:
            if isinstance(error.obj, int | np.bool_ | Verdict) and error.name in _METHODS:
                return None
            raise
        except NegatedBoolError:
            return None
        return None if type(result) is int else bool(_truth(result))


def _parameters(function: Any) -> list[str]:
    if not callable(function):
        raise TypeError(
            f"a claim is a function of relations, such as lambda R: R <= R.closure(); "
            f"got {function!r:.80}"
        )
    free = [p for p in inspect.signature(function).parameters.values() if p.default is p.empty]
    if not free or any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in free):
        raise TypeError(
            "a claim names each of its relations as a parameter, as in lambda R, S: R & S <= R; "
            f"got the parameters {inspect.signature(function)}"
        )
    return [p.name for p in free]


def _truth(result: Any) -> Condition:
    try:
        return Condition.of(result)
    except TypeError as error:
        raise TypeError(
            f"a claim must return a comparison, as in `return R @ R <= R`: {error}"
        ) from None


def _handles_errors(code: Any) -> bool:
    return isinstance(code, CodeType) and (
        any(step.opname == "PUSH_EXC_INFO" for step in dis.get_instructions(code))
        or any(map(_handles_errors, code.co_consts))
    )
