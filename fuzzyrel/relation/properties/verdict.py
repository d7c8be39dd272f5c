"""The answer to whether a relation has a property."""

from collections.abc import Hashable
from typing import Any

from fuzzyrel.connectives import TNorm


class Verdict:
    """Truthy if a property holds.

    `witness` has the labels that break it worst, in the order x, y, z, w of its inequality, or is
    None. The worst breach is that of the least degree, and among those of the widest gap.
    `degree` is how far the property holds: the least residuum of the inequality's two sides. It
    is None where exact degrees meet a t-norm that has no exact residuum.
    """

    __slots__ = ("degree", "name", "reason", "tnorm", "witness")

    def __init__(
        self,
        name: str,
        tnorm: TNorm,
        degree: Any,
        witness: tuple[Hashable, ...] | None = None,
        reason: str = "",
    ) -> None:
        self.name, self.tnorm, self.degree = name, tnorm, degree
        self.witness, self.reason = witness, reason

    def __bool__(self) -> bool:
        return self.witness is None

    def __eq__(self, other: object) -> bool:
        """A verdict equals its truth value."""
        return bool(self) == (bool(other) if isinstance(other, Verdict) else other)

    def __hash__(self) -> int:
        return hash(bool(self))

    def __and__(self, other: Any) -> Any:
        return bool(self) & (bool(other) if isinstance(other, Verdict) else other)

    def __or__(self, other: Any) -> Any:
        return bool(self) | (bool(other) if isinstance(other, Verdict) else other)

    def __invert__(self) -> bool:
        return not self

    __rand__, __ror__ = __and__, __or__

    def __str__(self) -> str:
        name = self.name.replace("_", " ")
        if self:
            return f"{name} under {self.tnorm}"
        line = " ".join(f"not {name}: {self.reason}".splitlines())
        named = self.tnorm.name == "min" or self.tnorm.name in self.reason
        return line if named else f"{line} (under {self.tnorm})"

    def __repr__(self) -> str:
        return f"<Verdict {self}>"
