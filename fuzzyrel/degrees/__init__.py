"""Types of degree: the operations that each supplies, their validation and their rounding noise."""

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
from fuzzyrel.degrees.rounding import NO_ERROR, ErrorBound, tie_starts
from fuzzyrel.degrees.types import (
    EXACT,
    FLOAT32,
    FLOAT64,
    Array,
    DegreeType,
    Operations,
    Value,
    degree_type_of,
    symbolic_type,
    to_fraction,
)

__all__ = [
    "EXACT",
    "FLOAT32",
    "FLOAT64",
    "NO_ERROR",
    "Array",
    "DegreeType",
    "ErrorBound",
    "Operations",
    "Place",
    "Value",
    "as_written",
    "copy_if_valid",
    "degree_type_of",
    "first_index",
    "format_degree",
    "out_of_range",
    "read_degrees",
    "read_level",
    "read_numbers",
    "side_by_side_columns",
    "symbolic_type",
    "tie_starts",
    "to_fraction",
]
