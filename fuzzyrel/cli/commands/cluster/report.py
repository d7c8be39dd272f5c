"""Presenting a tree, its levels and the chosen classes."""

from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

import fuzzyrel
from fuzzyrel.cli.commands.cluster import levels, trees
from fuzzyrel.cli.messages import worded_notes
from fuzzyrel.cli.options import given
from fuzzyrel.cli.writing.classes import class_data, class_lines
from fuzzyrel.cli.writing.text import wrapped
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.relation.display import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ClusterReport:
    """The `Report` of a clustering, cut at the level that was asked for or else at the best."""

    def __init__(self, found: trees.Clustering, options: Namespace) -> None:
        self._found, self._options, self._chosen = found, options, found.best
        if cut := given(options, "level", "classes"):
            self._chosen = found.tree.cut(**cut)
            self._chosen.reason = "as asked with " + " ".join(f"--{o} {x}" for o, x in cut.items())

    def paragraphs(self) -> Iterator[str]:
        found, chosen = self._found, self._chosen
        method = ", ".join(
            f"{name} {value:.6g}" if isinstance(value, float) else f"{name} {value}"
            for name, value in found.method.items()
            if value is not None and name != "by"
        )
        yield f"{found.account.text}\nMethod: {method}"
        yield from map(str, found.steps)
        yield levels.table(found, chosen, self._options.all_levels or self._options.steps)
        choices = {"Chosen": chosen} | ({} if chosen is found.best else {"Best": found.best})
        yield "\n".join(
            wrapped(f"{head}: {counted(len(p), 'class')} at level {p.level_text}, {p.reason}")
            for head, p in choices.items()
        )
        yield class_lines(chosen)
        yield from map(wrapped, self._notes())

    def _notes(self) -> Iterator[str]:
        """Yield the notes on the input and on the chosen classes, then any on the best count."""
        yield from self._found.notes
        notes = *self._chosen.notes, *self._found.best.choice_notes
        yield from worded_notes(dict.fromkeys(notes), self._options)

    def data(self) -> dict[str, object]:
        found = self._found
        data: dict[str, object] = {
            "input": found.account.data,
            "method": found.method | {"max_classes": found.max_classes},
            "levels": levels.data(found, self._options.all_levels),
            "best": _cut_data(found.best),
            "partition": class_data(self._chosen) | _cut_data(self._chosen),
            "notes": list(self._notes()),
        }
        if found.steps:
            data["steps"] = [step._asdict() for step in found.steps]
        return data

    def result(self) -> Partition:
        return self._chosen

    def draw(self, figure: "Figure") -> None:
        found = self._found
        figure.set_size_inches(11, 8 if found.scores else 6)
        panels = figure.subplot_mosaic("t;t;s" if found.scores else "t")
        axis = "distance" if self._options.input == "distances" else "level"
        fuzzyrel.plot.dendrogram(found.tree, cut=self._chosen, axis=axis, ax=panels["t"])
        if found.scores:
            most = max(found.max_classes, len(found.best))
            best = self._chosen if len(self._chosen) <= most else None
            fuzzyrel.plot.scores(
                found.scores, by=found.method["by"], best=best, max_classes=most, ax=panels["s"]
            )


def _cut_data(partition: Partition) -> dict[str, object]:
    return {"level": partition.level, "count": len(partition), "reason": partition.reason}
