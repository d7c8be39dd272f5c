"""`fuzzyrel check`."""

from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import fuzzyrel
from fuzzyrel import tnorms
from fuzzyrel.cli.messages import respelt
from fuzzyrel.cli.reading.sources import load_relation
from fuzzyrel.cli.writing.report import Columns
from fuzzyrel.degrees import format_degree
from fuzzyrel.relation.display import text_table
from fuzzyrel.relation.properties.definitions import canonical_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_IN_GRAPH = 20
_ANSWERS = {True: "yes", False: "no", None: "not computed"}


class _Finding(NamedTuple):
    holds: bool | None
    degree: float | None
    witness: list[str] | None
    reason: str

    @classmethod
    def of(cls, verdict: Any) -> "_Finding":
        """From a verdict, or from the reason why there is none."""
        if isinstance(verdict, str):
            return cls(None, None, None, respelt(verdict))
        degree = None if verdict.degree is None else float(verdict.degree)
        witness = None if verdict else list(map(str, verdict.witness))
        return cls(bool(verdict), degree, witness, verdict.reason)


class CheckReport:
    def __init__(self, options: Namespace) -> None:
        self._tnorm = tnorm = tnorms.get(options.tnorm)
        names = list(map(canonical_name, options.property or ()))
        self._relation, self._account = load_relation(options)
        asked = [(name, self._relation.check(name, tnorm)) for name in names]
        verdicts = asked or self._relation.properties(tnorm).computed()
        self._findings = {name: _Finding.of(verdict) for name, verdict in verdicts}

    def _rows(self) -> list[list[Any]]:
        return [["property", "holds", "degree", f"worst case under {self._tnorm}"]] + [
            [name, _ANSWERS[holds], "" if degree is None else degree, reason]
            for name, (holds, degree, _, reason) in self._findings.items()
        ]

    def paragraphs(self) -> Iterator[str]:
        yield self._account.text
        yield text_table([list(map(format_degree, row)) for row in self._rows()], "<<<<")

    def data(self) -> dict[str, Any]:
        findings = {name: finding._asdict() for name, finding in self._findings.items()}
        return {"input": self._account.data, "tnorm": str(self._tnorm), "properties": findings}

    def result(self) -> Columns:
        return Columns({name: cells for name, *cells in zip(*self._rows(), strict=True)})

    def draw(self, figure: "Figure") -> None:
        relation, plot = self._relation, fuzzyrel.plot
        suits_graph = relation.rows == relation.columns and len(relation.rows) <= MOST_IN_GRAPH
        figure.set_size_inches(8, 7)
        (plot.graph if suits_graph else plot.heatmap)(relation, ax=figure.subplots())
