"""The commands and their options. An option that is not given is None."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import NoReturn

from fuzzyrel import __version__, tnorms
from fuzzyrel.cli.commands.check import CheckReport
from fuzzyrel.cli.commands.closure import ClosureReport
from fuzzyrel.cli.commands.cluster import INPUTS, cluster_report
from fuzzyrel.cli.commands.kmeans import KMeansReport
from fuzzyrel.cli.writing.outputs import PICTURES
from fuzzyrel.cli.writing.steps import MOST_STEPPED
from fuzzyrel.clustering.trees.agglomeration import LINKAGES
from fuzzyrel.clustering.trees.scores import CRITERIA
from fuzzyrel.files.scaling import DIRECTIONS, WEIGHTS
from fuzzyrel.files.writing import WRITERS
from fuzzyrel.samples.measures import METRICS, SIMILARITIES
from fuzzyrel.samples.standardization import STANDARDIZATIONS


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see {self.prog} --help")


def parser() -> ArgumentParser:
    program = _Parser("fuzzyrel", description="Cluster tables, and examine fuzzy relations.")
    program.add_argument("--version", action="version", version=f"fuzzyrel {__version__}")
    commands = program.add_subparsers(dest="command", required=True)
    for name, report, purpose, file, groups in (
        ("cluster", cluster_report, "find every level's classes, and the best level", "TABLE",
         [_clustering, _tables, _relations]),
        ("kmeans", KMeansReport, "split a table into k classes around centres", "TABLE",
         [_centres, _tables]),
        ("check", CheckReport, "tell which properties a relation has, and why not", "RELATION",
         [_properties, _tnorm, _relations]),
        ("closure", ClosureReport, "find the transitive closure of a relation", "RELATION",
         [_tnorm, _relations]),
    ):  # fmt: skip
        # With abbreviations, a stray --c would be taken for --columns.
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        command.set_defaults(report=report)
        command.add_argument(
            "file", metavar=file, type=Path, help="xlsx, xls, ods, CSV, TSV or space-separated text"
        )
        for add_options in (*groups, _files, _results):
            add_options(command)
    return program


def _clustering(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--input", choices=INPUTS, help="what the file holds (default: samples)")
    add("--standardize", choices=STANDARDIZATIONS, help="how to scale columns (default: range)")
    add("--similarity", metavar="NAME", help=f"{', '.join(SIMILARITIES)} (default: euclidean)")
    add("--c", type=float, help="the similarity's constant, as in 1 - c * distance")
    add("--decimals", type=int, metavar="N", help="round the similarity, to match a textbook")
    add("--linkage", choices=LINKAGES, default="single", help="default: single, the closure's cuts")
    add("--by", choices=CRITERIA, help="the score that picks the level (default: f_statistic)")
    add(
        "--max-classes", type=int, metavar="K", help="the most classes that the best level may have"
    )
    cut = command.add_mutually_exclusive_group().add_argument
    cut("--level", type=float, help="cut at this level, from 0 to 1, and not at the best")
    cut("--classes", type=int, metavar="K", help="cut into so many classes")
    add("--all-levels", action="store_true", help="list every level, however many there are")
    add("--steps", action="store_true", help=f"print every table (up to {MOST_STEPPED} objects)")


def _centres(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--input", choices=["samples"], help="take a square or a list of pairs for samples")
    add("-k", type=int, help="the number of classes (default: the knee of the SSE, or 1 if none)")
    add("--metric", choices=METRICS, default="euclidean", help="default: euclidean")
    add("--fuzzy", action="store_true", help="fuzzy c-means, with a degree in each class")
    add("--m", type=float, help="the fuzzifier (default: 2, or less if the centres coincide)")
    add("--standardize", choices=STANDARDIZATIONS, default="none", help="default: none")
    add("--seed", type=int, default=0, metavar="N", help="for the starting centres (default: 0)")


def _properties(command: ArgumentParser) -> None:
    command.add_argument(
        "--property", action="append", metavar="NAME", help="check only this; may be repeated"
    )


def _tnorm(command: ArgumentParser) -> None:
    names = ", ".join([*tnorms.NAMED, *(f"'{family}(p)'" for family in tnorms.FAMILIES)])
    command.add_argument("--tnorm", metavar="NAME", default="min", help=f"{names} (default: min)")


def _tables(command: ArgumentParser) -> None:
    add = command.add_argument_group("reading a table").add_argument
    add("--id", metavar="COLUMNS", help="the columns that name the rows, or none")
    add("--columns", help="the columns of values: names, positions or ranges, with commas")
    add("--transpose", action="store_true", default=None, help="the objects are the columns")


def _relations(command: ArgumentParser) -> None:
    add = command.add_argument_group("reading a relation").add_argument
    add("--symmetric", action="store_true", default=None, help="each pair holds both ways")
    add("--directions", choices=DIRECTIONS, help="the same, and how two directions are combined")
    add("--weights", choices=WEIGHTS, help="scale counts, distances or correlations to degrees")
    add("--degree", metavar="COLUMN", help="the column of degrees in a list of pairs")


def _files(command: ArgumentParser) -> None:
    add = command.add_argument_group("reading the file (default: found from the file)").add_argument
    add("--sheet", help="a name, or a number from 1")
    add("--encoding", help="such as utf-8, gbk or cp1252")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, '.' or ','")


def _results(command: ArgumentParser) -> None:
    add = command.add_argument_group("results").add_argument
    add("--json", action="store_true", help="print JSON in place of the report")
    add("--output", type=Path, metavar="FILE", help=f"write the result: {', '.join(WRITERS)}")
    add("--plot", type=Path, metavar="FILE", help=f"draw the result: {', '.join(PICTURES)}")
