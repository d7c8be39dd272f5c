"""All properties of a relation, each computed when it is first asked for."""

from collections.abc import Iterator, Mapping
from typing import Any

from fuzzyrel.connectives import TNormLike
from fuzzyrel.degrees import format_degree
from fuzzyrel.relation import display
from fuzzyrel.relation.operands.operand import Operand
from fuzzyrel.relation.properties.definitions import (
    FOUR_OBJECTS,
    PROPERTIES,
    RECTANGULAR,
    Checker,
    canonical_name,
)
from fuzzyrel.relation.properties.verdict import Verdict
from fuzzyrel.remedies import Advice, Message

# Past this many objects, the table leaves out the properties that range over four.
MOST_OBJECTS, MOST_EXACT_OBJECTS = 500, 40


class Properties(Mapping[str, Any]):
    """Maps the name of each property to its verdict, and prints as a table."""

    def __init__(self, operand: Operand, tnorm: TNormLike) -> None:
        self._checker = Checker(operand, tnorm)
        self._names = tuple(PROPERTIES) if operand.rows is operand.columns else RECTANGULAR
        self._most = MOST_OBJECTS if operand.store.degree_type.is_float else MOST_EXACT_OBJECTS
        self._size = operand.store.shape[0]

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(f"{name!r} is not among the properties: {', '.join(self)}")
        return self._checker.verdict(canonical_name(name))

    def __contains__(self, name: Any) -> bool:
        try:
            return canonical_name(name) in self._names
        except (TypeError, ValueError):
            return False

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def computed(self) -> Iterator[tuple[str, Any]]:
        """Each name with its verdict; or, where the table leaves it out, with the reason why."""
        for name in self:
            if self._size > self._most and FOUR_OBJECTS & {rule.name for rule in PROPERTIES[name]}:
                yield (
                    name,
                    Message(
                        f"over {self._most} objects; ",
                        Advice("check_property", f"ask with check({name!r})", name),
                    ),
                )
                continue
            try:
                yield name, self[name]
            except (MemoryError, TypeError) as error:  # Too large, or not to be had exactly.
                yield name, str(error).partition(";")[0]

    def _table(self) -> list[list[str]]:
        table = [["property", "holds", "degree", f"worst case under {self._checker.tnorm}"]]
        for name, verdict in self.computed():
            if isinstance(verdict, Verdict):
                degree = "" if verdict.degree is None else format_degree(verdict.degree)
                table.append([name, "yes" if verdict else "no", degree, verdict.reason])
            else:
                table.append([name, *_without_verdict(verdict)])
        return table

    def __repr__(self) -> str:
        return display.text_table(self._table(), "<<<<")

    def _repr_html_(self) -> str:
        return display.html_table(self._table())


def _without_verdict(outcome: Any) -> list[str]:
    """The cells for a reason why there is no verdict, or for a condition on symbols."""
    if isinstance(outcome, str):
        return ["not computed", "", outcome]
    return ["yes" if outcome else "no", "", ""] if outcome.is_decided else ["if", "", str(outcome)]
