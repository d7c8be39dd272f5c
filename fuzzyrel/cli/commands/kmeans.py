"""`fuzzyrel kmeans`: k classes around centres, by k-means or fuzzy c-means."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import fuzzyrel
from fuzzyrel.cli.messages import worded_notes
from fuzzyrel.cli.options import (
    Command,
    add_table_options,
    given,
)
from fuzzyrel.cli.sources import load_table
from fuzzyrel.cli.writing.classes import MOST_LINES, class_data, class_lines
from fuzzyrel.cli.writing.report import records
from fuzzyrel.cli.writing.text import wrapped
from fuzzyrel.clustering.centres.result import Centres
from fuzzyrel.degrees import Array
from fuzzyrel.extension import unwrap
from fuzzyrel.relation.display import counted, text_table
from fuzzyrel.samples.fitted import METRICS
from fuzzyrel.samples.reading import whole_number
from fuzzyrel.samples.standardization import STANDARDIZATIONS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# What a screen holds of the centres, and of the memberships.
MOST_CLASSES, MOST_OBJECTS = 8, 30


class KMeansReport:
    """The `Report` of the classes and their centres. Without -k, the knee of the SSE gives k."""

    def __init__(self, options: Namespace) -> None:
        metric, seed = options.metric, whole_number(options.seed, "seed", 0)
        if options.fuzzy and metric != "euclidean":
            raise ValueError(f"--metric {metric} has no meaning with --fuzzy, which is Euclidean")
        if options.m is not None and not options.fuzzy:
            raise ValueError("--m is the fuzzifier of fuzzy c-means, so it needs --fuzzy")
        self._options = options
        table, self._account = load_table(options)
        self._samples = samples = fuzzyrel.standardize(table, options.standardize)

        self._elbow, k, self._reason = None, options.k, "as asked with -k"
        if k is None:
            self._elbow = fuzzyrel.elbow(samples, metric=metric, seed=seed)
            k, self._reason = self._elbow.k, self._elbow.reason
        self._method = given(options, "fuzzy", "metric", "standardize", "seed") | {"k": k}

        self._found: Centres
        self._memberships = None
        if options.fuzzy:
            self._found = fuzzy = fuzzyrel.fuzzy_cmeans(samples, k, m=options.m, seed=seed)
            self._memberships = unwrap(fuzzy.memberships).dense()
            self._method["m"] = fuzzy.m
        elif self._elbow:
            self._found = self._elbow.results[k]
        else:
            self._found = fuzzyrel.kmeans(samples, k, metric=metric, seed=seed)

    def paragraphs(self) -> Iterator[str]:
        found, method = self._found, self._method
        name = "fuzzy c-means" if method["fuzzy"] else "k-means"
        settings = ", ".join(f"{key} {method[key]}" for key in ("metric", "standardize", "seed"))
        settings += f", m {method['m']:g}" if method["fuzzy"] else ""
        yield f"{self._account.text}\nMethod: {name}, {settings}"
        if self._elbow:
            yield self._elbow.to_text()
        warning = "" if found.converged else ", not converged"
        yield wrapped(
            f"Chosen: {counted(method['k'], 'class')}, {self._reason}; SSE {found.sse:.6g} after "
            f"{counted(found.iterations, 'iteration')}{warning}"
        )
        yield class_lines(found.partition)
        title = "Centre" if method["standardize"] == "none" else "Centre (standardised)"
        yield _by_class(title, self._samples.columns, found.centers.T, ".5g", MOST_LINES)
        if self._memberships is not None:
            most = MOST_OBJECTS if len(self._samples) <= MOST_OBJECTS else MOST_LINES // 2
            yield _by_class("Membership", self._samples.labels, self._memberships, ".3f", most)
        yield from map(wrapped, self._notes())

    def _notes(self) -> list[str]:
        on_knee = self._elbow.knee_notes if self._elbow else ()
        return worded_notes([*on_knee, *self._found.notes], self._options)

    def data(self) -> dict[str, object]:
        found = self._found
        data: dict[str, object] = {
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


def _by_class(title: str, names: Sequence[object], values: Array, form: str, most_rows: int) -> str:
    """Format the top left corner of a table that has a column for each class."""
    corner = values[:most_rows, :MOST_CLASSES]
    header = [title, *(f"class {i + 1}" for i in range(corner.shape[1]))]
    rows = (
        [str(name), *(format(value, form) for value in row)]
        for name, row in zip(names, corner, strict=False)
    )
    table = text_table([header, *rows])
    hidden = {"row": len(values) - len(corner), "class": values.shape[1] - corner.shape[1]}
    rest = " and ".join(counted(count, noun) for noun, count in hidden.items() if count)
    return f"{table}\nNot shown: {rest}; --json has them all." if rest else table


def _add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--input", choices=["samples"], help="take a square or a list of pairs for samples")
    add("-k", type=int, help="the number of classes (default: the knee of the SSE, or 1 if none)")
    add("--metric", choices=METRICS, default="euclidean", help="default: euclidean")
    add("--fuzzy", action="store_true", help="fuzzy c-means, with a degree in each class")
    add("--m", type=float, help="the fuzzifier (default: 2, or less if the centres coincide)")
    add("--standardize", choices=STANDARDIZATIONS, default="none", help="default: none")
    add("--seed", type=int, default=0, metavar="N", help="for the starting centres (default: 0)")


COMMAND = Command(
    purpose="split a table into k classes around centres",
    file="TABLE",
    options=[_add_options, add_table_options],
    run=KMeansReport,
)
