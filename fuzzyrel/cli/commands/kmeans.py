"""`fuzzyrel kmeans`."""

from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

import fuzzyrel
from fuzzyrel.cli.messages import respelt
from fuzzyrel.cli.reading.sources import load_table
from fuzzyrel.cli.writing.classes import MOST_LINES, class_data, class_lines
from fuzzyrel.cli.writing.report import records
from fuzzyrel.cli.writing.text import wrapped
from fuzzyrel.clustering.centres.result import Centres
from fuzzyrel.degrees import Array
from fuzzyrel.relation.display import counted, text_table
from fuzzyrel.samples.reading import whole_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# What a screen holds of the centres, and of the memberships.
MOST_CLASSES, MOST_OBJECTS = 8, 30


class KMeansReport:
    def __init__(self, options: Namespace) -> None:
        metric, seed, k = options.metric, whole_number(options.seed, "--seed", 0), options.k
        if options.fuzzy and metric != "euclidean":
            raise ValueError(f"--metric {metric} has no meaning with --fuzzy, which is Euclidean")
        m = options.m
        if m is not None and not options.fuzzy:
            raise ValueError("--m is the fuzzifier of fuzzy c-means, so it needs --fuzzy")
        table, self._account = load_table(options)
        self._samples = samples = fuzzyrel.standardize(table, options.standardize)
        self._elbow = fuzzyrel.elbow(samples, metric=metric, seed=seed) if k is None else None
        k = self._elbow.k if self._elbow else k
        self._reason = self._elbow.reason if self._elbow else "as asked with -k"
        self._found: Centres
        self._memberships, fuzzifier = None, {}
        if options.fuzzy:
            self._found = fuzzy = fuzzyrel.fuzzy_cmeans(samples, k, m=m, seed=seed)
            self._memberships, fuzzifier = np.asarray(fuzzy.memberships), {"m": fuzzy.m}
        elif self._elbow:
            self._found = self._elbow.results[k]
        else:
            self._found = fuzzyrel.kmeans(samples, k, metric=metric, seed=seed)
        names = "fuzzy", "metric", "standardize", "seed"
        self._method: dict[str, Any] = (
            {name: vars(options)[name] for name in names} | {"k": k} | fuzzifier
        )

    def paragraphs(self) -> Iterator[str]:
        found, method = self._found, self._method
        name = "fuzzy c-means" if method["fuzzy"] else "k-means"
        settings = ", ".join(f"{key} {method[key]}" for key in ("metric", "standardize", "seed"))
        settings += f", m {method['m']:g}" if method["fuzzy"] else ""
        yield f"{self._account.text}\nMethod: {name}, {settings}"
        if self._elbow:
            yield self._elbow.to_text()
        yield wrapped(
            f"Chosen: {counted(method['k'], 'class')}, {self._reason}; SSE {found.sse:.6g} after "
            f"{counted(found.iterations, 'iteration')}{', not converged' * (not found.converged)}"
        )
        yield class_lines(found.partition)
        title = "Centre" if method["standardize"] == "none" else "Centre (standardised)"
        yield _by_class(title, self._samples.columns, found.centers.T, ".5g", MOST_LINES)
        if self._memberships is not None:
            most = MOST_OBJECTS if len(self._samples) <= MOST_OBJECTS else MOST_LINES // 2
            yield _by_class("Membership", self._samples.labels, self._memberships, ".3f", most)
        yield from map(wrapped, self._notes())

    def _notes(self) -> list[str]:
        notes = *(self._elbow.knee_notes if self._elbow else ()), *self._found.notes
        # The command has no option for the number of iterations.
        return [
            n.finding if n.remedy and n.remedy.name == "max_iter" else respelt(n) for n in notes
        ]

    def data(self) -> dict[str, Any]:
        found = self._found
        data = {
            "input": self._account.data,
            "method": self._method,
            "partition": class_data(found.partition) | {"reason": self._reason},
            "centers": found.centers.tolist(),
            **{name: getattr(found, name) for name in ("sse", "cost", "iterations", "converged")},
            "notes": self._notes(),
        }
        if self._elbow:
            data["elbow"] = records(self._elbow.to_columns())
        if self._memberships is not None:
            labels = map(str, self._samples.labels)
            data["memberships"] = dict(zip(labels, self._memberships.tolist(), strict=True))
        return data

    def result(self) -> Centres:
        return self._found

    def draw(self, figure: "Figure") -> None:
        figure.set_size_inches(13 if self._elbow else 9, 5.5)
        panels = figure.subplot_mosaic("ecc" if self._elbow else "c")
        plot = fuzzyrel.plot
        draw_classes = (
            plot.scatter if len(self._samples.columns) <= 2 else plot.parallel_coordinates
        )
        draw_classes(self._samples, self._found, ax=panels["c"])
        if self._elbow:
            plot.elbow(self._elbow, ax=panels["e"])


def _by_class(title: str, names: Any, values: Array, form: str, most_rows: int) -> str:
    """The top left corner of a table that has a column for each class."""
    corner = values[:most_rows, :MOST_CLASSES]
    header = [title, *(f"class {i + 1}" for i in range(corner.shape[1]))]
    rows = (
        [str(name), *(format(value, form) for value in row)]
        for name, row in zip(names, corner, strict=False)
    )
    hidden = zip(np.subtract(values.shape, corner.shape).tolist(), ("row", "class"), strict=True)
    rest = " and ".join(counted(count, noun) for count, noun in hidden if count)
    return text_table([header, *rows]) + f"\nNot shown: {rest}; --json has them all." * bool(rest)
