"""Types of degree: the operations that each supplies, their validation and their rounding noise."""

from fuzzyrel.degrees.algebra import (
    EXACT,
    FLOAT32,
    FLOAT64,
    Algebra,
    Array,
    Operations,
    algebra_of,
    symbolic_algebra,
    to_fraction,
)
from fuzzyrel.degrees.noise import NO_NOISE, Noise, tie_starts
from fuzzyrel.degrees.reading import (
    Place,
    as_written,
    copy_if_valid,
    first_index,
    format_degree,
    out_of_range,
    read_degrees,
    read_level,
    read_numbers,
    side_by_side_columns,
)

__all__ = [
    "EXACT",
    "FLOAT32",
    "FLOAT64",
    "NO_NOISE",
    "Algebra",
    "Array",
    "Noise",
    "Operations",
    "Place",
    "algebra_of",
    "as_written",
    "copy_if_valid",
    "first_index",
    "format_degree",
    "out_of_range",
    "read_degrees",
    "read_level",
    "read_numbers",
    "side_by_side_columns",
    "symbolic_algebra",
    "tie_starts",
    "to_fraction",
]
