"""Reading a mark for each object as class numbers, with the labels that the marks bring."""

import itertools
from collections.abc import Hashable, Iterable, Mapping

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.relation.labels import Labels, by_first_use, read_axis
from fuzzyrel.relation.reading.frames import names_in, read_frame


def split_labels(given: Iterable[Hashable]) -> tuple[Array | list[Hashable], Labels | None]:
    """Return the marks, and their labels if they are a dict or a series with a distinct index."""
    if isinstance(given, np.ndarray) and given.ndim == 1:
        if np.ma.is_masked(given):
            return [np.nan if mark is np.ma.masked else mark for mark in given], None
        return (np.asarray(given) if given.dtype.kind in "iub" else list(given)), None
    if isinstance(given, Mapping):
        return list(given.values()), Labels.read(list(given))
    if (frame := read_frame(given)) is None:
        return list(given), None
    if not frame.is_series:
        raise TypeError(
            "expected one mark for each object; got a table, so pass one of its columns"
        )
    marks, rows = split_labels(frame.values)[0], frame.rows
    if rows is None or len(set(rows)) < len(marks):
        return marks, None
    return marks, read_axis(names_in(rows), len(marks), "labels")


def class_numbers(marks: Array | list[Hashable], outlier: Hashable) -> Array:
    """Number some marks from 0, in the order of their first use. An outlier's mark gives -1."""
    if isinstance(marks, np.ndarray):
        ids = marks
        is_outlier = None if outlier is None or _is_missing(outlier) else marks == outlier
    else:
        ids, is_outlier = _ids_of(marks, outlier)
    if is_outlier is None:
        return _renumbered(ids)
    numbers = np.full(len(ids), -1, np.intp)
    numbers[~is_outlier] = _renumbered(ids[~is_outlier])
    return numbers


def _renumbered(ids: Array) -> Array:
    if ids.dtype.kind != "i" or not 0 <= ids.min(initial=0) <= ids.max(initial=0) < len(ids):
        ids = np.unique(ids, return_inverse=True)[1]
    return np.asarray(by_first_use(ids, ids.max(initial=-1) + 1)[ids])


def _ids_of(marks: list[Hashable], outlier: Hashable) -> tuple[Array, Array]:
    """Return an integer for each mark, and which of the marks stand for outliers."""
    seen: dict[Hashable, int] = {}
    try:
        ids = np.array([seen.setdefault(mark, len(seen)) for mark in marks], int)
    except TypeError as error:
        raise TypeError(
            f"assignments give one hashable mark for each object; got {error}"
        ) from None
    missing = list(itertools.compress(seen.values(), map(_is_missing, seen)))
    if _is_missing(outlier):
        return ids, np.isin(ids, [*missing, seen.get(None, -1)])
    if missing:
        raise ValueError(
            f"the mark at position {np.argmax(ids == missing[0])} is missing; fill it in, or leave "
            "such objects out with Partition(marks, outlier=np.nan)"
        )
    return ids, ids == (-1 if outlier is None else seen.get(outlier, -1))


def _is_missing(mark: Hashable) -> bool:
    """Tell whether a mark is NaN or the like, which does not equal itself."""
    is_itself: object = mark == mark
    return is_itself is not True and is_itself is not np.True_
