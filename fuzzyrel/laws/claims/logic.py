"""Connectives for conditions, verdicts and plain truth values alike."""

from collections.abc import Callable, Iterable
from typing import Any

from fuzzyrel.degrees import terms
from fuzzyrel.degrees.symbolic import Condition

Truth = bool | Condition


def _joined(join: Callable[..., Condition], *parts: Any) -> Truth:
    result = join(*map(Condition.of, parts))
    plain = result.is_decided and not any(isinstance(part, Condition) for part in parts)
    return bool(result) if plain else result


def implies(p: Any, q: Any) -> Truth:
    """If p, then q.

    >>> implies(False, False), implies(True, False)
    (True, False)
    """
    return _joined(Condition.implies, p, q)


def iff(p: Any, q: Any) -> Truth:
    """Both p and q, or neither.

    >>> iff(False, False), iff(False, True)
    (True, False)
    """
    return _joined(Condition.iff, p, q)


def all_of(parts: Iterable[Any]) -> Truth:
    """Like `all`, which cannot take conditions on symbols.

    >>> all_of([True, False]), all_of([])
    (False, True)
    """
    return _joined(lambda *each: Condition.all(each), *parts)


def any_of(parts: Iterable[Any]) -> Truth:
    """Like `any`, which cannot take conditions on symbols.

    >>> any_of([True, False]), any_of([])
    (True, False)
    """
    return _joined(lambda *each: Condition(terms.any_of(p.node for p in each)), *parts)
