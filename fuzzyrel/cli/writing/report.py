"""What every command gives, and its printed forms."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from fuzzyrel.files.writing import Columnar
from fuzzyrel.relation import FuzzyRelation

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Report(Protocol):
    """A command's finding in four forms, each worked out only if it is asked for."""

    def paragraphs(self) -> Iterator[str]:
        """For the screen, with every label made printable."""

    def data(self) -> dict[str, Any]:
        """For --json."""

    def result(self) -> FuzzyRelation | Columnar:
        """For --output."""

    def draw(self, figure: "Figure") -> None:
        """For --plot."""


class Columns(NamedTuple):
    """Named columns, as `write_table` takes them."""

    by_name: Mapping[str, Sequence[Any]]

    def to_columns(self) -> Mapping[str, Sequence[Any]]:
        return self.by_name


def records(columns: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def as_text(report: Report) -> str:
    return "\n\n".join(report.paragraphs())


def as_json(report: Report) -> str:
    return json.dumps(_strict(report.data()), allow_nan=False)


def _strict(value: Any) -> Any:
    """JSON has neither NaN nor infinity, so they become null and the text "inf"."""
    if isinstance(value, dict):
        return {key: _strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_strict, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value
