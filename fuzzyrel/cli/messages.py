"""The library's errors in the words of the command line."""

import re

from fuzzyrel.relation.display import printable

# The readers give each way out twice, as in "id=1 (--id 1)".
_BOTH_SPELLINGS = re.compile(r"(?:\w+=\S* (?:or|and) )?\w+=\S* \((--[^)]*)\)")
_WAYS_OUT = {
    r"use from_weights": "use --weights max",
    r"Take the mean of the two directions with .*": (
        "Correct it, or pass --directions mean for the mean of the two"
    ),
    r"If these are correlations, use 1 - d.*": (
        "Correct it or, if these are correlations, pass --input relation --weights abs_correlation "
        "for |r|, or --input relation --weights signed_correlation for (1 + r) / 2"
    ),
    r", as d \* \(1 - np\.eye.*": "",
    r"use 'average', or the similarity 'euclidean' on samples, or PartitionTree.*": (
        "use --linkage average, or samples with --similarity euclidean, or --input distances"
    ),
    r"use PartitionTree\(R\)": "use --input relation",
    r"keep it sparse with neighbors=.*": "use --linkage single, which needs no such matrix",
    r"(ask for a few rows with reachable|work on a part with restrict).*": (
        "use fewer objects, or find the cuts with fuzzyrel cluster --input relation --symmetric"
    ),
    r"symmetric and weights need": "--symmetric and --weights need",
    r"^max_classes must": "--max-classes must",
    r"^(decimals|classes) (must|has no)": r"--\1 \2",
    r"ask with check\('(\w+)'\)": r"ask with --property \1",
}


def respelt(message: str) -> str:
    """A message with options where it named Python's functions and arguments."""
    message = _BOTH_SPELLINGS.sub(lambda found: found[1].replace(", ", " or "), message)
    for python, option in _WAYS_OUT.items():
        message = re.sub(python, option, message)
    return message


def explain(error: Exception) -> str:
    """One line that is safe to show on a terminal."""
    if isinstance(error, OSError) and error.filename:
        return printable(f"{error.filename}: {error.strerror}")
    if isinstance(error, MemoryError) and not str(error):
        return "there is not enough memory"
    return printable(respelt(str(error)))
