"""A named claim, with the t-norms for which it holds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fuzzyrel.connectives import TNorm, tnorms

Assumptions = Mapping[str, str | Iterable[str]]

_CLASSES: dict[str, Callable[[TNorm], bool]] = {
    "all": lambda t: True,
    "continuous": lambda t: t.is_continuous,
    "left-continuous": lambda t: t.is_left_continuous,
}


@dataclass(frozen=True)
class Law:
    """A named claim with its assumptions, and the `tnorms` for which it holds.

    `tnorms` is "all", "continuous", "left-continuous" or a t-norm; or several of those, in a list
    or separated by commas. `prove` and `refute` take a law in place of a claim.

    >>> from fuzzyrel import laws
    >>> law = laws.CATALOGUE[10]
    >>> law.name, law.tnorms, law.holds_for("product")
    ('cut_of_closure', 'min', False)
    """

    name: str
    statement: str
    claim: Callable[..., Any] = field(repr=False)
    tnorms: str | TNorm | Sequence[str | TNorm] = field(default="all", hash=False)
    assuming: Assumptions = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        _tests(self.tnorms)

    def holds_for(self, tnorm: str | TNorm) -> bool:
        """Whether `tnorm` is among the law's `tnorms`."""
        chosen = tnorms.get(tnorm)
        return any(test(chosen) for test in _tests(self.tnorms))


def _tests(given: Any) -> list[Callable[[TNorm], bool]]:
    """For each class or t-norm that is named, a test of whether a t-norm belongs to it."""
    if isinstance(given, str):
        given = [name.strip() for name in given.split(",")]
    elif not isinstance(given, list | tuple | set | frozenset):
        given = [given]
    try:
        return [_CLASSES.get(each) or tnorms.get(each).__eq__ for each in given]
    except ValueError as error:
        raise ValueError(f"a law's tnorms are {', '.join(_CLASSES)} or t-norms: {error}") from None
