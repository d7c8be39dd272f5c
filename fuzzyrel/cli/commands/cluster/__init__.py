"""`fuzzyrel cluster`: the classes at every level of a tree, and the best level.

This module declares the options. `trees` clusters each kind of input, and `report` presents the
result, with the table of levels from `levels` and the tables of --steps from `steps`.
"""

from argparse import ArgumentParser, Namespace

from fuzzyrel.cli.commands.cluster import trees
from fuzzyrel.cli.commands.cluster.report import ClusterReport
from fuzzyrel.cli.commands.cluster.steps import MOST_PRINTED
from fuzzyrel.cli.options import (
    Command,
    add_relation_options,
    add_table_options,
    given,
)
from fuzzyrel.clustering.trees.agglomeration import LINKAGES
from fuzzyrel.clustering.trees.scores import CRITERIA
from fuzzyrel.samples.measures import SIMILARITIES
from fuzzyrel.samples.standardization import STANDARDIZATIONS

_OF_TABLES = {"transpose", "id", "columns"}
# How each kind of input is clustered, and the options that not every kind takes.
INPUTS = {
    "samples": (
        trees.of_samples,
        {"standardize", "similarity", "c", "decimals", "by", *_OF_TABLES},
    ),
    "relation": (trees.of_relation, {"decimals", "symmetric", "directions", "weights", "degree"}),
    "distances": (trees.of_distances, {"directions", *_OF_TABLES}),
}


def _run(options: Namespace) -> ClusterReport:
    """Refuse any option that belongs to another kind of input, and then cluster the file."""
    kind = options.input or "samples"
    build, own = INPUTS[kind]
    for other, (_, theirs) in INPUTS.items():
        if misplaced := list(given(options, *sorted(theirs - own))):
            raise ValueError(
                f"--{misplaced[0]} has no meaning for --input {kind}; it is for --input {other}"
            )
    return ClusterReport(build(options), options)


def _add_options(command: ArgumentParser) -> None:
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
    add("--steps", action="store_true", help=f"print every table (up to {MOST_PRINTED} objects)")


COMMAND = Command(
    purpose="find every level's classes, and the best level",
    file="TABLE",
    options=[_add_options, add_table_options, add_relation_options],
    run=_run,
)
