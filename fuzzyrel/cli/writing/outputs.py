"""Checking and writing the files of --output and --plot."""

import importlib
import sys
import warnings
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from fuzzyrel.cli.writing.report import Report
from fuzzyrel.files import atomic_write, write_table
from fuzzyrel.files.atomic import writable_target
from fuzzyrel.files.cells.writers import WRITERS
from fuzzyrel.relation.display import printable

PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
DOTS_PER_INCH = 150


def check(options: Namespace) -> None:
    """Refuse before the work what could not be written after it."""
    taken = {"the input": options.file}
    for option, path, suffixes in (
        ("--output", options.output, WRITERS),
        ("--plot", options.plot, PICTURES),
    ):
        if path is None:
            continue
        target = writable_target(path)
        for role, other in taken.items():
            if _is_same_file(target, other):
                raise ValueError(f"{option} {path} would overwrite {role}; choose another name")
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"{option} {path}: the name must end in one of {', '.join(suffixes)}")
        taken[f"the file of {option}"] = target
    if options.plot:
        importlib.import_module("fuzzyrel.plot")  # Its ImportError names the extra.


def _is_same_file(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a == b


def write(report: Report, options: Namespace) -> None:
    """Write both files, or neither."""
    with ExitStack() as drafts:
        if options.output:
            write_table(drafts.enter_context(atomic_write(options.output)), report.result())
        if options.plot:
            _save_picture(report, drafts.enter_context(atomic_write(options.plot)))


def _save_picture(report: Report, path: Path) -> None:
    """Draw a report into a file, and print each distinct warning as one line."""
    # Matplotlib is optional, and slow to load.
    from matplotlib.figure import Figure

    # A warning, such as that of a missing font, comes once for each part of the picture.
    with warnings.catch_warnings(record=True) as caught:
        figure = Figure(layout="constrained")
        report.draw(figure)
        figure.savefig(path, dpi=DOTS_PER_INCH, bbox_inches="tight")
    for note in dict.fromkeys(str(each.message) for each in caught):
        print(f"fuzzyrel: {printable(note)}", file=sys.stderr)
