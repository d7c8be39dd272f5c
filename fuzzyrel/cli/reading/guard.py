"""Matrices and lists of pairs that would pass for a table of samples, unless `--input` is given."""

import re
from typing import NoReturn

import numpy as np

from fuzzyrel.files.cells.grid import Cells, Grid
from fuzzyrel.files.cells.numbers import Floats, holds_numbers, is_number, parse_numbers
from fuzzyrel.files.relations import named_ends
from fuzzyrel.samples.table import Table

LEAST_OBJECTS = 3  # In a smaller square, only exact symmetry is a sign.
# The share of mirrored pairs that must agree: in any square, and in one with a constant diagonal.
NEARLY_SYMMETRIC, HALF_SYMMETRIC = 0.8, 0.5
LEAST_SHARED = 0.25  # The share of one column's names that must occur in the other, in pairs.
LEAST_COUNTED_PAIRS = 5  # Fewer rows of three whole numbers look like pairs too often by chance.
_FRACTION = re.compile(r"-?\d*[.,](?!\d{3}$)\d*[1-9]\d*")  # but not 12,007, which may be a code


def require_no_matrix(table: Table, command: str) -> None:
    """Refuse a square that looks like similarities or distances."""
    values, places = table.values, {name: j for j, name in enumerate(table.columns)}
    if not len(values) == values.shape[1] > 1:
        return
    if is_labelled := places.keys() == set(table.labels):
        values = values[:, [places[str(label)] for label in table.labels]]
    sign = _sign_of_matrix(values) or "has the same labels on rows and columns" * is_labelled
    if not sign:
        return
    advice = (
        "say what it holds with --input relation (similarities), --input distances or "
        "--input samples"
    )
    if command != "cluster":
        advice = (
            f"{command} needs samples, so for similarities or distances use fuzzyrel cluster with "
            "--input relation or --input distances; if these are samples, add --input samples"
        )
    raise ValueError(f"the table {sign}; {advice}")


def _sign_of_matrix(square: Floats) -> str | None:
    """What marks a square of numbers as a matrix over one set of objects, if anything does."""
    halves = np.triu_indices(len(square), 1)
    upper, lower, diagonal = square[halves], square.T[halves], square.diagonal()
    agree, is_filled = np.isclose(upper, lower, atol=0), (upper != 0) | (lower != 0)
    if agree.all():
        return "is square and symmetric"
    if len(square) < LEAST_OBJECTS:
        return None
    if not (upper.any() and lower.any()) and 2 * is_filled.sum() > len(is_filled):
        return "is a triangle, with zeros in its other half"
    own = np.median(diagonal)
    is_constant = np.isclose(diagonal, own).all()
    if agree[is_filled].mean() >= (HALF_SYMMETRIC if is_constant else NEARLY_SYMMETRIC):
        return "is square and nearly symmetric"
    # An object is nearer to itself than to any other, and no other is more like it.
    others = np.concatenate([upper, lower])
    are_distances = np.isclose(own, 0) and (others > 0).all()
    are_degrees = np.isclose(own, 1) and (abs(others) <= 1).all() and (others % 1).any()
    if is_constant and (are_distances or are_degrees):
        return f"is square, with {round(own)} all along its diagonal"
    return None


def require_no_pairs(headings: list[str] | None, body: Grid, command: str) -> None:
    """Refuse rows that look like pairs of objects, by their headings or their first cells."""

    def refuse(sign: str) -> NoReturn:
        how = "" if command == "cluster" else "fuzzyrel cluster and "
        raise ValueError(
            f"{sign} a list of pairs; cluster its objects with {how}--input relation --symmetric, "
            "or its rows with --input samples"
        )

    ends = named_ends(headings, body.cells) if headings else []
    # Objects are words or whole numbers, so depths from 0.5 to 1.5 are none.
    if ends and not any(map(_FRACTION.fullmatch, body.cells[:, ends].flat)):
        refuse("the headings are those of")
    if body.width >= 3 and not body.triangle and _are_pairs(body):
        refuse("the first two columns name the same objects, as in")


def _are_pairs(body: Grid) -> bool:
    xs, ys = body.cells[:, 0], body.cells[:, 1]
    if is_number(xs[0]) != is_number(ys[0]):
        return False
    if not holds_numbers(ys):
        return _share_objects(xs, ys)
    if body.width > 3 or not all(map(str.isdecimal, body.cells[:, :2].flat)):
        return False
    # Objects that are numbers look like indicators, so the third column or the order must agree:
    # it holds degrees, or each pair is listed once with its lesser end first.
    mark = "," if "," in "".join(body.cells[:, 2]) else "."
    x, y, third = parse_numbers(body, [""] * 3, mark).T
    holds_degrees = 0 <= third.min() <= third.max() <= 1 and (third % 1).any()
    steps = np.diff(x)
    is_ordered = len(x) >= LEAST_COUNTED_PAIRS and (x < y).all() and (steps >= 0).all()
    is_list = holds_degrees or (is_ordered and (steps == 0).any())
    return bool(is_list) and len({*zip(xs, ys, strict=True)}) == len(xs) and _share_objects(xs, ys)


def _share_objects(xs: Cells, ys: Cells) -> bool:
    """Whether two columns draw on one set of names, in pairs that are mostly distinct."""
    apart = (xs != ys) & (xs != "") & (ys != "")
    firsts, seconds = {*xs[apart]}, {*ys[apart]}
    shared = len(firsts & seconds)
    if not shared or shared < LEAST_SHARED * min(len(firsts), len(seconds)):
        return False
    # Two columns of yes and no share their words too, but they repeat the same few pairs.
    return len(firsts | seconds) >= LEAST_OBJECTS and 2 * len({*zip(xs, ys, strict=True)}) > len(xs)
